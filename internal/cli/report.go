package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/deliverable"
)

func reportCommand() *cobra.Command {
	var f machineFlags
	var output string
	run := func(command *cobra.Command, session taskSession) error {
		if session.task == "" && f.runDir != "" {
			return f.errNothingPlanned()
		}
		if session.task == "" {
			return errNoTask()
		}
		if err := session.record.CheckReport(f.config != ""); err != nil {
			return err
		}
		if output == "" && f.runDir != "" {
			output = f.oneshotDir().Artifacts()
		}
		return f.withClient(command, session.record, func(c *client.Client) error {
			result, err := deliverable.Report(command.Context(), session.machine, c, session.task, output)
			if err != nil {
				return err
			}
			if err := printResult(command, result, viewDelivery); err != nil {
				return err
			}
			return result.Failure()
		})
	}
	command := taskSessionCommand("report TASK", "Write a task's report, review prompt, archive and builds", &f, run)
	command.Flags().StringVarP(&output, "output", "o", "", "`directory` to write to (default: artifacts in the project's workdir)")
	return command
}

func viewDelivery(p *printer, r deliverable.Result) {
	for _, name := range r.Files {
		p.line("%s", filepath.Join(r.Dir, name))
	}
}
