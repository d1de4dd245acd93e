package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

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
	checkoutState
	// AbandonedRefs has the refs of the commits that were left behind in taking it up.
	AbandonedRefs []string
}

// checkoutState is kept beside a checkout, where a sandboxed agent cannot change it.
type checkoutState struct {
	Task workflow.TaskRef
	// GitDir is used in place of the checkout's .git file, which an agent could point at a config of its own.
	GitDir string
	// Branch and Round are empty in a checkout that is only read.
	Branch, Round string
	// Tip is the last commit that the runner checked out or made.
	Tip string
	// Copied holds the files that were copied in, which are never committed.
	Copied map[string]bool
	// SetUp holds those that the setup made, with when they were written. One that an agent rewrites is its work.
	SetUp map[string]int64
	// PreparedAt is zero until the setup has succeeded.
	PreparedAt time.Time
	// Held and Checking tell the next runner what one that died was doing.
	Held, Checking bool
}

func (r *Repo) lockCheckout(ctx context.Context, name string) (*Checkout, error) {
	top := filepath.Join(r.checkoutsDir, name)
	lock, err := waitForLock(ctx, top)
	if err != nil {
		return nil, err
	}
	relative, _ := filepath.Rel(r.Dir, r.Workdir)
	c := &Checkout{Dir: filepath.Join(top, relative), top: top, repo: r, lock: lock}
	c.loadState()
	return c, nil
}

func (c *Checkout) loadState() {
	content, _ := os.ReadFile(c.top + ".json")
	_ = json.Unmarshal(content, &c.checkoutState)
}

func (c *Checkout) saveState() error {
	content, _ := json.Marshal(c.checkoutState)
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
	return c.repo.withLock(ctx, func() (err error) {
		if err := c.remove(); err != nil {
			return err
		}
		if _, err := c.repo.Run("worktree", "add", "--quiet", "--force", "--force", "--detach", c.top, commit); err != nil {
			return err
		}
		c.checkoutState = checkoutState{Task: task, Tip: commit, Copied: map[string]bool{}, SetUp: map[string]int64{}}
		if c.GitDir, err = (Git{Dir: c.top, Env: c.repo.Env}).Run("rev-parse", "--absolute-git-dir"); err != nil {
			return err
		}
		return errors.Join(os.MkdirAll(c.Dir, 0o755), c.saveState())
	})
}

// remove does without git worktree prune, which would also forget the user's worktrees on a disk that is not mounted.
func (c *Checkout) remove() error {
	if c.registered() {
		if err := os.RemoveAll(c.GitDir); err != nil {
			return err
		}
	}
	c.checkoutState = checkoutState{}
	_ = filepath.WalkDir(c.top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			// Tools such as Go leave directories read-only.
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return errors.Join(os.RemoveAll(c.top), os.RemoveAll(c.top+".json"))
}

// Close removes a checkout that is only read. Any other lets go of its branch, so that a person can check that out.
func (c *Checkout) Close() (err error) {
	if c.Branch == "" {
		err = c.repo.withLock(context.Background(), c.remove)
	} else if c.Held {
		c.Held = false
		err = errors.Join(c.detach(c.Tip), c.saveState())
	}
	return errors.Join(err, c.lock.Close())
}

func (c *Checkout) detach(commit string) error {
	_, err := c.git().Run("update-ref", "--no-deref", "HEAD", commit)
	return err
}
