package runner

import (
	"context"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/support/retry"
)

// outageBackoff is the back-off for one thing that can be away. However many jobs meet an outage, it is told once.
type outageBackoff struct {
	say     func(format string, args ...any)
	name    string
	backoff retry.Backoff

	mu       sync.Mutex
	failures int
	retryAt  time.Time
}

// wait waits for the next time to try, and returns ctx's cause if that ends first.
func (b *outageBackoff) wait(ctx context.Context, cause error) error {
	b.mu.Lock()
	if b.failures == 0 {
		b.say("Paused until %s is back: %v", b.name, cause)
	}
	if time.Now().After(b.retryAt) {
		b.failures++
		b.retryAt = time.Now().Add(b.backoff.After(b.failures))
	}
	until := b.retryAt
	b.mu.Unlock()
	return retry.Sleep(ctx, time.Until(until))
}

func (b *outageBackoff) reset() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.failures != 0 {
		b.say("Going on: %s is back.", b.name)
	}
	b.failures, b.retryAt = 0, time.Time{}
}

func (b *outageBackoff) paused() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return time.Now().Before(b.retryAt)
}
