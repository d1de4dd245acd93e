package service

import (
	"cmp"
	"sync"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
)

// DefaultMaxWaiting is how many calls of one credential may wait on one replica.
const DefaultMaxWaiting = 2000

// waitLimiter counts what callers hold open, so that none of them can use up the server's memory.
type waitLimiter struct {
	mu sync.Mutex
	// open counts the waits and streams of each credential.
	open map[string]int
}

// AcquireWaitSlot counts a call that stays open until something happens, and refuses it past the limit.
// The caller must call release when it ends.
func (s *Service) AcquireWaitSlot(actor access.Actor) (release func(), err error) {
	s.waitLimiter.mu.Lock()
	defer s.waitLimiter.mu.Unlock()
	limit := cmp.Or(s.MaxWaiting, DefaultMaxWaiting)
	if s.waitLimiter.open[actor.Credential] >= limit {
		return nil, refusal.New(refusal.RateLimited, "this credential already has %d waiting calls and streams open", limit)
	}
	s.waitLimiter.open[actor.Credential]++
	s.metrics.waiting.Inc()
	return func() {
		s.waitLimiter.mu.Lock()
		defer s.waitLimiter.mu.Unlock()
		s.metrics.waiting.Dec()
		s.waitLimiter.open[actor.Credential]--
		if s.waitLimiter.open[actor.Credential] == 0 {
			delete(s.waitLimiter.open, actor.Credential)
		}
	}, nil
}
