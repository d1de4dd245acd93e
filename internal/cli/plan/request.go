package plan

import (
	"context"
	"fmt"
	"strings"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/inputs"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/workflow"
)

// Request is an assignment as a person gives it.
type Request struct {
	Prompt string
	// Inputs are the files, listed with their checksums. Their text is extracted later.
	Inputs *inputs.Bundle
}

// NewRequest cleans up the prompt and lists the files at paths. It refuses an empty assignment, a prompt that is too long,
// and inputs that cannot be read or are too large for the server.
func NewRequest(text string, paths []string) (r Request, err error) {
	r.Prompt = strings.TrimSpace(strings.ReplaceAll(texts.Clean(text), "\r\n", "\n"))
	switch {
	case r.Prompt == "" && len(paths) == 0:
		return r, refusal.New(refusal.Invalid, "there is no assignment; give --prompt, --input or both")
	case len(r.Prompt) > workflow.MaxAssignmentBytes:
		return r, refusal.New(refusal.TooLarge, "--prompt is longer than %d KiB; pass it as a file with --input", workflow.MaxAssignmentBytes>>10)
	}
	r.Inputs, err = inputs.List(paths)
	return r, err
}

// Send makes a draft of the request on the server, uploads its inputs, and offers it to runners' planners. args names the project.
func (r Request) Send(ctx context.Context, c *client.Client, args workflow.CreatePlanArgs) (result workflow.TaskResult, err error) {
	args.Prompt = r.Prompt
	result, err = c.CreatePlan(ctx, args)
	if err != nil {
		return result, err
	}
	draft := result.Task.Ref
	if _, err := r.Inputs.Upload(ctx, c, draft); err != nil {
		return result, fmt.Errorf("the request is saved as the draft %s, but not all its inputs are; add them with baton file add, and run baton task plan: %w", draft, err)
	}
	return c.PlanTask(ctx, workflow.PlanTaskArgs{OnTask: workflow.OnTask{Task: draft}})
}
