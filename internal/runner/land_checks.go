package runner

import (
	"context"

	"github.com/batonqueue/baton/internal/workflow"
)

// requirePassingChecks runs the stage's checks on merged, which is the task's work merged with the base, and returns their results.
// If one fails it ends the claim with a wait if the base alone is to blame, and otherwise returns a [repairNeededError].
func (l *landingJob) requirePassingChecks(ctx context.Context, merged string) ([]workflow.CheckResult, error) {
	round, err := newStageChecks(l.claim, l.target, l.repo, l.data).run(ctx, merged, l.base)
	if err != nil || round.passed() {
		return round.results, err
	}
	if round.onlyBaseIsToBlame() && l.data.HandedOver() == "" {
		return nil, claimEnded(l.claim.waitForBase(round.baseFailure(l.baseBranch)))
	}
	l.data.Failures = round.failures
	return nil, needsRepair(workflow.CauseChecks, prompts.Render("failures", round.failures))
}

// claimEnded returns the error of a move that ends the claim, or errClaimEnded if the move was made.
func claimEnded(moveErr error) error {
	if moveErr != nil {
		return moveErr
	}
	return errClaimEnded
}
