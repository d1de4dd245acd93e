package service

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// MemoryUse is a kind of data that a replica holds for its callers. Each kind has a budget of its own,
// so that a caller's unread streams, say, do not hold up its reads.
type MemoryUse int

// The uses of memory. docs/reference/limits.md lists their budgets for users.
const (
	// ForBodies is a large request body, from before it is read until the request is answered.
	ForBodies MemoryUse = iota
	// ForSignedOut is the same for a form from someone who is not signed in. They all count as one caller.
	ForSignedOut
	// ForReads is a page or other result of a read, from before it is loaded until it is sent.
	ForReads
	// ForAnswers is a large answer to a move, until it is sent.
	ForAnswers
	// forEvents is a stream's batch of events, from before it is loaded until it is sent.
	forEvents
	// forFiles is the chunk that an upload or a download holds, for as long as it lasts.
	forFiles
	memoryUses
)

// memoryLimits has each budget's size, and how long a caller waits for room in it. Sizes count bytes as they
// are sent, which take several times as much memory to decode or encode.
var memoryLimits = [memoryUses]struct {
	what  string
	bytes int
	// A caller waits for patience, and again up to maxWait while the requests ahead of it keep finishing.
	// So a busy caller is slowed down, and a stuck one is refused.
	patience, maxWait time.Duration
}{
	ForBodies:    {"large requests", 24 << 20, 5 * time.Second, 30 * time.Second},
	ForSignedOut: {"forms of people who are not signed in", 4 << 20, 0, 0},
	ForReads:     {"reads", 24 << 20, 5 * time.Second, 30 * time.Second},
	// An answer is in memory already, so waiting would hold it outside the budget.
	ForAnswers: {"unread answers", 32 << 20, 0, 0},
	forEvents:  {"unread events", 16 << 20, feedWait, feedWait},
	forFiles:   {"files in transit", 12 << 20, 5 * time.Second, 30 * time.Second},
}

// ReserveMemory takes bytes from a budget for the actor, waiting for room, and refuses with rate_limited if there is none.
// All of a person's credentials count as one caller. The caller must call release once.
func (s *Service) ReserveMemory(ctx context.Context, actor access.Actor, use MemoryUse, bytes int) (release func(), err error) {
	limit := memoryLimits[use]
	budget := &s.memory[use]
	// The cap lets the odd answer through that is larger than any request.
	r := &reservation{owner: actor.Owner, bytes: min(bytes, workflow.MaxRequestBytes), limit: limit.bytes, granted: make(chan struct{})}
	granted := budget.request(r)
	if !granted {
		r.wait(ctx, limit.patience, limit.maxWait)
		withdrawn := budget.withdraw(r)
		if withdrawn {
			return nil, refusal.New(refusal.RateLimited, "the server is holding too many %s just now; try again shortly", limit.what)
		}
	}
	return func() { budget.release(r) }, nil
}

// memoryBudget shares a number of bytes among callers. A caller never holds more than it leaves free, so the first
// gets half at most, the next a quarter, and there is room for whoever comes after them. The zero value is ready to use.
type memoryBudget struct {
	mu      sync.Mutex
	total   int
	held    map[string]int
	waiting []*reservation
}

// reservation is one caller's request for bytes from a budget of the size limit.
type reservation struct {
	owner        string
	bytes, limit int
	granted      chan struct{}
	// advanced is set when one of the owner's reservations is released, or anyone's while the owner has none.
	advanced atomic.Bool
}

// wait returns when r is granted, when it has not advanced for patience, or after maxWait.
func (r *reservation) wait(ctx context.Context, patience, maxWait time.Duration) {
	for waited := time.Duration(0); waited < maxWait; waited += patience {
		select {
		case <-r.granted:
			return
		case <-ctx.Done():
			return
		case <-time.After(patience):
			advanced := r.advanced.Swap(false)
			if !advanced {
				return
			}
		}
	}
}

// request grants r and returns true, or else queues it.
func (b *memoryBudget) request(r *reservation) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.held == nil {
		b.held = map[string]int{}
	}
	granted := b.grant(r)
	if !granted {
		b.waiting = append(b.waiting, r)
	}
	return granted
}

// withdraw takes r out of the queue. It returns false if r has been granted.
func (b *memoryBudget) withdraw(r *reservation) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.Index(b.waiting, r)
	if i >= 0 {
		b.waiting = slices.Delete(b.waiting, i, i+1)
	}
	return i >= 0
}

// release returns r's bytes, and grants the queued reservations that now fit, oldest first.
func (b *memoryBudget) release(r *reservation) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.total -= r.bytes
	b.held[r.owner] -= r.bytes
	if b.held[r.owner] == 0 {
		delete(b.held, r.owner)
	}
	var stillWaiting []*reservation
	for _, next := range b.waiting {
		if next.owner == r.owner || b.held[next.owner] == 0 {
			next.advanced.Store(true)
		}
		granted := b.grant(next)
		if !granted {
			stillWaiting = append(stillWaiting, next)
		}
	}
	b.waiting = stillWaiting
}

// grant gives r its bytes if they fit. The lock must be held.
func (b *memoryBudget) grant(r *reservation) bool {
	held := b.held[r.owner] + r.bytes
	total := b.total + r.bytes
	if held > r.limit-total {
		return false
	}
	b.held[r.owner] = held
	b.total = total
	close(r.granted)
	return true
}
