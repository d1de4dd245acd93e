package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/workflow"
)

// This file has what one task does to be merged. Its batch, in land_batch.go, says when.

// prepare sees that the task has not landed on base already, and that its branch holds nothing but the approved work.
func (l *landingJob) prepare(ctx context.Context, base string) error {
	l.base = base
	if err := l.settlePush(); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	_, err := l.reviewedTip(ctx)
	return err
}

// settlePush finds out whether a recorded candidate reached its base, and tells the server. It ends the claim if one did.
// If git cannot tell, the server is told nothing, and goes on holding that the push may have arrived.
func (l *landingJob) settlePush() error {
	candidates := l.progress.Candidates
	for _, candidate := range candidates {
		branch, landed, err := l.findOnBase(candidate)
		if wraps[git.MissingBaseError](err) && !l.progress.Pushing {
			// This push has been settled before, and its base is gone since.
			continue
		}
		if err != nil {
			return blockingErrorf("it is not known whether commit %.12s has landed: %w", candidate.Commit, err)
		}
		if landed {
			return l.step(l.stepOnBase(workflow.StepLanded, branch, candidate.Commit))
		}
	}
	if !l.progress.Pushing {
		return nil
	}
	l.progress.Pushing = false
	return l.step(workflow.LandingArgs{Step: workflow.StepNotPushed, Commit: candidates[len(candidates)-1].Commit})
}

// findOnBase returns the branch that a candidate was meant for, and whether that contains it.
func (l *landingJob) findOnBase(candidate workflow.Candidate) (branch string, landed bool, err error) {
	branch, err = l.repo.BaseBranch(candidate.Branch)
	if err != nil {
		return "", false, err
	}
	base, err := l.repo.Base(branch, l.machine.Config.Push)
	if err != nil {
		return "", false, err
	}
	landed, err = l.repo.Contains(base, candidate.Commit)
	return branch, landed, err
}

// errNotInThisBatch says that a task's work conflicts with that of the tasks before it in its batch, or adds nothing to it.
// What follows from that is known only once those have landed.
var errNotInThisBatch = errors.New("the task has to wait for those before it")

// treeOn returns the tree of the approved work merged with a commit, which is the base or the candidate of the task before it.
func (l *landingJob) treeOn(parent string) (string, error) {
	approved := l.progress.Approved.Head
	if parent == l.base {
		return l.mergeWithBase(approved)
	}
	tree, _, err := l.mergeOnto(parent, approved)
	if err == nil && tree == "" {
		return "", errNotInThisBatch
	}
	return tree, err
}

// makeCandidate makes the commit that would land the task on parent, and returns the step that records it, which still lacks the checks.
// It ends the claim if the commit has flags that a person has yet to accept.
func (l *landingJob) makeCandidate(ctx context.Context, parent string) (step workflow.LandingArgs, err error) {
	tree, err := l.treeOn(parent)
	if err != nil {
		return step, err
	}
	parents := []string{parent}
	if l.progress.Method == workflow.MergeCommit {
		history, err := l.withoutOrders(l.progress.Approved.Head)
		if err != nil {
			return step, err
		}
		parents = append(parents, history)
	}
	commit, err := l.repo.CommitTree(tree, l.landingMessage(), parents...)
	if err != nil {
		return step, blockingError{err}
	}
	// The tasks before it have been searched, each with what people have allowed for it.
	l.repo.SecretScope.Others = []string{parent}
	if err := l.requireNoSecret(commit); err != nil {
		return step, err
	}
	found, err := l.flagsOf(ctx, parent, commit)
	if err == nil && len(found) > 0 {
		err = l.step(workflow.LandingArgs{Step: workflow.StepFlags, Commit: commit, Flags: found})
	}
	return workflow.LandingArgs{Step: workflow.StepCandidate, Commit: commit, Branch: l.claim.pack.Task.Branch, Flags: found}, err
}

// recordCandidate tells the server of a commit that is about to be pushed. From then on a cancel waits for the outcome.
func (l *landingJob) recordCandidate(step workflow.LandingArgs) error {
	candidate := workflow.Candidate{Commit: step.Commit, Branch: step.Branch}
	l.progress.Candidates = slices.Compact(append(l.progress.Candidates, candidate))
	l.progress.Pushing = true
	return l.step(step)
}
