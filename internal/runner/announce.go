package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// announceTimeout limits one announcement, and so how long the last one can delay the runner's exit.
const announceTimeout = 2 * time.Second

// startAnnouncing keeps the server told of the runner's roles until stop is called with the error that ended it, if any.
// An announcement that fails changes nothing but what people see.
func (r *runner) startAnnouncing(ctx context.Context) (stop func(cause error)) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		r.keepAnnouncing(ctx)
	}()
	return func(cause error) {
		cancel()
		<-ended
		why := "It was stopped, or had nothing left to do."
		if cause != nil {
			why = fmt.Sprintf("It met a fault of its machine or its set-up: %v", cause)
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), announceTimeout)
		defer cancel()
		for _, role := range r.roles {
			_ = r.announce(ctx, role, runs.RoleState{Stopped: why})
		}
	}
}

// keepAnnouncing announces each role when a pause, a fault or the projects that it lacks change, and otherwise every [runs.AnnounceInterval].
func (r *runner) keepAnnouncing(ctx context.Context) {
	type announcement struct {
		paused, fault string
		lacking       []runs.UnreachableProject
		pausedStages  []int64
		at            time.Time
	}
	last := map[*roleClient]announcement{}
	for ctx.Err() == nil {
		for _, role := range r.roles {
			paused, fault := r.troubleOf(role)
			lacking := r.reach.lackedBy(role)
			pausedStages := r.stagesOnPause()
			isUnchanged := paused == last[role].paused && fault == last[role].fault &&
				slices.Equal(lacking, last[role].lacking) && slices.Equal(pausedStages, last[role].pausedStages)
			if isUnchanged && time.Since(last[role].at) < runs.AnnounceInterval {
				continue
			}
			// A call under way is not cut off, or it could arrive after the one that says that the runner has stopped.
			callCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), announceTimeout)
			err := r.announce(callCtx, role, runs.RoleState{Paused: paused, PausedStages: pausedStages})
			cancel()
			if !isUnavailable(err) {
				last[role] = announcement{paused, fault, lacking, pausedStages, time.Now()}
			}
		}
		_ = retry.Sleep(ctx, pollInterval)
	}
}

// notePause has the runner announce that it does not work on the claim's stage, until resume is called.
func (r *runner) notePause(c *claim) (resume func()) {
	r.pausedStages.Store(c.pack.Stage.ID, true)
	return func() { r.pausedStages.Delete(c.pack.Stage.ID) }
}

func (r *runner) stagesOnPause() (ids []int64) {
	for id := range r.pausedStages.Range {
		ids = append(ids, id.(int64))
	}
	slices.Sort(ids)
	return ids
}

// troubleOf returns why a remote or one of the role's agents is waited for, and why an agent is stopped. Each is "" if none is.
func (r *runner) troubleOf(role *roleClient) (paused, fault string) {
	for _, p := range role.inUse() {
		paused = cmp.Or(paused, p.state.outage.reason())
		fault = cmp.Or(fault, p.describeFault(r.machine))
	}
	for _, remote := range r.remotes.awaitedByMoreThan(0) {
		paused = cmp.Or(paused, remote.outage.reason())
	}
	return paused, fault
}

// announce sends the role's state, with what the config says that it can play.
func (r *runner) announce(ctx context.Context, role *roleClient, state runs.RoleState) error {
	state.Backend = string(role.profiles[0].config.Backend)
	state.Model = role.profiles[0].config.Model
	state.Parallel = r.options.Parallel
	state.Profiles = role.offered()
	state.Unpriced = r.unpricedModels(role)
	_, state.Fault = r.troubleOf(role)
	state.Unreachable = r.reach.lackedBy(role)
	state.Unreachable = state.Unreachable[:min(len(state.Unreachable), runs.MaxUnreachable)]
	state.Kinds = []workflow.StageKind{workflow.WorkStage}
	state.Checks = r.machine.Config.CheckNames()
	if role.key.Role == config.Reviewer || role.lands {
		state.Kinds = append(state.Kinds, workflow.LandStage)
	}
	if role.key.Role == config.Planner {
		state.Kinds = []workflow.StageKind{workflow.PlanStage}
	}
	state.Paused = r.machine.Redact(state.Paused)
	state.Stopped = r.machine.Redact(state.Stopped)
	args := runs.AnnounceRunnerArgs{Name: r.machine.Config.RunnerName(), Role: runs.RunRole(role.key.Role), Project: r.options.Project, RoleState: state}
	args.Agent = role.agentName
	_, err := role.key.Client.AnnounceRunner(ctx, args)
	return err
}
