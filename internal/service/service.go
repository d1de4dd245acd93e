// Package service runs each use case: admit the request, lock, decide by the rules, save, commit, and wake whoever waits.
// Every transport calls it, with the actor as an argument.
package service

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/support/seal"
)

// Options are the settings of a running server. A command on the host needs none of them.
type Options struct {
	PublicURL string
	Secrets   seal.Box
	// MaxWaiting limits one credential's open waits and streams. It is [DefaultMaxWaiting] when 0.
	MaxWaiting int
}

// Service runs the queue's use cases on one replica. It is safe for concurrent use.
type Service struct {
	Options
	// LimitsChanged is called when a deleted project has been taken off the limits of keys and people.
	LimitsChanged func()

	store *store.Store
	log   *slog.Logger
	// replica is a random name for this process, which tells its notifications from those of others.
	replica string

	metrics     metrics
	waitLimiter waitLimiter
	memory      [memoryUses]memoryBudget
	waiters     waiters
	lockLines   lockLines
	notifier    replicaNotifier
	newEvents   broadcast
	feedIndex   feedIndex

	draining  chan struct{}
	drainOnce sync.Once
}

// New returns a service. Without [Service.Run] it still makes moves, as a host command needs;
// a running server notices those at its next poll.
func New(st *store.Store, log *slog.Logger, options Options) *Service {
	return &Service{
		Options: options, store: st, log: log, replica: rand.Text(), metrics: newMetrics(), waitLimiter: waitLimiter{open: map[string]int{}},
		notifier: replicaNotifier{pending: make(chan struct{}, 1)}, draining: make(chan struct{}), LimitsChanged: func() {},
	}
}

// pollInterval is how often background work runs. It bounds how late a lease ends, and how long a lost notification delays a waiter.
const pollInterval = time.Second

// Run does the background work until ctx ends. Every replica runs it; none is special.
func (s *Service) Run(ctx context.Context) {
	var group sync.WaitGroup
	group.Go(func() { s.runNotifier(ctx) })
	group.Go(func() { s.runFeedIndex(ctx) })
	group.Go(func() { retry.Every(ctx, pollInterval, s.log, "listen to other replicas", s.listen) })
	group.Go(func() { retry.Every(ctx, pollInterval, s.log, "poll", s.poll) })
	group.Go(func() { retry.Every(ctx, usageInterval, s.log, "sum usage", s.SumUsage) })
	group.Go(func() { retry.Every(ctx, usageInterval, s.log, "check daily budgets", s.refreshBudgets) })
	group.Go(func() { retry.Every(ctx, usageInterval, s.log, "price usage", s.priceUsage) })
	group.Go(func() { s.runLeaseExpiry(ctx) })
	group.Wait()
}

// Drain answers every waiting caller, and makes later ones not wait.
func (s *Service) Drain() { s.drainOnce.Do(func() { close(s.draining) }) }

// Ping reports whether the database answers and can store moves.
func (s *Service) Ping(ctx context.Context) error { return s.store.Ping(ctx) }
