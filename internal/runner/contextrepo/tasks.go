package contextrepo

import (
	"cmp"
	"context"
	"strings"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/inputs"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// readHistories reads from the server the task that the options name, or else every task of their project.
// It returns at least one unless it fails.
func readHistories(ctx context.Context, c *client.Client, options Options) (histories []inputs.TaskHistory, err error) {
	refs := []workflow.TaskRef{options.Task}
	if options.Task == "" {
		if refs, err = listTasks(ctx, c, options.Project); err != nil {
			return nil, err
		}
	}
	for _, ref := range refs {
		history, err := inputs.ReadTaskHistory(ctx, c, ref)
		if err != nil {
			return nil, err
		}
		histories = append(histories, history)
	}
	return histories, nil
}

// listTasks returns the refs of all of a project's tasks. project may be empty if only one project has tasks.
func listTasks(ctx context.Context, c *client.Client, project string) (refs []workflow.TaskRef, err error) {
	args := workflow.ListTasksArgs{Project: project, Paging: workflow.Paging{Limit: workflow.MaxPageRows}}
	for {
		page, err := c.Tasks(ctx, args)
		if err != nil {
			return nil, err
		}
		for _, task := range page.Tasks {
			project = cmp.Or(project, task.Project)
			if !strings.EqualFold(project, task.Project) {
				return nil, refusal.New(refusal.Invalid, "there are several projects; name a task or --project")
			}
			refs = append(refs, task.Ref)
		}
		if page.NextCursor == nil {
			break
		}
		args.Cursor = *page.NextCursor
	}
	if len(refs) == 0 {
		return nil, refusal.New(refusal.NotFound, "there is no task to sync")
	}
	return refs, nil
}
