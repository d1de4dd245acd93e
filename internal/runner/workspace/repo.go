// Package workspace gives agents checkouts of a project's repository, and commits what they leave there.
// It writes the branches under baton/, and never another branch or the user's own checkout.
package workspace

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/workflow"
)

// Manager opens the repositories that the runner may use, and prunes their checkouts.
type Manager struct {
	// Dir holds the checkouts.
	Dir string
	// Roots are the directories that a repository must be inside.
	Roots []string
	// Env is git's environment.
	Env []string
}

// Repo is a project's git repository. Its embedded [Git] runs at the top of the user's own checkout.
type Repo struct {
	Git
	// Workdir is the project's directory with its links resolved. It may be below the top of the repository.
	Workdir string
	// OnWait, if set, is told of a wait for a lock that another process holds. pid is 0 if that process did not name itself.
	OnWait func(lockFile string, pid int)
	// checkoutsDir holds the runner's checkouts of this repository, with their state and lock files.
	checkoutsDir string
}

// Open returns the repository that holds workdir. It fails if either of them is outside the roots.
func (m Manager) Open(workdir string) (*Repo, error) {
	resolved, err := m.Confine(workdir)
	if err != nil {
		return nil, err
	}
	top, err := Git{Dir: resolved, Env: m.Env}.Run("rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("the workdir %s is not a git checkout: %w", workdir, err)
	}
	if _, err := m.Confine(top); err != nil {
		return nil, fmt.Errorf("the workdir's repository, %s, is outside the runner's roots", top)
	}
	sum := sha256.Sum256([]byte(top))
	checkoutsDir := filepath.Join(m.Dir, fmt.Sprintf("%s-%x", filepath.Base(top), sum[:4]))
	return &Repo{Git: Git{Dir: top, Env: m.Env}.WithIdentity(), Workdir: resolved, checkoutsDir: checkoutsDir}, os.MkdirAll(checkoutsDir, 0o700)
}

// Confine returns workdir with its links resolved, and fails unless that is inside one of the roots.
func (m Manager) Confine(workdir string) (string, error) {
	if !filepath.IsAbs(workdir) {
		return "", fmt.Errorf("the project's workdir must be an absolute path, and is %q", workdir)
	}
	resolved, err := filepath.EvalSymlinks(workdir)
	if err != nil {
		return "", fmt.Errorf("the workdir is not on the runner's machine: %w", err)
	}
	for _, root := range m.Roots {
		root, _ = filepath.EvalSymlinks(root)
		if below, err := filepath.Rel(root, resolved); err == nil && filepath.IsLocal(below) {
			return resolved, nil
		}
	}
	return "", fmt.Errorf("the workdir %s is outside the runner's roots", workdir)
}

// Branch returns the name of the branch that holds a task's work.
func Branch(project string, number int64) string { return fmt.Sprintf("baton/%s/%d", project, number) }

var resultRef = regexp.MustCompile(`^(?:\S+@)?([0-9a-f]{7,64})$`)

// CommitIn returns the commit that a result_ref names, or "" for one that names something else.
func CommitIn(ref string) string {
	if match := resultRef.FindStringSubmatch(ref); match != nil {
		return match[1]
	}
	return ""
}

// ResolveCommit returns the full ID of a commit, given its ID or a prefix of it. It fails if the repository lacks that commit.
func (r *Repo) ResolveCommit(commit string) (string, error) {
	// The prefix is compared because a branch can be named like a commit.
	if id := r.Commit(commit); id != "" && strings.HasPrefix(id, commit) {
		return id, nil
	}
	return "", fmt.Errorf("the commit %s is not in %s; runners on several machines need push: true", commit, r.Dir)
}

// StartPoint is what a stage's work builds on.
type StartPoint struct {
	Task workflow.TaskRef
	// Checkpoint is the commit of the last accepted stage. While there is none, work builds on Base and Dependencies.
	Checkpoint   string
	Base         string
	Dependencies []Dependency
}

// Dependency is the result of a task that had to be done first.
type Dependency struct{ Task, Commit string }

// BaseCommits returns the commits of the local base branch and of origin's as last fetched, in that order. It leaves out one that does
// not exist, and fails if neither does.
func (r *Repo) BaseCommits(base string) ([]string, error) {
	found := slices.DeleteFunc([]string{r.Commit(base), r.Commit(trackingRef(base))}, func(id string) bool { return id == "" })
	if len(found) == 0 {
		return nil, fmt.Errorf("the base branch %s has no commit in %s", base, r.Dir)
	}
	return found, nil
}

// startCommit returns the commit that a stage's work began from, given the tip at which it now ends.
func (r *Repo) startCommit(start StartPoint, tip string) (string, error) {
	if start.Checkpoint != "" {
		return start.Checkpoint, nil
	}
	others, err := r.BaseCommits(start.Base)
	if err != nil {
		return "", err
	}
	for _, dependency := range start.Dependencies {
		others = append(others, dependency.Commit)
	}
	own, err := r.Run(append([]string{"rev-list", "--first-parent", "--no-merges", "--reverse", tip, "--not"}, others...)...)
	if err == nil && own == "" && r.commitsOf(start.Task, "--no-walk", tip) != "" {
		// The branch has been merged into the base already.
		own = r.commitsOf(start.Task, tip)
	}
	if err != nil || own == "" {
		return tip, err
	}
	first, _, _ := strings.Cut(own, "\n")
	if parent := r.Commit(first + "^"); parent != "" {
		return parent, nil
	}
	return others[0], nil
}

// commitsOf returns the runner's commits for a task, one a line and oldest first. among is what git rev-list should search.
func (r *Repo) commitsOf(task workflow.TaskRef, among ...string) string {
	commits, _ := r.Run(append([]string{"rev-list", "--first-parent", "--reverse", "--grep", fmt.Sprintf("^%s: %s ", roundTrailer, task)}, among...)...)
	return commits
}

// trackingRef returns the ref of origin's branch as it was last fetched.
func trackingRef(branch string) string { return "refs/remotes/origin/" + branch }

// Fetch updates the remote-tracking branches from origin, which brings in what other machines have pushed.
func (r *Repo) Fetch(ctx context.Context) error {
	return r.withLock(ctx, func() error {
		return r.RunRemote(ctx, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "origin", "+refs/heads/*:"+trackingRef("*"))
	})
}
