package git

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"

	"github.com/batonqueue/baton/internal/workflow"
)

// Checkout is a directory of a commit's files that this process alone uses until [Checkout.Close].
//
// Two sides use git on it. Programs find the checkout's own git directory, an [ownGitDir], through the .git file at its top. The runner
// never runs git in that directory. It uses the user's repository, with the checkout as the work tree and an index of its own.
type Checkout struct {
	// Dir is the project's directory in the checkout, which is top or a directory below it.
	Dir  string
	top  string
	repo *Repo
	lock *flock.Flock
	// directory is top, held open so that one which takes its place can be told from it.
	directory *os.File
	checkoutState
	// temporary is true for a checkout that is never committed from.
	temporary bool
	// copiedAt holds the modification times that [Checkout.Copy] gave its files.
	copiedAt map[string]int64
	// workdirWasLink is true if the last commit or setup found a link out of the checkout in the place of Dir.
	workdirWasLink bool
	// unsaved is true from the start of a commit until the branch has it.
	unsaved bool
	// unresolved is true while conflicts keep the files from being committed.
	unresolved bool
	// byHand is true while a person's changes are committed, which get no trailers.
	byHand bool
	// local and pushed are the task's branch and origin's as the checkout last saw them. Only those may be replaced.
	local, pushed string
	// Incoming holds what [Repo.WorkCheckout] has left to be merged, because it conflicts or comes after something that does.
	Incoming []Incoming
	// AbandonedRefs names the refs under which [Repo.WorkCheckout] kept the commits that it dropped from the branch.
	AbandonedRefs []string
}

// checkoutState is what the runner remembers about a checkout. It is stored as JSON beside it, where a sandboxed agent
// cannot change it. The field names are that file's keys, so renaming one changes its format.
type checkoutState struct {
	Task workflow.TaskRef
	// Repository is the git directory whose objects the checkout borrows. KeepRef is the ref there that keeps git gc from deleting them,
	// whatever becomes of the task's branch.
	Repository, KeepRef string
	// LinkedGitDir is set only until [Checkout.convert] has run, for a checkout that an earlier release made as a linked worktree.
	LinkedGitDir string `json:"GitDir,omitempty"`
	// Branch and Round are the task's branch and the value of the round trailer. Both are empty in a temporary checkout.
	Branch, Round string
	// Tip is the last commit that the runner checked out or made.
	Tip string
	// Start is the commit that the round began from, and BuildsOn a person's commit that the runner has not yet committed on top of.
	Start, BuildsOn string
	// Base is the base branch, and BasesBefore are its commits from before the agent ran.
	Base        string
	BasesBefore []string
	// Made holds the commits that programs have made in the checkout since then.
	Made []string
	// Merging, Conflicts and MergeMessage describe the merge that [Checkout.Merge] has left to an agent.
	Merging      string
	Conflicts    []string
	MergeMessage string
	// Submodules holds the submodules that the runner has checked out, by path.
	Submodules map[string]checkedOutSubmodule
	// Copied holds the files that were copied in, which are never committed.
	Copied map[string]bool
	// LeftOut holds the files that the setup made or that an agent took out of git, with their modification times.
	// One is committed only if an agent writes or stages it.
	LeftOut map[string]int64 `json:"SetUp"`
	// SetUpFor is the result of [Checkout.setupInputs] for the last setup, or "" unless that succeeded.
	SetUpFor string
	// PreparedAt is when the checkout was first ready for a worker, or zero until then.
	PreparedAt time.Time
	// WrittenAt is when the runner last wrote or committed the files. A later file is a program's.
	WrittenAt time.Time
	// Held is true while a worker's job has the checkout, and Restorable is a commit with all the work while the runner itself changes
	// the files. They tell the next runner what one that died was doing.
	Held       bool
	Restorable string
	// Checking is an earlier release's way to say that Tip is restorable. [Checkout.readState] converts it.
	Checking bool `json:",omitempty"`
}

// These endings, added to a checkout's path, name what is kept beside it.
const (
	stateEnding   = ".json"
	gitDirEnding  = ".git"
	privateEnding = ".runner"
	homeEnding    = ".home"
)

// OwnDirOf returns the git directory that programs use in the checkout whose top is given.
func OwnDirOf(top string) string { return top + gitDirEnding }

// HomeOf returns where programs have their home in the checkout whose top is given. It is removed with the checkout.
func HomeOf(top string) string { return top + homeEnding }

// Top returns the root of the checkout. [Checkout.Dir] may be below it.
func (c *Checkout) Top() string { return c.top }

// privatePath returns a path in the directory of the files that only the runner's git uses.
func (c *Checkout) privatePath(name string) string { return filepath.Join(c.top+privateEnding, name) }

// lockCheckout waits for the lock of the named checkout, and loads its state. The checkout itself may not exist yet.
func (r *Repo) lockCheckout(ctx context.Context, name string) (*Checkout, error) {
	// A person may have deleted the state directory since the repository was opened.
	if err := os.MkdirAll(r.checkoutsDir, 0o700); err != nil {
		return nil, err
	}
	top := filepath.Join(r.checkoutsDir, name)
	lock, err := r.waitForLock(ctx, top)
	if err != nil {
		return nil, err
	}
	c := &Checkout{Dir: filepath.Join(top, r.PathInRepository(".")), top: top, repo: r, lock: lock, copiedAt: map[string]int64{}}
	err = c.loadState()
	if err == nil {
		err = c.convert()
	}
	if err == nil && !isMissing(top) {
		c.directory, err = os.Open(top)
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return c, nil
}

// loadState is [Checkout.readState] for a process that has just taken the checkout's lock, so that a lock of the runner's index is stale.
func (c *Checkout) loadState() error {
	if err := c.readState(); err != nil {
		return err
	}
	return os.RemoveAll(c.privatePath("index.lock"))
}

// readState reads the state file, and ignores one that is missing or damaged.
func (c *Checkout) readState() error {
	content, err := os.ReadFile(c.top + stateEnding)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if json.Unmarshal(content, &c.checkoutState) != nil {
		c.checkoutState = checkoutState{}
	}
	if c.Checking {
		c.Restorable = c.Tip
		c.Checking = false
	}
	return nil
}

func (c *Checkout) saveState() error {
	content, err := json.Marshal(c.checkoutState)
	if err != nil {
		return err
	}
	return maybe.WriteFile(c.top+stateEnding, content, 0o600)
}

// isUsable reports whether the checkout is on disk, and the repository has its commit. A person may have deleted the one, or cloned the other anew.
func (c *Checkout) isUsable() (bool, error) {
	if c.Repository == "" || isMissing(c.top) || isMissing(c.repo.commonDir) {
		return false, nil
	}
	tip, err := c.repo.Commit(c.Tip)
	if err != nil || tip == "" {
		return false, err
	}
	return true, c.mendIndex()
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// git returns a client for the checkout's files and the runner's index. Its HEAD is the user's, so no command that reads or moves HEAD
// may be run with it.
func (c *Checkout) git() Client { return c.gitWithIndex(c.privatePath("index")) }

func (c *Checkout) gitWithIndex(index string) Client {
	git := c.repo.with("--git-dir", c.repo.gitDir, "--work-tree", c.top).with(plainIndexOptions...)
	// With the first, git would not look for changes. With the second, it would refuse a file for its line ends.
	git = git.with("-c", "core.ignoreStat=false", "-c", "core.safecrlf=false")
	if c.temporary {
		git = git.with("-c", "core.sparseCheckout=false")
	}
	git.Dir = c.top
	return c.repo.withUsersFilters(git).withEnv("GIT_INDEX_FILE=" + index)
}

// plainIndexOptions make an index one file that stands alone, so that it can be copied between git directories.
var plainIndexOptions = []string{"-c", "core.splitIndex=false", "-c", "index.sparse=false", "-c", "core.untrackedCache=false"}

// create replaces whatever was there with a checkout of commit.
func (c *Checkout) create(ctx context.Context, task workflow.TaskRef, commit string) error {
	if err := c.remove(); err != nil {
		return err
	}
	c.checkoutState = checkoutState{Task: task, Tip: commit, Copied: map[string]bool{}}
	c.borrowFromRepository()
	// The state comes first, so that pruning finds whatever a crash leaves.
	if err := c.saveState(); err != nil {
		return err
	}
	if err := c.keep(commit); err != nil {
		return err
	}
	if err := os.Mkdir(c.privatePath(""), 0o700); err != nil {
		return err
	}
	if err := os.Mkdir(c.top, 0o777); err != nil {
		return err
	}
	return c.writeFirstFiles(ctx)
}

// writeFirstFiles fills the new, empty checkout with the files of Tip.
func (c *Checkout) writeFirstFiles(ctx context.Context) (err error) {
	c.directory, err = os.Open(c.top)
	if err != nil {
		return err
	}
	writeWith := func(workers string) error {
		_, err := c.git().with("-c", "checkout.workers="+workers).stream(ctx, nil, nil, "read-tree", "--reset", "-u", c.Tip)
		return err
	}
	const allProcessors = "0"
	err = writeWith(allProcessors)
	if err != nil {
		// Git's parallel workers delete a file that did not fit, which hides that the disk was full. A single one leaves it.
		err = writeWith("1")
	}
	if err != nil {
		return errors.Join(CheckSpace(c.top), err)
	}
	c.WrittenAt = time.Now()
	if err := c.settleIndex(); err != nil {
		return err
	}
	return c.makeDir()
}

func (c *Checkout) borrowFromRepository() {
	c.Repository = c.repo.commonDir
	c.KeepRef = "refs/baton/checkouts/" + uniqueName(c.top)
}

// keep protects a commit and its history from git gc, in the place of the one before.
func (c *Checkout) keep(commit string) error { return c.repo.do("update-ref", c.KeepRef, commit) }

// setTip records that the files and the runner's index are at commit with no merge open, and lets programs see the same.
func (c *Checkout) setTip(commit string) error {
	if commit != c.Tip {
		if err := c.keep(commit); err != nil {
			return err
		}
	}
	c.Tip = commit
	c.WrittenAt = time.Now()
	c.unresolved = false
	c.Merging = ""
	c.Conflicts = nil
	c.MergeMessage = ""
	if err := c.saveState(); err != nil {
		return err
	}
	return c.showTip()
}

// remove deletes the checkout with all that is kept for it.
func (c *Checkout) remove() error {
	if c.Branch != "" {
		// With no branch it counts as temporary, so that files which a crash leaves half deleted are never taken for work.
		c.Branch = ""
		c.PreparedAt = time.Time{}
		if err := c.saveState(); err != nil && !errors.Is(err, syscall.ENOSPC) {
			return err
		}
	}
	if c.KeepRef != "" && !isMissing(c.repo.commonDir) {
		if err := c.repo.do("update-ref", "-d", c.KeepRef); err != nil {
			return err
		}
	}
	c.checkoutState = checkoutState{}
	c.closeDirectory()
	for _, ending := range []string{"", gitDirEnding, privateEnding, homeEnding, stateEnding} {
		if err := RemoveAll(c.top + ending); err != nil {
			return err
		}
	}
	return nil
}

// RemoveAll is [os.RemoveAll] also for directories that tools such as Go have left read-only.
func RemoveAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			// The second removal reports what this cannot mend.
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}

// Close unlocks the checkout. A temporary checkout is removed, and a task's checkout stays.
// After a failed commit it stays held, so that the next claim recovers the work.
func (c *Checkout) Close() (err error) {
	if c.Branch == "" {
		err = c.remove()
	} else if c.Held && !c.unsaved {
		c.Held = false
		err = c.saveState()
	}
	c.closeDirectory()
	return errors.Join(err, c.lock.Close())
}

func (c *Checkout) closeDirectory() {
	// Nothing was written through it, and it may never have been opened.
	_ = c.directory.Close()
}
