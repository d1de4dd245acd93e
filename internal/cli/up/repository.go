package up

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// repository is the git repository that baton up was started in.
type repository struct {
	git git.Client
	// top is the top of its checkout, with links resolved.
	top string
	// base is its default branch.
	base    string
	remotes git.Remotes
}

// openRepository finds the repository that holds dir, and its default branch. It refuses one that has no commit to start from.
func openRepository(dir string, env config.Environment) (r repository, err error) {
	dir, err = filepath.Abs(dir)
	if err != nil {
		return r, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return r, refusal.New(refusal.Invalid, "%s is not a directory", dir)
	}
	command := git.Client{Dir: dir, Env: env.ForGit()}
	if _, err := command.RequireVersion(); err != nil {
		return r, err
	}
	r.top, err = command.Run("rev-parse", "--show-toplevel")
	if err != nil {
		if git.IsNoRepository(err) {
			return r, refusal.New(refusal.Invalid,
				"%s is not in a git repository; run git init and make a commit, or use baton run, which needs none", dir)
		}
		return r, refusal.New(refusal.Invalid, "%s is not in a git checkout that can be used: %v", dir, err)
	}
	command.Dir = r.top
	r.git = command
	r.remotes, err = command.Remotes()
	if err != nil {
		return r, err
	}
	current, err := command.Run("branch", "--show-current")
	if err != nil {
		return r, err
	}
	usual, err := command.DefaultBranch()
	if err != nil {
		return r, err
	}
	r.base = cmp.Or(usual, current)
	if r.base == "" {
		return r, refusal.New(refusal.Invalid,
			"%s has no default branch, and none is checked out; switch to the branch that tasks should start from", r.top)
	}
	_, err = r.git.BaseCommits(r.base)
	if _, missing := errors.AsType[git.MissingBaseError](err); missing {
		return r, refusal.New(refusal.Invalid,
			"%s has no commit for agents to start from; make one, if need be with: git commit --allow-empty -m Start", r.top)
	}
	return r, err
}

// name returns the folder's name as a slug.
func (r repository) name() string {
	return cmp.Or(workflow.SlugOf(filepath.Base(r.top)), "project")
}

// id names the repository's files outside it. Its hash of the path tells folders of the same name apart.
func (r repository) id() string {
	sum := sha256.Sum256([]byte(r.top))
	return fmt.Sprintf("%s-%x", r.name(), sum[:4])
}

// userFile returns the path of the repository's file with this extension among the user's config files.
func (r repository) userFile(extension string) string {
	return filepath.Join(config.UserDir(), "projects", r.id()+extension)
}

// lock tries to take the lock that allows one baton up for the repository. It is in the default state directory whatever the flags say.
func (r repository) lock() (lock *flock.Flock, free bool, err error) {
	dir := filepath.Join(machine.DefaultStateDir(), "up")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, false, err
	}
	lock = flock.New(filepath.Join(dir, r.id()+".lock"))
	free, err = lock.TryLock()
	return lock, free, err
}
