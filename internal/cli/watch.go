package cli

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/cli/terminal"
	"github.com/batonqueue/baton/internal/workflow"
)

func watchCommand() *cobra.Command {
	var args workflow.EventsArgs
	command := newCommand("watch", "Follow the journal until interrupted", 0, func(command *cobra.Command, _ []string) error {
		c, err := connect()
		if err != nil {
			return err
		}
		if !command.Flags().Changed("after") {
			args.After = nil
		}
		return c.Follow(command.Context(), args, func(event workflow.Event) error { return printEvent(command, event) })
	})
	flags := command.Flags()
	flags.StringVar(&args.Project, "project", "", "only this project's `slug`")
	flags.StringVar((*string)(&args.Task), "task", "", "only this `task`")
	args.After = flags.Int64("after", 0, "start after this event's `id`; 0 replays all (default: from now)")
	return command
}

func printEvent(command *cobra.Command, event workflow.Event) error {
	e := event.Entry
	if wantsJSON(command) {
		return json.NewEncoder(command.OutOrStdout()).Encode(struct {
			EventID int64 `json:"event_id"`
			workflow.Entry
		}{event.ID, e})
	}
	_, err := fmt.Fprintf(command.OutOrStdout(), "%s  %-12s %-14s %-32s %s\n",
		e.CreatedAt.Local().Format(time.TimeOnly), e.TaskRef, terminal.Line(e.ActorName), entryAction(e), excerpt(e.Body))
	return err
}
