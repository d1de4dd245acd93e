package server_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/server"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestOneCredentialsFloodIsRefusedOnEveryTransportAndHarmsNoOther(t *testing.T) {
	t.Parallel()
	w := Start(t, func(c *server.Config) { c.RateLimit = 1 })
	flood := func(as Caller, method, path string) (reply Reply) {
		Eventually(t, path+" refuses", func() bool {
			reply = w.Request(as, method, path, "")
			return reply.Status == http.StatusTooManyRequests
		})
		assert.NotEmpty(t, reply.Header.Get("Retry-After"))
		return reply
	}
	assert.Contains(t, flood(w.Worker, "GET", "/api/v1/me").Text(), "more than 1 requests a second")
	assert.Contains(t, flood(w.Worker, "POST", "/mcp").Text(), "rate_limited")
	assert.Equal(t, "rate_limited", flood(w.Person, "GET", "/tasks").Outcome())

	assert.Equal(t, 200, w.Page(w.Reviewer, "/api/v1/me").Status)
	Eventually(t, "the worker is let in again", func() bool { return w.Page(w.Worker, "/api/v1/me").Status == 200 })
}

func TestWaitsAndStreamsShareOneLimitThatMovesDoNot(t *testing.T) {
	t.Parallel()
	w := Start(t, func(c *server.Config) { c.MaxWaiting = 2 })
	w.Task(OneStage)
	held := w.Claim()
	stream := dial(t, w)
	fmt.Fprintf(stream, "GET /api/v1/events HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\n\r\n", w.Worker.Secret)
	waiting := Background(func() (Reply, error) {
		return w.RequestContext(t.Context(), w.Worker, "POST", "/api/v1/claims", `{"wait_seconds": 50}`)
	})
	awaitMetric(w, "baton_waiting_callers 2")

	assert.Equal(t, 429, w.Request(w.Worker, "POST", "/api/v1/claims", `{"wait_seconds": 50}`).Status)
	assert.Equal(t, 429, w.Page(w.Worker, "/api/v1/events").Status)
	assert.Equal(t, 429, w.Request(w.Worker, "POST", "/mcp", "{}", "Mcp-Method", "subscriptions/listen").Status)
	_, err := w.MCP(w.Worker).Try("tasks_claim_next", `{"agent": "a", "wait_seconds": 50}`)
	assert.Equal(t, workflow.RateLimited, workflow.ReasonOf(err))
	assert.Equal(t, 200, w.Request(w.Reviewer, "POST", "/api/v1/reviews", `{"wait_seconds": 1}`).Status)

	w.SendBack(w.Report(held, "Done.").Stage)
	reply, err := waiting()
	require.NoError(t, err)
	assert.NotNil(t, Decode[workflow.ClaimResult](t, reply.Body).Claimed)
	require.NoError(t, stream.Close())
	awaitMetric(w, "baton_waiting_callers 0")
}

func dial(t *testing.T, w *World) net.Conn {
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", w.Addr())
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	return conn
}

func TestASlowClientIsCutOffAndAWaitingOneIsNot(t *testing.T) {
	t.Parallel()
	w := Start(t, func(c *server.Config) { c.ClientTimeout = time.Second })
	head, body := dial(t, w), dial(t, w)
	fmt.Fprint(head, "POST /api/v1/claims HTTP/1.1\r\nHost:")
	fmt.Fprintf(body, "POST /api/v1/claims HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\nContent-Length: 2\r\n\r\n{", w.Worker.Secret)

	assert.JSONEq(t, `{"claimed": null}`, w.Request(w.Worker, "POST", "/api/v1/claims", `{"wait_seconds": 3}`).Text())
	_, err := io.ReadAll(head)
	require.NoError(t, err, "the server hangs up")
	answer, err := io.ReadAll(bufio.NewReader(body))
	require.NoError(t, err)
	assert.Contains(t, string(answer), "did not arrive whole")
}

func TestHugeHeadersAreRefused(t *testing.T) {
	t.Parallel()
	w := Start(t)
	assert.Equal(t, http.StatusRequestHeaderFieldsTooLarge, w.Request(w.Worker, "GET", "/api/v1/me", "", "X-Padding", strings.Repeat("x", 80<<10)).Status)
}
