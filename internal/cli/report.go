package cli

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/assignment/deliver"
	"github.com/batonqueue/baton/internal/assignment/oneshot"
	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/workflow"
)

// desk is what a command needs that works on tasks after the agents have.
type desk struct {
	*runner.Machine
	client *client.Client
	record oneshot.Record
	task   workflow.TaskRef
}

// taskNamed is the word given, or else the task of --dir, or else empty.
func taskNamed(words []string, record oneshot.Record) workflow.TaskRef {
	if len(words) > 0 {
		return workflow.TaskRef(words[0])
	}
	return record.Task
}

func errNoTask() error {
	return workflow.Refuse(workflow.Invalid, "name a task, or the --dir of a baton run")
}

// deskCommand takes a task, or with --dir that run's own, and starts that run's server if it has one.
func deskCommand(use, short string, f *machineFlags, run func(*cobra.Command, desk) error) *cobra.Command {
	command := leaf(use, short, 0, func(command *cobra.Command, words []string) (err error) {
		var d desk
		if d.Machine, err = f.machineOrDefault(command); err != nil {
			return err
		}
		if d.record, err = f.record(); err != nil {
			return err
		}
		d.task = taskNamed(words, d.record)
		if d.record.OnOwnServer() {
			return f.dir().WithServer(command.Context(), anyLoopbackPort, warnings(command), func(c *client.Client) error {
				d.client = c
				return run(command, d)
			})
		}
		if d.client, err = connect(); err != nil {
			return err
		}
		return run(command, d)
	})
	command.Args = cobra.MaximumNArgs(1)
	settings(command, f.define)
	f.defineRunDir(command)
	return command
}

func reportCommand() *cobra.Command {
	var f machineFlags
	var output string
	command := deskCommand("report TASK", "Write a task's report, review prompt, archive and builds", &f, func(command *cobra.Command, d desk) error {
		if d.task == "" {
			return errNoTask()
		}
		if err := d.record.CheckReport(f.config != ""); err != nil {
			return err
		}
		if output == "" && f.runDir != "" {
			output = f.dir().Artifacts()
		}
		result, err := deliver.Report(command.Context(), d.Machine, d.client, d.task, output)
		if err != nil {
			return err
		}
		return cmp.Or(show(command, result, viewDelivery), result.Failure())
	})
	command.Flags().StringVarP(&output, "output", "o", "", "`directory` to write to (default: artifacts in the project's workdir)")
	return command
}

func viewDelivery(p *page, r deliver.Result) {
	for _, name := range r.Files {
		p.line("%s", filepath.Join(r.Dir, name))
	}
}
