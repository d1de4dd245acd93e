package cli

import (
	"log/slog"

	"github.com/spf13/cobra"
)

const anyLoopbackPort = "127.0.0.1:0"

// listenFlag adds --listen to a command that starts a server of its own.
func listenFlag(command *cobra.Command) *string {
	return command.Flags().String("listen", anyLoopbackPort, "`address` of its own server")
}

// embeddedServerLog returns the log of a server that runs inside another command. It shows only warnings and errors.
func embeddedServerLog(command *cobra.Command) *slog.Logger {
	return slog.New(slog.NewTextHandler(command.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn}))
}
