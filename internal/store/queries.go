package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/batonqueue/baton/internal/store/db"
)

// queueExec queues a query that returns nothing.
func queueExec[A any](tx *Tx, query func(*db.Queries, context.Context, A) error, arg A) {
	tx.queued = append(tx.queued, func(ctx context.Context, conn db.DBTX) error { return query(db.New(conn), ctx, arg) })
}

// queueFetch queues a query whose result is in *result after the next flush.
func queueFetch[A, R any](tx *Tx, result *R, query func(*db.Queries, context.Context, A) (R, error), arg A) {
	tx.queued = append(tx.queued, func(ctx context.Context, conn db.DBTX) (err error) {
		*result, err = query(db.New(conn), ctx, arg)
		return err
	})
}

// fetch runs a query now, together with whatever is queued.
func fetch[A, R any](tx *Tx, query func(*db.Queries, context.Context, A) (R, error), arg A) (R, error) {
	var result R
	queueFetch(tx, &result, query, arg)
	err := tx.Flush()
	return result, err
}

// none is the argument of queries that take none.
type none struct{}

// noArgs adapts a query that takes no arguments to [fetch] and [queueFetch].
func noArgs[R any](query func(*db.Queries, context.Context) (R, error)) func(*db.Queries, context.Context, none) (R, error) {
	return func(q *db.Queries, ctx context.Context, _ none) (R, error) { return query(q, ctx) }
}

// noArgsExec adapts a query that takes no arguments to [queueExec].
func noArgsExec(query func(*db.Queries, context.Context) error) func(*db.Queries, context.Context, none) error {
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
