package runner

import (
	"context"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/support/retry"
)

// pause is the back-off for one thing that can be away. However many jobs meet an outage, it is told once.
type pause struct {
	say     func(format string, args ...any)
	what    string
	backoff retry.Backoff

	mu       sync.Mutex
	failures int
	until    time.Time
}

// sitOut waits for the next time to try, and returns ctx's cause if that ends first.
func (p *pause) sitOut(ctx context.Context, cause error) error {
	p.mu.Lock()
	if p.failures == 0 {
		p.say("Paused until %s is back: %v", p.what, cause)
	}
	if time.Now().After(p.until) {
		p.failures++
		p.until = time.Now().Add(p.backoff.After(p.failures))
	}
	until := p.until
	p.mu.Unlock()
	return retry.Sleep(ctx, time.Until(until))
}

func (p *pause) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.failures != 0 {
		p.say("Going on: %s is back.", p.what)
	}
	p.failures, p.until = 0, time.Time{}
}

func (p *pause) lasts() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Now().Before(p.until)
}
