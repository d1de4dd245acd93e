package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/batonqueue/baton/internal/store/db"
)

// statement is a function that makes exactly one query on conn.
type statement func(ctx context.Context, conn db.DBTX) error

// literal returns a statement with no arguments and no result.
func literal(sql string) statement {
	return func(ctx context.Context, conn db.DBTX) error {
		_, err := conn.Exec(ctx, sql)
		return err
	}
}

// pipeline runs different sqlc queries in one round trip, which sqlc's own batches cannot.
// Each statement is called twice: to record its SQL, and then to read its result.
func pipeline(ctx context.Context, conn *pgxpool.Conn, statements []statement) error {
	var batch pgx.Batch
	for _, run := range statements {
		_ = run(ctx, recorder{&batch})
	}
	results := conn.SendBatch(ctx, &batch)
	for i, run := range statements {
		if err := run(ctx, replayer{results}); err != nil {
			_ = results.Close()
			return queryError(batch.QueuedQueries[i].SQL, err)
		}
	}
	return results.Close()
}

// queryError adds to err the name of the query that failed. It never adds arguments, which can hold users' text and secrets.
func queryError(sql string, err error) error {
	// A query that cannot be prepared or encoded fails the whole batch at its first statement.
	if failure, ok := errors.AsType[pgx.ErrPreprocessingBatch](err); ok {
		sql = failure.SQL()
	}
	// sqlc starts each query with "-- name: NAME :kind". The other statements are named by their first word.
	name, _, _ := strings.Cut(strings.TrimPrefix(sql, "-- name: "), " ")
	return fmt.Errorf("query %s: %w", name, err)
}

var errRecorded = errors.New("the query was recorded, not run")

// recorder is a connection that adds each query to a batch instead of running it.
type recorder struct{ batch *pgx.Batch }

func (r recorder) Exec(_ context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	r.batch.Queue(sql, args...)
	return pgconn.CommandTag{}, errRecorded
}

func (r recorder) Query(_ context.Context, sql string, args ...any) (pgx.Rows, error) {
	r.batch.Queue(sql, args...)
	return nil, errRecorded
}

func (r recorder) QueryRow(_ context.Context, sql string, args ...any) pgx.Row {
	r.batch.Queue(sql, args...)
	return r
}

func (recorder) Scan(...any) error { return errRecorded }

// replayer is a connection that answers each query with the batch's next result.
type replayer struct{ results pgx.BatchResults }

func (r replayer) Exec(context.Context, string, ...any) (pgconn.CommandTag, error) {
	return r.results.Exec()
}

func (r replayer) Query(context.Context, string, ...any) (pgx.Rows, error) { return r.results.Query() }

func (r replayer) QueryRow(context.Context, string, ...any) pgx.Row { return r.results.QueryRow() }
