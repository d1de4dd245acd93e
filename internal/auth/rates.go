package auth

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/batonqueue/baton/internal/workflow"
)

// DefaultRateLimit is the requests a second that one credential may send to one replica.
const DefaultRateLimit = 2000

// burstSeconds is how much of its allowance a credential can save up.
const burstSeconds = 10

// rates has a token bucket for each credential that has been used lately.
type rates struct {
	mu      sync.Mutex
	buckets map[string]*rate.Limiter
	tidied  time.Time
}

func (r *rates) spend(credential string, perSecond int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	if now.Sub(r.tidied) > time.Minute {
		maps.DeleteFunc(r.buckets, func(_ string, bucket *rate.Limiter) bool { return bucket.TokensAt(now) >= float64(bucket.Burst()) })
		r.tidied = now
	}
	if r.buckets[credential] == nil {
		r.buckets[credential] = rate.NewLimiter(rate.Limit(perSecond), perSecond*burstSeconds)
	}
	if !r.buckets[credential].AllowN(now, 1) {
		return workflow.Refuse(workflow.RateLimited, "this credential has sent more than %d requests a second", perSecond)
	}
	return nil
}

// counted charges a request to a credential that was found valid.
func (a *Auth) counted(actor workflow.Actor, err error) (workflow.Actor, error) {
	if err != nil {
		return actor, err
	}
	return actor, a.rates.spend(actor.Credential, a.RateLimit)
}
