// Package git gives agents checkouts of a project's repository, and commits what they leave there.
// Apart from a landing, it writes only the branches under baton/ and the refs under refs/baton/, and never the user's own checkout.
package git

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/batonqueue/baton/internal/leaks"
)

// Workspace opens the repositories that the runner may use, and prunes their checkouts.
type Workspace struct {
	// Dir holds the checkouts.
	Dir string
	// Roots are the directories that a repository must be inside.
	Roots []string
	// Env is git's environment.
	Env []string
	// OnSecrets, if set, is told of the passwords and tokens in the settings of each repository that is opened.
	OnSecrets func(secrets []string)
	// ForgeToken, if set, is asked when origin wants a login that git does not have.
	ForgeToken ForgeToken
	// Finder finds the secrets that no push may carry. Without one, only the rules do.
	Finder *leaks.Finder
}

// ForgeToken returns the token for the forge of an origin, or "", and the web address of the only site that may be given it.
type ForgeToken func(origin string) (site, token string, err error)

// Repo is a project's git repository. Its embedded [Client] runs at the top of the user's own checkout, and its [Config] is from when
// it was opened. One that talks to origin is for one goroutine.
type Repo struct {
	Client
	Config
	// Workdir is the project's directory with its links resolved. It may be below the top of the repository.
	Workdir string
	// OnWait, if set, is told of a wait for a lock that another process holds. pid is 0 if that process did not name itself.
	OnWait func(lockFile string, pid int)
	// SecretScope is that of the task which the repository was opened for.
	SecretScope SecretScope
	finder      *leaks.Finder
	// gitDir is the git directory of the user's checkout, and commonDir has the objects, the refs and the config. They differ only if
	// that checkout is a linked worktree.
	gitDir, commonDir string
	// checkoutsDir holds the runner's checkouts of this repository, with their state and lock files.
	checkoutsDir string
	// secrets are the passwords and tokens in the settings, also in values that Config leaves out.
	secrets []string
	// forgeToken is nil once it has been asked.
	forgeToken ForgeToken
	names      branchNames
}

// Open returns the repository that holds workdir. It fails if either of them is outside the roots.
func (w Workspace) Open(workdir string) (*Repo, error) {
	resolved, err := w.Confine(workdir)
	if err != nil {
		return nil, err
	}
	output, err := Client{Dir: resolved, Env: w.Env}.Run("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
	if err != nil {
		return nil, fmt.Errorf("the workdir %s is not a git checkout: %w", workdir, err)
	}
	paths := strings.Split(output, "\n")
	if len(paths) != 3 {
		return nil, fmt.Errorf("the path of the repository at %q has a line end in it", workdir)
	}
	top := paths[0]
	if _, err := w.Confine(top); err != nil {
		return nil, fmt.Errorf("the workdir's repository, %s, is outside the runner's roots", top)
	}
	repo := &Repo{
		Client:       Client{Dir: top, Env: w.Env},
		Workdir:      resolved,
		gitDir:       paths[1],
		commonDir:    paths[2],
		checkoutsDir: filepath.Join(w.Dir, uniqueName(top)),
		forgeToken:   w.ForgeToken,
		finder:       cmp.Or(w.Finder, new(leaks.Finder)),
	}
	if err := repo.loadConfig(); err != nil {
		return nil, err
	}
	if w.OnSecrets != nil {
		w.OnSecrets(repo.secrets)
	}
	if err := repo.hideOriginsLogin(); err != nil {
		return nil, err
	}
	return repo, os.MkdirAll(repo.checkoutsDir, 0o700)
}

// loadConfig reads the repository's settings, and gives its client an identity.
func (r *Repo) loadConfig() error {
	settings, err := r.listSettings()
	if err != nil {
		return err
	}
	r.Config = configOf(settings)
	r.secrets = secretsIn(settings)
	r.Client = r.withIdentityFrom(r.Config)
	r.patience = r.firstPatience()
	return nil
}

// uniqueName returns the last part of a path with a hash of all of it.
func uniqueName(path string) string {
	sum := sha256.Sum256([]byte(path))
	return fmt.Sprintf("%s-%x", filepath.Base(path), sum[:4])
}

// PathInRepository returns the path from the top of the repository of a file that is named from the project's workdir.
func (r *Repo) PathInRepository(name string) string {
	// Both paths are absolute, so one is always relative to the other.
	below, _ := filepath.Rel(r.Dir, r.Workdir)
	return path.Join(filepath.ToSlash(below), name)
}

// HasFile reports whether the commit has a file or directory at this path below the project's workdir.
func (r *Repo) HasFile(commit, name string) (bool, error) {
	if !filepath.IsLocal(name) {
		return false, nil
	}
	entry, err := r.Run("ls-tree", "--name-only", "--end-of-options", commit, r.PathInRepository(name))
	return entry != "", err
}

// Confine returns workdir with its links resolved, and fails unless that is inside one of the roots.
func (w Workspace) Confine(workdir string) (string, error) {
	if !filepath.IsAbs(workdir) {
		return "", fmt.Errorf("the project's workdir must be an absolute path, and is %q", workdir)
	}
	resolved, err := filepath.EvalSymlinks(workdir)
	if err != nil {
		return "", fmt.Errorf("the workdir is not on the runner's machine: %w", err)
	}
	for _, root := range w.Roots {
		root, err := filepath.EvalSymlinks(root)
		if err != nil {
			continue
		}
		if below, err := filepath.Rel(root, resolved); err == nil && filepath.IsLocal(below) {
			return resolved, nil
		}
	}
	return "", fmt.Errorf("the workdir %s is outside the runner's roots", workdir)
}
