package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/workflow"
)

// pauseCommand returns baton pause, or else baton resume.
func pauseCommand(paused bool) *cobra.Command {
	use, short, done := "pause", "Pause all projects; stages that are under way finish", "Paused"
	if !paused {
		use, short, done = "resume", "Resume the projects that baton pause has paused", "Resumed"
	}
	command := newRemoteCommand(use, short, (*client.Client).Pause, func(p *printer, r workflow.PauseResult) {
		p.line("%s: %s.", done, cmp.Or(commaList(r.Projects), "no project"))
	})
	command.args.Paused = &paused
	return command.Command
}
