package service

import (
	"context"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// longestInLine is as long as a transaction may take.
const longestInLine = 30 * time.Second

// lockName names a lock of the database: a task's, by the task or by one of its stages, or the graph's. The zero value names none.
type lockName struct {
	task  workflow.TaskRef
	stage int64
	graph bool
}

// lockLines has the calls that need the same lock wait here, and only the first in the database. Each that waits there holds
// a connection, so a few of them would hold up the moves on all other tasks.
type lockLines struct {
	mu    sync.Mutex
	lines map[lockName]*lockLine
}

type lockLine struct {
	// front holds a value while a call has its turn.
	front chan struct{}
	calls int
}

// inTurn makes a call once those that came before it for the same lock have ended.
func (l *lockLines) inTurn(ctx context.Context, name lockName, call func() error) error {
	if name == (lockName{}) {
		return call()
	}
	line := l.join(name)
	defer l.leave(name)
	select {
	case line.front <- struct{}{}:
		defer func() { <-line.front }()
		return call()
	case <-time.After(longestInLine):
		return refusal.New(refusal.Unavailable, "the task has been locked for %v; try again", longestInLine)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *lockLines) join(name lockName) *lockLine {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lines == nil {
		l.lines = map[lockName]*lockLine{}
	}
	if l.lines[name] == nil {
		l.lines[name] = &lockLine{front: make(chan struct{}, 1)}
	}
	l.lines[name].calls++
	return l.lines[name]
}

func (l *lockLines) leave(name lockName) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines[name].calls--
	if l.lines[name].calls == 0 {
		delete(l.lines, name)
	}
}
