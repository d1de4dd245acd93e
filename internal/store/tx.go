package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	acquireTimeout     = 10 * time.Second
	transactionTimeout = 30 * time.Second
)

// Tx is a transaction that holds its statements back until one's result is needed. A move thus
// takes two round trips: begin, lock and load; then write and commit.
type Tx struct {
	store  *Store
	ctx    context.Context
	conn   *pgxpool.Conn
	queued []statement
	// changes are the rows that saved moves write, until they are queued.
	changes changes

	// A move's view of a shared transaction has a member in place of a connection.
	member *member
}

// Write runs work in a transaction, and commits if it returns nil.
//
// Once begun it ignores the cancellation of ctx: a caller that goes away in the middle of a commit
// would otherwise leave nobody knowing whether it happened.
func (s *Store) Write(ctx context.Context, work func(*Tx) error) error {
	return s.transact(ctx, "BEGIN ISOLATION LEVEL READ COMMITTED", work)
}

// Read runs work on one snapshot.
func (s *Store) Read(ctx context.Context, work func(*Tx) error) error {
	return s.transact(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", work)
}

// ReadResult is [Store.Read] for work that has a result.
func ReadResult[R any](ctx context.Context, s *Store, work func(*Tx) (R, error)) (result R, err error) {
	err = s.Read(ctx, func(tx *Tx) (err error) {
		result, err = work(tx)
		return err
	})
	return result, err
}

// WriteResult is [Store.Write] for work that has a result.
func WriteResult[R any](ctx context.Context, s *Store, work func(*Tx) (R, error)) (result R, err error) {
	err = s.Write(ctx, func(tx *Tx) (err error) {
		result, err = work(tx)
		return err
	})
	return result, err
}

func (s *Store) transact(ctx context.Context, begin string, work func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	alive := s.watchdog.aliveContext()
	if alive.Err() != nil {
		s.watchdog.startProbe()
		return unavailable(nil)
	}
	probe := time.AfterFunc(probeAfter, s.watchdog.startProbe)
	defer probe.Stop()

	acquiring, cancel := context.WithTimeout(alive, acquireTimeout)
	defer cancel()
	stopWatchingCaller := context.AfterFunc(ctx, cancel)
	defer stopWatchingCaller()
	conn, err := s.pool.Acquire(acquiring)
	if err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return unavailable(err)
	}
	defer conn.Release()

	ctx, cancel = context.WithTimeout(alive, transactionTimeout)
	defer cancel()
	tx := &Tx{store: s, ctx: ctx, conn: conn, queued: []statement{literal(begin)}}
	err = work(tx)
	if err == nil {
		tx.queued = append(tx.queued, literal("COMMIT"))
		err = tx.Flush()
	}
	if err != nil && (conn.Conn().IsClosed() || ctx.Err() != nil) {
		return unavailable(err)
	}
	if conn.Conn().PgConn().TxStatus() != 'I' {
		// If this fails too, the pool discards the connection.
		_, _ = conn.Exec(ctx, "ROLLBACK")
	}
	return s.storage.observe(err)
}

// Flush sends the statements that were held back. In a shared transaction it returns [ErrAlone].
func (tx *Tx) Flush() error {
	if tx.member != nil {
		tx.member.alone = true
		return ErrAlone
	}
	statements := tx.queued
	tx.queued = nil
	return pipeline(tx.ctx, tx.conn, statements)
}
