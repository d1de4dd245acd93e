package auth

import (
	"net"
	"net/http"
	"time"

	"github.com/go-chi/httprate"
)

// LimitByAddress bounds a route that needs no credential, on each replica. It believes no forwarding
// header, so everyone behind one proxy shares the limit.
func LimitByAddress(perMinute int, refuse http.HandlerFunc) func(http.Handler) http.Handler {
	return httprate.LimitBy(perMinute, time.Minute, func(r *http.Request) (string, error) {
		host, _, err := net.SplitHostPort(r.RemoteAddr)
		return httprate.CanonicalizeIP(host), err
	}, httprate.WithLimitHandler(refuse))
}
