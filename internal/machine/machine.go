// Package machine runs one program at a time safely on this computer: an agent, a setup, a check or a build. It gives the program
// its sandbox, environment and caches, keeps secrets out of what it prints, and records the run. It knows nothing of claims.
package machine

import (
	"fmt"

	"github.com/batonqueue/baton/internal/forge"
	"github.com/batonqueue/baton/internal/leaks"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/machine/secrets"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// Screen is the machine's display. Say prints an event, Show sets the status line of a running job, and Hide removes that line.
type Screen interface {
	Say(text string)
	Show(job, activity string)
	Hide(job string)
}

// Options are what a [Machine] is made from.
type Options struct {
	Config  *config.Config
	Env     config.Environment
	Secrets secrets.Store
	State   StateDir
	Screen  Screen
	// UserFiles are hidden from programs, beside the files that the machine knows of by itself.
	UserFiles UserFiles
}

// Machine starts agents and commands on this computer as the config says, and records each run. Make one with [New].
type Machine struct {
	Config  *config.Config
	Env     config.Environment
	Secrets secrets.Store
	State   StateDir

	screen    Screen
	userFiles UserFiles
	finder    *leaks.Finder
	sandbox   *sandboxState
	workdirs  *workdirs
	forges    *forge.Connections
}

// New returns a machine that is ready for use. It writes nothing until it runs a program.
func New(options Options) *Machine {
	m := &Machine{
		Config:    options.Config,
		Env:       options.Env,
		Secrets:   options.Secrets,
		State:     options.State,
		screen:    options.Screen,
		userFiles: options.UserFiles,
		finder:    new(leaks.Finder),
		workdirs:  &workdirs{found: map[[2]string]string{}},
		forges:    new(forge.Connections),
	}
	m.sandbox = m.newSandboxState()
	m.finder.Know(m.Env.Secrets(m.Config)...)
	return m
}

// WithConfig returns a machine that is like this one, but has another config.
func (m *Machine) WithConfig(c *config.Config) *Machine {
	return New(Options{Config: c, Env: m.Env, Secrets: m.Secrets, State: m.State, Screen: m.screen, UserFiles: m.userFiles})
}

// ForProject returns the same machine with the limits that a project has chosen.
func (m *Machine) ForProject(project workflow.Project) *Machine {
	chosen := *m
	chosen.Config = m.Config.For(project.Agents)
	return &chosen
}

// PrepareRoles looks up the model key and base URL of each agent of the roles. Call it before one of them is asked.
// It fails for a role that has no backend or whose named secret cannot be found, and where no sandbox works.
func (m *Machine) PrepareRoles(roles ...*config.Role) error {
	// The keys that were found are secrets also if a later one is missing.
	defer func() { m.finder.Know(m.Env.Secrets(m.Config)...) }()
	for _, role := range roles {
		if role.Backend == "" {
			return refusal.New(refusal.Invalid, "the config names no backend for the %s; set %[1]s.profile, or %[1]s.backend to %s", role.Name, config.BackendNames)
		}
		for _, candidate := range role.Candidates() {
			if err := m.Env.Resolve(candidate, m.Secrets.Get); err != nil {
				return err
			}
		}
	}
	if err := m.State.Create(); err != nil {
		return err
	}
	return m.requireSandbox()
}

// Say prints an event on the screen, with the known secrets redacted. No rule applies, since one would take a sign-in link for a leak.
// So pass what a program has written through [Machine.Redact] first.
func (m *Machine) Say(format string, args ...any) {
	m.screen.Say(m.finder.RedactKnown(fmt.Sprintf(format, args...)))
}
