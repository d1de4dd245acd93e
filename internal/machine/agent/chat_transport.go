package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/support/retry"
)

// maxChatBytes limits an answer of a chat API. It is far above what any model writes.
const maxChatBytes = 16 << 20

// chatTransport carries the chat library's requests. It reads from each answer what the library does not: an error in any of the
// providers' shapes, even under status 200, and the cost.
type chatTransport struct {
	headers map[string]string
	// lastCost is what the provider charged for the last answer, in dollars, or 0 if it did not say.
	lastCost float64
}

// chatError is the member "error" of an answer. LM Studio gives its message alone, and OpenRouter and Google a status as its code.
type chatError struct {
	Message, Type, Status string
	Code                  json.RawMessage
	Details               []struct{ Reason string }
}

func (e *chatError) UnmarshalJSON(data []byte) error {
	type fields chatError
	if json.Unmarshal(data, &e.Message) != nil {
		// A member of an unexpected type is skipped, and the others are still read.
		_ = json.Unmarshal(data, (*fields)(e))
	}
	return nil
}

// chatAnswer is the part of an answer that the transport reads.
type chatAnswer struct {
	Error   *chatError
	Choices []struct{ Error *chatError }
	Usage   struct{ Cost float64 }
}

// Do returns a [providerError] for an answer that is no success.
func (t *chatTransport) Do(request *http.Request) (*http.Response, error) {
	for name, value := range t.headers {
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxChatBytes))
	if err != nil {
		return nil, &url.Error{Op: "read", URL: request.URL.String(), Err: err}
	}

	var answer chatAnswer
	// Gemini puts an error in a list.
	_ = json.Unmarshal(bytes.Trim(body, "[] \r\n\t"), &answer)
	if len(answer.Choices) > 0 {
		answer.Error = cmp.Or(answer.Error, answer.Choices[0].Error)
	}
	if answer.Error != nil || response.StatusCode >= http.StatusMultipleChoices {
		refusal := cmp.Or(answer.Error, new(chatError)).refusal(response.StatusCode, body)
		if pause, ok := retry.Asked(response.Header, time.Now()); ok {
			refusal.Until = time.Now().Add(pause)
		}
		return nil, refusal
	}
	t.lastCost = answer.Usage.Cost
	whole := *response
	whole.Body = io.NopCloser(bytes.NewReader(body))
	return &whole, nil
}

func (e *chatError) refusal(status int, body []byte) providerError {
	code := strings.Trim(string(e.Code), `"`)
	if number, err := strconv.Atoi(code); err == nil && status == http.StatusOK && http.StatusText(number) != "" {
		status = number
	}
	refusal := providerError{Status: status, Codes: []string{code, e.Type, e.Status}, Message: cmp.Or(e.Message, strings.TrimSpace(string(body)))}
	for _, detail := range e.Details {
		refusal.Codes = append(refusal.Codes, detail.Reason)
	}
	return refusal
}
