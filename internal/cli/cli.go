// Package cli implements the baton command. Each subcommand reads its flags, calls the package that does the work, and prints
// the result. Results go to stdout and everything else to stderr.
package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/cli/terminal"
	"github.com/batonqueue/baton/internal/support/refusal"
)

// Exit codes, which docs/reference/cli.md promises.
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
	// A second signal ends the process at once. One within a second is ignored, since it may be the first arriving by another route.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })

	root := newRoot()
	root.SetOut(terminal.Writer{To: os.Stdout})
	root.SetErr(terminal.Writer{To: os.Stderr})
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	root.PrintErrln("baton:", err)
	if _, ran := errors.AsType[runError](err); !ran {
		root.PrintErrf("See '%s --help'.\n", command.CommandPath())
		return exitBadInput
	}
	return exitCode(err)
}

func exitCode(err error) int {
	switch refusal.ReasonOf(err) {
	case refusal.Invalid, refusal.TooLarge:
		return exitBadInput
	case refusal.Unauthenticated:
		return exitCredential
	case refusal.Unavailable, refusal.RateLimited:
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
	addSection := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, command := range commands {
			command.GroupID = id
			root.AddCommand(command)
		}
	}
	addSection("start", "With no set-up:", demoCommand(), upCommand(), runCommand())
	addSection("host", "On the server's host:", serveCommand(), keyCommands(), userCommands(), migrateCommand(), sweepCommand(),
		backupCommand(), restoreCommand())
	addSection("remote", "Anywhere, after login or with BATON_URL and BATON_TOKEN:", loginCommand(), logoutCommand(),
		projectCommands(), taskCommands(), importCommand(), fileCommands(), stageCommands(),
		queueCommand(), runnersCommand(), pauseCommand(true), pauseCommand(false), digestCommand(), usageCommand(), watchCommand(), connectCommand())
	addSection("runner", "Running agents:", planCommand(), workCommand(), reportCommand(), syncCommand(), logsCommand(), doctorCommand(), secretCommands())
	return root
}

// release is the version of a published build. The linker sets it, in make dist.
var release string

// version returns the release, or else the module's version that go install recorded, or else "development".
func version() string {
	if release != "" {
		return release
	}
	info, ok := debug.ReadBuildInfo()
	if ok && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	}
	return "development"
}
