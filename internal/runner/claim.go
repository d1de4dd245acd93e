package runner

import (
	"context"
	"fmt"
	"time"

	"github.com/batonqueue/baton/internal/leaks"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/workflow"
)

// claim is the runner's hold on one stage, and its line to the server about it. moves.go has the moves that end it.
type claim struct {
	machine *machine.Machine
	server  *serverLink
	role    *roleClient
	// pack is what the server sent with the claim: the stage, its task and project, and the claim's token.
	pack *workflow.Package
	// label names the stage on the screen.
	label     string
	startedAt time.Time
	// graceCtx outlasts Ctrl-C by a little. Moves use it, so that they still reach the server.
	graceCtx context.Context
	uploader *runUploader
	// slot is the job's among those of the workers. A landing holds it only for a repair, and has its batch's until then.
	slot *slot
	// allowance has the secrets that people have allowed for the task.
	allowance *leaks.Allowance

	// profile is the agent that runs, which may be a fallback. It signs the moves.
	profile *profile
	// usage adds up all the agent's runs under this claim, and model is the one that the backend says it has used.
	usage workflow.Usage
	model string
}

// agentName returns the name under which the claim's moves are signed.
func (c *claim) agentName() string { return c.role.nameOf(c.profile) }

// say prints an event about this stage, redacted and shortened.
func (c *claim) say(format string, args ...any) {
	event := c.machine.Redact(fmt.Sprintf(format, args...))
	c.machine.Say("%s %s", c.label, texts.Excerpt(event, 2*workflow.MaxTitleChars))
}

// requireChecks returns a blockingError unless this machine can run each of the stage's checks.
func (c *claim) requireChecks(ctx context.Context) error {
	if err := c.machine.RequireChecks(ctx, c.checkNames()); err != nil {
		return blockingError{err}
	}
	return nil
}

// callServer calls a method of the client, and repeats it while the server is unavailable. Each try first sends what
// is left of the runs, since the call may end the claim that they need.
func callServer[A, R any](ctx context.Context, c *claim, method func(context.Context, A) (R, error), args A) (R, error) {
	return retryWhileUnavailable(ctx, c.server, func(ctx context.Context) (R, error) {
		c.uploader.sendBefore(ctx)
		return method(ctx, args)
	})
}

func (c *claim) readTask(ctx context.Context, ref workflow.TaskRef) (*workflow.Task, error) {
	result, err := callServer(ctx, c, c.role.key.Client.Task, workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: ref}})
	return result.Task, err
}
