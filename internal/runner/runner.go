package runner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	pollInterval  = time.Second
	pruneInterval = time.Minute
	// farewell is how long a runner that is told to stop goes on trying to hand back its claims.
	farewell = 15 * time.Second
)

var serverBackoff = retry.Backoff{First: time.Second, Longest: 10 * time.Second}

// Options say what a runner takes.
type Options struct {
	Server string
	// Project is empty for all that the keys see.
	Project string
	// Parallel is how many stages are worked or reviewed at once.
	Parallel  int
	UntilIdle bool
}

type runner struct {
	*Machine
	Options
	seats  []*seat
	server *pause
	// settling outlasts the run's context by the farewell.
	settling context.Context
	// abort stops the runner for a fault that would fail every stage.
	abort context.CancelCauseFunc
}

// Work plays the roles that the machine has keys for, until ctx ends or, with UntilIdle, nothing is left to do.
func (m *Machine) Work(ctx context.Context, options Options) (err error) {
	r := &runner{Machine: m, Options: options, server: &pause{say: m.Say, what: "the server", backoff: serverBackoff}}
	if r.seats, err = m.seats(options.Server); err != nil {
		return err
	}
	if err := m.InitRoles(rolesOf(r.seats)...); err != nil {
		return err
	}
	running, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	settling, settled := context.WithCancel(context.WithoutCancel(ctx))
	defer settled()
	defer context.AfterFunc(running, func() { time.AfterFunc(farewell, settled) })()
	r.settling, r.abort = settling, abort

	if err := r.greet(running); err != nil {
		abort(err)
	} else {
		r.dispatch(running)
		r.prune(settling)
	}
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(running)
}

// greet waits for a server that is away, but not for long when a script is waiting for the runner.
func (r *runner) greet(ctx context.Context) error {
	if r.UntilIdle {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, farewell)
		defer cancel()
	}
	for _, s := range r.seats {
		me, err := persist(ctx, r, func(ctx context.Context) (workflow.Me, error) { return s.identify(ctx, r.Project) })
		if err != nil {
			return err
		}
		r.Say("The %s is %s, with the key %q.", s.Name, s.Backend, me.Name)
	}
	if len(r.seats) == 2 && r.Env[r.seats[0].variable] == r.Env[r.seats[1].variable] {
		r.Say("Warning: both roles have one key, which reviews its own work only where the policy is independence: agent.")
	}
	return nil
}

// persist repeats a call for as long as the server is away.
func persist[R any](ctx context.Context, r *runner, call func(context.Context) (R, error)) (R, error) {
	for {
		result, err := call(ctx)
		if !away(err) {
			r.server.end()
			return result, err
		}
		if ctx.Err() != nil || r.server.sitOut(ctx, err) != nil {
			return result, err
		}
	}
}

func (r *runner) dispatch(ctx context.Context) {
	var jobs sync.WaitGroup
	var running atomic.Int64
	defer func() {
		if running.Load() > 0 {
			r.Say("Stopping the agents and saving their work.")
		}
		jobs.Wait()
	}()
	ended := make(chan struct{}, 1)
	var pruned time.Time
	for ctx.Err() == nil {
		if time.Since(pruned) > pruneInterval {
			r.prune(ctx)
			pruned = time.Now()
		}
		// Looking on both sides of the take keeps a stage that changes hands meanwhile from passing for an empty queue.
		quiet := r.UntilIdle && running.Load() == 0 && r.quiet(ctx)
		if running.Load() < int64(r.Parallel) {
			h, err := r.take(ctx)
			if h != nil {
				running.Add(1)
				jobs.Go(func() {
					h.see(ctx)
					running.Add(-1)
					select {
					case ended <- struct{}{}:
					default:
					}
				})
				continue
			}
			if err == nil && quiet && r.quiet(ctx) {
				r.Say("Nothing is left for agents to do.")
				return
			}
		}
		select {
		case <-ctx.Done():
		case <-ended:
		case <-time.After(pollInterval):
		}
	}
}

var errPaused = errors.New("a provider is away")

// take returns nil and no error only if no seat has anything to take.
func (r *runner) take(ctx context.Context) (h *hold, skipped error) {
	for _, s := range r.seats {
		if s.provider.lasts() {
			skipped = errPaused
			continue
		}
		next := s.next(r.Project, time.Duration(r.Config.Lease))
		// A request is not cut off by Ctrl-C, which could leave a claim that nobody knows of.
		pack, err := persist(ctx, r, func(context.Context) (*workflow.Package, error) { return next(r.settling) })
		switch reason := workflow.ReasonOf(err); {
		case pack != nil:
			return r.newHold(s, pack), nil
		case reason == workflow.Unauthenticated || reason == workflow.Forbidden || reason == workflow.NotFound:
			r.abort(err)
			return nil, err
		case err != nil:
			return nil, errors.Join(err, r.server.sitOut(ctx, err))
		}
	}
	return nil, skipped
}

// quiet reports that nobody holds a lease. A claim without one might never end, and is not waited for.
func (r *runner) quiet(ctx context.Context) bool {
	for _, s := range r.seats {
		args := workflow.QueueArgs{Project: r.Project, Paging: workflow.Paging{Limit: workflow.MaxPageRows}}
		for more := true; more; {
			page, err := s.client.Queue(ctx, args)
			if err != nil || slices.ContainsFunc(page.Stages, func(stage workflow.QueuedStage) bool { return stage.LeaseExpiresAt != nil }) {
				return false
			}
			if more = page.NextCursor != nil; more {
				args.Cursor = *page.NextCursor
			}
		}
	}
	return true
}

// prune asks the server, since a person or another machine may have finished a task.
func (r *runner) prune(ctx context.Context) {
	closed := func(task workflow.TaskRef) (string, bool) {
		for _, s := range r.seats {
			read, err := s.client.Task(ctx, workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: task}})
			if err == nil && read.Task.Status == workflow.TaskDone {
				return LastCommit(read.Task), true
			}
			if err == nil {
				return "", read.Task.Status.Closed()
			}
		}
		return "", false
	}
	if err := errors.Join(r.Workspaces().Prune(closed), r.State.Runs().Prune()); err != nil {
		r.Say("Cannot clear up: %v", err)
	}
}
