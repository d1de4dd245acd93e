package runner

import (
	"context"
	"time"

	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/agent"
)

// stageAgent runs the agent of one claim, as often as the job needs it. It picks a profile that can run (failover.go), keeps to the
// budget (budget.go), and sees that no answer is paid for twice (kept_answer.go).
type stageAgent struct {
	runner  *runner
	machine *machine.Machine
	claim   *claim
	target  *machine.Target
	// wanted is the profile that the stage is for. The claim has the one that runs.
	wanted *profile
	// hasRun is true once an agent has run under this claim.
	hasRun bool
	// retries is how often the agent has been run again, for failing checks or builds, or an invalid plan.
	retries int
	// beforeRerun, if set, undoes a run that did not count.
	beforeRerun func() error
	// checkoutPreparedAt tells the worker's checkout from one that replaced it, and may lack its work. It is zero without one.
	checkoutPreparedAt time.Time
}

// askAgent returns the agent's answer, and keeps it until the server has it. If an earlier claim left an answer that still
// holds, it returns that one and runs no agent.
func askAgent[A agent.Answer](ctx context.Context, a *stageAgent, agentJob agent.Job, newAnswer func() A) (A, error) {
	if a.retries == 0 {
		kept := newAnswer()
		if a.resumeAnswer(kept) {
			return kept, nil
		}
	}
	a.forgetAnswer()
	answer, err := askThroughOutages(ctx, a, agentJob, newAnswer)
	if err == nil {
		a.keepAnswer(answer)
	}
	return answer, err
}
