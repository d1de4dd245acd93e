// Package runner claims stages, has a fresh agent do each on a [machine.Machine], and makes the moves on the agent's behalf.
// It talks to the server only through the HTTP client.
//
// [Work] is the main loop, and [PlanDraft] takes one plan stage. Each claim is a stageJob, which hands the stage to the job in
// plan.go, work.go, review.go or land.go.
package runner

import (
	"context"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/runner/keys"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/workflow"
)

// shutdownGrace is how long a stopping runner keeps trying to push its work and release its claims.
const shutdownGrace = 15 * time.Second

// Options say which server a runner works for, which stages it claims, and when it stops.
type Options struct {
	// Server is the server's base URL.
	Server string
	// Project limits the runner to one project. If it is empty, the runner serves every project that its keys can see.
	Project string
	// Parallel is how many stages are planned, worked or reviewed at once. As many batches can land beside them.
	Parallel int
	// UntilIdle stops the runner once nothing can be claimed or reviewed and nobody holds a lease.
	UntilIdle bool
	// Examine runs doctor beside the first stages, so that the panel has its results.
	Examine bool
}

// runner is the state of one call of [Work] or [PlanDraft], which all its jobs share.
type runner struct {
	machine *machine.Machine
	options Options
	roles   []*roleClient
	server  *serverLink
	remotes *remotes
	reach   *reach
	// pausedStages has the id of each stage whose job waits for a provider or a remote.
	pausedStages sync.Map
	// attended is true if a person waits at the command. A failure then ends the command, and is no question on the task.
	attended bool
	// maxPlannedTasks is how many tasks a planner may split a request into.
	maxPlannedTasks int
	// graceCtx ends shutdownGrace after the runner starts to stop. Moves use it, so that they still reach the server after Ctrl-C.
	graceCtx context.Context
	// abort stops the whole runner with an error. It is for faults that would fail every stage.
	abort context.CancelCauseFunc
}

// newRunner returns a runner with the context that its jobs run under, which ends with ctx or when the runner aborts. The caller calls end.
func newRunner(ctx context.Context, m *machine.Machine, options Options, roles []*roleClient) (r *runner, runCtx context.Context, end func()) {
	runCtx, abort := context.WithCancelCause(ctx)
	graceCtx, endGrace := context.WithCancel(context.WithoutCancel(ctx))
	stopWaiting := context.AfterFunc(runCtx, func() { time.AfterFunc(shutdownGrace, endGrace) })
	r = &runner{
		machine: m, options: options, roles: roles, server: newServerLink(m), maxPlannedTasks: workflow.MaxPlannedTasks,
		remotes: &remotes{say: m.Say}, reach: newReach(m), graceCtx: graceCtx, abort: abort,
	}
	return r, runCtx, func() {
		stopWaiting()
		endGrace()
		abort(nil)
		r.reach.cloning.Wait()
	}
}

// Work claims and runs stages for each role that the machine has a key for. It returns nil when ctx ends or, with UntilIdle,
// when nothing is left to do. It returns an error for a fault that would fail every stage, such as a refused key or a full disk.
// With UntilIdle, a profile that had to be stopped is an error at the end.
func Work(ctx context.Context, m *machine.Machine, options Options) error {
	roles, err := newRoleClients(m, options.Server)
	if err != nil {
		return err
	}
	r, runCtx, end := newRunner(ctx, m, options, roles)
	defer end()
	if err := r.verifyKeys(runCtx); err != nil {
		r.abort(err)
		return faultThatEnded(ctx, runCtx)
	}
	stopAnnouncing := r.startAnnouncing(runCtx)
	stopPruning := r.startPruning(runCtx)
	stopAttendant := r.startAttendant(runCtx)
	r.dispatch(runCtx)
	stopAttendant()
	stopPruning()
	stopAnnouncing(faultThatEnded(ctx, runCtx))
	r.prune(r.graceCtx)
	// A runner that is told to stop leaves this for its next start, and so does not wait for origin.
	r.settleTasks(runCtx)
	return faultThatEnded(ctx, runCtx)
}

// mainRole returns the role whose key the watcher and the attendant use: the worker, or else the reviewer. [newRoleClients] puts it last.
func (r *runner) mainRole() *roleClient { return r.roles[len(r.roles)-1] }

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
	if r.options.UntilIdle {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, shutdownGrace)
		defer cancel()
	}
	for _, role := range r.roles {
		me, err := retryWhileUnavailable(ctx, r.server, func(ctx context.Context) (access.Me, error) { return role.key.Verify(ctx, r.options.Project) })
		if err != nil {
			return err
		}
		r.machine.Say("The %s is %s, with the key %q.", role.key.Role, role.profiles[0].config.Backend, me.Name)
		if role.key.Role == config.Worker && r.machine.Config.Land {
			err := keys.RequireLanding(me)
			role.lands = err == nil
			if err != nil {
				r.machine.Say("Warning: this runner does its other work and lands nothing, since %v", err)
			}
		}
	}
	return nil
}
