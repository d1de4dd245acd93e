package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/support/refusal"
)

func workCommand() *cobra.Command {
	var f machineFlags
	var options runner.Options
	command := newCommand("work", "Start a worker and a reviewer for each stage", 0, func(command *cobra.Command, _ []string) error {
		if options.Parallel < 1 || options.Parallel > config.MaxParallel {
			return refusal.New(refusal.Invalid, "--parallel must be from 1 to %d", config.MaxParallel)
		}
		m, err := f.machine(command)
		if err != nil {
			return err
		}
		m.WarnOfExposure(command.Context())
		if !command.Flags().Changed("parallel") {
			options.Parallel = cmp.Or(m.Config.Parallel, options.Parallel)
		}
		options.Examine = !options.UntilIdle
		options.Server = runnerServerURL()
		return runner.Work(command.Context(), m, options)
	})
	command.Long = command.Short + ".\n\nIt plays the roles that it has keys for, in BATON_WORKER_KEY and BATON_REVIEWER_KEY, on the server at BATON_URL."
	envFlags(command, f.define)
	command.Flags().StringVar(&options.Project, "project", "", "only this project's `slug`")
	command.Flags().IntVar(&options.Parallel, "parallel", 1, "stages worked or reviewed at once, in place of the config's parallel")
	command.Flags().BoolVar(&options.UntilIdle, "until-idle", false, "exit once nothing is claimable, reviewable or running")
	return command
}
