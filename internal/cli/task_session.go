package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/cli/connection"
	"github.com/batonqueue/baton/internal/cli/run"
	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// taskSession is what report and sync need to work on a task: this machine, and which task it is.
type taskSession struct {
	machine *machine.Machine
	// record is empty without --dir, and task is empty if neither an argument nor the record names one.
	record run.Record
	task   workflow.TaskRef
}

// taskSessionCommand returns a command that takes an optional task and calls act with a session for it.
func taskSessionCommand(use, short string, f *machineFlags, act func(*cobra.Command, taskSession) error) *cobra.Command {
	command := newCommand(use, short, 0, func(command *cobra.Command, positional []string) error {
		m, err := f.machineOrDefault(command)
		if err != nil {
			return err
		}
		record, err := f.runRecord()
		if err != nil {
			return err
		}
		return act(command, taskSession{machine: m, record: record, task: chosenTask(positional, record)})
	})
	command.Args = cobra.MaximumNArgs(1)
	repositoryFlags(command, f.define)
	f.defineRunDir(command)
	return command
}

// withClient calls use with a client of the run's own server, if the record says that it has one, and otherwise of the usual server.
// It joins a command that is running the run's server, or else runs that until use returns.
func (f *machineFlags) withClient(command *cobra.Command, record run.Record, use func(*client.Client) error) error {
	if !record.OnOwnServer() {
		c, err := connect()
		if err != nil {
			return err
		}
		return use(c)
	}
	ctx := command.Context()
	conn, err := connection.Open(ctx, connection.Private(f.oneshotDir().Data(), connection.AnyLoopbackPort), embeddedServerLog(command))
	if err != nil {
		return err
	}
	useErr := conn.AsUser(ctx, use)
	closeErr := conn.Close(ctx)
	return errors.Join(useErr, closeErr)
}

// chosenTask returns the task that the first argument names, or else the record's task, which may be empty.
func chosenTask(positional []string, record run.Record) workflow.TaskRef {
	if len(positional) > 0 {
		return workflow.TaskRef(positional[0])
	}
	return record.Task
}

func errNoTask() error {
	return refusal.New(refusal.Invalid, "name a task, or the --dir of a baton run")
}

func (f *machineFlags) errNothingPlanned() error {
	return refusal.New(refusal.Invalid, "no baton run has planned a task in %s yet", f.oneshotDir())
}
