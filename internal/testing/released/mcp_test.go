//go:build released

package released

import (
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"
)

// session connects the official MCP client to the host's server. The caller closes it.
func (h *host) session(token string) *mcp.ClientSession {
	h.t.Helper()
	transport := &mcp.StreamableClientTransport{
		Endpoint:   h.url + "/mcp",
		HTTPClient: oauth2.NewClient(h.t.Context(), oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token})),
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "released", Version: "1"}, nil).Connect(h.t.Context(), transport, nil)
	require.NoError(h.t, err)
	return session
}

// callTool calls an MCP tool that must succeed, and returns its structured result.
func (h *host) callTool(session *mcp.ClientSession, name, arguments string) json.RawMessage {
	h.t.Helper()
	result, err := session.CallTool(h.t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	require.NoError(h.t, err)
	require.False(h.t, result.IsError, "%s %s\n%s", name, arguments, encode(h.t, result.Content))
	return encode(h.t, result.StructuredContent)
}

func encode[T any](t *testing.T, value T) json.RawMessage {
	t.Helper()
	document, err := json.Marshal(value)
	require.NoError(t, err)
	return document
}
