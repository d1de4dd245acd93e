package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	pollInterval  = time.Second
	pruneInterval = time.Minute
	// shutdownGrace is how long a stopping runner keeps trying to push its work and release its claims.
	shutdownGrace = 15 * time.Second
)

var serverBackoff = retry.Backoff{First: time.Second, Longest: 10 * time.Second}

// Options say which server a runner works for, which stages it claims, and when it stops.
type Options struct {
	// Server is the server's base URL.
	Server string
	// Project limits the runner to one project. If it is empty, the runner serves every project that its keys can see.
	Project string
	// Parallel is how many stages are worked or reviewed at once.
	Parallel int
	// UntilIdle stops the runner once nothing can be claimed or reviewed and nobody holds a lease.
	UntilIdle bool
}

// runner is the state of one call of [Machine.Work], which all its jobs share.
type runner struct {
	*Machine
	Options
	roles        []*roleClient
	serverOutage *outageBackoff
	// repeatedCalls counts the calls that are being repeated. An outage lasts until none is, since a server with a full disk fails only some.
	repeatedCalls atomic.Int64
	// graceCtx ends shutdownGrace after the runner starts to stop. Moves use it, so that they still reach the server after Ctrl-C.
	graceCtx context.Context
	// abort stops the whole runner with an error. It is for faults that would fail every stage.
	abort context.CancelCauseFunc
}

// Work claims and runs stages for each role that the machine has a key for. It returns nil when ctx ends or, with UntilIdle,
// when nothing is left to do. It returns an error for a fault that would fail every stage, such as a refused key or a full disk.
// With UntilIdle, a profile that had to be stopped is an error at the end.
func (m *Machine) Work(ctx context.Context, options Options) (err error) {
	r := &runner{Machine: m, Options: options, serverOutage: &outageBackoff{say: m.Say, name: "the server", backoff: serverBackoff}}
	if r.roles, err = m.roleClients(options.Server); err != nil {
		return err
	}
	if err := m.InitRoles(rolesOf(r.roles)...); err != nil {
		return err
	}
	if len(r.roles) == 2 && m.Env[config.WorkerKey] == m.Env[config.ReviewerKey] {
		m.Say("Warning: both roles have one key, which reviews its own work only where the policy is independence: agent.")
	}
	// The planner comes first, because a person is probably watching.
	if planner := m.plannerClient(r.roles); planner != nil {
		r.roles = slices.Insert(r.roles, 0, planner)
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
		stopAnnouncing := r.startAnnouncing(runCtx)
		r.dispatch(runCtx)
		stopAnnouncing(faultThatEnded(ctx, runCtx))
		r.prune(graceCtx)
	}
	return faultThatEnded(ctx, runCtx)
}

// faultThatEnded returns the error that aborted runCtx, or nil if there was none or the caller's ctx has ended.
func faultThatEnded(ctx, runCtx context.Context) error {
	if ctx.Err() == nil {
		return context.Cause(runCtx)
	}
	return nil
}

// verifyKeys checks each role's key with the server and prints who plays the role. It waits for a server that is unavailable,
// but with UntilIdle only for shutdownGrace, because a script is probably waiting for the runner.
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
		r.Say("The %s is %s, with the key %q.", role.Name, role.profiles[0].Backend, me.Name)
	}
	return nil
}

// retryWhileUnavailable repeats call, with the runner's shared back-off, until the server answers it or ctx ends.
func retryWhileUnavailable[R any](ctx context.Context, r *runner, call func(context.Context) (R, error)) (R, error) {
	result, err := call(ctx)
	if isUnavailable(err) {
		r.repeatedCalls.Add(1)
		for isUnavailable(err) && ctx.Err() == nil && r.serverOutage.wait(ctx, err) == nil {
			result, err = call(ctx)
		}
		r.repeatedCalls.Add(-1)
	}
	if !isUnavailable(err) && r.repeatedCalls.Load() == 0 {
		r.serverOutage.reset()
	}
	return result, err
}

// dispatch is the main loop. It claims stages and runs up to Parallel jobs at once, until ctx ends or, with UntilIdle, the queue
// is idle. It returns only after every job has ended.
func (r *runner) dispatch(ctx context.Context) {
	var jobs sync.WaitGroup
	var running atomic.Int64
	defer func() {
		if running.Load() > 0 {
			r.Say("Stopping the agents and saving their work.")
		}
		jobs.Wait()
	}()
	watcher, stopWatching := r.startLandingWatcher(ctx)
	defer stopWatching()
	jobEnded, all := make(chan struct{}, 1), make(slots, r.Parallel)
	var lastPruned time.Time
	for ctx.Err() == nil {
		if time.Since(lastPruned) > pruneInterval {
			r.prune(ctx)
			lastPruned = time.Now()
		}
		// Leases are checked both before and after the claim. Otherwise a stage that changes hands in between would look like an
		// idle queue.
		noLeases := r.UntilIdle && running.Load() == 0 && r.noLeasesHeld(ctx)
		if free := (&slot{all: all}); free.tryAcquire() {
			job, err := r.claimNext(ctx)
			if job != nil {
				job.slot = free
				running.Add(1)
				jobs.Go(func() {
					job.run(ctx)
					free.release()
					running.Add(-1)
					select {
					case jobEnded <- struct{}{}:
					default:
					}
				})
				continue
			}
			if free.release(); err == nil && noLeases && r.noLeasesHeld(ctx) {
				if watcher.hasMoved(ctx) {
					continue
				}
				r.sayWhatIsHeldBack(ctx)
				r.Say("Nothing is left for agents to do.")
				if err := r.agentFaults(); err != nil {
					r.abort(err)
				}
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

// claimNext claims one stage for the first role that has any, and returns its job. With no job, a nil error means that every role
// was asked and had nothing; otherwise the error says why one was skipped. A refused key or an unknown project aborts the runner.
func (r *runner) claimNext(ctx context.Context) (job *stageJob, skipReason error) {
	for _, role := range r.roles {
		wanted, complete := r.wantedBy(role)
		if !complete {
			skipReason = errProviderPaused
		}
		if len(wanted.Kinds) == 0 {
			continue
		}
		claim := role.newClaimCall(r.Project, time.Duration(r.Config.Lease), wanted)
		// The request uses graceCtx: if Ctrl-C cut it off, the server could grant a claim that this runner never learns of.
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

// noLeasesHeld reports whether no stage in the queue is under a lease. It is false if the queue cannot be read.
// A claim without a lease is ignored, because it might never end.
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

// sayWhatIsHeldBack names the first queued tasks that a daily budget or a missing profile keeps from agents, so that an idle runner
// is not taken for an empty queue.
func (r *runner) sayWhatIsHeldBack(ctx context.Context) {
	const named = 10
	c := r.roles[0].client
	page, _ := c.Queue(ctx, workflow.QueueArgs{Project: r.Project, Paging: workflow.Paging{Limit: named}})
	for _, stage := range page.Stages {
		read, err := c.Task(ctx, workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: stage.TaskRef}})
		if err != nil {
			return
		}
		for _, hold := range read.Task.Holds {
			if hold.Reason == workflow.HoldDailyBudget || hold.Reason == workflow.HoldProfile {
				r.Say("%s waits. %s", stage.TaskRef, hold.Detail)
			}
		}
	}
}

// prune removes the checkouts of closed tasks, and old run logs. It asks the server which tasks are closed, since a person or
// another machine may have finished one.
func (r *runner) prune(ctx context.Context) {
	closed := func(task workflow.TaskRef) (string, bool) {
		for _, role := range r.roles {
			read, err := role.client.Task(ctx, workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: task}})
			if err == nil && read.Task.Status == workflow.TaskDone {
				return cmp.Or(read.Task.AcceptedCommit(), new(workflow.Commit)).Head, true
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
