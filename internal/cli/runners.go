package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/workflow"
)

func runnersCommand() *cobra.Command {
	runners := newRemoteCommand("runners", "Show the runners, with what they play and hold", (*client.Client).Runners, viewRunners).Command
	order := newRemoteCommand("ask RUNNER WHAT", "Ask a runner for doctor, sync, push_context or push_base", (*client.Client).Order,
		func(p *printer, _ runs.OrderResult) {
			p.line("The runner is asked. The panel and baton runners --json show what comes of it.")
		}, "runner", "kind").
		argFlag("project", "the project's `slug`, for all but doctor")
	runners.AddCommand(order.Command)
	return runners
}

func viewRunners(p *printer, r runs.RunnersResult) {
	header := row{"NAME", "STATUS", "SEEN", "PROJECT", "PLAYS", "HOLDS", "WHY"}
	table(p, r.Runners, "No runner has been heard from in the last week.", header, func(runner *runs.Runner) row {
		var holds []workflow.TaskRef
		for _, hold := range runner.Holds {
			holds = append(holds, hold.TaskRef)
		}
		why := cmp.Or(runner.Reason, strings.Join(runner.Faults(runner.SeenAt), " "))
		return row{runner.Name, runner.Status, formatAge(runner.SeenAt), runner.Project, formatRoles(runner), commaList(holds), why}
	})
	for _, runner := range r.Runners {
		for _, project := range runner.Unreachable() {
			p.line("%s leaves %s to others: %s", runner.Name, project.Project, project.Reason)
		}
	}
}

// formatRoles says which roles a runner plays, and with which agents.
func formatRoles(runner *runs.Runner) string {
	var plays []string
	for _, role := range runner.Roles {
		var profiles []string
		for _, profile := range role.Profiles {
			profiles = append(profiles, profile.Name)
		}
		agents := strings.TrimSpace(role.Backend + " " + role.Model)
		if len(profiles) > 0 {
			agents += "; profiles " + strings.Join(profiles, ", ")
		}
		plays = append(plays, fmt.Sprintf("%s (%s)", role.Role, agents))
		if role.Lands() {
			plays = append(plays, "landing")
		}
	}
	return strings.Join(plays, ", ")
}
