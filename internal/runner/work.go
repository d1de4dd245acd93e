package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/batonqueue/baton/internal/runner/agent"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/runner/workspace"
	"github.com/batonqueue/baton/internal/workflow"
)

// work runs the worker on the stage, and ends the claim with its report or its question. After an error the claim is
// still to be ended.
func (j *stageJob) work(ctx context.Context) (err error) {
	if err := j.requireChecks(ctx); err != nil {
		return err
	}
	data, err := j.newPromptData(ctx)
	if err != nil {
		return err
	}

	var answer *agent.Work
	var result workflow.DetailedReportArgs
	switch textOnly := !j.role.SeesFiles() || j.role.Backend == config.DryRun && j.pack.Project.Workdir == ""; {
	case textOnly && len(j.pack.Stage.Checks) > 0:
		err = blockingErrorf("the stage has checks, and the %s worker makes no commit to run them on", j.role.Backend)
	case textOnly:
		answer, err = j.askWorker(ctx, data)
	default:
		answer, result, err = j.workInCheckout(ctx, data)
	}
	if err != nil {
		return err
	}
	if answer.IsQuestion() {
		return j.block(answer.Question, answer.Options)
	}
	result.Report = answer.Report
	return j.report(result)
}

func (j *stageJob) askWorker(ctx context.Context, data *promptData) (*agent.Work, error) {
	return askAgent(ctx, j, agent.Job{Prompt: prompts.Render("work.md", data)}, func() *agent.Work { return new(agent.Work) })
}

// workInCheckout runs the worker in the task's checkout, and returns its answer with the commit, diff and check results to report.
// It commits the agent's work even if the run fails, and closes the checkout before it returns, and so before the claim ends.
func (j *stageJob) workInCheckout(ctx context.Context, data *promptData) (answer *agent.Work, result workflow.DetailedReportArgs, err error) {
	repo, err := j.openRepository(ctx)
	if err != nil {
		return nil, result, err
	}
	start, err := j.startPoint(ctx, repo, data.Dependencies)
	if err != nil {
		return nil, result, err
	}
	checkout, err := repo.WorkCheckout(ctx, workspace.WorkRequest{Round: data.round, StartPoint: start, Shared: j.Config.Push})
	if err != nil {
		return nil, result, blockingError{err}
	}
	defer checkout.Close()
	for _, ref := range checkout.AbandonedRefs {
		j.say("leaves commits behind that no longer count; they stay under %s", ref)
	}
	j.target.Dir, data.Cache = checkout.Dir, j.cacheDir(j.target.Project)
	if err := j.PrepareCheckout(ctx, j.target, checkout, data.Inputs); err != nil {
		return nil, result, blockingError{err}
	}
	j.checkoutPreparedAt = checkout.PreparedAt
	if data.Changes, err = repo.Changes(start, checkout.Tip); err != nil {
		return nil, result, err
	}

	answer, result.Checks, err = j.workUntilChecksPass(ctx, data, checkout)
	if err = errors.Join(err, j.pushBranch(checkout)); err != nil {
		return nil, result, err
	}
	unsaved, err := checkout.Unsaved()
	if err != nil {
		return nil, result, err
	}
	if len(unsaved) > 0 {
		answer.Report += "\n\nThe runner cannot commit changes inside submodules or other repositories. These stay in its checkout alone: " + strings.Join(unsaved, ", ")
	}
	changes, err := repo.Changes(start, checkout.Tip)
	result.ResultRef, result.Diff = checkout.Branch+"@"+checkout.Tip, changes.Diff
	return answer, result, err
}

// workUntilChecksPass runs the worker, commits, and runs the checks, and repeats that with the failures in the prompt up to
// Config.Retries times. Checks that still fail are returned with no error: it is the review that sends the stage back.
func (j *stageJob) workUntilChecksPass(ctx context.Context, data *promptData, checkout *workspace.Checkout) (*agent.Work, []workflow.CheckResult, error) {
	for ; ; j.retries++ {
		answer, err := j.askWorker(ctx, data)
		if err = errors.Join(err, checkout.Save(j.commitMessage(err != nil || answer.IsQuestion()))); err != nil || answer.IsQuestion() {
			return answer, nil, err
		}
		checks, failed, err := j.runChecks(ctx, checkout)
		if err != nil || len(failed) == 0 || j.retries >= j.Config.Retries {
			return answer, checks, err
		}
		if err := j.checkBudget(ctx); err != nil {
			return nil, nil, err
		}
		data.Checks, data.LastReport, data.LastFailure = failed, answer.Report, ""
	}
}

func (j *stageJob) commitMessage(unfinished bool) string {
	stage := j.pack.Stage
	subject := strings.Join(strings.Fields(stage.Title), " ")
	if unfinished {
		subject = "Unfinished: " + subject
	}
	if j.role.Backend == config.DryRun {
		subject = agent.DryRunLabel + " " + subject
	}
	return fmt.Sprintf("%s\n\nStage %d of %s, attempt %d.", subject, stage.Position, j.pack.Task.Ref, stage.Attempt)
}
