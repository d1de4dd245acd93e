package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/client/taskfile"
	"github.com/batonqueue/baton/internal/workflow"
)

func taskCommands() *cobra.Command {
	tasks := newGroup("task", "Write, start and read tasks", taskCreateCommand(), taskUpdateCommand(),
		newRemoteCommand("list", "List tasks, newest first", (*client.Client).Tasks, viewTasks).paged().
			argFlag("project", "only this project's `slug`").
			argFlag("status", "only this `status`: draft, waiting, ready, in_progress, review, done or cancelled").
			argFlag("query", "only with these `words` in the title, the spec or a stage's title, or with this ref").
			boolArgFlag("waiting_for_person", "only those that wait for a person").Command,
		newRemoteCommand("show TASK", "Show a task with its stages, reports and newest journal entries", (*client.Client).Task, viewTask, "task").
			argFlag("stage", "`id` of a stage whose changed files and diff to show too").Command,
		taskDiffCommand(),
		newRemoteCommand("status TASK", "Show a task's progress and what can happen next", (*client.Client).Status, viewStatus, "task").Command,
		newRemoteCommand("journal TASK", "Show a task's journal in full, oldest first", (*client.Client).Journal, viewJournal, "task").paged().Command,
		newRemoteCommand("ready TASK", "Put a draft in the queue", (*client.Client).ReadyTask, viewTaskState, "task").Command,
		newRemoteCommand("cancel TASK", "Cancel a task for good", (*client.Client).CancelTask, viewTaskState, "task").
			argFlag("reason", "`text` for the journal").Command,
		newRemoteCommand("follow-up TASK", "Queue a task that changes the work of one that is done", (*client.Client).FollowUp, viewTaskState, "task").
			requiredArgFlag("remarks", "`text` saying what to change").Command,
		newRemoteCommand("comment TASK TEXT", "Add a comment to a task's journal", (*client.Client).Comment,
			func(p *printer, r workflow.EntryResult) { p.line("Commented on %s.", r.Entry.TaskRef) }, "task", "body").
			argFlag("stage", "`id` of the stage that it is about").Command)
	tasks.Long = tasks.Short + ".\n\nTASK is an id, such as 7, or a ref, such as 'shop#12'."
	return tasks
}

func taskCreateCommand() *cobra.Command {
	r := newRemoteCommand("create -f FILE", "Create a task from a YAML or JSON file", (*client.Client).CreateTask, viewTaskState)
	ready := r.Flags().Bool("ready", false, "put it in the queue now")
	dryRun := r.Flags().Bool("dry-run", false, "validate it and store nothing")
	project := r.Flags().String("project", "", "`slug` of the project, instead of the file's")
	argsFromFile(r, func() {
		r.args.DryRun = r.args.DryRun || *dryRun
		if r.Flags().Changed("ready") {
			r.args.Ready = *ready
		}
		if *project != "" {
			r.args.Project = *project
		}
	})
	return r.Command
}

func taskUpdateCommand() *cobra.Command {
	r := newRemoteCommand("update TASK -f FILE", "Change the fields of a task that a YAML or JSON file gives", (*client.Client).UpdateTask, viewTaskState, "task")
	argsFromFile(r, func() {})
	return r.Command
}

// argsFromFile makes the command read its arguments from --file, and then call override so that flags can replace them.
// A refusal that names a field gets that field's line in the file.
func argsFromFile[A any](r *remoteCommand[A, workflow.TaskResult], override func()) {
	path := r.Flags().StringP("file", "f", "", "the task file, or - for stdin")
	requireFlags(r.Command, "file")
	r.prepare = func() error {
		file, err := readFile(r.Command, *path, func(name string, source io.Reader) (*taskfile.File, error) {
			return taskfile.Read(name, source, &r.args)
		})
		override()
		r.annotate = file.Locate
		return err
	}
}
