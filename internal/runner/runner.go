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
	// shutdownGrace is how long a runner that is told to stop goes on trying to hand back its claims.
	shutdownGrace = 15 * time.Second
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
	roles        []*roleClient
	serverOutage *outageBackoff
	// graceCtx outlasts the run's context by the farewell.
	graceCtx context.Context
	// abort stops the runner for a fault that would fail every stage.
	abort context.CancelCauseFunc
}

// Work plays the roles that the machine has keys for, until ctx ends or, with UntilIdle, nothing is left to do.
func (m *Machine) Work(ctx context.Context, options Options) (err error) {
	r := &runner{Machine: m, Options: options, serverOutage: &outageBackoff{say: m.Say, name: "the server", backoff: serverBackoff}}
	if r.roles, err = m.roleClients(options.Server); err != nil {
		return err
	}
	if err := m.InitRoles(rolesOf(r.roles)...); err != nil {
		return err
	}
	runCtx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	graceCtx, endGrace := context.WithCancel(context.WithoutCancel(ctx))
	defer endGrace()
	defer context.AfterFunc(runCtx, func() { time.AfterFunc(shutdownGrace, endGrace) })()
	r.graceCtx, r.abort = graceCtx, abort

	if err := r.verifyKeys(runCtx); err != nil {
		abort(err)
	} else {
		r.dispatch(runCtx)
		r.prune(graceCtx)
	}
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(runCtx)
}

// verifyKeys waits for a server that is away, but not for long when a script is waiting for the runner.
func (r *runner) verifyKeys(ctx context.Context) error {
	if r.UntilIdle {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, shutdownGrace)
		defer cancel()
	}
	for _, role := range r.roles {
		me, err := retryWhileUnavailable(ctx, r, func(ctx context.Context) (workflow.Me, error) { return role.verifyKey(ctx, r.Project) })
		if err != nil {
			return err
		}
		r.Say("The %s is %s, with the key %q.", role.Name, role.Backend, me.Name)
	}
	if len(r.roles) == 2 && r.Env[r.roles[0].keyVariable] == r.Env[r.roles[1].keyVariable] {
		r.Say("Warning: both roles have one key, which reviews its own work only where the policy is independence: agent.")
	}
	return nil
}

// retryWhileUnavailable repeats a call for as long as the server is away.
func retryWhileUnavailable[R any](ctx context.Context, r *runner, call func(context.Context) (R, error)) (R, error) {
	for {
		result, err := call(ctx)
		if !isUnavailable(err) {
			r.serverOutage.reset()
			return result, err
		}
		if ctx.Err() != nil || r.serverOutage.wait(ctx, err) != nil {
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
	jobEnded := make(chan struct{}, 1)
	var lastPruned time.Time
	for ctx.Err() == nil {
		if time.Since(lastPruned) > pruneInterval {
			r.prune(ctx)
			lastPruned = time.Now()
		}
		// Looking on both sides of the take keeps a stage that changes hands meanwhile from passing for an empty queue.
		noLeases := r.UntilIdle && running.Load() == 0 && r.noLeasesHeld(ctx)
		if running.Load() < int64(r.Parallel) {
			job, err := r.claimNext(ctx)
			if job != nil {
				running.Add(1)
				jobs.Go(func() {
					job.run(ctx)
					running.Add(-1)
					select {
					case jobEnded <- struct{}{}:
					default:
					}
				})
				continue
			}
			if err == nil && noLeases && r.noLeasesHeld(ctx) {
				r.Say("Nothing is left for agents to do.")
				return
			}
		}
		select {
		case <-ctx.Done():
		case <-jobEnded:
		case <-time.After(pollInterval):
		}
	}
}

var errProviderPaused = errors.New("a provider is away")

// claimNext returns nil and no error only if no seat has anything to take.
func (r *runner) claimNext(ctx context.Context) (job *stageJob, skipReason error) {
	for _, role := range r.roles {
		if role.providerOutage.paused() {
			skipReason = errProviderPaused
			continue
		}
		claim := role.newClaimCall(r.Project, time.Duration(r.Config.Lease))
		// A request is not cut off by Ctrl-C, which could leave a claim that nobody knows of.
		pack, err := retryWhileUnavailable(ctx, r, func(context.Context) (*workflow.Package, error) { return claim(r.graceCtx) })
		switch reason := workflow.ReasonOf(err); {
		case pack != nil:
			return r.newStageJob(role, pack), nil
		case reason == workflow.Unauthenticated || reason == workflow.Forbidden || reason == workflow.NotFound:
			r.abort(err)
			return nil, err
		case err != nil:
			return nil, errors.Join(err, r.serverOutage.wait(ctx, err))
		}
	}
	return nil, skipReason
}

// noLeasesHeld reports that nobody holds a lease. A claim without one might never end, and is not waited for.
func (r *runner) noLeasesHeld(ctx context.Context) bool {
	for _, role := range r.roles {
		args := workflow.QueueArgs{Project: r.Project, Paging: workflow.Paging{Limit: workflow.MaxPageRows}}
		for more := true; more; {
			page, err := role.client.Queue(ctx, args)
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
		for _, role := range r.roles {
			read, err := role.client.Task(ctx, workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: task}})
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
