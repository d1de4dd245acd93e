package runner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/batonqueue/baton/internal/runner/agent"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/runner/runlog"
)

// probe calls try with an [agent.Job] that starts programs as a real run would, in an empty directory. It leaves no log and shows
// nothing on the screen.
func (m *Machine) probe(ctx context.Context, try func(context.Context, agent.Job) (string, error)) (detail string, err error) {
	const timeout = 20 * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	scratch, err := os.MkdirTemp(string(m.State), "probe-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	temporary := *m
	temporary.State, temporary.Screen = StateDir(scratch), silentScreen{}
	_, recordErr := temporary.recordRun(RunTarget{Subject: runlog.Subject{Project: "probe"}}, "probe", "", func(r *activeRun) string {
		detail, err = try(ctx, r.bindAgentJob(agent.Job{}))
		return ""
	})
	return detail, cmp.Or(err, recordErr)
}

// probeCommand runs a command in a probe, and returns an error unless it exits with 0.
func (m *Machine) probeCommand(ctx context.Context, command ...string) error {
	_, err := m.probe(ctx, func(ctx context.Context, agentJob agent.Job) (lastStderr string, err error) {
		exit, err := agentJob.Start(ctx, agent.Program{Command: command, Stderr: func(line string) { lastStderr = line }})
		if err == nil && !exit.OK() {
			err = fmt.Errorf("it %s: %s", exit, lastStderr)
		}
		return "", err
	})
	return err
}

// ExposureWarnings returns a warning for each of the paths that an agent can read, inside the wrap if there is one.
// paths maps each path to a description of what it holds.
func (m *Machine) ExposureWarnings(ctx context.Context, paths map[string]string) []string {
	warnings := []string{}
	if m.InitRoles() != nil || !slices.ContainsFunc(m.Config.Roles(), func(role *config.Role) bool { return role.StartsProgram() }) && len(m.Config.Checks) == 0 {
		return warnings
	}
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		if _, err := os.Stat(path); err == nil && m.probeCommand(ctx, "test", "-r", path, "-a", "-s", path) == nil {
			warnings = append(warnings, fmt.Sprintf("Agents can read %s, which is %s. A wrap in the config can hide it: see docs/runner.md.", path, paths[path]))
		}
	}
	return warnings
}

// silentScreen is a [Screen] that shows nothing.
type silentScreen struct{}

func (silentScreen) Say(string)          {}
func (silentScreen) Show(string, string) {}
func (silentScreen) Hide(string)         {}
