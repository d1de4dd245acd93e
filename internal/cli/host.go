package cli

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/batonqueue/baton/internal/server"
)

// settings defines flags that fall back on a BATON_ variable of the same name. Call it once for a command.
func settings(command *cobra.Command, define func(*pflag.FlagSet)) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	define(flags)
	variable := func(flag *pflag.Flag) string {
		return "BATON_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
	}
	flags.VisitAll(func(flag *pflag.Flag) { flag.Usage += " [$" + variable(flag) + "]" })
	command.Flags().AddFlagSet(flags)
	// Read late, so that the help never shows a variable's value as the default.
	command.PreRunE = func(*cobra.Command, []string) (err error) {
		flags.VisitAll(func(flag *pflag.Flag) {
			if value := os.Getenv(variable(flag)); value != "" && !flag.Changed && flag.Value.Set(value) != nil {
				err = fmt.Errorf("%s is not a valid value for --%s", variable(flag), flag.Name)
			}
		})
		return err
	}
}

func storageFlags(flags *pflag.FlagSet, storage *server.Storage) {
	flags.StringVar(&storage.DatabaseURL, "database-url", "", "PostgreSQL to use instead of a private one")
	flags.StringVar(&storage.DataDir, "data-dir", "", "where the private PostgreSQL lives (default ~/.local/share/baton)")
}

func hostLog(command *cobra.Command) *slog.Logger {
	return slog.New(slog.NewTextHandler(command.ErrOrStderr(), nil))
}

// hostCommand reaches the database directly, and so needs no credential.
func hostCommand[R any](use, short string, words int, run func(context.Context, *server.Backend, []string) (R, error), view func(*page, R)) *cobra.Command {
	var storage server.Storage
	command := leaf(use, short, words, func(command *cobra.Command, words []string) error {
		backend, err := server.OpenBackend(command.Context(), storage, hostLog(command))
		if err != nil {
			return err
		}
		defer backend.Close()
		result, err := run(command.Context(), backend, words)
		if err != nil {
			return err
		}
		return show(command, result, view)
	})
	settings(command, func(flags *pflag.FlagSet) { storageFlags(flags, &storage) })
	return command
}

func migrateCommand() *cobra.Command {
	return hostCommand("migrate", "Bring the database's schema up to date, as serve does at start", 0,
		func(_ context.Context, backend *server.Backend, _ []string) (server.Migration, error) {
			return backend.Migration, nil
		},
		func(p *page, m server.Migration) {
			p.line("The schema is at version %d; %d applied now.", m.Version, m.Applied)
		})
}

func sweepCommand() *cobra.Command {
	return hostCommand("sweep", "Flag stalled work and clear what has expired, as serve does each minute", 0,
		func(ctx context.Context, backend *server.Backend, _ []string) (server.SweepResult, error) {
			return backend.Queue.Sweep(ctx)
		},
		func(p *page, swept server.SweepResult) {
			p.line("New stalls: %d. A running server delivers their notices.", swept.Stalls)
		})
}
