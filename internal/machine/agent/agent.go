// Package agent sends one prompt to a fresh agent, whichever backend runs it, and reads its answer.
package agent

import (
	"context"
	"io"

	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/support/process"
	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/workflow"
)

// Backend runs one kind of agent, such as Codex or a chat API. It remembers nothing from one call to the next.
type Backend interface {
	// Ask sends the job's prompt and returns the reply, which has the usage even with an error. An error other than an [OutageError]
	// or a [SetupError] is the agent's own failure.
	Ask(ctx context.Context, job Job) (Reply, error)
	// Probe tests that the agent can be started or reached, without asking a model, and describes what it found.
	Probe(ctx context.Context, job Job) (string, error)
}

// New returns the backend that the role's config names. The role must name one.
func New(role config.Role) Backend {
	switch role.Backend {
	case config.Codex:
		return codex{role}
	case config.Claude:
		return claude{role}
	case config.ACP:
		return acpAgent{role}
	case config.Chat:
		return chat{role}
	case config.DryRun:
		return dryRun{role}
	default:
		return command{role}
	}
}

// runsCommands reports whether the role's agent may run commands and change its checkout. A reviewer's checkout is thrown away.
// A planner only reads.
func runsCommands(role config.Role) bool {
	return role.Name == config.Worker || role.Name == config.Reviewer
}

// Job is one prompt for an agent, with the directories and callbacks that a backend needs to run it.
type Job struct {
	Prompt string
	// Pictures are shown to a chat model whose role has images, the most important first. Other agents open the files themselves.
	Pictures []Picture
	// Schema describes the answer that is wanted.
	Schema *arguments.Schema
	// CheckAnswer returns what keeps text from being a complete and valid answer, or nil.
	CheckAnswer func(text string) error
	// Dir is where the agent works, and Cache is where it may also write. RunDir is the run's log directory, where a backend can
	// put files that the agent has to read.
	Dir, Cache, RunDir string
	// Sandbox is the runner's sandbox, in which Start runs programs.
	Sandbox config.Sandbox
	// Environment returns the variables that a program would start with.
	Environment func(Program) config.Environment
	// Title names the assignment, for a dry run's plan.
	Title string
	// IsDryRunWork is true when the work under review is a dry run's and nothing else.
	IsDryRunWork bool

	// Start runs a program in Dir under supervision, and logs its output.
	Start func(context.Context, Program) (process.Result, error)
	// Log adds a line to the run's log. It is for backends that start no program.
	Log func(line string)
	// ShowActivity shows on the screen what the agent is doing.
	ShowActivity func(activity string)
	// Record adds an event to the run's transcript.
	Record Recorder
}

// Picture is a PNG or JPEG that belongs to a prompt.
type Picture struct {
	// Name tells the model what the picture is.
	Name string
	// Load returns the picture's bytes. It is called only if the picture is sent.
	Load func(context.Context) ([]byte, error)
}

// Program is a command for [Job.Start] to run. Stdout and Stderr are called with each line of its output, and may be nil.
type Program struct {
	Command []string
	Env     config.Variables
	// Stdin may be nil.
	Stdin          io.Reader
	Stdout, Stderr func(line string)
	// Role is the agent that the program is, or nil. The sandbox lends it that agent's settings and login.
	Role *config.Role
	// WithoutLogin keeps the login from a program that has a key, or asks no model.
	WithoutLogin bool
	// OwnSandbox is true for a program that starts a sandbox of its own.
	OwnSandbox bool
}

// Reply is an agent's answer as text, not yet validated, and what it used to produce it.
type Reply struct {
	Answer string
	Usage  workflow.Usage
	// Model is the model that the backend has used, or "" if that is not known.
	Model string
}
