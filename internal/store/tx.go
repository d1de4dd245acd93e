package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/batonqueue/baton/internal/store/db"
)

const (
	acquireTimeout     = 10 * time.Second
	transactionTimeout = 30 * time.Second
)

// Tx is a transaction that holds its statements back until one's result is needed. A move thus
// takes two round trips: begin, lock and load; then write and commit.
type Tx struct {
	ctx    context.Context
	conn   *pgxpool.Conn
	queued []statement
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

func (s *Store) transact(ctx context.Context, begin string, work func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	answering := s.watchdog.whileAnswering()
	if answering.Err() != nil {
		s.watchdog.suspect()
		return unavailable(nil)
	}
	defer time.AfterFunc(suspectAfter, s.watchdog.suspect).Stop()

	acquiring, cancel := context.WithTimeout(answering, acquireTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	conn, err := s.pool.Acquire(acquiring)
	if err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return unavailable(err)
	}
	defer conn.Release()

	ctx, cancel = context.WithTimeout(answering, transactionTimeout)
	defer cancel()
	tx := &Tx{ctx: ctx, conn: conn, queued: []statement{literal(begin)}}
	if err = work(tx); err == nil {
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
	return err
}

// Flush sends the statements that were held back.
func (tx *Tx) Flush() error {
	statements := tx.queued
	tx.queued = nil
	return pipeline(tx.ctx, tx.conn, statements)
}

// exec queues a query that returns nothing.
func exec[A any](tx *Tx, query func(*db.Queries, context.Context, A) error, arg A) {
	tx.queued = append(tx.queued, func(ctx context.Context, conn db.DBTX) error { return query(db.New(conn), ctx, arg) })
}

// into queues a query whose result is in *result after the next flush.
func into[A, R any](tx *Tx, result *R, query func(*db.Queries, context.Context, A) (R, error), arg A) {
	tx.queued = append(tx.queued, func(ctx context.Context, conn db.DBTX) (err error) {
		*result, err = query(db.New(conn), ctx, arg)
		return err
	})
}

// fetch runs a query now, together with whatever is queued.
func fetch[A, R any](tx *Tx, query func(*db.Queries, context.Context, A) (R, error), arg A) (R, error) {
	var result R
	into(tx, &result, query, arg)
	err := tx.Flush()
	return result, err
}

// none is the argument of queries that take none; see [plain] and [plainExec].
type none struct{}

func plain[R any](query func(*db.Queries, context.Context) (R, error)) func(*db.Queries, context.Context, none) (R, error) {
	return func(q *db.Queries, ctx context.Context, _ none) (R, error) { return query(q, ctx) }
}

func plainExec(query func(*db.Queries, context.Context) error) func(*db.Queries, context.Context, none) error {
	return func(q *db.Queries, ctx context.Context, _ none) error { return query(q, ctx) }
}

// orMissing turns "no rows" into the given error.
func orMissing(err, missing error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return missing
	}
	return err
}

func convert[From, To any](rows []From, one func(From) To) []To {
	converted := make([]To, len(rows))
	for i, row := range rows {
		converted[i] = one(row)
	}
	return converted
}

func nullable[S ~string](value S) *string {
	if value == "" {
		return nil
	}
	return new(string(value))
}

func orZero[T any](value *T) T {
	if value == nil {
		var zero T
		return zero
	}
	return *value
}
