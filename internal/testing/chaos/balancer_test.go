//go:build chaos

package chaos_test

import (
	"bytes"
	"context"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// balancer is a load balancer that sends each request to a random server, dead ones too.
// While faulty is set, it also loses some replies and delays some requests.
type balancer struct {
	URL    string
	faulty atomic.Bool
	// dropped counts the replies that were lost after the server had answered, and stalled the requests that were delivered late.
	dropped, stalled atomic.Int64

	mu      sync.Mutex
	random  *rand.Rand
	targets [replicas]*url.URL
}

func startBalancer(t *testing.T, seed uint64) *balancer {
	b := &balancer{random: rand.New(rand.NewPCG(seed, 1<<32))}
	web := httptest.NewServer(b)
	t.Cleanup(web.Close)
	b.URL = web.URL
	return b
}

func (b *balancer) route(i int, address string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.targets[i], _ = url.Parse(address)
}

var upstream = &http.Transport{MaxIdleConnsPerHost: 100}

func (b *balancer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	target, roll := b.targets[b.random.IntN(replicas)], b.random.Float64()
	b.mu.Unlock()
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, proxy.ErrorLog = upstream, log.New(io.Discard, "", 0)

	switch {
	case !b.faulty.Load() || r.Method == http.MethodGet || roll > 0.05:
		proxy.ServeHTTP(w, r)
	case roll > 0.005:
		proxy.ServeHTTP(httptest.NewRecorder(), r)
		b.dropped.Add(1)
		panic(http.ErrAbortHandler)
	default:
		// The request arrives after its client has given up on it, and has sent it again.
		body, _ := io.ReadAll(r.Body)
		<-r.Context().Done()
		time.Sleep(time.Second)
		late := r.Clone(context.WithoutCancel(r.Context()))
		late.Body = io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(httptest.NewRecorder(), late)
		b.stalled.Add(1)
	}
}
