// Package cli is the baton command. Results go to stdout and everything else to stderr.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/cli/terminal"
	"github.com/batonqueue/baton/internal/workflow"
)

// Exit codes, which docs/cli.md promises.
const (
	exitFailed      = 1
	exitBadInput    = 2
	exitCredential  = 3
	exitUnavailable = 4
)

// Main runs the command that the process was started with, and returns its exit code.
func Main() int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	// A second signal ends the process at once, unless it is only the first one arriving by another route.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })

	root := newRoot()
	root.SetOut(terminal.Writer{To: os.Stdout})
	root.SetErr(terminal.Writer{To: os.Stderr})
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	root.PrintErrln("baton:", err)
	if _, ran := errors.AsType[failure](err); !ran {
		root.PrintErrf("See '%s --help'.\n", command.CommandPath())
		return exitBadInput
	}
	return exitCode(err)
}

func exitCode(err error) int {
	switch workflow.ReasonOf(err) {
	case workflow.Invalid, workflow.TooLarge:
		return exitBadInput
	case workflow.Unauthenticated:
		return exitCredential
	case workflow.Unavailable, workflow.RateLimited:
		return exitUnavailable
	default:
		return exitFailed
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use: "baton", Short: "A queue of work between people and AI agents",
		Version: version(), SilenceErrors: true, SilenceUsage: true,
	}
	root.PersistentFlags().Bool("json", false, "print the result as JSON")
	section := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, command := range commands {
			command.GroupID = id
			root.AddCommand(command)
		}
	}
	section("start", "With no set-up:", demoCommand(), runCommand())
	section("host", "On the server's host:", serveCommand(), keyCommands(), userCommands(), migrateCommand(), sweepCommand(),
		backupCommand(), restoreCommand())
	section("remote", "Anywhere, after login or with BATON_URL and BATON_TOKEN:", loginCommand(), logoutCommand(),
		projectCommands(), taskCommands(), stageCommands(), queueCommand(), watchCommand(), connectCommand())
	section("runner", "Running agents:", planCommand(), workCommand(), reportCommand(), syncCommand(), logsCommand(), doctorCommand(), secretCommands())
	return root
}

// release is set by the linker, in make dist.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	}
	return cmp.Or(release, "development")
}

// failure is an error of a command that ran, as opposed to one in how it was called.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// leaf returns a command that takes exactly the words that follow its name in use.
func leaf(use, short string, words int, run func(command *cobra.Command, words []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, ValidArgsFunction: cobra.NoFileCompletions,
		Args: func(command *cobra.Command, given []string) error {
			if len(given) != words {
				return fmt.Errorf("expected: %s", command.UseLine())
			}
			return nil
		},
		RunE: func(command *cobra.Command, words []string) error {
			if err := run(command, words); err != nil {
				return failure{err}
			}
			return nil
		},
	}
}

func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	// Without these two, a misspelt subcommand would print the help and succeed.
	parent := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() }}
	parent.AddCommand(commands...)
	return parent
}

func require(command *cobra.Command, flags ...string) {
	for _, flag := range flags {
		cobra.CheckErr(command.MarkFlagRequired(flag))
	}
}
