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

// maxProviderOutage is how long a job waits for the model's provider before it gives up the claim, so that a person is told.
// It is longer than the usual five-hour usage limit.
const maxProviderOutage = 6 * time.Hour

// Ask sends a prompt to a fresh agent of the role, records the run, and returns the validated answer. newAnswer returns an empty
// answer to decode into. The usage, and the model if the backend names it, are returned even with an error.
func Ask[A agent.Answer](ctx context.Context, m *Machine, target RunTarget, role config.Role, agentJob agent.Job, newAnswer func() A) (answer A, usage workflow.Usage, model string, err error) {
	answer = newAnswer()
	agentJob.Schema, agentJob.IsAnswer = agent.SchemaOf(answer), func(text string) bool { return agent.Read(text, newAnswer()) == nil }
	var failure error
	_, err = m.recordRun(target, string(role.Name), agentJob.Prompt, func(r *activeRun) string {
		// The supervisor enforces a program's time-out. A chat backend starts no program, so its time-out is set here.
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
		// A cancelled run fails even if it answered, because that answer may not have been the agent's final one.
		failure, usage = cmp.Or(context.Cause(ctx), failure), reply.Usage.Bounded()
		model = reply.Model
		if r.Backend, r.Usage = string(role.Backend), usage; failure != nil {
			return failure.Error()
		}
		return "answered"
	})
	if failure != nil {
		err = redactedError{fmt.Errorf("the %s (%s): %w", role.Name, role.Backend, failure), m}
	}
	return answer, usage, model, err
}

// askAgent returns the answer of the job's agent, and keeps it until the server has it. If an earlier claim left an answer that still
// holds, it returns that one and runs no agent.
func askAgent[A agent.Answer](ctx context.Context, j *stageJob, agentJob agent.Job, newAnswer func() A) (A, error) {
	if answer := newAnswer(); j.retries == 0 && j.resumeAnswer(answer) {
		return answer, nil
	}
	j.forgetAnswer()
	answer, err := askThroughOutages(ctx, j, agentJob, newAnswer)
	if err == nil {
		j.keepAnswer(answer)
	}
	return answer, err
}

// askThroughOutages calls [Ask] for the job's role, and tries again after each outage of the provider. It keeps the claim while it waits,
// so that an outage costs the stage no attempt. An agent that fails on maxFailedTasks tasks in a row gives an [agent.SetupError].
func askThroughOutages[A agent.Answer](ctx context.Context, j *stageJob, agentJob agent.Job, newAnswer func() A) (A, error) {
	var outageStart time.Time
	for {
		answer, usage, model, err := Ask(ctx, j.Machine, j.target, *j.role.Role, agentJob, newAnswer)
		j.usage.Add(&usage)
		j.model = cmp.Or(model, j.model)
		// Even an answer does not count if the disk is full: the work may be cut short, and a question or a verdict be about the disk.
		if err = cmp.Or(j.checkMachine(), err); faultOf(err) != providerFault {
			if err == nil {
				j.role.providerOutage.reset()
			}
			if ctx.Err() == nil && faultOf(err) != machineFault && j.role.trackFailures(j.pack.Task.ID, err != nil) {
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

// checkBudget returns errOverBudget if this worker's job has used more tokens than the task has left. It is called before each
// further run under one claim, because the server can stop a task only between claims.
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
