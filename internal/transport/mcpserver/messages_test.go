package mcpserver_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/batonqueue/baton/internal/testing/batontest"
)

func TestABatchIsRefusedByName(t *testing.T) {
	t.Parallel()
	w := Start(t)
	reply := w.Request(w.Worker, "POST", "/mcp", ` [{"jsonrpc": "2.0", "id": 1, "method": "ping"}]`, "Mcp-Protocol-Version", "2025-03-26")
	assert.Equal(t, 400, reply.Status)
	assert.JSONEq(t, `{"jsonrpc": "2.0", "id": null, "error": {"code": -32600,
		"message": "JSON-RPC batches are not supported, and nothing in this one was done; send each message in a request of its own"}}`, reply.Text())
}

func TestAMessageWithTooManyValuesIsRefusedBeforeItIsBuilt(t *testing.T) {
	t.Parallel()
	w := Start(t)
	ping := func(meta string) int {
		return post(w, w.Worker, `"id": 1, "method": "ping", "params": {"_meta": {"x": `+meta+`}}`).Status
	}
	assert.Equal(t, 413, ping("["+strings.Repeat("{},", 30_000)+"1]"))
	assert.Equal(t, 413, ping(strings.Repeat("[", 100)+strings.Repeat("]", 100)))
	assert.Equal(t, 200, ping(`"\"`+strings.Repeat("[,", 60_000)+`\\"`), "text is not counted")
}
