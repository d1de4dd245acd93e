//go:build released

package released

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// webhookSecret is made up for the test.
const webhookSecret = "whsec_cmVsZWFzZWQtd2ViaG9vay1zZWNyZXQ="

// startWebhook starts a receiver that answers 401 unless a notice is signed with [webhookSecret], and returns its address.
func startWebhook(t *testing.T) string {
	verifier, err := standardwebhooks.NewWebhook(webhookSecret)
	require.NoError(t, err)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err != nil || verifier.Verify(body, r.Header) != nil {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	t.Cleanup(receiver.Close)
	return receiver.URL
}

// assertWebhookIsSigned has the server send a test notice, which arrives only if the server can decrypt the stored secret.
func (h *host) assertWebhookIsSigned(admin string) {
	h.t.Helper()
	answer := h.call(post(admin, "/settings/notifications/test", "{}"))
	sent := decode[struct {
		Tests []struct {
			Delivered bool `json:"delivered"`
		} `json:"tests"`
	}](h.t, answer).Tests
	require.Len(h.t, sent, 1)
	assert.True(h.t, sent[0].Delivered, "%s", answer)
}
