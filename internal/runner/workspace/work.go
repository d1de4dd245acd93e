package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/workflow"
)

// Assignment is a stage that needs its task's checkout.
type Assignment struct {
	Task workflow.TaskRef
	// Round differs for each stage, and again after each rollback. Every commit of the runner names its round,
	// so any machine can tell from the branch alone which commits still count.
	Round string
	Origin
	// Shared is true when other machines push to the branch too.
	Shared bool
}

const roundTrailer = "Baton-Round"

// Work returns the task's checkout, on its branch, with this round's unfinished work and no other's.
func (r *Repo) Work(ctx context.Context, a Assignment) (*Checkout, error) {
	project, number := a.Task.Split()
	c, err := r.hold(ctx, fmt.Sprintf("%s-%d", project, number))
	if err != nil {
		return nil, err
	}
	if err := c.takeUp(ctx, a, Branch(project, number)); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Checkout) takeUp(ctx context.Context, a Assignment, branch string) error {
	if c.exists() && c.Prepared {
		// Whoever held this lock is dead, since we hold the checkout's.
		_ = os.Remove(filepath.Join(c.GitDir, "index.lock"))
		if err := c.Save("Unfinished work from a runner that died"); err != nil {
			return err
		}
	}
	tip, err := c.repo.resume(a, branch)
	if err != nil {
		return err
	}
	if !c.exists() || !c.Prepared || tip != c.Tip {
		if err := c.create(ctx, a.Task, tip); err != nil {
			return err
		}
	}
	if err := c.mergeDependencies(a); err != nil {
		return err
	}
	if err := c.requireFree(branch); err != nil {
		return err
	}
	if _, err := c.git().Run("checkout", "--quiet", "--no-track", "-B", branch); err != nil {
		return err
	}
	c.Branch, c.Round, c.Tip = branch, fmt.Sprint(a.Task, " ", a.Round), c.git().Commit("HEAD")
	return c.remember()
}

// resume picks the commit to go on from. A tip that it passes over stays under a ref.
func (r *Repo) resume(a Assignment, branch string) (string, error) {
	start := a.Checkpoint
	if start == "" {
		bases, err := r.Bases(a.Base)
		if err != nil {
			return "", err
		}
		start = bases[0]
	}
	tips := []string{r.Commit("refs/heads/" + branch)}
	if a.Shared {
		tips = slices.Insert(tips, 0, r.Commit(tracking(branch)))
	}
	tips = slices.DeleteFunc(tips, func(tip string) bool { return tip == "" })

	chosen := ""
	for _, tip := range tips {
		counts, err := r.stillCounts(a, start, tip)
		if err != nil {
			return "", err
		}
		if counts && (chosen == "" || r.contains(tip, chosen)) {
			chosen = tip
		}
	}
	if chosen == "" || r.contains(start, chosen) {
		chosen = start
	}
	for _, tip := range tips {
		if !r.contains(chosen, tip) {
			if _, err := r.Run("update-ref", abandoned(branch)+tip[:12], tip); err != nil {
				return "", err
			}
		}
	}
	return chosen, nil
}

func abandoned(branch string) string {
	return "refs/baton/abandoned/" + strings.TrimPrefix(branch, "baton/") + "/"
}

// stillCounts lets commits that name no round stand: those are a person's.
func (r *Repo) stillCounts(a Assignment, start, tip string) (bool, error) {
	if a.Checkpoint != "" && !r.contains(tip, a.Checkpoint) {
		return false, nil
	}
	rounds, err := r.Run("log", "--first-parent", "--no-show-signature", "--format=%(trailers:key="+roundTrailer+",valueonly)", tip, "--not", start)
	for round := range strings.Lines(rounds) {
		if round, own := strings.CutPrefix(strings.TrimSpace(round), string(a.Task)+" "); own {
			return round == a.Round, err
		}
	}
	return true, err
}

func (c *Checkout) mergeDependencies(a Assignment) error {
	if a.Checkpoint != "" {
		return nil
	}
	git := c.git()
	for _, dependency := range a.Dependencies {
		_, err := git.Run("merge", "--quiet", "--ff", "--no-verify-signatures", "-m", "Merge the work of "+dependency.Task, dependency.Commit)
		if err == nil {
			continue
		}
		conflicts, _ := git.paths("diff", "-z", "--name-only", "--diff-filter=U")
		if _, _ = git.Run("merge", "--abort"); len(conflicts) == 0 {
			return err
		}
		return fmt.Errorf("the work of %s (commit %.12s) conflicts with %s or another dependency, in %s. Merge the dependencies into %[3]s, or into a new branch %[5]s",
			dependency.Task, dependency.Commit, a.Base, strings.Join(conflicts, ", "), Branch(a.Task.Split()))
	}
	return nil
}

// requireFree keeps the runner from moving a branch under a person's feet.
func (c *Checkout) requireFree(branch string) error {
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

// Push shares the branch and its abandoned commits. It fails if the remote's branch has moved since the last fetch.
func (c *Checkout) Push(ctx context.Context) error {
	ref := "refs/heads/" + c.Branch
	return c.repo.alone(ctx, func() error {
		err := c.repo.Reach(ctx, "push", "--quiet", "--no-follow-tags", "--force-with-lease="+ref+":"+c.repo.Commit(tracking(c.Branch)), "origin",
			c.Tip+":"+ref, abandoned(c.Branch)+"*:"+abandoned(c.Branch)+"*")
		if err == nil {
			_, err = c.repo.Run("update-ref", tracking(c.Branch), c.Tip)
		}
		return err
	})
}
