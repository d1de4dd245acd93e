package runner

import (
	"context"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/forge"
	"github.com/batonqueue/baton/internal/workflow"
)

// proposal is a commit for the pull request.
type proposal struct {
	head string
	// reran names the jobs of CI that have had their second run on its files, and detail is for the journal.
	reran  []string
	detail string
}

// step returns the step that records the proposal.
func (p proposal) step(number int64, url string) workflow.LandingArgs {
	return workflow.LandingArgs{Step: workflow.StepProposed, Commit: p.head, PullRequest: number, URL: url, Reran: p.reran, Detail: p.detail}
}

// propose opens the task's pull request, or acts on what has happened to it. It ends with the stage suspended until a watcher
// sees the next change, so that waiting holds no claim.
func (l *landingJob) propose(ctx context.Context) error {
	if err := l.fetchBase(ctx); err != nil {
		return err
	}
	host, err := l.machine.ConnectForge(l.repo)
	if err != nil {
		return blockingError{err}
	}
	if err := l.requireOpenPullRequest(ctx, host); err != nil {
		return err
	}
	head, err := l.reviewedTip(ctx)
	if err != nil {
		return err
	}
	next := proposal{head: head}
	open := l.progress.PullRequest
	if open != nil {
		next, err = l.answerFeedback(ctx, host, head)
		if err != nil {
			return err
		}
	}
	tree, err := l.mergeWithBase(next.head)
	if err != nil {
		return err
	}
	if open != nil && open.Head == next.head {
		return l.step(next.step(open.Number, open.URL))
	}
	next.head, err = l.withoutOrders(next.head)
	if err != nil {
		return err
	}
	return l.publish(ctx, host, next, tree)
}

// requireOpenPullRequest ends the claim if the task's pull request was merged or closed. If a person has said to land the task all
// the same, it reopens the pull request, or forgets one that the forge will not reopen.
func (l *landingJob) requireOpenPullRequest(ctx context.Context, host forge.Forge) error {
	if l.progress.PullRequest == nil {
		return nil
	}
	found, err := askForge(l, func() (forge.PullRequest, error) { return host.Get(ctx, l.progress.PullRequest.Number) })
	switch {
	case err != nil || found.State == forge.Open:
		return err
	case found.State == forge.Merged:
		step, err := mergedStep(l.repo, l.claim.pack.Task.Ref, *l.progress, found)
		if err != nil {
			return blockingError{err}
		}
		return l.step(step)
	case !l.progress.Reopen:
		return l.step(workflow.LandingArgs{Step: workflow.StepClosed})
	}
	_, err = askForge(l, func() (struct{}, error) { return struct{}{}, host.Reopen(ctx, found.Number) })
	if wraps[*forge.RefusalError](err) {
		l.progress.PullRequest = nil
		return nil
	}
	return err
}

// answerFeedback asks for a repair for requested changes or failing CI, and otherwise returns the commit to propose.
func (l *landingJob) answerFeedback(ctx context.Context, host forge.Forge, head string) (proposal, error) {
	found, err := askForge(l, func() (feedback, error) { return readFeedback(ctx, host, *l.progress) })
	switch {
	case err != nil:
		return proposal{}, err
	case len(found.requests) > 0:
		var ids []string
		for _, request := range found.requests {
			ids = append(ids, request.ID)
		}
		detail := l.machine.Redact(prompts.Render("requests", found.requests))
		return proposal{}, repairNeededError{workflow.Repair{Cause: workflow.CauseRequestedChanges, Detail: detail}, ids}
	case head != l.progress.PullRequest.Head:
		return proposal{head: head}, nil
	case len(found.ci.Failed) == 0:
		return proposal{head: head, reran: l.progress.PullRequest.Reran}, nil
	}
	return l.answerFailingCI(ctx, host, head, found.ci)
}

// publish checks tree, which is the proposal merged with the base, pushes the proposal to the task's branch, and opens or updates the pull request.
func (l *landingJob) publish(ctx context.Context, host forge.Forge, next proposal, tree string) error {
	head := next.head
	if err := l.requireNoSecret(head); err != nil {
		return err
	}
	merged, err := l.repo.CommitTree(tree, "Merge for the checks", l.base, head)
	if err != nil {
		return blockingError{err}
	}
	l.data.Checks, err = l.requirePassingChecks(ctx, merged)
	if err != nil {
		return err
	}
	found, err := l.flagsOf(ctx, l.base, merged)
	if err != nil {
		return err
	}
	l.data.Base.Branch = l.baseBranch
	l.data.Task.Flags = flags.Outside(found, l.claim.pack.Task.MayChange)
	if err := l.claim.confirm(); err != nil {
		return err
	}
	branch := l.taskBranch()
	if err := l.git.callOrigin(ctx, func(ctx context.Context) error { return l.repo.PublishBranch(ctx, branch, head) }); err != nil {
		return blockingError{err}
	}
	text := forge.Proposal{
		Branch: branch,
		Base:   l.baseBranch,
		Title:  l.pullRequestTitle(),
		Body:   l.machine.Redact(prompts.Render("pull_request.md", l.data)),
	}
	open, err := askForge(l, func() (forge.PullRequest, error) { return host.Ensure(ctx, text) })
	if err != nil {
		return err
	}
	step := next.step(open.Number, open.URL)
	step.Checks = l.data.Checks
	step.Flags = found
	return l.step(step)
}
