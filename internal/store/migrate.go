package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"github.com/batonqueue/baton/migrations"
)

// Migration says what [Store.Migrate] did.
type Migration struct {
	Version int64 `json:"version"`
	Applied int   `json:"applied"`
}

// Migrate brings the schema up to date under a lock, so that replicas can start together.
// It refuses a schema that is newer than this binary.
func (s *Store) Migrate(ctx context.Context) (Migration, error) {
	const retrySeconds, retries = 1, 600
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(retrySeconds, retries))
	if err != nil {
		return Migration{}, err
	}
	database := stdlib.OpenDB(*s.pool.Config().ConnConfig)
	defer database.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, database, migrations.Files,
		goose.WithGoMigrations(migrations.InGo()...), goose.WithSessionLocker(locker))
	if err != nil {
		return Migration{}, err
	}

	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return Migration{}, fmt.Errorf("read the schema's version: %w", err)
	}
	if stored > known {
		return Migration{}, fmt.Errorf("the database's schema is version %d, but this baton knows only up to %d; run a newer baton", stored, known)
	}
	applied, err := provider.Up(ctx)
	if err != nil {
		return Migration{}, fmt.Errorf("migrate the database: %w", err)
	}
	return Migration{Version: known, Applied: len(applied)}, nil
}
