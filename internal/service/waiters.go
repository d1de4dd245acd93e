package service

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/batonqueue/baton/internal/workflow"
)

// availability says that a project may have work, or a review, to hand out.
type availability struct {
	Offer   workflow.Offer
	Project string
}

// waiters holds this replica's callers that wait for work or a review.
//
// Waking all of them would cost a query each. So those who would get the same answer form a group,
// an [availability] wakes the first of each group that it concerns, and whoever takes something wakes the next.
type waiters struct {
	mu     sync.Mutex
	groups map[waiterKey]*waiterGroup
}

// waiterKey is the same for callers who would be offered the same stages.
type waiterKey struct {
	offer            workflow.Offer
	routes, projects string
	identity         workflow.Identity
	task             workflow.TaskRef
}

type waiterGroup struct {
	projects []string
	waiters  []*waiter
}

type waiter struct {
	key   waiterKey
	woken chan struct{}
}

// join adds a waiter to the end of its group. projects is nil for all.
func (w *waiters) join(taker workflow.Taker, projects []string) *waiter {
	key := waiterKey{offer: taker.Offer, routes: fmt.Sprint(taker.Routes), projects: "*", identity: taker.Identity, task: taker.Task}
	if projects != nil {
		key.projects = strings.Join(projects, " ")
	}
	joined := &waiter{key: key, woken: make(chan struct{}, 1)}

	w.mu.Lock()
	defer w.mu.Unlock()
	if w.groups == nil {
		w.groups = map[waiterKey]*waiterGroup{}
	}
	if w.groups[key] == nil {
		w.groups[key] = &waiterGroup{projects: projects}
	}
	w.groups[key].waiters = append(w.groups[key].waiters, joined)
	return joined
}

// leave removes a waiter. It wakes the next of the group if this one left a wake-up unused, or if there may be more to take.
func (w *waiters) leave(leaving *waiter, mayBeMore bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	group := w.groups[leaving.key]
	group.waiters = slices.DeleteFunc(group.waiters, func(other *waiter) bool { return other == leaving })
	switch {
	case len(group.waiters) == 0:
		delete(w.groups, leaving.key)
	case mayBeMore || len(leaving.woken) > 0:
		group.wakeOne()
	}
}

func (w *waiters) wake(available availability) {
	w.wakeGroups(func(key waiterKey, group *waiterGroup) bool {
		return key.offer == available.Offer && (group.projects == nil || slices.Contains(group.projects, available.Project))
	})
}

func (w *waiters) wakeEachGroup() { w.wakeGroups(func(waiterKey, *waiterGroup) bool { return true }) }

func (w *waiters) wakeGroups(concerned func(waiterKey, *waiterGroup) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for key, group := range w.groups {
		if concerned(key, group) {
			group.wakeOne()
		}
	}
}

// wakeOne wakes the first waiter that has no wake-up pending.
func (group *waiterGroup) wakeOne() {
	for _, next := range group.waiters {
		select {
		case next.woken <- struct{}{}:
			return
		default:
		}
	}
}
