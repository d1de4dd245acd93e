package batontest

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Reply is a whole HTTP response.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Request sends one request to the server. headers are names and values in turn.
func (w *World) Request(as Caller, method, path, body string, headers ...string) Reply {
	w.T.Helper()
	reply, err := w.RequestContext(w.T.Context(), as, method, path, body, headers...)
	require.NoError(w.T, err)
	return reply
}

// RequestContext is like [World.Request], but returns its error. Use it for a request that may fail, or in another goroutine.
func (w *World) RequestContext(ctx context.Context, as Caller, method, path, body string, headers ...string) (Reply, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+w.Addr()+path, strings.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if as.Cookie != "" {
		request.Header.Set("Cookie", as.Cookie)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := bearer(as.Secret).RoundTrip(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return Reply{response.StatusCode, response.Header, content}, err
}

// Decode unmarshals JSON into a T, and fails the test if it cannot.
func Decode[T any](t testing.TB, data []byte) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal(data, &value), "%s", data)
	return value
}

// bearer is an [http.RoundTripper] that sends itself as the bearer token, unless it is empty.
type bearer string

// transport keeps no connections open, because one that was opened and never used would hold up the server's shutdown.
var transport = &http.Transport{DisableKeepAlives: true}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	if b != "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+string(b))
	}
	return transport.RoundTrip(request)
}

// FullDuplex wraps a reverse proxy so that it can still read a request's body after it has begun to answer. Otherwise the answer's
// first byte closes that body, and now and then the proxy's transport, which is still reading it, cuts the answer off.
func FullDuplex(proxy http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).EnableFullDuplex()
		proxy.ServeHTTP(w, r)
	})
}
