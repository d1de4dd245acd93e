package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/reports"
	"github.com/batonqueue/baton/internal/support/validate"
	"github.com/batonqueue/baton/internal/workflow"
)

func usageCommand() *cobra.Command {
	var r *remoteCommand[reports.UsageArgs, reports.UsageResult]
	// Without --by, a person gets every table. JSON is always one answer of the server.
	var tables []reports.UsageResult
	read := func(c *client.Client, ctx context.Context, args reports.UsageArgs) (result reports.UsageResult, err error) {
		keys := []reports.UsageKey{args.By}
		if args.By == "" && !wantsJSON(r.Command) {
			keys = reports.UsageKeys()
		}
		for _, key := range keys {
			args.By = key
			result, err = c.Usage(ctx, args)
			if err != nil {
				return result, err
			}
			tables = append(tables, result)
			// Every table covers the same period.
			args.Since = reports.Since(result.Since.Format(time.RFC3339Nano))
		}
		return result, nil
	}
	view := func(p *printer, _ reports.UsageResult) { viewUsage(p, tables) }
	r = newRemoteCommand("usage", "Show cost and tokens by day, project, agent and model", read, view)
	return r.argFlag("by", "only the table for this `key`: day, project, agent or model (with --json the default is project)").
		argFlag("since", sinceUsage+" (default 30d)").
		argFlag("project", "only this project's `slug`").
		argFlag("time_zone", "the `zone` in which days begin, such as Europe/Berlin (default: the daily digest's)").Command
}

func viewUsage(p *printer, tables []reports.UsageResult) {
	first := tables[0]
	since := first.Since.In(validate.Zone(first.TimeZone)).Format("2006-01-02 15:04")
	p.line("Since %s (%s): %s.", since, first.TimeZone, first.Total.Summary())
	if first.Total.Accepted > 0 {
		p.line("Stages accepted at the first try: %s.", formatFirstTry(first.Total))
	}
	if first.Landed.Tasks > 0 {
		p.line("%s", first.Landed.Summary())
	}
	for _, report := range tables {
		if len(report.Rows) == 0 {
			continue
		}
		p.line("")
		table(p, report.Rows, "", row{strings.ToUpper(string(report.By)), "COST", "INPUT", "OUTPUT", "CACHED", "FIRST TRY"}, func(r reports.UsageRow) row {
			return row{r.Label(), r.Cost(), r.InputTokens, r.OutputTokens, r.CachedTokens, formatFirstTry(r.UsageSum)}
		})
		if report.MoreRows > 0 {
			p.line("and %d more", report.MoreRows)
		}
	}
}

func formatFirstTry(sum workflow.UsageSum) string {
	if sum.Accepted == 0 {
		return ""
	}
	return fmt.Sprintf("%s (%d of %d)", sum.FirstTryShare(), sum.AcceptedFirstTry, sum.Accepted)
}
