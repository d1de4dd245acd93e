package server

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics are served without a credential, so they name no project, task or agent.
type metrics struct {
	page     http.Handler
	requests *prometheus.HistogramVec
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	requests := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "baton_http_request_duration_seconds", Help: "Time to answer a request, waiting included.",
		Buckets: []float64{0.005, 0.025, 0.1, 0.5, 2.5, 10, 60},
	}, []string{"route", "status"})
	registry.MustRegister(requests, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return &metrics{page: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}), requests: requests}
}

// observe records a route's pattern and never its URL, which can hold a secret.
func (s *Server) observe(m *metrics) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			start, recorded := time.Now(), middleware.NewWrapResponseWriter(w, r.ProtoMajor)
			next.ServeHTTP(recorded, r)
			route, status, took := chi.RouteContext(r.Context()).RoutePattern(), cmp.Or(recorded.Status(), http.StatusOK), time.Since(start)
			m.requests.WithLabelValues(route, strconv.Itoa(status)).Observe(took.Seconds())
			s.log.DebugContext(r.Context(), "request", "method", r.Method, "route", route, "status", status, "took", took)
		})
	}
}
