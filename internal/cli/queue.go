package cli

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/cli/terminal"
	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/workflow"
)

func queueCommand() *cobra.Command {
	return newRemote("queue", "Show the active stages in the order of claiming", (*client.Client).Queue, viewQueue).paged().
		option("project", "only this project's `slug`").Command
}

func viewQueue(p *page, r workflow.QueueResult) {
	c := r.Counts
	p.line("%d rework, %d ready, %d in progress, %d in review, %d blocked", c.Rework, c.Ready, c.InProgress, c.Review, c.Blocked)
	table(p, r.Stages, "Nothing is active.", row{"ID", "TASK", "STATUS", "FOR", "ATTEMPT", "PRIORITY", "HOLDER", "STAGE"},
		func(s workflow.QueuedStage) row {
			return row{s.ID, s.TaskRef, withWait(s.Status, s.WaitingForPerson), age(s.Since), s.Attempt, s.Priority, s.Holder, s.Title}
		})
	p.more(r.NextCursor)
}

func watchCommand() *cobra.Command {
	var args workflow.EventsArgs
	command := leaf("watch", "Follow the journal until interrupted", 0, func(command *cobra.Command, _ []string) error {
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
		e.CreatedAt.Local().Format(time.TimeOnly), e.TaskRef, terminal.Line(e.ActorName), entryDeed(e), excerpt(e.Body))
	return err
}
