// Package runner starts agents for stages, and makes the moves for them. It knows the server only through a client.
package runner

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/batonqueue/baton/internal/assignment/ingest"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/runner/runlog"
	"github.com/batonqueue/baton/internal/runner/secrets"
	"github.com/batonqueue/baton/internal/runner/workspace"
	"github.com/batonqueue/baton/internal/workflow"
)

// Screen shows events, and what each running job is doing.
type Screen interface {
	Say(text string)
	Show(job, activity string)
	Hide(job string)
}

// StateDir is the directory of a runner's checkouts, runs and caches.
type StateDir string

// Runs returns where runs are kept.
func (s StateDir) Runs() runlog.Store { return runlog.Store(filepath.Join(string(s), "runs")) }

func (s StateDir) checkouts() string { return filepath.Join(string(s), "checkouts") }

func (s StateDir) caches() string { return filepath.Join(string(s), "caches") }

// Machine starts programs as the config says, and keeps a record of each.
type Machine struct {
	Config  *config.Config
	Env     config.Environment
	Secrets secrets.Store
	State   StateDir
	Screen  Screen

	redactor *redactor
}

// InitRoles makes the machine ready for these roles. Each has to have a backend, and its key if it names one.
func (m *Machine) InitRoles(roles ...*config.Role) error {
	m.redactor = cmp.Or(m.redactor, new(redactor))
	defer func() { m.redactor.add(m.Env.Secrets(m.Config)) }()
	for _, role := range roles {
		if role.Backend == "" {
			return workflow.Refuse(workflow.Invalid, "the config names no backend for the %s; set %[1]s.backend to %s", role.Name, config.BackendNames)
		}
		if err := m.Env.Resolve(role, m.Secrets.Get); err != nil {
			return err
		}
	}
	return os.MkdirAll(string(m.State), 0o700)
}

// Say shows an event.
func (m *Machine) Say(format string, args ...any) {
	m.Screen.Say(m.Redact(fmt.Sprintf(format, args...)))
}

// Workspaces returns where checkouts are made.
func (m *Machine) Workspaces() workspace.Manager {
	return workspace.Manager{Dir: m.State.checkouts(), Roots: m.Config.Roots, Env: m.Env.ForGit()}
}

// Workdir returns a project's, if it is inside the roots.
func (m *Machine) Workdir(project workflow.Project) (string, error) {
	if project.Workdir == "" {
		return "", fmt.Errorf("the project has no workdir; set one with: baton project update %s --workdir DIR", project.Slug)
	}
	return m.Workspaces().Confine(project.Workdir)
}

// Repository opens a project's.
func (m *Machine) Repository(project workflow.Project) (*workspace.Repo, error) {
	workdir, err := m.Workdir(project)
	if err != nil {
		return nil, err
	}
	return m.Workspaces().Open(workdir)
}

// Assignment returns what a person gave for a task.
func (m *Machine) Assignment(project workflow.Project, task *workflow.Task, journal []workflow.Entry) (ingest.Assignment, error) {
	return ingest.Of(task, journal, func() (string, error) { return m.Workdir(project) })
}
