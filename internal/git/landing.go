package git

import (
	"context"
	"fmt"
)

// TaskTrailer names the task in the message of its commit on the base.
const TaskTrailer = "Baton-Task"

// BaseMove describes moving a base branch from a commit to a descendant of it.
type BaseMove struct {
	Branch, From, To string
	// Shared is true for origin's branch.
	Shared bool
	// Confirm is called last before the branch moves, after all that can take long. Its error stops the move.
	Confirm func() error
}

// AdvanceBase moves the base branch, and fails if it is no longer at move.From. A local branch that is checked out moves with its files,
// and only if no uncommitted change is in the way.
func (r *Repo) AdvanceBase(ctx context.Context, move BaseMove) error {
	follows, err := r.Contains(move.To, move.From)
	if err != nil {
		return err
	}
	if !follows {
		return fmt.Errorf("commit %.12s does not follow %.12s, and a base is never forced", move.To, move.From)
	}
	if !move.Shared {
		return r.withLock(ctx, func() error {
			if err := move.Confirm(); err != nil {
				return err
			}
			return r.advanceLocalBase(move.Branch, move.From, move.To)
		})
	}
	if err := r.preparePush(ctx, move.To); err != nil {
		return err
	}
	if err := move.Confirm(); err != nil {
		return err
	}
	return r.pushPrepared(ctx, move.To, move.Branch, move.From)
}

func (r *Repo) advanceLocalBase(branch, from, to string) error {
	if err := r.requireNoRebaseOf(branch); err != nil {
		return err
	}
	dir, err := r.checkoutOf(branch)
	if err != nil {
		return err
	}
	if dir == "" {
		return r.do("update-ref", "-m", "baton: land", branchRef(branch), to, from)
	}
	now, err := r.Commit(branchRef(branch))
	if err != nil {
		return err
	}
	if now != from {
		return fmt.Errorf("%s has moved", branch)
	}
	// The options override a user's config, under which git would stash their changes or overwrite a file that it ignores.
	err = Client{Dir: dir, Env: r.Env}.do("merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", to)
	if err != nil {
		return fmt.Errorf("it is checked out in %s; commit or stash what is in the way there, or switch to another branch.\n\n%w", dir, err)
	}
	return nil
}

// PublishBranch makes origin's copy of a task's branch point at commit. It fails if someone has pushed to it since the last fetch.
// The caller has made sure with [Repo.ResumeCommits] that commit leaves out no person's work.
func (r *Repo) PublishBranch(ctx context.Context, branch, commit string) error {
	pushed, err := r.TrackingCommit(branch)
	if err != nil || pushed == commit {
		return err
	}
	return r.push(ctx, commit, branch, pushed)
}
