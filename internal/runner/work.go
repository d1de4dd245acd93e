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

// work ends the claim with a report or a question, or returns why it could not.
func (h *hold) work(ctx context.Context) (err error) {
	if err := h.requireChecks(ctx); err != nil {
		return err
	}
	b, err := h.newBriefing(ctx)
	if err != nil {
		return err
	}

	var answer *agent.Work
	var result workflow.DetailedReportArgs
	switch textOnly := !h.seat.SeesFiles() || h.seat.Backend == config.DryRun && h.pack.Project.Workdir == ""; {
	case textOnly && len(h.pack.Stage.Checks) > 0:
		err = obstaclef("the stage has checks, and the %s worker makes no commit to run them on", h.seat.Backend)
	case textOnly:
		answer, err = h.askWorker(ctx, b)
	default:
		answer, result, err = h.workInCheckout(ctx, b)
	}
	if err != nil {
		return err
	}
	if answer.Asks() {
		return h.block(answer.Question, answer.Options)
	}
	result.Report = answer.Report
	return h.report(result)
}

func (h *hold) askWorker(ctx context.Context, b *briefing) (*agent.Work, error) {
	return consult(ctx, h, agent.Job{Prompt: prompts.Render("work.md", b)}, func() *agent.Work { return new(agent.Work) })
}

// workInCheckout lets go of the checkout before the claim ends, and has committed the agent's work however it returns.
func (h *hold) workInCheckout(ctx context.Context, b *briefing) (answer *agent.Work, result workflow.DetailedReportArgs, err error) {
	repo, err := h.repository(ctx)
	if err != nil {
		return nil, result, err
	}
	origin, err := h.origin(ctx, repo, b.Dependencies)
	if err != nil {
		return nil, result, err
	}
	checkout, err := repo.WorkCheckout(ctx, workspace.WorkRequest{Round: b.round, StartPoint: origin, Shared: h.Config.Push})
	if err != nil {
		return nil, result, obstacle{err}
	}
	defer checkout.Close()
	for _, ref := range checkout.Dropped {
		h.say("leaves commits behind that no longer count; they stay under %s", ref)
	}
	h.site.Dir, b.Cache = checkout.Dir, h.cache(h.site.Project)
	if err := h.PrepareCheckout(ctx, h.site, checkout, b.Inputs); err != nil {
		return nil, result, obstacle{err}
	}
	if b.Changes, err = repo.Changes(origin, checkout.Tip); err != nil {
		return nil, result, err
	}

	answer, result.Checks, err = h.workUntilChecksPass(ctx, b, checkout)
	if err = errors.Join(err, h.share(checkout)); err != nil {
		return nil, result, err
	}
	unsaved, err := checkout.Unsaved()
	if err != nil {
		return nil, result, err
	}
	if len(unsaved) > 0 {
		answer.Report += "\n\nThe runner cannot commit changes inside submodules or other repositories. These stay in its checkout alone: " + strings.Join(unsaved, ", ")
	}
	changes, err := repo.Changes(origin, checkout.Tip)
	result.ResultRef, result.Diff = checkout.Branch+"@"+checkout.Tip, changes.Diff
	return answer, result, err
}

// workUntilChecksPass returns checks that fail once the retries are spent, and leaves it to the review to send them back.
func (h *hold) workUntilChecksPass(ctx context.Context, b *briefing, checkout *workspace.Checkout) (*agent.Work, []workflow.CheckResult, error) {
	for try := 0; ; try++ {
		answer, err := h.askWorker(ctx, b)
		if err = errors.Join(err, checkout.Save(h.commitMessage(err != nil || answer.Asks()))); err != nil || answer.Asks() {
			return answer, nil, err
		}
		checks, failed, err := h.runChecks(ctx, checkout)
		if err != nil || len(failed) == 0 || try == h.Config.Retries {
			return answer, checks, err
		}
		if err := h.withinBudget(ctx); err != nil {
			return nil, nil, err
		}
		b.Checks, b.LastReport, b.LastFailure = failed, answer.Report, ""
	}
}

func (h *hold) commitMessage(unfinished bool) string {
	stage := h.pack.Stage
	subject := strings.Join(strings.Fields(stage.Title), " ")
	if unfinished {
		subject = "Unfinished: " + subject
	}
	if h.seat.Backend == config.DryRun {
		subject = agent.DryRunLabel + " " + subject
	}
	return fmt.Sprintf("%s\n\nStage %d of %s, attempt %d.", subject, stage.Position, h.pack.Task.Ref, stage.Attempt)
}

// share first makes sure of the claim: without it, the branch may be another machine's by now.
func (h *hold) share(checkout *workspace.Checkout) error {
	if !h.Config.Push {
		return nil
	}
	_, err := persist(h.settling, h.runner, func(ctx context.Context) (struct{}, error) { return struct{}{}, h.heartbeat(ctx, "") })
	if err != nil {
		return err
	}
	if err := retryRemote(h.settling, checkout.Push); err != nil {
		return obstaclef("the work is committed here, but %w", err)
	}
	return nil
}
