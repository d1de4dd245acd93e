package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/assignment/contextrepo"
	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/workflow"
)

func syncCommand() *cobra.Command {
	var f machineFlags
	var project string
	var options contextrepo.Options
	command := deskCommand("sync [TASK]", "Commit plans, prompts, reviews and journals to a context repository", &f, func(command *cobra.Command, d desk) error {
		ctx := command.Context()
		refs, err := d.tasksOf(ctx, project)
		if err != nil {
			return err
		}
		var dossiers []runner.TaskHistory
		for _, ref := range refs {
			dossier, err := runner.ReadTaskHistory(ctx, d.client, ref)
			if dossiers = append(dossiers, dossier); err != nil {
				return err
			}
		}
		result, err := contextrepo.Sync(ctx, d.Machine, dossiers, options)
		if err != nil {
			return err
		}
		return show(command, result, viewSync)
	})
	flags := command.Flags()
	flags.StringVar(&project, "project", "", "sync all tasks of this `project` (default: the only one)")
	flags.StringVar(&options.Dir, "context", "", "the context repository's `directory` (default: the workdir's name with -context)")
	flags.BoolVar(&options.Push, "push", false, "push, with your own git credentials")
	flags.BoolVar(&options.Code, "code", false, "push the task's branch instead of the context")
	flags.StringVar(&options.Remote, "remote", "", "`URL` to push to (default: origin)")
	flags.StringVar(&options.Create, "create", "", "first create the remote on this `forge`: forgejo, gitea or gitlab")
	flags.StringVar(&options.ForgeURL, "forge-url", "", "the forge's web `address` (default: from the remote)")
	return command
}

// tasksOf returns the task that was named, or else all of a project's.
func (d desk) tasksOf(ctx context.Context, project string) (refs []workflow.TaskRef, err error) {
	if d.task != "" {
		return []workflow.TaskRef{d.task}, nil
	}
	args := workflow.ListTasksArgs{Project: project, Paging: workflow.Paging{Limit: workflow.MaxPageRows}}
	for {
		page, err := d.client.Tasks(ctx, args)
		if err != nil {
			return nil, err
		}
		for _, task := range page.Tasks {
			if project = cmp.Or(project, task.Project); !strings.EqualFold(project, task.Project) {
				return nil, workflow.Refuse(workflow.Invalid, "there are several projects; name a task or --project")
			}
			refs = append(refs, task.Ref)
		}
		if page.NextCursor == nil {
			break
		}
		args.Cursor = *page.NextCursor
	}
	if len(refs) == 0 {
		return nil, workflow.Refuse(workflow.NotFound, "there is no task to sync")
	}
	return refs, nil
}

func viewSync(p *page, r contextrepo.Result) {
	if len(r.Committed) == 0 {
		p.line("%s is up to date.", r.Dir)
	} else {
		p.line("Committed %s to %s.", list(r.Committed), r.Dir)
	}
	if r.Created {
		p.line("Created %s, as a private repository.", r.Remote)
	}
	if len(r.Pushed) > 0 {
		p.line("Pushed %s to %s.", list(r.Pushed), r.Remote)
	}
}
