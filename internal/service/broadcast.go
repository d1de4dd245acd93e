package service

import "sync"

// broadcast wakes any number of goroutines at once. The zero value is ready to use.
type broadcast struct {
	mu      sync.Mutex
	current chan struct{}
}

// next returns a channel that the next send closes.
func (b *broadcast) next() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current == nil {
		b.current = make(chan struct{})
	}
	return b.current
}

func (b *broadcast) send() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current != nil {
		close(b.current)
		b.current = nil
	}
}

// alreadySent stands for a broadcast that there is no need to wait for.
var alreadySent = func() <-chan struct{} {
	sent := make(chan struct{})
	close(sent)
	return sent
}()
