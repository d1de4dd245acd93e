package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/agent"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/support/retry"
)

const (
	// maxOutage is how long a job waits for a provider or a remote before it gives up the claim, so that a person is told.
	// It is longer than the usual five-hour usage limit.
	maxOutage = 6 * time.Hour
	// maxAttendedOutage is the same for a command that a person waits for.
	maxAttendedOutage = time.Minute
	// providerPollInterval is how often a waiting job looks whether the pause of one of its providers is over.
	providerPollInterval = 100 * time.Millisecond
)

// longestOutage returns how long this runner's jobs wait.
func (r *runner) longestOutage() time.Duration {
	if r.attended {
		return maxAttendedOutage
	}
	return maxOutage
}

// profileStoppedError is the error for a stage whose profile, and every fallback of it, needs a person before it can run.
type profileStoppedError struct{ cause error }

func (e profileStoppedError) Error() string { return e.cause.Error() }

// askThroughOutages calls [machine.Ask] with the stage's profile, or with a fallback while that is paused or stopped. If all of them
// are paused, it waits and keeps the claim, so that an outage costs the stage no attempt.
func askThroughOutages[A agent.Answer](ctx context.Context, a *stageAgent, agentJob agent.Job, newAnswer func() A) (A, error) {
	var none A
	var lastErr error
	outageStart := time.Now()
	for {
		if err := a.chooseAgent(ctx, lastErr); err != nil {
			return none, err
		}
		if lastErr != nil && a.beforeRerun != nil {
			if err := a.beforeRerun(); err != nil {
				return none, err
			}
		}
		running := a.claim.profile
		answer, cost, err := machine.Ask(ctx, a.machine, *a.target, a.pricedRole(running), agentJob, newAnswer)
		a.addCost(cost)
		// Even an answer does not count if the disk is full: the work may be cut short, and a question or a verdict be about the disk.
		if err := a.machine.CheckDisks(*a.target); err != nil {
			return answer, err
		}
		if faultOf(err) <= taskFault && ctx.Err() == nil {
			failedTasks := running.trackFailures(a.claim.pack.Task.ID, err != nil)
			if failedTasks >= maxFailedTasks {
				err = &agent.SetupError{Cause: fmt.Sprintf("its agent has failed on %d tasks in a row, the last time with: %v", maxFailedTasks, err)}
			}
		}
		switch {
		case err == nil:
			running.state.outage.reset()
			return answer, nil
		case wraps[*agent.SetupError](err):
			a.stopProfile(ctx, err)
		case faultOf(err) != providerFault:
			return answer, err
		case a.runner.attended && time.Since(outageStart) > maxAttendedOutage:
			return answer, err
		case time.Since(outageStart) > maxOutage:
			return answer, blockingErrorf("the provider has been away for %.0f hours: %w", maxOutage.Hours(), err)
		default:
			running.state.outage.fail(err)
		}
		lastErr = err
	}
}

// chooseAgent gives the job the first of its profile and that profile's fallbacks that can run, and waits for one if it must.
// lastErr is why the last run did not count, or nil before the first.
func (a *stageAgent) chooseAgent(ctx context.Context, lastErr error) error {
	next := a.claim.role.standIn(a.wanted, math.MaxInt)
	if next == nil && !a.claim.role.isLost(a.wanted) {
		_ = a.claim.heartbeat(ctx, fmt.Sprintf("Paused until the provider is back: %v", cmp.Or(lastErr, errProviderPaused)))
		var err error
		if next, err = a.waitForProvider(ctx); err != nil {
			return err
		}
	}
	if next == nil {
		return profileStoppedError{a.wanted.stopped()}
	}
	if next != a.claim.profile {
		a.claim.say("goes on with %s", next.state.title)
		a.claim.profile = next
		a.claim.model = ""
	}
	return a.checkBudget(ctx)
}

// waitForProvider returns the first of the job's agents whose pause ends, or nil if all are stopped meanwhile. The job gives up
// its slot while it waits, so that other profiles and the other role go on. It returns a [longLimitError] in place of a wait of days.
func (a *stageAgent) waitForProvider(ctx context.Context) (next *profile, err error) {
	a.wanted.state.waitingJobs.Add(1)
	defer a.wanted.state.waitingJobs.Add(-1)
	a.claim.slot.release()
	defer a.runner.notePause(a.claim)()
	for next == nil && !a.claim.role.isLost(a.wanted) {
		if limit := a.runner.longLimitOn(a.claim.role, a.wanted); limit != nil {
			a.tellOfLimit(ctx, limit)
			return nil, limit
		}
		if err := retry.Sleep(ctx, providerPollInterval); err != nil {
			return nil, err
		}
		next = a.claim.role.standIn(a.wanted, math.MaxInt)
	}
	return next, a.claim.slot.acquire(ctx)
}

// stopProfile takes the job's agent out of use and tells a person. The runner stops if that leaves it with no worker or no reviewer.
func (a *stageAgent) stopProfile(ctx context.Context, cause error) {
	isFirst := a.claim.profile.state.fault.CompareAndSwap(nil, &cause)
	if !isFirst {
		return
	}
	a.machine.Say("Stopped %s until the runner starts again: %v", a.claim.profile.state.title, cause)
	a.claim.tellOfStoppedAgent(ctx, a.claim.profile.describeFault(a.machine))
	for _, role := range a.runner.roles {
		if role.key.Role != config.Planner && !slices.ContainsFunc(role.profiles, func(p *profile) bool { return p.stopped() == nil }) {
			a.runner.abort(cause)
		}
	}
}

// describeFault tells a person why an agent is stopped and what to do. It returns "" for one that is not.
func (p *profile) describeFault(m *machine.Machine) string {
	if p.stopped() == nil {
		return ""
	}
	return m.Redact(fmt.Sprintf("On %s, %s cannot run. Mend this, and start the runner again: %v", m.Config.RunnerName(), p.state.title, p.stopped()))
}

// agentFaults returns the faults of the agents that are stopped, or nil if none is.
func (r *runner) agentFaults() error {
	var faults []error
	for _, role := range r.roles {
		for _, p := range role.inUse() {
			if fault := p.stopped(); fault != nil && !slices.Contains(faults, fault) {
				faults = append(faults, fault)
			}
		}
	}
	return errors.Join(faults...)
}
