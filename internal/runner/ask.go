package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/batonqueue/baton/internal/runner/agent"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/workflow"
)

const maxProviderOutage = 6 * time.Hour

// Ask puts a job's prompt to a fresh agent, and validates its answer. blank returns an answer to fill.
func Ask[A agent.Answer](ctx context.Context, m *Machine, target RunTarget, role config.Role, agentJob agent.Job, newAnswer func() A) (answer A, usage workflow.Usage, err error) {
	answer = newAnswer()
	agentJob.Schema, agentJob.IsAnswer = agent.SchemaOf(answer), func(text string) bool { return agent.Read(text, newAnswer()) == nil }
	var failure error
	_, err = m.recordRun(target, string(role.Name), agentJob.Prompt, func(r *activeRun) string {
		// A program is held to the time-out by its supervisor. This one is for an agent that is no program.
		askCtx := ctx
		if !role.SeesFiles() {
			var cancel context.CancelFunc
			askCtx, cancel = context.WithTimeout(ctx, time.Duration(m.Config.Timeout))
			defer cancel()
		}
		var reply agent.Reply
		if reply, failure = agent.New(role).Ask(askCtx, r.bindAgentJob(agentJob)); failure == nil {
			failure = agent.Read(m.Redact(reply.Answer), answer)
		}
		// An agent that was stopped may not have said its last word.
		failure, usage = cmp.Or(context.Cause(ctx), failure), reply.Usage.Bounded()
		if r.Backend, r.Usage = string(role.Backend), usage; failure != nil {
			return failure.Error()
		}
		return "answered"
	})
	if failure != nil {
		err = redactedError{fmt.Errorf("the %s (%s): %w", role.Name, role.Backend, failure), m}
	}
	return answer, usage, err
}

// askAgent is [Ask] that sits out the provider's outages. It keeps the claim meanwhile, so that they cost the stage nothing.
func askAgent[A agent.Answer](ctx context.Context, j *stageJob, agentJob agent.Job, newAnswer func() A) (A, error) {
	var outageStart time.Time
	for {
		answer, usage, err := Ask(ctx, j.Machine, j.target, *j.role.Role, agentJob, newAnswer)
		j.usage.Add(&usage)
		if _, isOutage := errors.AsType[*agent.Outage](err); !isOutage {
			if err == nil {
				j.role.providerOutage.reset()
			}
			if ctx.Err() == nil && j.role.trackFailures(j.pack.Task.ID, err != nil) {
				err = &agent.SetupError{Cause: fmt.Sprintf("its agent has failed on %d tasks in a row, the last time with: %v", maxFailedTasks, err)}
			}
			return answer, err
		}
		if outageStart.IsZero() {
			outageStart = time.Now()
			_ = j.heartbeat(ctx, fmt.Sprintf("Paused until the provider is back: %v", err))
		}
		if time.Since(outageStart) > maxProviderOutage {
			return answer, blockingErrorf("the provider has been away for %.0f hours: %w", maxProviderOutage.Hours(), err)
		}
		if err := errors.Join(j.role.providerOutage.wait(ctx, err), j.checkBudget(ctx)); err != nil {
			return answer, err
		}
	}
}

// checkBudget is asked before each further run of a worker, since the server can stop a task only between claims.
func (j *stageJob) checkBudget(ctx context.Context) error {
	if j.pack.Task.BudgetTokens == 0 || j.role.Name != config.Worker {
		return nil
	}
	status, err := callServer(ctx, j, j.role.client.Status, workflow.StatusArgs{OnTask: workflow.OnTask{Task: j.pack.Task.Ref}})
	if left := status.Resources.Available.Tokens; left != nil && j.usage.Tokens() > *left {
		return errOverBudget
	}
	return err
}
