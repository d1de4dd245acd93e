package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/batonqueue/baton/internal/server/backup"
	"github.com/batonqueue/baton/internal/server/localdb"
	"github.com/batonqueue/baton/internal/store"
)

// Backups saves and restores a storage, on the server's host.
type Backups struct {
	Storage
	// SecretKey is the same as [Config.SecretKey].
	SecretKey string
	Log       *slog.Logger
}

// open runs work on the database as it is, without migrating it.
func (b Backups) open(ctx context.Context, launch startDatabase, work func(*Backend, backup.Database, store.Contents) error) error {
	backend := &Backend{}
	defer backend.Close()
	if err := backend.connect(ctx, b.Storage, b.Log, launch); err != nil {
		return err
	}
	contents, err := backend.store.Contents(ctx)
	if err != nil {
		return err
	}
	return work(backend, backup.Database{URL: backend.url, Major: contents.PostgreSQL}, contents)
}

// key returns the key that a server would use here, or "" if it has none yet.
func (b Backups) key(backend *Backend) (string, error) {
	if b.SecretKey != "" || backend.dataDir == "" {
		_, err := backend.secretBox(b.SecretKey)
		return strings.TrimSpace(b.SecretKey), err
	}
	key, err := os.ReadFile(backend.keyFile())
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(key)), err
}

// Save writes a backup, while the server runs or not. It migrates nothing, so a new binary can save what an old one stored.
func (b Backups) Save(ctx context.Context, path string, withKey bool) (manifest backup.Manifest, err error) {
	err = b.open(ctx, localdb.AttachExisting, func(backend *Backend, database backup.Database, contents store.Contents) (err error) {
		if contents.Schema == 0 {
			return errors.New("the database holds none of Baton's data")
		}
		var key string
		if withKey {
			if key, err = b.key(backend); err != nil {
				return err
			}
		}
		manifest, err = backup.Write(ctx, path, database, contents.Schema, key)
		return err
	})
	return manifest, err
}

// Restored says what a restore did.
type Restored struct {
	backup.Manifest
	// NeedsKey is true when the server has yet to be given the backup's key.
	NeedsKey bool `json:"needs_key"`
}

// Restore fills an empty database, and brings its schema up to date. It never replaces data or a key.
func (b Backups) Restore(ctx context.Context, path string) (restored Restored, err error) {
	archive, err := backup.Open(path)
	if err != nil {
		return restored, err
	}
	defer archive.Close()
	restored.Manifest = archive.Manifest
	err = b.open(ctx, localdb.Attach, func(backend *Backend, database backup.Database, contents store.Contents) (err error) {
		switch {
		case contents.Tables > 0:
			return errors.New("the database is not empty, and was left as it is; restore into a new --data-dir or a new database, before a server starts on it")
		case archive.PostgreSQL > contents.PostgreSQL:
			return fmt.Errorf("the backup is from PostgreSQL %d, and this database runs %d; restore into a new one of %[1]d or later", archive.PostgreSQL, contents.PostgreSQL)
		case archive.Schema > contents.KnownSchema:
			return fmt.Errorf("the backup's schema is version %d, but this baton knows only up to %d; run a newer baton", archive.Schema, contents.KnownSchema)
		}
		if restored.NeedsKey, err = b.adoptKey(backend, archive.Key); err != nil {
			return err
		}
		if err := archive.Restore(ctx, database); err != nil {
			return err
		}
		return backend.migrate(ctx, b.Log)
	})
	return restored, err
}

// adoptKey makes the backup's secret key this storage's. With an external database there is no file to keep it in,
// so needed is true unless the server has been given it already.
func (b Backups) adoptKey(backend *Backend, saved string) (needed bool, err error) {
	present, err := b.key(backend)
	switch {
	case err != nil || saved == "":
		return false, err
	case present != "" && present != saved:
		return false, errors.New("the secret key here is not the backup's, so its secrets could not be read; set BATON_SECRET_KEY to the secret.key inside the backup")
	case backend.dataDir == "":
		return present == "", nil
	default:
		return false, maybe.WriteFile(backend.keyFile(), []byte(saved+"\n"), 0o600)
	}
}
