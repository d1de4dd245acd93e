package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/server"
	"github.com/batonqueue/baton/internal/workflow"
)

const maxParallel = 200

func workCommand() *cobra.Command {
	var setup machineFlags
	var options runner.Options
	command := leaf("work", "Start a worker and a reviewer for each stage", 0, func(command *cobra.Command, _ []string) error {
		if options.Parallel < 1 || options.Parallel > maxParallel {
			return workflow.Refuse(workflow.Invalid, "--parallel must be from 1 to %d", maxParallel)
		}
		machine, err := setup.machine(command)
		if err != nil {
			return err
		}
		for _, warning := range machine.ExposureWarnings(command.Context(), setup.sensitivePaths("")) {
			machine.Say("Warning: %s", warning)
		}
		options.Server = runnerServer()
		return machine.Work(command.Context(), options)
	})
	command.Long = command.Short + ".\n\nIt plays the roles that it has keys for, in BATON_WORKER_KEY and BATON_REVIEWER_KEY, on the server at BATON_URL."
	settings(command, setup.define)
	command.Flags().StringVar(&options.Project, "project", "", "only this project's `slug`")
	command.Flags().IntVar(&options.Parallel, "parallel", 1, "stages worked or reviewed at once")
	command.Flags().BoolVar(&options.UntilIdle, "until-idle", false, "exit once nothing is claimable, reviewable or running")
	return command
}

func doctorCommand() *cobra.Command {
	var setup machineFlags
	var storage server.Storage
	var options runner.Options
	command := leaf("doctor", "Try the runner's config, programs, keys and repositories", 0, func(command *cobra.Command, _ []string) error {
		ctx, d := command.Context(), runner.NewDiagnosis()
		if storage.DatabaseURL != "" {
			d.Note("database", "answers", server.Ping(ctx, storage.DatabaseURL))
		}
		if machine, err := setup.machine(command); d.Note("config", setup.configPath(), err) {
			options.Server = runnerServer()
			machine.Diagnose(ctx, options, d)
			d.Warnings = machine.ExposureWarnings(ctx, setup.sensitivePaths(storage.DataDir))
		}
		return cmp.Or(show(command, d, viewDiagnosis), d.Failure())
	})
	settings(command, func(flags *pflag.FlagSet) {
		setup.define(flags)
		storageFlags(flags, &storage)
	})
	command.Flags().StringVar(&options.Project, "project", "", "only this project's `slug`")
	return command
}

func viewDiagnosis(p *page, d *runner.Diagnosis) {
	var rows []row
	for _, step := range d.Steps {
		rows = append(rows, row{map[bool]string{true: "ok", false: "FAILED"}[step.OK], step.Name, step.Detail})
	}
	p.rows(rows...)
	if len(d.Caches) > 0 {
		p.line("")
	}
	table(p, d.Caches, "No shared caches yet.", row{"PROJECT", "CACHE", "SIZE", "PATH"}, func(c runner.Cache) row {
		return row{c.Project, c.Tool, megabytes(uint64(c.Bytes)), c.Path}
	})
	for _, warning := range d.Warnings {
		p.hint("Warning: %s", warning)
	}
}

func megabytes(bytes uint64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20)) }
