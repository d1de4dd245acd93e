package cli

import (
	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/runner/contextrepo"
)

func syncCommand() *cobra.Command {
	var f machineFlags
	var options contextrepo.Options
	run := func(command *cobra.Command, session taskSession) error {
		// A project that is named wins over the task on record in --dir.
		if options.Project == "" || command.Flags().NArg() > 0 {
			options.Task = session.task
		}
		return f.withClient(command, session.record, func(c *client.Client) error {
			result, err := contextrepo.Sync(command.Context(), session.machine, c, options)
			if err != nil {
				return err
			}
			return printResult(command, result, viewSync)
		})
	}
	command := taskSessionCommand("sync [TASK]", "Commit plans, prompts, reviews and journals to a context repository", &f, run)
	flags := command.Flags()
	flags.StringVar(&options.Project, "project", "", "sync all tasks of this `project` (default: the only one)")
	flags.StringVar(&options.Dir, "context", "", "the context repository's `directory` (default: the workdir's name with -context)")
	flags.BoolVar(&options.Push, "push", false, "push, with your own git credentials")
	flags.BoolVar(&options.Code, "code", false, "push the task's branch instead of the context")
	flags.StringVar(&options.Remote, "remote", "", "`URL` to push to (default: origin)")
	flags.StringVar(&options.Create, "create", "", "first create the remote on this `forge`: forgejo, gitea or gitlab")
	flags.StringVar(&options.ForgeURL, "forge-url", "", "the forge's web `address` (default: from the remote)")
	return command
}

func viewSync(p *printer, r contextrepo.Result) {
	if len(r.Committed) == 0 {
		p.line("%s is up to date.", r.Dir)
	} else {
		p.line("Committed %s to %s.", commaList(r.Committed), r.Dir)
	}
	if r.Created {
		p.line("Created %s, as a private repository.", r.Remote)
	}
	if len(r.Pushed) > 0 {
		p.line("Pushed %s to %s.", commaList(r.Pushed), r.Remote)
	}
}
