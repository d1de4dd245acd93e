package runner

import (
	"context"
	"slices"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/agent"
	"github.com/batonqueue/baton/internal/workflow"
)

// repairNeededError stops a landing whose work cannot land as it is. The repair begins once the task has left its batch.
type repairNeededError struct {
	workflow.Repair
	// requests are the ids of the requests for changes that it answers.
	requests []string
}

func (e repairNeededError) Error() string { return e.Cause.Sentence() }

func needsRepair(cause workflow.RepairCause, detail string) error {
	return repairNeededError{Repair: workflow.Repair{Cause: cause, Detail: detail}}
}

// repair starts a repair on the task's branch, or goes on with the one under way. It always ends the claim or fails: with a report for
// review, a question, or a wait for the base. Unlike the rest of a landing, it takes a worker's slot.
func (l *landingJob) repair(ctx context.Context, needed repairNeededError) error {
	repair := needed.Repair
	worker := l.claim.profile.config
	if !worker.SeesFiles() {
		return blockingErrorf("the task needs a repair, which the %s worker cannot make. %s", worker.Backend, repair.Cause.Sentence())
	}
	landed, err := l.repo.LandedSince(l.progress.Approved.Head, l.base)
	if err != nil {
		return blockingError{err}
	}
	if err := l.step(workflow.LandingArgs{Step: workflow.StepRepair, Commit: l.base, Cause: repair.Cause, Detail: repair.Detail, Requests: needed.requests}); err != nil {
		return err
	}
	l.claim.say("needs a repair. %s", repair.Cause.Sentence())
	if err := l.claim.slot.acquire(ctx); err != nil {
		return err
	}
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
