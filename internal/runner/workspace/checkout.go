package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"

	"github.com/batonqueue/baton/internal/workflow"
)

// Checkout is a git worktree that this process alone uses until [Checkout.Close].
type Checkout struct {
	// Dir is the project's directory in it.
	Dir  string
	top  string
	repo *Repo
	lock *flock.Flock
	memo
}

// memo is kept beside a checkout, where a sandboxed agent cannot change it.
type memo struct {
	Task workflow.TaskRef
	// GitDir is used in place of the checkout's .git file, which an agent could point at a config of its own.
	GitDir string
	// Branch and Round are empty in a checkout that is only read.
	Branch, Round string
	// Tip is the last commit that the runner checked out or made.
	Tip string
	// Copied and SetUp are paths that are never committed: those copied in, and those that the setup made.
	Copied, SetUp []string
	Prepared      bool
}

func (r *Repo) hold(ctx context.Context, name string) (*Checkout, error) {
	top := filepath.Join(r.home, name)
	lock, err := waitForLock(ctx, top)
	if err != nil {
		return nil, err
	}
	below, _ := filepath.Rel(r.Dir, r.Workdir)
	c := &Checkout{Dir: filepath.Join(top, below), top: top, repo: r, lock: lock}
	c.recall()
	return c, nil
}

func (c *Checkout) recall() {
	content, _ := os.ReadFile(c.top + ".json")
	_ = json.Unmarshal(content, &c.memo)
}

func (c *Checkout) remember() error {
	content, _ := json.Marshal(c.memo)
	return maybe.WriteFile(c.top+".json", content, 0o600)
}

// exists is false once a person has deleted or pruned it.
func (c *Checkout) exists() bool {
	_, err := os.Stat(c.top)
	return err == nil && c.registered()
}

// registered makes sure of GitDir, whose name git gives to another worktree after a prune.
func (c *Checkout) registered() bool {
	link, err := os.ReadFile(filepath.Join(c.GitDir, "gitdir"))
	return c.GitDir != "" && err == nil && strings.HasSuffix(strings.TrimSpace(string(link)),
		filepath.Join(filepath.Base(filepath.Dir(c.top)), filepath.Base(c.top), ".git"))
}

func (c *Checkout) git() Git {
	git := c.repo.with("--git-dir", c.GitDir, "--work-tree", c.top)
	git.Dir = c.top
	return git
}

// create replaces whatever was there with a detached checkout of commit.
func (c *Checkout) create(ctx context.Context, task workflow.TaskRef, commit string) error {
	return c.repo.alone(ctx, func() (err error) {
		if err := c.remove(); err != nil {
			return err
		}
		if _, err := c.repo.Run("worktree", "add", "--quiet", "--force", "--force", "--detach", c.top, commit); err != nil {
			return err
		}
		c.memo = memo{Task: task, Tip: commit}
		if c.GitDir, err = (Git{Dir: c.top, Env: c.repo.Env}).Run("rev-parse", "--absolute-git-dir"); err != nil {
			return err
		}
		return errors.Join(os.MkdirAll(c.Dir, 0o755), c.remember())
	})
}

// remove does without git worktree prune, which would also forget the user's worktrees on a disk that is not mounted.
func (c *Checkout) remove() error {
	if c.registered() {
		if err := os.RemoveAll(c.GitDir); err != nil {
			return err
		}
	}
	c.memo = memo{}
	_ = filepath.WalkDir(c.top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			// Tools such as Go leave directories read-only.
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return errors.Join(os.RemoveAll(c.top), os.RemoveAll(c.top+".json"))
}

// Close lets go of the checkout, and removes one that is only read.
func (c *Checkout) Close() (err error) {
	if c.Branch == "" {
		err = c.repo.alone(context.Background(), c.remove)
	}
	return errors.Join(err, c.lock.Close())
}

// strays returns the files that git neither tracks nor ignores, apart from those never committed.
// A path that ends in a slash is a repository of its own.
func (c *Checkout) strays() ([]string, error) {
	paths, err := c.git().paths("ls-files", "-z", "--others", "--exclude-standard")
	return slices.DeleteFunc(paths, func(path string) bool {
		_, madeBySetup := slices.BinarySearch(c.SetUp, path)
		return madeBySetup || slices.ContainsFunc(c.Copied, func(copied string) bool { return path == copied || strings.HasPrefix(path, copied+"/") })
	}), err
}

// Restore undoes what checks have done to the committed files, and deletes the strays that they left.
func (c *Checkout) Restore() error {
	if _, err := c.git().Run("reset", "--quiet", "--hard", c.Tip); err != nil {
		return err
	}
	strays, err := c.strays()
	for _, path := range strays {
		if !strings.HasSuffix(path, "/") {
			err = errors.Join(err, os.Remove(filepath.Join(c.top, path)))
		}
	}
	return err
}

// Prepare runs setup unless it has already succeeded in this checkout.
func (c *Checkout) Prepare(setup func() error) error {
	if c.Prepared {
		return nil
	}
	failure := setup()
	made, err := c.strays()
	c.SetUp, c.Prepared = slices.Sorted(slices.Values(append(c.SetUp, made...))), failure == nil
	return errors.Join(failure, err, c.remember(), c.Restore())
}
