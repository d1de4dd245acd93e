package service

import (
	"cmp"
	"sync"

	"github.com/batonqueue/baton/internal/workflow"
)

// DefaultMaxWaiting is how many calls of one credential may wait on one replica.
const DefaultMaxWaiting = 2000

// seats counts each credential's open waits and streams.
type seats struct {
	mu    sync.Mutex
	taken map[string]int
}

// AcquireWaitSlot admits a call that stays open until something happens. The caller must call leave.
func (s *Service) AcquireWaitSlot(actor workflow.Actor) (leave func(), err error) {
	s.seats.mu.Lock()
	defer s.seats.mu.Unlock()
	if limit := cmp.Or(s.MaxWaiting, DefaultMaxWaiting); s.seats.taken[actor.Credential] >= limit {
		return nil, workflow.Refuse(workflow.RateLimited, "this credential already has %d waiting calls and streams open", limit)
	}
	s.seats.taken[actor.Credential]++
	s.meters.waiting.Inc()
	return func() {
		s.seats.mu.Lock()
		defer s.seats.mu.Unlock()
		s.meters.waiting.Dec()
		if s.seats.taken[actor.Credential]--; s.seats.taken[actor.Credential] == 0 {
			delete(s.seats.taken, actor.Credential)
		}
	}, nil
}
