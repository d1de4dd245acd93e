package server

import (
	"context"
	"log/slog"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/localdb"
	"github.com/batonqueue/baton/internal/service"
	"github.com/batonqueue/baton/internal/store"
)

// Storage says where the data is: at DatabaseURL, or without one in a private PostgreSQL in DataDir.
type Storage struct {
	DatabaseURL string
	DataDir     string
}

// Backend is the queue on an open, migrated database, with no door in front of it.
type Backend struct {
	Queue     *service.Service
	Auth      *auth.Auth
	Migration Migration

	store   *store.Store
	private *localdb.DB
}

// OpenBackend is for a command on the server's host. It works whether or not the server is up.
func OpenBackend(ctx context.Context, storage Storage, log *slog.Logger) (*Backend, error) {
	return openBackend(ctx, storage, auth.Options{}, log, localdb.Attach)
}

type launcher func(ctx context.Context, dataDir string, log *slog.Logger) (*localdb.DB, error)

func openBackend(ctx context.Context, storage Storage, oauth auth.Options, log *slog.Logger, launch launcher) (*Backend, error) {
	b := &Backend{}
	err := b.connect(ctx, storage, log, launch)
	if err == nil {
		b.Queue = service.New(b.store, log)
		b.Auth, err = auth.New(ctx, b.store, b.Queue.EndLapsedClaims, oauth)
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Backend) connect(ctx context.Context, storage Storage, log *slog.Logger, launch launcher) (err error) {
	url := storage.DatabaseURL
	if url == "" {
		if storage.DataDir == "" {
			if storage.DataDir, err = localdb.DefaultDir(); err != nil {
				return err
			}
		}
		if b.private, err = launch(ctx, storage.DataDir, log); err != nil {
			return err
		}
		if url = b.private.URL; b.private.Created {
			log.Info("created a new private database", "data_dir", storage.DataDir)
		}
	}
	if b.store, err = store.Open(ctx, url); err != nil {
		return err
	}
	b.Migration, err = b.store.Migrate(ctx)
	return err
}

// Close closes the database, and stops it if this process started it.
func (b *Backend) Close() {
	if b.store != nil {
		b.store.Close()
	}
	if b.private != nil {
		b.private.Close()
	}
}

// Migration says what opening the database did to its schema.
type Migration = store.Migration
