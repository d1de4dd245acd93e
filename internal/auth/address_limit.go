package auth

import (
	"net"
	"net/http"
	"time"

	"github.com/go-chi/httprate"
)

// LimitByAddress returns middleware that limits requests per client IP address, for routes that need no credential.
// Each replica counts on its own. Forwarding headers are not trusted, so everyone behind one proxy shares the limit.
func LimitByAddress(perMinute int, refuse http.HandlerFunc) func(http.Handler) http.Handler {
	return httprate.LimitBy(perMinute, time.Minute, func(r *http.Request) (string, error) {
		host, _, err := net.SplitHostPort(r.RemoteAddr)
		return httprate.CanonicalizeIP(host), err
	}, httprate.WithLimitHandler(refuse))
}
