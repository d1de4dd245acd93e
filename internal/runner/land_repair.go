package runner

import (
	"context"
	"slices"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/agent"
	"github.com/batonqueue/baton/internal/workflow"
)

// repair starts a repair on the task's branch, or goes on with the one under way. It always ends the claim or fails: with a report for
// review, a question, or a wait for the base. requests are the ids of the requests for changes that it answers.
func (l *landingJob) repair(ctx context.Context, repair workflow.Repair, requests ...string) error {
	worker := l.claim.profile.config
	if !worker.SeesFiles() {
		return blockingErrorf("the task needs a repair, which the %s worker cannot make. %s", worker.Backend, repair.Cause.Sentence())
	}
	landed, err := l.repo.LandedSince(l.progress.Approved.Head, l.base)
	if err != nil {
		return blockingError{err}
	}
	if err := l.step(workflow.LandingArgs{Step: workflow.StepRepair, Commit: l.base, Cause: repair.Cause, Detail: repair.Detail, Requests: requests}); err != nil {
		return err
	}
	l.claim.say("needs a repair. %s", repair.Cause.Sentence())
	l.progress.Repair = &repair
	l.target.Job = machine.JobRepair
	l.data.Landed = landed

	done, result, err := l.repairInCheckout(ctx)
	if err != nil {
		return err
	}
	return claimEnded(l.worker.endClaim(done, result))
}

// repairInCheckout merges the base into the task's branch, has the worker resolve and mend what it must, and returns what came of that.
func (l *landingJob) repairInCheckout(ctx context.Context) (workDone, workflow.DetailedReportArgs, error) {
	var none workflow.DetailedReportArgs
	work, err := l.worker.openWorkIn(ctx, l.data, l.repo)
	if err != nil {
		return workDone{}, none, err
	}
	defer work.checkout.Close()

	done, workErr := l.mergeAndMend(ctx, work)
	if err := l.worker.pushAfter(done, workErr, work); err != nil || done.ending() != endsWithReport {
		return done, none, err
	}
	result, err := l.worker.describe(ctx, l.data, work, done)
	if err != nil {
		return done, none, err
	}
	if err := l.worker.uploadWholeDiffs(ctx, work, result, l.data.judged); err != nil {
		return done, none, err
	}
	notes, err := work.conflictNotes(*result.Commit)
	if err != nil {
		return done, none, blockingError{err}
	}
	done.answer.Report = paragraphs(slices.Concat([]string{l.progress.Repair.Cause.Sentence()}, done.resolutions, []string{done.answer.Report}, notes))
	result.WithinConflicts, err = l.repo.WithinConflicts(l.progress.Approved.Head, result.Commit.Base, result.Commit.Head)
	return done, result, blockOn(err)
}

// mergeAndMend merges into the task's branch what was added on an agent's own branch and the base, and then mends the result.
func (l *landingJob) mergeAndMend(ctx context.Context, work *openedWork) (workDone, error) {
	if l.progress.Repair.Cause == workflow.CauseAddedCommits {
		added, err := l.addedOnOwnBranch()
		if err != nil {
			return workDone{}, blockingError{err}
		}
		if added != "" {
			work.checkout.Incoming = append(work.checkout.Incoming, git.Incoming{Commit: added, Name: l.progress.Approved.Branch})
		}
	}
	resolutions, question, err := l.worker.bringUpToDate(ctx, l.data, work)
	if err != nil || question != nil {
		return workDone{answer: question}, err
	}
	l.data.LastReport = paragraphs(slices.Clone(resolutions))
	done, err := l.mend(ctx, work)
	done.resolutions = resolutions
	return done, err
}

// mend runs the worker on a branch that has the base merged in. It runs the checks first, unless they have just failed, and pays no
// worker if that merge was all that the repair needed, or if the base alone is to blame.
func (l *landingJob) mend(ctx context.Context, work *openedWork) (workDone, error) {
	open, err := work.checkout.Unfinished()
	if err != nil {
		return workDone{}, blockingError{err}
	}
	earlier, err := l.worker.answerBeforeWait(work)
	if err != nil {
		return workDone{}, err
	}
	hasSecrets, err := l.worker.hasSecrets(work)
	if err != nil {
		return workDone{}, err
	}
	if len(l.data.Failures) > 0 || open.Any || earlier != nil || hasSecrets {
		return l.worker.workUntilChecksPass(ctx, l.data, work)
	}
	round, err := l.worker.runChecks(ctx, l.data, work)
	if err != nil {
		return workDone{}, err
	}
	// With no head, a later claim does not take this for a finished repair.
	done := workDone{answer: new(agent.Work), checks: round, mendsBase: l.data.HandedOver() != ""}
	cause := l.progress.Repair.Cause
	mergeIsAll := slices.Contains([]workflow.RepairCause{workflow.CauseConflict, workflow.CauseAddedCommits, workflow.CauseChecks, workflow.CauseSecret}, cause)
	if done.ending() == endsWithWait || round.passed() && mergeIsAll && l.claim.pack.Stage.ReworkRemarks == "" {
		return done, nil
	}
	l.data.Failures = round.failures
	return l.worker.workUntilChecksPass(ctx, l.data, work)
}
