package plan

import (
	"context"
	"fmt"
	"strings"

	"github.com/batonqueue/baton/internal/assignment/ingest"
	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/workflow"
)

// AddInputs gives an open task more inputs. It stores them in the project's workdir and names them in a comment on the task.
func AddInputs(ctx context.Context, m *runner.Machine, c *client.Client, ref workflow.TaskRef, inputs *ingest.Bundle) (workflow.EntryResult, error) {
	history, err := runner.ReadTaskHistory(ctx, c, ref)
	if err != nil {
		return workflow.EntryResult{}, err
	}
	task := history.Task
	if task.Status.Closed() {
		return workflow.EntryResult{}, workflow.Refuse(workflow.WrongState, "%s is %s, so nobody would use more inputs", task.Ref, task.Status)
	}
	p := Planner{Machine: m, Client: c, Project: history.Project}
	if err := p.InitRoles(); err != nil {
		return workflow.EntryResult{}, err
	}
	// The inputs stay even if the comment fails, since a comment whose reply was lost may still name them.
	if _, err := p.importInputs(ctx, inputs); err != nil {
		return workflow.EntryResult{}, err
	}
	return p.Client.Comment(ctx, workflow.CommentArgs{OnTask: workflow.OnTask{Task: task.Ref}, Body: inputs.Reference()})
}

// importInputs extracts the inputs' text, warns of what could not be read, and stores them in the project's workdir.
// undo removes them again, unless they were there before.
func (p Planner) importInputs(ctx context.Context, inputs *ingest.Bundle) (undo func(), err error) {
	workdir, err := p.Workdir(p.Project)
	if err != nil {
		return nil, fmt.Errorf("the inputs have nowhere to go: %w", err)
	}
	p.Say("Reading the inputs.")
	if err := inputs.Extract(ctx); err != nil {
		return nil, err
	}
	if unread := (ingest.Assignment{Bundles: []*ingest.Bundle{inputs}}).Resources(); len(unread) > 0 && p.Config.Worker.Backend == config.Chat {
		p.Say("Warning: a chat worker cannot open files, and will not see %s.", workflow.Excerpt(strings.Join(unread, ", "), workflow.MaxTitleChars))
	}
	for _, warning := range inputs.Warnings {
		p.Say("Warning: %s.", warning)
	}
	return inputs.Store(workdir)
}
