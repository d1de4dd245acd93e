//go:build unix

package localdb

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/batonqueue/baton/internal/support/retry"
)

const (
	// startupLock is the lock file that serialises starts. A process holds it while it decides whether to start PostgreSQL,
	// and a host command that did start it keeps the lock until it closes.
	startupLock = "turn.lock"
	// serverLock is the lock file that a server holds for as long as it runs.
	serverLock = "server.lock"
	superuser  = "baton"
)

// DB is the private PostgreSQL, running until [DB.Close].
type DB struct {
	// URL holds the password.
	URL string
	// Created is true when the directory held no database before.
	Created bool

	cluster *cluster
	locks   []*os.File
	// owner is the lock of a server, and nil for a host command.
	owner *os.File
	stop  func()
}

// Serve starts PostgreSQL for a server, and restarts it if it dies. It fails if another server is using the directory.
func Serve(ctx context.Context, dataDir string, log *slog.Logger) (*DB, error) {
	return open(ctx, dataDir, func(db *DB, startup *os.File) error {
		defer startup.Close()
		owner, err := tryLock(filepath.Join(dataDir, serverLock))
		if errors.Is(err, errLockHeld) {
			return InUseError{dataDir}
		}
		if err != nil {
			return err
		}
		db.owner = owner
		return db.start(ctx, log)
	})
}

// Attach connects a host command to the running server's PostgreSQL. If no server runs, it starts PostgreSQL until [DB.Close].
func Attach(ctx context.Context, dataDir string, log *slog.Logger) (*DB, error) {
	return open(ctx, dataDir, func(db *DB, startup *os.File) error {
		owner, err := tryLock(filepath.Join(dataDir, serverLock))
		if errors.Is(err, errLockHeld) {
			defer startup.Close()
			db.URL, err = db.cluster.url()
			return err
		}
		if err != nil {
			return err
		}
		if err := owner.Close(); err != nil {
			return err
		}
		return db.start(ctx, log)
	})
}

// AttachExisting is like [Attach], but fails instead of creating a new database.
func AttachExisting(ctx context.Context, dataDir string, log *slog.Logger) (*DB, error) {
	if _, err := os.Stat(filepath.Join(dataDir, homeName, clusterName)); errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("there is no database in %s; name the server's with --data-dir or --database-url", dataDir)
	}
	return Attach(ctx, dataDir, log)
}

// open takes the startup lock, opens the cluster and calls whileLocked, which may release the lock early by closing its file.
func open(ctx context.Context, dataDir string, whileLocked func(*DB, *os.File) error) (*DB, error) {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data directory: %w", err)
	}
	startup, err := waitForLock(ctx, filepath.Join(dataDir, startupLock))
	if err != nil {
		return nil, err
	}
	db := &DB{locks: []*os.File{startup}, stop: func() {}}
	db.cluster, err = openCluster(dataDir)
	if err == nil {
		db.locks = append(db.locks, db.cluster.home)
		err = whileLocked(db, startup)
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

func (db *DB) start(ctx context.Context, log *slog.Logger) (err error) {
	if db.Created, err = db.cluster.prepare(ctx); err != nil {
		return err
	}
	if err := db.cluster.requirePassword(ctx); err != nil {
		return err
	}
	if db.URL, err = db.cluster.url(); err != nil {
		return err
	}
	running, err := db.cluster.start(ctx, db.URL)
	if err != nil {
		return err
	}
	supervising, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		db.supervise(supervising, running, log)
	}()
	db.stop = func() {
		cancel()
		<-stopped
	}
	return nil
}

// supervise restarts PostgreSQL whenever it exits, and stops it when ctx ends.
func (db *DB) supervise(ctx context.Context, running *process, log *slog.Logger) {
	for {
		select {
		case <-ctx.Done():
			running.stop()
			return
		case <-running.exited:
			log.Error("the private PostgreSQL stopped and is being started again", "cause", running.err)
		}
		running = db.restart(ctx, log)
		if running == nil {
			return
		}
	}
}

// restart tries each second to start PostgreSQL. It returns nil if ctx ends first.
func (db *DB) restart(ctx context.Context, log *slog.Logger) *process {
	for {
		if err := retry.Sleep(ctx, time.Second); err != nil {
			return nil
		}
		running, err := db.cluster.start(ctx, db.URL)
		if err == nil {
			return running
		}
		if ctx.Err() == nil {
			log.Error("the private PostgreSQL did not start", "error", err)
		}
	}
}

// Close stops PostgreSQL, if this process started it.
func (db *DB) Close() {
	db.stop()
	if db.owner != nil {
		// Closing alone would leave it locked while a child that is just being started has a copy.
		_ = syscall.Flock(int(db.owner.Fd()), syscall.LOCK_UN)
		_ = db.owner.Close()
	}
	for _, lock := range db.locks {
		_ = lock.Close()
	}
}
