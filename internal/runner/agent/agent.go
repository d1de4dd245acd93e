// Package agent puts one prompt to a fresh agent of any kind, and reads its answer.
package agent

import (
	"context"

	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/runner/process"
	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/workflow"
)

// Backend is a kind of agent. It remembers nothing from one call to the next.
type Backend interface {
	// Ask returns the usage even with an error. An error that is no [Outage] or [SetupError] is the agent's own failure.
	Ask(ctx context.Context, job Job) (Reply, error)
	// Probe starts the agent without asking a model, and says what it found.
	Probe(ctx context.Context, job Job) (string, error)
}

// New returns the backend of a role that has one.
func New(role config.Role) Backend {
	switch role.Backend {
	case config.Codex:
		return codex{role}
	case config.Claude:
		return claude{role}
	case config.Chat:
		return chat{role}
	case config.DryRun:
		return dryRun{role}
	default:
		return command{role}
	}
}

// Job is one prompt with all that surrounds it.
type Job struct {
	Prompt string
	Schema *arguments.Schema
	// IsAnswer reports a text that is a whole answer.
	IsAnswer func(text string) bool
	// Dir is where the agent works, Cache is where it may also write, and Notes is for files that it has to read.
	Dir, Cache, RunDir string
	// Title names the assignment, for a dry run's plan.
	Title string
	// IsDryRunWork is true when the work under review is a dry run's and nothing else.
	IsDryRunWork bool

	// Start runs a program in Dir under supervision, and logs its output.
	Start func(context.Context, Program) (process.Result, error)
	// Log is for an agent that is no program.
	Log func(line string)
	// ShowActivity shows what the agent is at.
	ShowActivity func(activity string)
}

// Program is a command to start. Stdout and Stderr get its lines, and may be nil.
type Program struct {
	Command        []string
	Env            config.Variables
	Stdin          string
	Stdout, Stderr func(line string)
}

// Reply is an answer that has not been validated yet.
type Reply struct {
	Answer string
	Usage  workflow.Usage
}
