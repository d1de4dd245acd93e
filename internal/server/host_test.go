package server_test

import (
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/server"
	. "github.com/batonqueue/baton/internal/testing/batontest"
)

// A test cannot put the machine to sleep, so this one checks which clock is used.
func TestAnOwnersTokenAgesWhileTheMachineSleeps(t *testing.T) {
	t.Parallel()
	w := Empty(t)
	tokens := server.Host{Backend: w.Backend, Address: w.Address()}.OwnerTokens()
	_, err := tokens.Token(t.Context())
	require.NoError(t, err)
	assert.NotContains(t, tokens.IssuedAt().String(), " m=", "the monotonic clock stands still during sleep")
}

func TestAnEmbeddedServerHasTheDefaultGraceForRefreshTokens(t *testing.T) {
	t.Parallel()
	config := server.Config{Storage: Empty(t).Config.Storage, Listen: "127.0.0.1:0"}
	embedded, err := server.Embed(t.Context(), config, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	assert.Equal(t, auth.DefaultRefreshGrace, embedded.Host.Backend.Auth.RefreshGrace)
	assert.NoError(t, embedded.Stop())
}
