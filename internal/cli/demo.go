package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/cli/demo"
)

func demoCommand() *cobra.Command {
	var listen *string
	command := newCommand("demo", "Watch scripted agents work a task, and accept its last stage yourself", 0, func(command *cobra.Command, _ []string) error {
		return demo.Run(command.Context(), demo.Options{
			Listen:   *listen,
			Log:      embeddedServerLog(command),
			Say:      func(format string, args ...any) { command.PrintErrf(format+"\n", args...) },
			ShowLink: func(link string) { fmt.Fprintf(command.OutOrStdout(), "\n  %s\n\n", link) },
		})
	})
	listen = listenFlag(command)
	return command
}
