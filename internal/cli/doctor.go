package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/batonqueue/baton/internal/cli/up"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/runner/doctor"
	"github.com/batonqueue/baton/internal/server"
	"github.com/batonqueue/baton/internal/workflow"
)

func doctorCommand() *cobra.Command {
	var f machineFlags
	var storage server.Storage
	var options doctor.Options
	const short = "Try the runner's config, sandbox, programs, keys and repositories"
	command := newCommand("doctor", short, 0, func(command *cobra.Command, _ []string) error {
		ctx := command.Context()
		d := doctor.NewDiagnosis()
		if storage.DatabaseURL != "" {
			d.AddStep("database", "answers", server.Ping(ctx, storage.DatabaseURL))
		}
		f.dataDir = storage.DataDir
		m, err := f.machine(command)
		d.AddStep("config", f.configPath(), err)
		if err == nil {
			options.Server = runnerServerURL()
			options.OwnProject = repositoryProject(ctx, options.Project, d)
			doctor.Diagnose(ctx, m, options, d)
		}
		if err := printResult(command, d, viewDiagnosis); err != nil {
			return err
		}
		return d.Failure()
	})
	repositoryFlags(command, func(flags *pflag.FlagSet) {
		f.define(flags)
		storageFlags(flags, &storage)
	})
	command.Flags().StringVar(&options.Project, "project", "", "only this project's `slug`")
	command.Flags().BoolVar(&options.RunChecks, "checks", false, "run the setup and the checks on each project's base branch")
	command.Flags().BoolVar(&options.AskModels, "ask", false, "send each agent's model one tiny real request, which may cost money")
	return command
}

// repositoryProject returns the project of the current repository, or the one with this slug on its server, and adds that server
// to the diagnosis. It returns nil outside a repository that baton up has set up.
func repositoryProject(ctx context.Context, slug string, d *doctor.Diagnosis) *workflow.Project {
	// A record that cannot be read has ended the command already.
	r, _ := currentRepository()
	if r == nil {
		return nil
	}
	known := &workflow.Project{Slug: r.Project, Workdir: r.Top, DefaultBranch: r.Branch}
	if !r.running {
		d.Warnings = append(d.Warnings, "No server of baton up is running on private data here, so the project's settings and its landing were not tried.")
		if slug != "" && !strings.EqualFold(slug, r.Project) {
			d.AddStep("project "+slug, "", fmt.Errorf("with no server of baton up running, only this repository's project %s can be tried", r.Project))
		}
		return known
	}
	project, err := up.ReadProject(ctx, r.DataDir, r.address, cmp.Or(slug, r.Project))
	d.AddStep("server", r.address.Public, err)
	if err != nil {
		return known
	}
	return &project
}

func viewDiagnosis(p *printer, d *doctor.Diagnosis) {
	var rows []row
	for _, step := range d.Steps {
		verdict := "FAILED"
		if step.OK {
			verdict = "ok"
		}
		summary, _, _ := strings.Cut(step.Detail, "\n")
		rows = append(rows, row{verdict, step.Name, summary})
	}
	p.rows(rows...)
	for _, step := range d.Steps {
		_, rest, _ := strings.Cut(step.Detail, "\n")
		p.section(step.Name, rest)
	}
	if len(d.Caches) > 0 {
		p.line("")
	}
	table(p, d.Caches, "No shared caches yet.", row{"PROJECT", "CACHE", "SIZE", "PATH"}, func(c machine.Cache) row {
		return row{c.Project, c.Tool, formatMegabytes(uint64(c.Bytes)), c.Path}
	})
	p.warnings(d.Warnings)
}
