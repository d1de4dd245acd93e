package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/assignment/ingest"
	"github.com/batonqueue/baton/internal/assignment/plan"
	"github.com/batonqueue/baton/internal/client/taskfile"
	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/workflow"
)

type assignmentFlags struct {
	prompt string
	inputs []string
}

func (f *assignmentFlags) define(command *cobra.Command) {
	command.Flags().StringVar(&f.prompt, "prompt", "", "the assignment, as `text`")
	command.Flags().StringArrayVar(&f.inputs, "input", nil, "a `file` or folder of the assignment; may be repeated")
}

type planFlags struct {
	machineFlags
	assignmentFlags
	project, task, output string
	ready                 bool
}

func planCommand() *cobra.Command {
	var f planFlags
	command := leaf("plan --project SLUG", "Have a planner write a task from an assignment", 0, func(command *cobra.Command, _ []string) error {
		if f.task != "" {
			return f.addInputs(command)
		}
		return f.plan(command)
	})
	settings(command, f.machineFlags.define)
	f.assignmentFlags.define(command)
	flags := command.Flags()
	flags.StringVar(&f.project, "project", "", "the project's `slug`")
	flags.BoolVar(&f.ready, "ready", false, "put the task in the queue; otherwise it stays a draft")
	flags.StringVarP(&f.output, "output", "o", "", "write a task `file`, or - for stdout, and store no task")
	flags.StringVar(&f.task, "task", "", "add the inputs to this `task`, and plan nothing")
	command.MarkFlagsOneRequired("project", "task")
	for _, flag := range []string{"prompt", "ready", "output"} {
		command.MarkFlagsMutuallyExclusive("task", flag)
	}
	return command
}

func (f *planFlags) plan(command *cobra.Command) error {
	ctx := command.Context()
	if info, err := os.Stat(f.output); err == nil && (info.Size() > 0 || info.IsDir()) {
		return workflow.Refuse(workflow.Invalid, "%s exists; remove it, or choose another --output", f.output)
	}
	if _, err := os.Stat(filepath.Dir(f.output)); err != nil {
		return workflow.Refuse(workflow.Invalid, "--output cannot be written: %v", err)
	}
	request, err := plan.NewRequest(f.prompt, f.inputs)
	if err != nil {
		return err
	}
	machine, err := f.machine(command)
	if err != nil {
		return err
	}
	c, err := connect()
	if err != nil {
		return err
	}
	project, err := c.Project(ctx, workflow.GetProjectArgs{InProject: workflow.InProject{Project: f.project}})
	if err != nil {
		return err
	}
	var created workflow.TaskResult
	err = plan.Planner{Machine: machine, Client: c, Project: project.Project}.Plan(ctx, request, func(args workflow.CreateTaskArgs) (_ *workflow.Task, err error) {
		if args.Ready = f.ready; f.output != "" {
			return nil, f.write(command, args)
		}
		created, err = c.CreateTask(ctx, args)
		return created.Task, err
	})
	if err != nil || created.Task == nil {
		return err
	}
	return show(command, created, viewPlan)
}

func (f *planFlags) write(command *cobra.Command, args workflow.CreateTaskArgs) error {
	text, err := taskfile.Format(args)
	if err != nil {
		return err
	}
	text = "# Keep the spec's last section: it tells the assignment from the plan, which an outside reviewer must not see.\n" + text
	if f.output == "-" {
		_, err = fmt.Fprint(command.OutOrStdout(), text)
		return err
	}
	if err := os.WriteFile(f.output, []byte(text), 0o644); err != nil {
		return err
	}
	command.PrintErrf("Edit it, then run: baton task create -f %s\n", f.output)
	return nil
}

func viewPlan(p *page, r workflow.TaskResult) {
	viewTaskState(p, r)
	p.section("Spec", r.Task.Spec)
	p.section("Acceptance", r.Task.Acceptance)
	for _, stage := range r.Task.Stages {
		p.section(fmt.Sprintf("Stage %d, with %s review: %s", stage.Position, stage.ReviewMode, stage.Title), stage.Brief+"\n\nDone when:\n"+stage.Acceptance)
	}
}

func (f *planFlags) addInputs(command *cobra.Command) error {
	if len(f.inputs) == 0 {
		return workflow.Refuse(workflow.Invalid, "--task needs --input")
	}
	inputs, err := ingest.List(f.inputs)
	if err != nil {
		return err
	}
	machine, err := f.machineOrDefault(command)
	if err != nil {
		return err
	}
	c, err := connect()
	if err != nil {
		return err
	}
	dossier, err := runner.ReadTaskHistory(command.Context(), c, workflow.TaskRef(f.task))
	if err != nil {
		return err
	}
	if dossier.Task.Status.Closed() {
		return workflow.Refuse(workflow.WrongState, "%s is %s, so nobody would use more inputs", dossier.Task.Ref, dossier.Task.Status)
	}
	added, err := plan.Planner{Machine: machine, Client: c, Project: dossier.Project}.Add(command.Context(), dossier.Task.Ref, inputs)
	if err != nil {
		return err
	}
	return show(command, added, func(p *page, r workflow.EntryResult) {
		p.section(fmt.Sprintf("Added to %s, from its next claim on", r.Entry.TaskRef), r.Entry.Body)
	})
}
