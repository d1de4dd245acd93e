package runner

import (
	"context"
	"sync"
	"time"
)

// pause is the back-off for one thing that can be away. However many jobs meet an outage, it is told once.
type pause struct {
	say            func(format string, args ...any)
	what           string
	first, longest time.Duration

	mu    sync.Mutex
	step  time.Duration
	until time.Time
}

// sitOut waits for the next time to try, and returns ctx's cause if that ends first.
func (p *pause) sitOut(ctx context.Context, cause error) error {
	p.mu.Lock()
	if p.step == 0 {
		p.say("Paused until %s is back: %v", p.what, cause)
	}
	if time.Now().After(p.until) {
		p.step = min(max(2*p.step, p.first), p.longest)
		p.until = time.Now().Add(p.step)
	}
	until := p.until
	p.mu.Unlock()
	return Sleep(ctx, time.Until(until))
}

func (p *pause) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.step != 0 {
		p.say("Going on: %s is back.", p.what)
	}
	p.step, p.until = 0, time.Time{}
}

func (p *pause) lasts() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Now().Before(p.until)
}

// Sleep returns the cause if ctx ends first.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
