package service

import (
	"slices"
	"strings"
	"sync"

	"github.com/batonqueue/baton/internal/workflow"
)

// opening says that a project may have something to hand out.
type opening struct {
	Offer   workflow.Offer
	Project string
}

// waiters are this replica's callers that wait for work or a review.
//
// Waking all of them would cost a query each. Those who would get the same answer stand in one
// line, an opening wakes the first of each line that it concerns, and whoever takes something wakes the next.
type waiters struct {
	mu    sync.Mutex
	lines map[lineKey]*line
}

type lineKey struct {
	offer    workflow.Offer
	projects string
	// signature matters for reviews, where each caller is barred from different stages.
	signature workflow.Identity
}

type line struct {
	projects []string
	waiters  []*waiter
}

type waiter struct {
	key   lineKey
	woken chan struct{}
}

func (w *waiters) join(offer workflow.Offer, projects []string, signature workflow.Identity) *waiter {
	key := lineKey{offer: offer, projects: "*"}
	if projects != nil {
		key.projects = strings.Join(projects, " ")
	}
	if offer == workflow.OfferReview {
		key.signature = signature
	}
	joined := &waiter{key: key, woken: make(chan struct{}, 1)}

	w.mu.Lock()
	defer w.mu.Unlock()
	if w.lines == nil {
		w.lines = map[lineKey]*line{}
	}
	if w.lines[key] == nil {
		w.lines[key] = &line{projects: projects}
	}
	w.lines[key].waiters = append(w.lines[key].waiters, joined)
	return joined
}

// leave passes on a wake-up that the waiter did not use, or any if there may be more to take.
func (w *waiters) leave(leaving *waiter, mayBeMore bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	l := w.lines[leaving.key]
	l.waiters = slices.DeleteFunc(l.waiters, func(other *waiter) bool { return other == leaving })
	switch {
	case len(l.waiters) == 0:
		delete(w.lines, leaving.key)
	case mayBeMore || len(leaving.woken) > 0:
		l.wakeOne()
	}
}

func (w *waiters) wake(o opening) {
	w.wakeLines(func(key lineKey, l *line) bool {
		return key.offer == o.Offer && (l.projects == nil || slices.Contains(l.projects, o.Project))
	})
}

func (w *waiters) wakeEachLine() { w.wakeLines(func(lineKey, *line) bool { return true }) }

func (w *waiters) wakeLines(concerned func(lineKey, *line) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for key, l := range w.lines {
		if concerned(key, l) {
			l.wakeOne()
		}
	}
}

func (l *line) wakeOne() {
	for _, next := range l.waiters {
		select {
		case next.woken <- struct{}{}:
			return
		default:
		}
	}
}
