package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/server"
)

func migrateCommand() *cobra.Command {
	return hostCommand("migrate", "Bring the database's schema up to date, as serve does at start", 0,
		func(_ context.Context, backend *server.Backend, _ []string) (server.Migration, error) {
			return backend.Migration, nil
		},
		func(p *printer, m server.Migration) {
			p.line("The schema is at version %d; %d applied now.", m.Version, m.Applied)
		})
}

func sweepCommand() *cobra.Command {
	return hostCommand("sweep", "Flag stalled work and clear what has expired, as serve does each minute", 0,
		func(ctx context.Context, backend *server.Backend, _ []string) (server.SweepResult, error) {
			return backend.Queue.Sweep(ctx)
		},
		func(p *printer, swept server.SweepResult) {
			p.line("New stalls: %d. A running server delivers their notices.", swept.Stalls)
		})
}
