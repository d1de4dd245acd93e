package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/workflow"
)

// acceptCommand returns the command that accepts a stage. It first shows the flags that this would accept, and at a terminal it asks.
func acceptCommand() *cobra.Command {
	var (
		r   *remoteCommand[workflow.AcceptArgs, workflow.StageResult]
		yes bool
	)
	call := func(c *client.Client, ctx context.Context, args workflow.AcceptArgs) (workflow.StageResult, error) {
		trial := args
		trial.DryRun = true
		result, err := c.Accept(ctx, trial)
		if err != nil {
			return result, err
		}
		if len(result.AcceptedFlags) == 0 {
			return c.Accept(ctx, args)
		}
		r.Command.PrintErr(flagsToAccept(result.AcceptedFlags))
		if !yes && atTerminal() && !confirm(r.Command, "Accept these flags?") {
			return result, errors.New("nothing was accepted")
		}
		// With the revision, the accept is refused if the flags change after they were shown. It is left out if the trial left some
		// open, since it would accept those too, unseen.
		if len(result.Task.OpenFlags()) == 0 {
			args.Revision = result.Task.Revision
		}
		return c.Accept(ctx, args)
	}
	r = newRemoteCommand("accept STAGE", "Accept a reported stage, or the flags that hold a landing", call, viewStageState, "stage").
		requiredArgFlag("attempt", attemptUsage).argFlag("revision", revisionUsage).
		argFlag("note", "`text` for the journal").argFlag("question", "for a blocked stage: "+questionUsage)
	r.Command.Flags().BoolVar(&yes, "yes", false, "do not ask about flags at a terminal")
	r.Command.Flags().Func("passed", "`name` of a check that you saw pass; may be repeated", func(name string) error {
		r.args.Checks = append(r.args.Checks, workflow.CheckResult{Name: name, Passed: true})
		return nil
	})
	return r.Command
}

// flagsToAccept writes each flag with its place and its lines.
func flagsToAccept(list []flags.Flag) string {
	var p printer
	p.line("This accepts the task's flags.")
	for _, flag := range list {
		viewFlag(&p, "Flag", flag, "")
	}
	return p.String()
}
