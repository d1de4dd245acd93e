package runner

import (
	"context"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/workflow"
)

// reviewedTip returns the tip of the task's branch, which holds the approved work and no other. If there is more to review,
// because a repair is unfinished or someone has added to the branch, it returns a [repairNeededError].
func (l *landingJob) reviewedTip(ctx context.Context) (tip string, err error) {
	if err := l.claim.requireChecks(ctx); err != nil {
		return "", err
	}
	if err := l.makeRevert(ctx); err != nil {
		return "", err
	}
	if err := l.lookForReopened(ctx); err != nil {
		return "", err
	}
	l.data, err = newPromptData(ctx, l.claim)
	if err != nil {
		return "", err
	}
	if err := l.git.fetchMissing(ctx, l.repo, l.progress.Approved.Head); err != nil {
		return "", err
	}
	l.progress.Approved.Head, err = l.repo.ResolveCommit(l.progress.Approved.Head)
	if err != nil {
		return "", blockingErrorf("the task was accepted, but %w", err)
	}
	if l.progress.Repair != nil {
		return "", repairNeededError{Repair: *l.progress.Repair}
	}
	request, err := l.git.workRequest(ctx, l.repo, l.data.stageHistory)
	if err != nil {
		return "", err
	}
	tip, err = l.reviewAddedCommits(request)
	if err != nil {
		return "", err
	}
	return tip, l.leaveOutDroppedCommits(request, tip)
}

// leaveOutDroppedCommits sees that nothing lands unasked that a person has taken off the base, since no review has shown it.
// Leaving it out changes the approved work, and so is a repair.
func (l *landingJob) leaveOutDroppedCommits(request git.WorkRequest, tip string) error {
	approved := l.progress.Approved.Head
	leaveOut, err := l.repo.RestsOnCommitsToLeaveOut(request, tip, approved)
	// A person may have taken them off the branch without changing a file. If not, the repair asks.
	mayBeMended := wraps[git.DroppedCommitsError](err) && tip != approved
	if leaveOut || mayBeMended {
		return needsRepair(workflow.CauseAddedCommits, "")
	}
	return blockOn(err)
}

// reviewAddedCommits returns the tip of the task's branch if it changes nothing about the approved work, as after a plain merge of
// the base. If someone has added work of their own, it sends that to review as a repair.
func (l *landingJob) reviewAddedCommits(request git.WorkRequest) (tip string, err error) {
	tip, toMerge, err := l.repo.ResumeCommits(request)
	if err != nil {
		return "", blockingError{err}
	}
	onOwnBranch, err := l.addedOnOwnBranch()
	if err != nil {
		return "", blockingError{err}
	}
	for _, head := range append(toMerge, tip, onOwnBranch) {
		adds, err := l.addsToApproved(head)
		if err != nil {
			return "", blockingError{err}
		}
		if adds {
			return "", needsRepair(workflow.CauseAddedCommits, "")
		}
	}
	return tip, nil
}

// addsToApproved reports whether head has changes that come neither from the approved work nor from the base.
func (l *landingJob) addsToApproved(head string) (bool, error) {
	approved := l.progress.Approved.Head
	if head == "" || head == approved {
		return false, nil
	}
	base, err := l.repo.MergeBase(head, l.base)
	if err != nil {
		return false, err
	}
	added, err := l.repo.OwnChanges(workflow.Commit{Start: approved, Head: head, Base: base})
	return len(added.Files) > 0, err
}

// addedOnOwnBranch returns the tip of the branch that an agent outside the runner reported, if it has grown since, and otherwise "".
func (l *landingJob) addedOnOwnBranch() (string, error) {
	approved := l.progress.Approved
	if approved.Branch == "" || approved.Branch == l.baseBranch || approved.Branch == l.taskBranch() {
		return "", nil
	}
	for _, prefix := range []string{"refs/remotes/origin/", "refs/heads/"} {
		tip, err := l.repo.Commit(prefix + approved.Branch)
		if err != nil {
			return "", err
		}
		continues, err := l.repo.Contains(tip, approved.Head)
		if err != nil {
			return "", err
		}
		if continues && tip != approved.Head {
			return tip, nil
		}
	}
	return "", nil
}
