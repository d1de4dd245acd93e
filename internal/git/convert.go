package git

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// This file converts a checkout that an earlier release made as a linked worktree of the user's repository.

// repositoryDir returns the git directory of the checkout's repository, as the state has it.
func (c *Checkout) repositoryDir() string {
	if c.LinkedGitDir == "" {
		return c.Repository
	}
	// A linked worktree's git directory is worktrees/NAME in the repository's.
	return filepath.Dir(filepath.Dir(c.LinkedGitDir))
}

// convert gives a linked worktree a git directory of its own, with all that was staged or under way, and takes it off the repository's
// list of worktrees. It touches no file of the work, and can be repeated after a crash at any step.
func (c *Checkout) convert() error {
	if c.Task == "" {
		return c.forgetHalfMadeWorktree()
	}
	// A repository that is not mounted may come back, so the state keeps naming a git directory that cannot be found.
	if c.LinkedGitDir == "" || !c.isLinked() {
		return nil
	}
	if c.Branch != "" && !isMissing(c.top) {
		if err := c.leaveLinkedGitDir(); err != nil {
			return fmt.Errorf("convert the worktree %s: %w", c.top, err)
		}
	}
	if err := os.RemoveAll(c.LinkedGitDir); err != nil {
		return err
	}
	c.LinkedGitDir = ""
	return c.saveState()
}

// linkedWorktree returns the worktree that a linked git directory belongs to, or "".
func linkedWorktree(gitDir string) string {
	link, err := os.ReadFile(filepath.Join(gitDir, "gitdir"))
	if err != nil {
		return ""
	}
	return filepath.Dir(strings.TrimSpace(string(link)))
}

// isLinked reports whether LinkedGitDir still belongs to this checkout. After a prune, git can give its name to another worktree.
func (c *Checkout) isLinked() bool {
	lastParts := filepath.Join(filepath.Base(filepath.Dir(c.top)), filepath.Base(c.top))
	return strings.HasSuffix(linkedWorktree(c.LinkedGitDir), lastParts)
}

// forgetHalfMadeWorktree takes a worktree off the repository's list whose runner died before it wrote the state.
func (c *Checkout) forgetHalfMadeWorktree() error {
	gitDir := filepath.Join(c.repo.commonDir, "worktrees", filepath.Base(c.top))
	if c.repo.commonDir == "" || !sameFile(linkedWorktree(gitDir), c.top) {
		return nil
	}
	return os.RemoveAll(gitDir)
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// leaveLinkedGitDir builds the checkout's own git directory, records that it is whole, and only then points the checkout at it.
func (c *Checkout) leaveLinkedGitDir() error {
	if c.Repository == "" {
		if err := c.repo.loadConfig(); err != nil {
			return err
		}
		c.borrowFromRepository()
		if err := c.copyLinkedGitDir(); err != nil {
			return err
		}
		if err := c.saveState(); err != nil {
			return err
		}
	}
	if err := c.relinkSubmodules(); err != nil {
		return err
	}
	return c.writeGitFile()
}

func (c *Checkout) copyLinkedGitDir() error {
	linked := c.repo.with("--git-dir", c.LinkedGitDir, "--work-tree", c.top).with(plainIndexOptions...)
	if err := os.RemoveAll(filepath.Join(c.LinkedGitDir, "index.lock")); err != nil {
		return err
	}
	if err := linked.do("update-index", "--no-split-index"); err != nil {
		return err
	}
	branch, err := linked.lookUp("symbolic-ref", "--quiet", "HEAD")
	if err != nil {
		return err
	}
	commits, err := linked.commits("HEAD", "MERGE_HEAD", "REBASE_HEAD", "ORIG_HEAD", c.Merging, c.Tip)
	if err != nil {
		return err
	}
	head := cmp.Or(commits[0], c.Tip)
	// The linked worktree kept these commits from git gc.
	holder, err := c.repo.scratchCommit(head+"^{tree}", distinct(commits)...)
	if err != nil {
		return err
	}
	if err := c.keep(holder); err != nil {
		return err
	}

	if err := RemoveAll(OwnDirOf(c.top)); err != nil {
		return err
	}
	if err := os.CopyFS(OwnDirOf(c.top), os.DirFS(c.LinkedGitDir)); err != nil {
		return err
	}
	return c.withOwnGitDir(func(own *ownGitDir) error {
		if err := own.remove("gitdir", "locked", "config.worktree", "reftable"); err != nil {
			return err
		}
		if err := c.fill(own); err != nil {
			return err
		}
		// A rebase under way moves the task's branch when it ends.
		if err := own.write(branchRef(c.Branch), c.Tip+"\n"); err != nil {
			return err
		}
		if err := own.setHead(branch, head); err != nil {
			return err
		}
		return c.adoptIndex(own)
	})
}

// adoptIndex starts the runner's index from the worktree's, which says what a sparse checkout leaves out. Both copies keep its time.
func (c *Checkout) adoptIndex(own *ownGitDir) error {
	if err := os.MkdirAll(c.privatePath(""), 0o700); err != nil {
		return err
	}
	index := filepath.Join(c.LinkedGitDir, "index")
	if err := own.copyIn(index, "index"); err != nil {
		return err
	}
	if info, err := os.Stat(index); err == nil {
		if err := own.copyOut("index", c.privatePath("index")); err != nil {
			return err
		}
		if err := os.Chtimes(c.privatePath("index"), info.ModTime(), info.ModTime()); err != nil {
			return err
		}
	}
	return c.git().do("read-tree", "--reset", c.Tip)
}

// relinkSubmodules points the submodules that git submodule has checked out at the copies of their git directories, and those at them.
func (c *Checkout) relinkSubmodules() error {
	modules, err := filepath.EvalSymlinks(filepath.Join(c.LinkedGitDir, "modules"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return filepath.WalkDir(c.top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != ".git" || !entry.Type().IsRegular() {
			return err
		}
		return c.relinkSubmodule(path, modules)
	})
}

// relinkSubmodule rewrites a .git file if it points into modules.
func (c *Checkout) relinkSubmodule(gitFile, modules string) error {
	content, err := os.ReadFile(gitFile)
	if err != nil {
		return err
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(gitFile))
	if err != nil {
		return err
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir: "))
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	name, isModule := strings.CutPrefix(filepath.Clean(target), modules+string(filepath.Separator))
	if !isModule {
		return nil
	}
	copied := filepath.Join(OwnDirOf(c.top), "modules", name)
	if err := c.repo.do("config", "--file", filepath.Join(copied, "config"), "core.worktree", dir); err != nil {
		return err
	}
	info, err := os.Stat(gitFile)
	if err != nil {
		return err
	}
	if err := os.WriteFile(gitFile, []byte("gitdir: "+copied+"\n"), 0o644); err != nil {
		return err
	}
	// A later time would count as an agent's work in the submodule.
	return os.Chtimes(gitFile, info.ModTime(), info.ModTime())
}

// completeOldState adds the base and the round's start to a state of the first release, which has neither. Without them, what that
// release left uncommitted would not count as the stage's work.
func (c *Checkout) completeOldState(request WorkRequest) error {
	if c.Base != "" {
		return nil
	}
	q := &inquiry{repo: c.repo}
	start := q.unrecordedStart(request.StartPoint, c.Tip)
	if q.err != nil {
		return q.err
	}
	c.Base = request.Base
	c.Start = start
	return nil
}
