package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/workflow"
)

// maxEmptyAnswers is how many empty answers it takes to fail a run. Some providers send one now and then.
const maxEmptyAnswers = 3

// chat is the backend for any OpenAI-compatible chat API. It starts no program and sees no files.
type chat struct{ config.Role }

func (c chat) client() *openai.Client {
	settings := openai.DefaultConfig(c.APIKey)
	settings.BaseURL = strings.TrimRight(c.BaseURL, "/")
	return openai.NewClientWithConfig(settings)
}

func (c chat) Ask(ctx context.Context, job Job) (reply Reply, err error) {
	for range maxEmptyAnswers {
		job.ShowActivity("waits for " + c.Model)
		response, err := c.client().CreateChatCompletion(ctx, c.request(job))
		if err != nil {
			return reply, classifyChatError(ctx, err)
		}
		reply.Usage.Add(chatUsage(response.Usage))
		if len(response.Choices) == 0 {
			continue
		}
		choice := response.Choices[0]
		reply.Answer = choice.Message.Content
		job.Record.message(reply.Answer)
		if job.Log(reply.Answer); choice.FinishReason == openai.FinishReasonLength {
			return reply, fmt.Errorf("%w: it was cut off at the token limit; max_tokens may be too low", ErrUnreadable)
		}
		if !isBlank(reply.Answer) {
			return reply, nil
		}
	}
	return reply, fmt.Errorf("the model answered with nothing %d times", maxEmptyAnswers)
}

// request builds the API request. The schema goes into a system message, since not every provider supports json_schema.
func (c chat) request(job Job) openai.ChatCompletionRequest {
	schema, _ := json.Marshal(job.Schema)
	request := openai.ChatCompletionRequest{
		Model:          c.Model,
		MaxTokens:      c.MaxTokens, // DeepSeek and Ollama do not know the newer MaxCompletionTokens.
		ResponseFormat: &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject},
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: "Answer with one JSON object that fits this JSON Schema, and nothing else:\n" + string(schema)},
			{Role: openai.ChatMessageRoleUser, Content: job.Prompt},
		},
	}
	if c.Temperature != nil {
		// The library omits a temperature of zero, so the smallest positive one is sent in its place.
		request.Temperature = max(float32(*c.Temperature), math.SmallestNonzeroFloat32)
	}
	return request
}

// chatUsage converts the API's token counts, leaving out input that was read from the cache.
func chatUsage(usage openai.Usage) *workflow.Usage {
	if usage.PromptTokensDetails != nil {
		usage.PromptTokens -= usage.PromptTokensDetails.CachedTokens
	}
	return &workflow.Usage{InputTokens: int64(usage.PromptTokens), OutputTokens: int64(usage.CompletionTokens)}
}

// chatStatus returns the HTTP status of an API error, or 0 if it has none.
func chatStatus(err error) int {
	if refused, ok := errors.AsType[*openai.RequestError](err); ok {
		return refused.HTTPStatusCode
	}
	if refused, ok := errors.AsType[*openai.APIError](err); ok {
		return refused.HTTPStatusCode
	}
	return 0
}

// classifyChatError turns a failed request's error into an [OutageError], a [SetupError] or a plain failure.
func classifyChatError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return errors.New("it timed out with no answer")
	}
	if _, unreachable := errors.AsType[*url.Error](err); unreachable {
		return &OutageError{err.Error()}
	}
	return classifyProviderError(chatStatus(err), err.Error())
}

func (c chat) Probe(ctx context.Context, _ Job) (string, error) {
	_, err := c.client().ListModels(ctx)
	if chatStatus(err) == http.StatusNotFound {
		return c.BaseURL + " answers, but lists no models, so the address and the key are unproven", nil
	}
	return c.BaseURL + " answers", err
}
