package mcpserver

import (
	"bytes"
	"context"
	"io"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/batonqueue/baton/internal/workflow"
)

// requestState is what the handlers need from the HTTP request, which mcp-go passes on only through a context.
//
// Inside mcp-go a call holds some 50 KB, which adds up when a thousand wait. So a tool that has to wait
// leaves that to the door, and the request then passes through mcp-go once more to have its answer sent.
type requestState struct {
	actor    workflow.Actor
	request  *http.Request
	deferred func() *mcp.CallToolResult
	result   *mcp.CallToolResult
}

type stateKey struct{}

func stateOf(ctx context.Context) *requestState { return ctx.Value(stateKey{}).(*requestState) }

func (s *requestState) serve(transport http.Handler, w http.ResponseWriter, body []byte) {
	pass := func() {
		r := s.request.WithContext(context.WithValue(s.request.Context(), stateKey{}, s))
		r.Body = io.NopCloser(bytes.NewReader(body))
		transport.ServeHTTP(w, r)
	}
	if !isListen(s.request) {
		w = firstPassWriter{w, s}
	}
	if pass(); s.deferred != nil {
		s.result, s.deferred = s.deferred(), nil
		pass()
	}
}

func isListen(r *http.Request) bool {
	return r.Header.Get(mcp.HeaderMethod) == string(mcp.MethodSubscriptionsListen)
}

// firstPassWriter drops the answer of a first pass. It cannot flush, which spares mcp-go its buffers for streaming.
type firstPassWriter struct {
	http.ResponseWriter
	state *requestState
}

func (w firstPassWriter) WriteHeader(status int) {
	if w.state.deferred == nil {
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w firstPassWriter) Write(data []byte) (int, error) {
	if w.state.deferred != nil {
		return len(data), nil
	}
	return w.ResponseWriter.Write(data)
}
