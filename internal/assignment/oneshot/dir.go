// Package oneshot takes an assignment to a reviewed deliverable in one directory, with a server of its own if there is none.
package oneshot

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"

	"github.com/batonqueue/baton/internal/assignment/deliver"
	"github.com/batonqueue/baton/internal/assignment/ingest"
	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/runner/workspace"
	"github.com/batonqueue/baton/internal/workflow"
)

// Dir is the absolute path of a run's directory, which is also its repository.
type Dir string

func (d Dir) home(name string) string { return filepath.Join(string(d), ingest.HomeName, name) }

// Data is the private database's directory.
func (d Dir) Data() string { return d.home("data") }

// State is the runner's.
func (d Dir) State() runner.StateDir { return runner.StateDir(d.home("state")) }

// Artifacts returns the directory that the run's report is written to.
func (d Dir) Artifacts() string { return filepath.Join(string(d), deliver.DefaultDir) }

// Record is what a directory remembers between runs.
type Record struct {
	// Server is empty for the directory's own.
	Server  string           `json:"server"`
	Project string           `json:"project"`
	Task    workflow.TaskRef `json:"task"`
	// Assignment is a digest of the prompt and the inputs.
	Assignment string `json:"assignment"`
	DryRun     bool   `json:"dry_run"`
	// Builds is true if the config had any.
	Builds bool `json:"builds"`
}

// OnOwnServer reports whether the directory has a task, and keeps it on a server of its own.
func (r Record) OnOwnServer() bool { return r.Task != "" && r.Server == "" }

// CheckReport refuses a report with no config if the run's config had builds. A report replaces the files of the last one,
// so it would remove what those builds made.
func (r Record) CheckReport(hasConfig bool) error {
	if r.Builds && !hasConfig {
		return workflow.Refuse(workflow.Invalid,
			"this run's config has builds, whose files a report without them would remove; pass its --config again")
	}
	return nil
}

// Record has no task before the first plan.
func (d Dir) Record() (r Record, err error) {
	content, err := os.ReadFile(d.home("run.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err == nil && json.Unmarshal(content, &r) != nil {
		err = fmt.Errorf("%s is damaged", d.home("run.json"))
	}
	return r, err
}

func (d Dir) save(r Record) error {
	content, _ := json.MarshalIndent(r, "", "  ")
	return maybe.WriteFile(d.home("run.json"), content, 0o600)
}

// Lock keeps other commands out of the directory.
func (d Dir) Lock() (*flock.Flock, error) {
	if err := ingest.MakeIgnored(d.home("")); err != nil {
		return nil, err
	}
	lock := flock.New(d.home("run.lock"))
	free, err := lock.TryLock()
	if err == nil && !free {
		err = fmt.Errorf("another baton run is using %s; let it finish, or stop it", d)
	}
	return lock, err
}

// repository makes one unless the directory is one, and returns the branch that work starts from.
func (d Dir) repository(env []string) (base string, err error) {
	git := workspace.Git{Dir: string(d), Env: env}
	if _, err := os.Stat(filepath.Join(string(d), ".git")); err != nil {
		if _, err := git.Run("init", "--quiet", "--initial-branch", "main"); err != nil {
			return "", err
		}
	}
	if git.Commit("HEAD") == "" {
		if _, err := git.WithIdentity().Run("commit", "--quiet", "--allow-empty", "--only", "--message", "Start"); err != nil {
			return "", err
		}
	}
	branch, err := git.Run("branch", "--show-current")
	return cmp.Or(branch, git.Commit("HEAD")), err
}

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

// slug tells directories of one name apart on a server that others use too.
func (d Dir) slug(shared bool) string {
	const longest = 40
	slug := cmp.Or(strings.Trim(workflow.Prefix(notInSlug.ReplaceAllString(strings.ToLower(filepath.Base(string(d))), "-"), longest), "-"), "work")
	if shared {
		host, _ := os.Hostname()
		sum := sha256.Sum256([]byte(host + ":" + string(d)))
		slug += fmt.Sprintf("-%x", sum[:3])
	}
	return slug
}
