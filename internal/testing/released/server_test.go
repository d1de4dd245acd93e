//go:build released

package released

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"syscall"

	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/testing/batontest"
)

// startProxy starts a reverse proxy to the host's current server, and returns its address.
// Sign-ins and OAuth tokens are tied to an address, and a port that is given up may be taken by another test.
func (h *host) startProxy() string {
	forward := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			// With no server yet the request has no scheme, and fails with 502.
			if backend := h.backend.Load(); backend != nil {
				r.SetURL(backend)
			}
			r.Out.Host = r.In.Host
		},
		Transport: &http.Transport{DisableKeepAlives: true},
		ErrorLog:  log.New(io.Discard, "", 0),
	}
	proxy := httptest.NewServer(batontest.FullDuplex(forward))
	h.t.Cleanup(proxy.Close)
	return proxy.URL
}

// serve starts a server at h.url, in place of the one that runs.
func (h *host) serve(program binary) {
	h.t.Helper()
	if h.server != nil {
		require.Zero(h.t, h.server.stop(syscall.SIGTERM), "the exit code of the server before")
	}
	h.server = h.start(program, "serve", "--listen", "127.0.0.1:0", "--public-url", h.url)
	h.backend.Store(&url.URL{Scheme: "http", Host: h.server.await(`listen=(\S+)\s`)[1]})
}

// keys holds the secrets of one key for each job.
type keys struct{ manager, worker, reviewer string }

func (h *host) createKeys(program binary) keys {
	h.t.Helper()
	return keys{
		manager:  h.createKey(program, "manager", "tasks:write"),
		worker:   h.createKey(program, "worker", "tasks:work"),
		reviewer: h.createKey(program, "reviewer", "tasks:review"),
	}
}

func (h *host) createKey(program binary, name, scopes string, flags ...string) string {
	h.t.Helper()
	return h.run(program, append([]string{"key", "create", "--name", name, "--scopes", scopes}, flags...)...)
}
