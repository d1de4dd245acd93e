// Package modeltest is a scripted model on loopback. It speaks the APIs of Codex, Claude Code, OpenCode, Gemini CLI and the
// chat backend, and refuses what their strictest providers refuse.
package modeltest

import (
	"encoding/json"
	"fmt"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// The one key and the one chat model that the server knows.
const (
	Key  = "dummy-model-key"
	Name = "scripted"
)

// Every turn uses these tokens. Those read from the cache are beside the others.
const (
	InputTokens  = 100
	CachedTokens = 40
	OutputTokens = 10
)

// Turn is what the model is asked.
type Turn struct {
	// Request is the whole body, and Prompt all that the user said in it.
	Request, Prompt string
	// Results are those of the tools that it has called so far.
	Results []string
	// Pictures are those in the user's messages to the chat API, decoded.
	Pictures []image.Image
}

// Sees reports whether the prompt contains text.
func (t Turn) Sees(text string) bool { return strings.Contains(t.Prompt, text) }

// Step is what the model does in one turn: run a shell command, call a tool, answer or refuse. Set exactly one of these.
type Step struct {
	Shell string
	// Write is the path of a file to create with the agent's editing tool. Only OpenCode and Gemini CLI know it.
	Write string
	// Tool is one of the MCP server "baton", called with the JSON in Arguments.
	Tool, Arguments string
	// Answer is the JSON of a structured answer, and Text is any other.
	Answer, Text string
	// Status refuses the request, with Text as the message.
	Status int
}

// Script decides what the model does in each turn.
type Script func(Turn) Step

// Start starts a model server that follows script, and returns its URL. OpenAI's APIs are under /v1.
func Start(t testing.TB, script Script) string {
	var calls atomic.Int64
	routes := http.NewServeMux()
	for pattern, serve := range map[string]func(*exchange){
		"POST /v1/responses": serveResponses, "POST /v1/messages": serveMessages, "POST /v1/chat/completions": serveChat, "POST /v1beta/models/{call}": serveGemini,
	} {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			serve(&exchange{w: w, script: script, id: calls.Add(1), turn: Turn{Request: string(body)}})
		})
	}
	routes.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"data": [{"id": %q}]}`, Name) })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+Key && r.Header.Get("X-Api-Key") != Key && r.Header.Get("X-Goog-Api-Key") != Key {
			(&exchange{w: w}).refuse(http.StatusUnauthorized, "Incorrect API key provided: "+r.Header.Get("Authorization"))
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// exchange is one request to the model, with its response.
type exchange struct {
	w      http.ResponseWriter
	script Script
	id     int64
	turn   Turn
}

func (e *exchange) read(request any) bool {
	err := json.Unmarshal([]byte(e.turn.Request), request)
	if err != nil {
		e.refuse(http.StatusBadRequest, err.Error())
	}
	return err == nil
}

// step asks the script what to do. If the script refuses the request, step writes the refusal and returns false.
func (e *exchange) step() (Step, bool) {
	step := e.script(e.turn)
	if step.Status != 0 {
		e.refuse(step.Status, step.Text)
	}
	return step, step.Status == 0
}

func (e *exchange) refuse(status int, message string) {
	e.w.Header().Set("Content-Type", "application/json")
	e.w.WriteHeader(status)
	fmt.Fprintf(e.w, `{"type": "error", "error": {"type": "error", "message": %s}}`, Quote(message))
}

// event writes one server-sent event. format gives the JSON members beside its type.
func (e *exchange) event(kind, format string, values ...any) {
	e.w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(e.w, "event: %s\ndata: {%s, \"type\": %[1]q}\n\n", kind, fmt.Sprintf(format, values...))
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// content is a text, or a list of parts.
type content []part

type part struct {
	Type, Text string
	Content    content
	ImageURL   json.RawMessage `json:"image_url"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]part)(c))
}

func (c content) String() (text string) {
	for _, p := range c {
		text += p.Text
	}
	return text
}

// data writes one server-sent event that has no name.
func (e *exchange) data(format string, values ...any) {
	e.w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(e.w, "data: "+format+"\n\n", values...)
}
