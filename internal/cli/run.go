package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/batonqueue/baton/internal/assignment/oneshot"
	"github.com/batonqueue/baton/internal/assignment/plan"
	"github.com/batonqueue/baton/internal/cli/terminal"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/workflow"
)

type runFlags struct {
	machineFlags
	assignmentFlags
	listen   *string
	followUp bool
}

func runCommand() *cobra.Command {
	var f runFlags
	command := newCommand("run --dir DIR", "Take an assignment to a reviewed deliverable, with no set-up", 0, func(command *cobra.Command, _ []string) error {
		run, err := f.newRun(command)
		if err != nil {
			return err
		}
		outcome, err := run.Finish(command.Context())
		if err != nil {
			return err
		}
		err = printResult(command, outcome.Status, func(p *printer, status workflow.Status) {
			p.line("%s is %s%s.", status.Ref, status.Status, map[bool]string{true: ", as a dry run"}[run.DryRun])
			if last := len(status.Checkpoints) - 1; last >= 0 && status.Checkpoints[last].ResultRef != "" {
				p.line("Its result is %s.", status.Checkpoints[last].ResultRef)
			}
			viewDelivery(p, outcome.Delivery)
		})
		return cmp.Or(outcome.Cancellation(), err, outcome.Delivery.Failure())
	})
	envFlags(command, f.defineFiles)
	command.Flags().Lookup("config").Usage = "the runner's `file`; without one this is a dry run [$BATON_CONFIG]"
	f.assignmentFlags.define(command)
	f.listen = listenFlag(command)
	command.Flags().BoolVar(&f.followUp, "follow-up", false, "build on the last result, instead of starting afresh")
	command.Flags().StringVar(&f.runDir, "dir", "", "the `directory` of the repository, the data and the deliverable")
	requireFlags(command, "dir")
	return command
}

// newRun builds a run from the flags. It is a dry run without --config, and uses its own server without BATON_URL.
func (f *runFlags) newRun(command *cobra.Command) (run *oneshot.Run, err error) {
	if f.runDir == "" {
		return nil, workflow.Refuse(workflow.Invalid, "--dir cannot be empty")
	}
	run = &oneshot.Run{Dir: f.oneshotDir(), DryRun: f.config == "", Listen: *f.listen, Log: embeddedServerLog(command), FollowUp: f.followUp}
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd())) {
		run.Keyboard = terminal.Keyboard{In: os.Stdin}
	}
	if f.prompt != "" || len(f.inputs) > 0 {
		request, err := plan.NewRequest(f.prompt, f.inputs)
		if run.Request = &request; err != nil {
			return nil, err
		}
	}
	if run.DryRun {
		command.PrintErrln("This is a dry run, since there is no --config: no model runs, and no real work is done.")
		run.Machine, err = f.machineWith(command, config.ForDryRun())
	} else {
		run.Machine, err = f.machine(command)
	}
	if err != nil {
		return nil, err
	}
	if os.Getenv("BATON_URL") != "" {
		run.Remote, err = connect()
	} else {
		run.UserFiles.Output = terminal.RedirectedTo(os.Stderr)
	}
	return run, err
}
