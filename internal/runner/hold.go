package runner

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/runner/agent"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/runner/runlog"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	// longestBeat is also how long an agent can go on after its claim is lost.
	longestBeat = 2 * time.Second
	// longestOutage outlasts the usual five-hour limit. After it a person is told.
	longestOutage = 6 * time.Hour
)

// hold is one claim, from taking it to the move that ends it.
type hold struct {
	*runner
	seat  *seat
	pack  *workflow.Package
	site  RunTarget
	began time.Time
	usage workflow.Usage
}

// obstacle is what no agent can get past, so that a person has to.
type obstacle struct{ error }

func obstaclef(format string, args ...any) error { return obstacle{fmt.Errorf(format, args...)} }

var errOverBudget = errors.New("the task's token budget is used up")

func (r *runner) newHold(s *seat, pack *workflow.Package) *hold {
	task, stage := pack.Task, pack.Stage
	return &hold{runner: r, seat: s, pack: pack, began: time.Now(), site: RunTarget{
		Subject: runlog.Subject{Project: task.Project, Number: task.Number, TaskID: task.ID, Stage: stage.Position, Attempt: stage.Attempt},
		Label:   fmt.Sprintf("%s %d/%d", task.Ref, stage.Position, stage.Of),
	}}
}

func (h *hold) say(format string, args ...any) {
	h.Say("%s %s", h.site.Label, workflow.Excerpt(h.Redact(fmt.Sprintf(format, args...)), 2*workflow.MaxTitleChars))
}

// see sees the claim through, and ends it whatever happens.
func (h *hold) see(running context.Context) {
	ctx, lose := context.WithCancelCause(running)
	defer lose(nil)
	beating, stopBeating := context.WithCancel(h.settling)
	var heart sync.WaitGroup
	heart.Go(func() { h.beat(beating, lose) })
	defer heart.Wait()
	defer stopBeating()

	var err error
	if h.seat.Name == config.Worker {
		h.say("work begins on %q, attempt %d", h.pack.Stage.Title, h.pack.Stage.Attempt)
		err = h.work(ctx)
	} else {
		h.say("review begins")
		err = h.review(ctx)
	}
	if err != nil && ctx.Err() != nil {
		err = errors.Join(context.Cause(ctx), err)
	}
	if err = h.concede(err, running.Err() != nil); err != nil {
		h.say("is left to its lease: %v", err)
	}
}

// beat keeps trying through an outage, and the agent keeps working.
func (h *hold) beat(ctx context.Context, lose context.CancelCauseFunc) {
	for retry.Sleep(ctx, min(time.Duration(h.Config.Lease)/4, longestBeat)) == nil {
		if err := h.heartbeat(ctx, ""); ended(err) {
			lose(err)
			return
		}
	}
}

func (h *hold) heartbeat(ctx context.Context, note string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(h.Config.Lease)/2)
	defer cancel()
	args := workflow.HeartbeatArgs{UnderClaim: h.holding(), Note: h.text(note)}
	args.Agent = h.seat.agent
	_, err := h.seat.client.Heartbeat(ctx, args)
	return err
}

// ended reports a refusal that means the stage is no longer ours.
func ended(err error) bool {
	switch workflow.ReasonOf(err) {
	case workflow.ClaimLost, workflow.StaleAttempt, workflow.WrongState, workflow.NotFound, workflow.Unauthenticated:
		return true
	default:
		return false
	}
}

// concede ends a claim that err kept from its report or verdict.
func (h *hold) concede(err error, stopping bool) error {
	_, stuck := errors.AsType[obstacle](err)
	_, missetup := errors.AsType[*agent.SetupError](err)
	switch {
	case err == nil:
		return nil
	case ended(err):
		h.say("is no longer this runner's; its agent is stopped and any work is kept")
		return nil
	case stopping:
		return h.release("The runner was stopped. Any work so far is kept.", false)
	case missetup:
		h.abort(err)
		return h.release(fmt.Sprintf("The runner stopped, because it is not set up right: %v", err), false)
	case errors.Is(err, errOverBudget):
		return h.release("The task's token budget is used up. The work so far is kept.", false)
	case stuck && h.seat.Name == config.Worker:
		return h.block(fmt.Sprintf("The runner cannot go on with this stage: %v\n\nMend that, then answer to have it try again.", err), []string{"Try again"})
	default:
		return h.release(fmt.Sprintf("The run failed: %v", err), true)
	}
}

// consult is [Ask] that sits out the provider's outages. It keeps the claim meanwhile, so that they cost the stage nothing.
func consult[A agent.Answer](ctx context.Context, h *hold, job agent.Job, blank func() A) (A, error) {
	var since time.Time
	for {
		answer, usage, err := Ask(ctx, h.Machine, h.site, *h.seat.Role, job, blank)
		h.usage.Add(&usage)
		if _, out := errors.AsType[*agent.Outage](err); !out {
			if err == nil {
				h.seat.provider.end()
			}
			if ctx.Err() == nil && h.seat.broken(h.pack.Task.ID, err != nil) {
				err = &agent.SetupError{Cause: fmt.Sprintf("its agent has failed on %d tasks in a row, the last time with: %v", brokenAfter, err)}
			}
			return answer, err
		}
		if since.IsZero() {
			since = time.Now()
			_ = h.heartbeat(ctx, fmt.Sprintf("Paused until the provider is back: %v", err))
		}
		if time.Since(since) > longestOutage {
			return answer, obstaclef("the provider has been away for %.0f hours: %w", longestOutage.Hours(), err)
		}
		if err := errors.Join(h.seat.provider.sitOut(ctx, err), h.withinBudget(ctx)); err != nil {
			return answer, err
		}
	}
}

// withinBudget is asked before each further run of a worker, since the server can stop a task only between claims.
func (h *hold) withinBudget(ctx context.Context) error {
	if h.pack.Task.BudgetTokens == 0 || h.seat.Name != config.Worker {
		return nil
	}
	status, err := call(ctx, h, h.seat.client.Status, workflow.StatusArgs{OnTask: workflow.OnTask{Task: h.pack.Task.Ref}})
	if left := status.Resources.Available.Tokens; left != nil && h.usage.Tokens() > *left {
		return errOverBudget
	}
	return err
}

func call[A, R any](ctx context.Context, h *hold, method func(context.Context, A) (R, error), args A) (R, error) {
	return persist(ctx, h.runner, func(ctx context.Context) (R, error) { return method(ctx, args) })
}
