package runner

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/agent"
	"github.com/batonqueue/baton/internal/workflow"
)

// workJob has a worker do a claimed stage. A landing uses one too, for its repairs.
type workJob struct {
	machine *machine.Machine
	claim   *claim
	target  *machine.Target
	agent   *stageAgent
	git     *stageGit
	builds  *stageBuilds
	// toldOfLarge are the flags that the worker has been told of under this claim.
	toldOfLarge []flags.Flag
}

// run runs the worker on the stage, and ends the claim with its report or its question. After an error the claim is
// still to be ended.
func (w *workJob) run(ctx context.Context) error {
	if err := w.claim.requireChecks(ctx); err != nil {
		return err
	}
	if err := w.claim.pack.CheckWorker(w.isDryRun()); err != nil {
		return blockingError{err}
	}
	data, err := newPromptData(ctx, w.claim)
	if err != nil {
		return err
	}

	pack := w.claim.pack
	worker := w.claim.profile.config
	textOnly := !worker.SeesFiles() || w.isDryRun() && !pack.Project.NamesRepository()
	if !textOnly {
		return w.workInCheckout(ctx, data)
	}
	if len(pack.Stage.Checks) > 0 {
		return blockingErrorf("the stage has checks, and the %s worker makes no commit to run them on", worker.Backend)
	}
	w.git.readBaseIfHere(data)
	answer, err := w.askWorker(ctx, data)
	if err != nil {
		return err
	}
	return w.endClaim(workDone{answer: answer}, workflow.DetailedReportArgs{})
}

// endClaim makes the move that the worker's runs have led to. result is all of a report but its text.
func (w *workJob) endClaim(done workDone, result workflow.DetailedReportArgs) error {
	switch done.ending() {
	case endsWithQuestion:
		return w.claim.block(done.answer.Question, done.answer.Options)
	case endsWithWait:
		return w.claim.waitForBase(done.baseFailure(w.target.Base))
	case endsWithQuestionOnBase:
		return w.claim.askAboutBase(done.baseFailure(w.target.Base))
	default:
		result.Report = done.answer.Report
		result.ByDryRun = w.isDryRun()
		result.Left = done.answer.Left
		result.CommitMessage = done.answer.CommitMessage
		result.Notes = done.answer.Notes
		result.Replies = done.answer.Replies
		return w.claim.report(result)
	}
}

func (w *workJob) isDryRun() bool { return w.claim.profile.isDryRun() }

func (w *workJob) askWorker(ctx context.Context, data *promptData) (*agent.Work, error) {
	// A landing needs no worker until it comes to a repair.
	if w.isDryRun() && w.claim.pack.Landing != nil {
		return nil, blockOn(w.claim.pack.CheckWorker(true))
	}
	agentJob := agent.Job{Prompt: prompts.Render("work.md", data), Pictures: machine.InputPictures(data.Inputs)}
	answer, err := askAgent(ctx, w.agent, agentJob, func() *agent.Work { return new(agent.Work) })
	if err == nil {
		data.goOnFrom(answer)
	}
	return answer, err
}

// workInCheckout has the worker do the stage in the task's checkout, and ends the claim once that is closed.
func (w *workJob) workInCheckout(ctx context.Context, data *promptData) error {
	work, err := w.openWork(ctx, data)
	if err != nil {
		return err
	}
	done, result, err := w.workAndDescribe(ctx, data, work)
	_ = work.checkout.Close()
	if err != nil {
		return err
	}
	return w.endClaim(done, result)
}

// workAndDescribe runs the worker, and returns what came of it with the commit, diff and check results to report.
// It commits the agent's work even if the run fails.
func (w *workJob) workAndDescribe(ctx context.Context, data *promptData, work *openedWork) (workDone, workflow.DetailedReportArgs, error) {
	var none workflow.DetailedReportArgs
	done, workErr := w.mergeAndWork(ctx, data, work)
	if err := w.pushAfter(done, workErr, work); err != nil || done.ending() != endsWithReport {
		return done, none, err
	}
	result, err := w.describe(ctx, data, work, done)
	if err != nil {
		return done, none, err
	}
	aboutOutputs, err := w.builds.uploadOutputs(ctx, data, work, result)
	if err != nil {
		return done, none, err
	}
	if err := w.uploadWholeDiffs(ctx, work, result, data.judged); err != nil {
		return done, none, err
	}
	notes, err := work.notes(result)
	if err != nil {
		return done, none, err
	}
	done.answer.Report = paragraphs(slices.Concat([]string{done.answer.Report}, done.resolutions, notes, aboutOutputs))
	return done, result, nil
}

// paragraphs joins the texts that are not empty.
func paragraphs(texts []string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

// mergeAndWork brings the checkout up to date, and then has the worker do the stage.
func (w *workJob) mergeAndWork(ctx context.Context, data *promptData, work *openedWork) (workDone, error) {
	resolutions, question, err := w.bringUpToDate(ctx, data, work)
	if err != nil || question != nil {
		return workDone{answer: question}, err
	}
	done, err := w.workUntilChecksPass(ctx, data, work)
	done.resolutions = resolutions
	return done, err
}

// pushAfter pushes the task's branch even if the work ended with an error, so that another machine can go on. It returns both errors.
// A branch that adds a secret stays here, and gives a [git.SecretsError] unless the claim ends with a failure or a question anyway.
func (w *workJob) pushAfter(done workDone, workErr error, work *openedWork) error {
	err := w.dropSecrets(work, nil)
	if wraps[git.SecretsError](err) && (workErr != nil || done.ending() == endsWithQuestion) {
		w.claim.say("keeps its branch on this machine, since %v", err)
		return workErr
	}
	if err != nil {
		return errors.Join(workErr, err)
	}
	pushErr := w.git.pushBranch(work.checkout)
	return errors.Join(workErr, pushErr)
}

// describe returns all of a report but its text.
func (w *workJob) describe(ctx context.Context, data *promptData, work *openedWork, done workDone) (workflow.DetailedReportArgs, error) {
	result, err := work.describe()
	if err != nil {
		return result, err
	}
	result.Checks = done.checks.results
	result.ChangesSince = w.changesSince(work, *result.Commit, data.judged)
	checks := newStageChecks(w.claim, w.target, work.repo, data)
	result.Flags, err = checks.flagsOfWork(ctx, result.Commit.Base, result.Commit.Head, done.checks.ranAndPassed())
	return result, err
}
