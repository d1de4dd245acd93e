package cli

import (
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/cli/demo"
)

const anyLoopbackPort = "127.0.0.1:0"

func listenFlag(command *cobra.Command) *string {
	return command.Flags().String("listen", anyLoopbackPort, "`address` of its own server")
}

// warnings is the log of a server inside another command.
func warnings(command *cobra.Command) *slog.Logger {
	return slog.New(slog.NewTextHandler(command.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn}))
}

func demoCommand() *cobra.Command {
	var listen *string
	command := leaf("demo", "Watch scripted agents work a task, and accept its last stage yourself", 0, func(command *cobra.Command, _ []string) error {
		return demo.Run(command.Context(), demo.Options{
			Listen:   *listen,
			Log:      warnings(command),
			Say:      func(format string, args ...any) { command.PrintErrf(format+"\n", args...) },
			ShowLink: func(link string) { fmt.Fprintf(command.OutOrStdout(), "\n  %s\n\n", link) },
		})
	})
	listen = listenFlag(command)
	return command
}
