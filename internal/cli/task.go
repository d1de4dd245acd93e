package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/client/taskfile"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

func taskCommands() *cobra.Command {
	tasks := newGroup("task", "Write, start and read tasks", taskCreateCommand(), taskRequestCommand(), taskPlanCommand(), taskUpdateCommand(),
		newRemoteCommand("list", "List tasks, newest first", (*client.Client).Tasks, viewTasks).paged().
			argFlag("project", "only this project's `slug`").
			argFlag("status", "only this `status`: draft, waiting, ready, in_progress, review, done or cancelled").
			argFlag("sort", "`order`: newest, oldest, updated, priority or cost").
			argFlag("query", "only with these `words` in the title, the spec or a stage's title, or with this ref").
			boolArgFlag("waiting_for_person", "only those that wait for a person").Command,
		newRemoteCommand("show TASK", "Show a task with its stages, reports and newest journal entries", (*client.Client).Task, viewTask, "task").
			argFlag("stage", "a `stage`, such as shop#12/2 or its id, whose changed files and diff to show too").Command,
		taskDiffCommand(),
		newRemoteCommand("status TASK", "Show a task's progress and what can happen next", (*client.Client).Status, viewStatus, "task").Command,
		newRemoteCommand("journal TASK", "Show a task's journal in full, oldest first", (*client.Client).Journal, viewJournal, "task").paged().Command,
		taskReadyCommand(),
		newRemoteCommand("cancel TASK", "Cancel a task for good", (*client.Client).CancelTask, viewTaskState, "task").
			argFlag("reason", "`text` for the journal").argFlag("revision", revisionUsage).
			boolArgFlag("drop", "for a part of a plan: let the queued parts that wait for it go on without it").Command,
		newRemoteCommand("follow-up TASK", "Queue a task that changes the work of one that is done", (*client.Client).FollowUp, viewTaskState, "task").
			requiredArgFlag("remarks", "`text` saying what to change").argFlag("revision", revisionUsage).Command,
		taskRevertCommand(), taskReopenCommand(), taskFromNoteCommand(),
		newRemoteCommand("comment TASK TEXT", "Add a comment to a task's journal", (*client.Client).Comment,
			func(p *printer, r workflow.EntryResult) { p.line("Commented on %s.", r.Entry.TaskRef) }, "task", "body").
			argFlag("stage", "the `stage` that it is about, such as shop#12/2 or its id").Command)
	tasks.Long = tasks.Short + ".\n\nTASK is an id, such as 7, or a ref, such as 'shop#12'."
	return tasks
}

func taskUpdateCommand() *cobra.Command {
	var r *remoteCommand[workflow.UpdateTaskArgs, workflow.TaskResult]
	view := func(p *printer, result workflow.TaskResult) {
		if !r.args.DryRun {
			viewTaskState(p, result)
			return
		}
		p.line("The change to %s is valid. Nothing was stored.", result.Task.Ref)
		p.warnings(result.Warnings)
	}
	r = newRemoteCommand("update TASK -f FILE", "Change the fields of a task that a YAML or JSON file gives",
		(*client.Client).UpdateTask, view, "task").argFlag("revision", revisionUsage)
	paths := fileFlag(r.Command, "the task `file`, or - for stdin")
	r.prepare = func() error {
		if len(*paths) > 1 {
			return refusal.New(refusal.Invalid, "an update takes one --file")
		}
		file, err := readFile(r.Command, (*paths)[0], func(name string, source io.Reader) (*taskfile.File, error) {
			return taskfile.Read(name, source, &r.args)
		})
		if err != nil {
			return err
		}
		r.annotate = file.Locate
		warnOfAgent(r.Command, file, r.args.Agent)
		return nil
	}
	return r.Command
}
