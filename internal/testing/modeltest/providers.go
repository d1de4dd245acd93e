package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// OllamaContext is the number of tokens to which the fake Ollama cuts a prompt, as the real one does on a small machine.
const OllamaContext = 4096

// chatRequest is a request to a Chat Completions API. A provider refuses any other member.
type chatRequest struct {
	Model               string
	Messages            []struct{ Role, Content string }
	MaxTokens           int `json:"max_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
	Temperature         *float64
	Stream              bool
	ResponseFormat      *struct{ Type string } `json:"response_format"`
}

// StartProvider starts a fake of one provider's OpenAI-compatible API, with the refusals and habits that its documentation and its users'
// reports describe. answer gives the model's text for the user's last message. It counts a token for every four bytes.
func StartProvider(t testing.TB, provider string, answer func(message string) string) string {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /models", func(w http.ResponseWriter, r *http.Request) {
		if provider == "anthropic" && (r.Header.Get("X-Api-Key") != Key || r.Header.Get("Anthropic-Version") == "") {
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprint(w, `{"type": "error", "error": {"type": "authentication_error", "message": "Invalid bearer token"}}`)
			return
		}
		fmt.Fprint(w, `{"data": []}`)
	})
	routes.HandleFunc("POST /chat/completions", func(w http.ResponseWriter, r *http.Request) {
		var request chatRequest
		decoder := json.NewDecoder(r.Body)
		decoder.DisallowUnknownFields()
		assert.NoError(t, decoder.Decode(&request))
		assert.False(t, request.Stream, "the fake does not stream")
		if status, body := request.refusalBy(provider, r.Header.Get("Authorization")); body != "" {
			w.WriteHeader(status)
			fmt.Fprint(w, body)
			return
		}
		fmt.Fprint(w, request.answerBy(provider, answer(request.Messages[len(request.Messages)-1].Content)))
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL
}

// refusalBy returns the provider's refusal of the request, with an empty body if it has none.
func (r chatRequest) refusalBy(provider, authorization string) (status int, body string) {
	openAI := func(code, message string) string {
		return fmt.Sprintf(`{"error": {"type": "invalid_request_error", "code": %q, "message": %q}}`, code, message)
	}
	hasKey, asJSON := authorization == "Bearer "+Key || provider == "ollama" || provider == "lmstudio", r.ResponseFormat != nil
	switch {
	case !hasKey && provider == "gemini":
		return 400, `[{"error": {"code": 400, "status": "INVALID_ARGUMENT", "message": "API key not valid. Please pass a valid API key.", "details": [{"reason": "API_KEY_INVALID"}]}}]`
	case !hasKey:
		return 401, openAI("invalid_api_key", "Incorrect API key provided")
	case provider == "openai" && r.MaxTokens > 0:
		return 400, openAI("unsupported_parameter", "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
	case provider == "openai" && r.Temperature != nil && *r.Temperature != 1:
		return 400, openAI("unsupported_value", "Unsupported value: 'temperature' supports only the default (1) with this model.")
	case provider == "anthropic" && asJSON:
		return 400, openAI("invalid_request_error", "response_format.type: Input should be 'json_schema'")
	case provider == "lmstudio" && asJSON:
		return 400, `{"error": "'response_format.type' must be 'json_schema' or 'text'"}`
	case provider == "deepseek" && asJSON && r.ResponseFormat.Type != "json_object":
		return 400, openAI("invalid_request_error", "This response_format type is unavailable now")
	default:
		return 0, ""
	}
}

// answerBy returns the provider's answer with the model's text.
func (r chatRequest) answerBy(provider, text string) string {
	input, more := 0, ""
	for _, message := range r.Messages {
		input += len(message.Content) / 4
	}
	switch provider {
	case "anthropic":
		text = "Here is my answer:\n\n```json\n" + text + "\n```"
	case "lmstudio":
		text = "<think>It could be {\"this\": 1}.</think>\n" + text
	case "ollama":
		input = min(input, OllamaContext)
	case "openrouter":
		more = `, "cost": 0.25`
	}
	return fmt.Sprintf(`{"choices": [{"message": {"role": "assistant", "content": %s}, "finish_reason": "stop"}], "usage": {"prompt_tokens": %d, "completion_tokens": %d%s}}`,
		Quote(strings.TrimSpace(text)), input, OutputTokens, more)
}
