package runner

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/runner/agent"
	"github.com/batonqueue/baton/internal/runner/workspace"
	"github.com/batonqueue/baton/internal/workflow"
)

// review ends the reservation with a verdict, or returns why it could not.
func (h *hold) review(ctx context.Context) error {
	if err := h.requireChecks(ctx); err != nil {
		return err
	}
	b, err := h.newBriefing(ctx)
	if err != nil {
		return err
	}
	stage := h.pack.Stage
	commit, hasChecks := workspace.CommitIn(stage.ResultRef), len(stage.Checks) > 0
	if commit != "" {
		repo, err := h.repository(ctx)
		if err == nil {
			return h.reviewCommit(ctx, b, repo, commit)
		}
		if hasChecks || h.seat.SeesFiles() || stage.Diff == "" {
			return err
		}
	}
	switch {
	case hasChecks:
		return errors.New("the stage has checks, and its result_ref names no commit to run them on")
	case stage.ResultRef != "" && stage.Diff == "":
		return errors.New("the result_ref names no commit and the report has no diff, so the reviewer would not see the result")
	}
	b.Changes = workspace.Changes{Diff: stage.Diff, Cut: workflow.WasCut(stage.Diff)}
	return h.judge(ctx, b, stage.Diff == "")
}

func (h *hold) reviewCommit(ctx context.Context, b *briefing, repo *workspace.Repo, commit string) error {
	commit, err := repo.Require(commit)
	if err != nil {
		return err
	}
	origin, err := h.origin(ctx, repo, b.Dependencies)
	if err != nil {
		return err
	}
	if b.Changes, err = repo.Changes(origin, commit); err != nil {
		return err
	}
	checkout, err := repo.TemporaryCheckout(ctx, h.pack.Task.Ref, "review", commit)
	if err != nil {
		return err
	}
	defer checkout.Close()
	h.site.Dir, b.Commit = checkout.Dir, commit

	err = h.PrepareCheckout(ctx, h.site, checkout, b.Inputs)
	if _, failed := errors.AsType[SetupFailure](err); failed {
		return h.sendBack("In a clean checkout of your commit, "+err.Error(), nil)
	}
	if err != nil {
		return err
	}
	checks, failed, err := h.runChecks(ctx, checkout)
	if err != nil {
		return err
	}
	if len(failed) > 0 {
		return h.sendBack("Checks fail in a clean checkout of your commit.\n"+prompts.Render("checks", failed), checks)
	}
	b.Checks = checks
	if b.Hidden, err = checkout.HideInstructions(); err != nil {
		return err
	}
	return h.judge(ctx, b, !slices.ContainsFunc(b.Changes.Files, func(file string) bool { return path.Base(file) != agent.DryRunFile }))
}

// judge asks the reviewer. inert is true for work that changes nothing but what a dry run does.
func (h *hold) judge(ctx context.Context, b *briefing, inert bool) error {
	if b.Changes.Cut && !b.InCheckout() {
		return errors.New("the diff is too long to show whole, and this reviewer sees nothing else")
	}
	job := agent.Job{Prompt: prompts.Render("review.md", b), IsDryRunWork: inert && strings.HasPrefix(h.pack.Stage.Report, agent.DryRunLabel)}
	review, err := consult(ctx, h, job, func() *agent.Review { return &agent.Review{NeedsCriteria: b.HasCriteria()} })
	if err != nil {
		return err
	}
	if review.Approves() {
		return h.accept(review.Text(), b.Checks)
	}
	return h.sendBack(review.Text(), b.Checks)
}
