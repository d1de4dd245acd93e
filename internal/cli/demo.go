package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/cli/demo"
	"github.com/batonqueue/baton/internal/server"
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
		dir, err := os.MkdirTemp("", "baton-demo-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		s, err := server.Embed(command.Context(), dir, *listen, warnings(command))
		if err != nil {
			return err
		}
		return errors.Join(demo.Demo{
			Embedded: s,
			Say:      func(format string, args ...any) { command.PrintErrf(format+"\n", args...) },
			Invite:   func(link string) { fmt.Fprintf(command.OutOrStdout(), "\n  %s\n\n", link) },
		}.Play(command.Context()), s.Stop())
	})
	listen = listenFlag(command)
	return command
}
