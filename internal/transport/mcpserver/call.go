package mcpserver

import (
	"bytes"
	"context"
	"io"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/batonqueue/baton/internal/workflow"
)

// call is what the handlers need from the HTTP request, which mcp-go passes on only through a context.
//
// Inside mcp-go a call holds some 50 KB, which adds up when a thousand wait. So a tool that has to wait
// leaves that to the door, and the request then passes through mcp-go once more to have its answer sent.
type call struct {
	actor   workflow.Actor
	request *http.Request
	wait    func() *mcp.CallToolResult
	answer  *mcp.CallToolResult
}

type callKey struct{}

func callOf(ctx context.Context) *call { return ctx.Value(callKey{}).(*call) }

func (c *call) serve(transport http.Handler, w http.ResponseWriter, body []byte) {
	pass := func() {
		r := c.request.WithContext(context.WithValue(c.request.Context(), callKey{}, c))
		r.Body = io.NopCloser(bytes.NewReader(body))
		transport.ServeHTTP(w, r)
	}
	if !isListen(c.request) {
		w = unlessWaiting{w, c}
	}
	if pass(); c.wait != nil {
		c.answer, c.wait = c.wait(), nil
		pass()
	}
}

func isListen(r *http.Request) bool {
	return r.Header.Get(mcp.HeaderMethod) == string(mcp.MethodSubscriptionsListen)
}

// unlessWaiting drops the answer of a first pass. It cannot flush, which spares mcp-go its buffers for streaming.
type unlessWaiting struct {
	http.ResponseWriter
	call *call
}

func (u unlessWaiting) WriteHeader(status int) {
	if u.call.wait == nil {
		u.ResponseWriter.WriteHeader(status)
	}
}

func (u unlessWaiting) Write(data []byte) (int, error) {
	if u.call.wait != nil {
		return len(data), nil
	}
	return u.ResponseWriter.Write(data)
}
