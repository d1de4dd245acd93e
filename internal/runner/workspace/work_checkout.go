package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// WorkRequest describes the stage that [Repo.WorkCheckout] is to prepare a checkout for.
type WorkRequest struct {
	// Round identifies one stage's work since its last rollback. Every commit of the runner names its round in a trailer, so any
	// machine can tell from the branch alone which commits still count.
	Round string
	StartPoint
	// Shared is true when other machines push to the branch too.
	Shared bool
}

const roundTrailer = "Baton-Round"

// WorkCheckout locks the task's checkout and puts it on the task's branch. It holds the unfinished work of this
// round, and of no other.
func (r *Repo) WorkCheckout(ctx context.Context, request WorkRequest) (*Checkout, error) {
	project, number := request.Task.Split()
	c, err := r.lockCheckout(ctx, fmt.Sprintf("%s-%d", project, number))
	if err != nil {
		return nil, err
	}
	if err := c.prepareBranch(ctx, request, Branch(project, number)); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// prepareBranch picks the commit to go on from, keeps any other tip under an abandoned ref, recreates the worktree if it has to,
// merges the dependencies, and checks out the branch.
func (c *Checkout) prepareBranch(ctx context.Context, request WorkRequest, branch string) error {
	leftover, err := c.commitLeftovers()
	if err != nil {
		return err
	}
	// The candidates, in order of preference, are origin's branch, the local branch and the leftovers.
	tips := []string{"", c.repo.Commit("refs/heads/" + branch), leftover}
	if request.Shared {
		tips[0] = c.repo.Commit(trackingRef(branch))
	}
	tips = slices.DeleteFunc(tips, func(tip string) bool { return tip == "" })
	chosen, err := c.repo.resumeCommit(request, tips)
	if err != nil {
		return err
	}
	for _, tip := range slices.Compact(tips) {
		if err := c.abandonUnlessIn(chosen, tip, branch); err != nil {
			return err
		}
	}
	if !c.exists() || !c.prepared() || chosen != c.Tip {
		if err := c.create(ctx, request.Task, chosen); err != nil {
			return err
		}
	}
	if err := cmp.Or(c.mergeDependencies(request), c.requireBranchUnused(branch)); err != nil {
		return err
	}
	c.Branch, c.Round, c.Tip, c.Held = branch, fmt.Sprint(request.Task, " ", request.Round), c.git().Commit("HEAD"), true
	return errors.Join(c.saveState(), c.attach())
}

// commitLeftovers commits what a person or a runner that died left in the checkout, and returns the resulting tip, or "" if there
// is nothing to recover. What an interrupted check left is discarded.
func (c *Checkout) commitLeftovers() (string, error) {
	if !c.exists() || !c.prepared() {
		return "", nil
	}
	if c.Checking {
		return "", c.restore()
	}
	before, message := c.Tip, "Changes made by hand in the runner's checkout"
	if c.Held {
		message = "Unfinished work from a runner that died" + c.trailer()
	}
	if err := c.commit(message); err != nil || c.Tip == before && !c.Held {
		return "", err
	}
	return c.Tip, nil
}

// resumeCommit returns the commit to go on from: the furthest of the tips that belong to this round, or else the checkpoint or the
// base. Of tips that have diverged, the first wins.
func (r *Repo) resumeCommit(request WorkRequest, tips []string) (string, error) {
	start := request.Checkpoint
	if start == "" {
		bases, err := r.BaseCommits(request.Base)
		if err != nil {
			return "", err
		}
		if start = bases[0]; request.Shared && r.contains(bases[len(bases)-1], start) {
			start = bases[len(bases)-1]
		}
	}
	chosen := ""
	for _, tip := range tips {
		counts, err := r.belongsToRound(request, start, tip)
		if err != nil {
			return "", err
		}
		if counts && (chosen == "" || r.contains(tip, chosen)) {
			chosen = tip
		}
	}
	if chosen == "" || r.contains(start, chosen) {
		return start, nil
	}
	return chosen, nil
}

// abandonUnlessIn saves tip under an abandoned ref unless kept contains it, so that moving the branch to kept loses no commit.
func (c *Checkout) abandonUnlessIn(kept, tip, branch string) error {
	if c.repo.contains(kept, tip) {
		return nil
	}
	ref := abandonedRefPrefix(branch) + tip[:12]
	c.AbandonedRefs = append(c.AbandonedRefs, ref)
	_, err := c.repo.Run("update-ref", ref, tip)
	return err
}

// abandonedRefPrefix returns the prefix of the refs that keep the commits dropped from a branch.
func abandonedRefPrefix(branch string) string {
	return "refs/baton/abandoned/" + strings.TrimPrefix(branch, "baton/") + "/"
}

// belongsToRound reports whether work can go on from tip: it must contain the checkpoint, and the task's latest commit after start
// must name the requested round. Commits that name no round are a person's, and are let stand.
func (r *Repo) belongsToRound(request WorkRequest, start, tip string) (bool, error) {
	if request.Checkpoint != "" && !r.contains(tip, request.Checkpoint) {
		return false, nil
	}
	rounds, err := r.Run("log", "--first-parent", "--no-show-signature", "--format=%(trailers:key="+roundTrailer+",valueonly)", tip, "--not", start)
	for round := range strings.Lines(rounds) {
		if round, own := strings.CutPrefix(strings.TrimSpace(round), string(request.Task)+" "); own {
			return round == request.Round, err
		}
	}
	return true, err
}

// mergeDependencies merges the dependencies' results into the checkout, unless there is a checkpoint, which has them already.
// After a conflict it aborts the merge and returns an error that tells a person what to do.
func (c *Checkout) mergeDependencies(request WorkRequest) error {
	if request.Checkpoint != "" {
		return nil
	}
	git := c.git()
	for _, dependency := range request.Dependencies {
		_, err := git.Run("merge", "--quiet", "--ff", "--no-verify-signatures", "-m", "Merge the work of "+dependency.Task, dependency.Commit)
		if err == nil {
			continue
		}
		conflicts, _ := git.listPaths("diff", "-z", "--name-only", "--diff-filter=U")
		if _, _ = git.Run("merge", "--abort"); len(conflicts) == 0 {
			return err
		}
		return fmt.Errorf("the work of %s (commit %.12s) conflicts with %s or another dependency, in %s. Merge the dependencies into %[3]s, or into a new branch %[5]s",
			dependency.Task, dependency.Commit, request.Base, strings.Join(conflicts, ", "), Branch(request.Task.Split()))
	}
	return nil
}

// requireBranchUnused fails if another worktree has the branch checked out, so that the runner never moves it while a
// person is on it.
func (c *Checkout) requireBranchUnused(branch string) error {
	listing, err := c.repo.Run("worktree", "list", "--porcelain")
	for entry := range strings.SplitSeq(listing, "\n\n") {
		lines := strings.Split(entry, "\n")
		path := strings.TrimPrefix(lines[0], "worktree ")
		if slices.Contains(lines, "branch refs/heads/"+branch) && !sameFile(path, c.top) {
			return fmt.Errorf("the branch %s is checked out in %s; switch that checkout to another branch", branch, path)
		}
	}
	return err
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, _ := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// Push pushes the branch and its abandoned refs to origin. It fails if origin's branch has moved since the last fetch.
func (c *Checkout) Push(ctx context.Context) error {
	ref := "refs/heads/" + c.Branch
	return c.repo.withLock(ctx, func() error {
		err := c.repo.RunRemote(ctx, "push", "--quiet", "--no-follow-tags", "--force-with-lease="+ref+":"+c.repo.Commit(trackingRef(c.Branch)), "origin",
			c.Tip+":"+ref, abandonedRefPrefix(c.Branch)+"*:"+abandonedRefPrefix(c.Branch)+"*")
		if err == nil {
			_, err = c.repo.Run("update-ref", trackingRef(c.Branch), c.Tip)
		}
		return err
	})
}
