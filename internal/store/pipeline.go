package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/batonqueue/baton/internal/store/db"
)

// statement makes exactly one query on conn.
type statement func(ctx context.Context, conn db.DBTX) error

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
	for _, run := range statements {
		if err := run(ctx, replayer{results}); err != nil {
			_ = results.Close()
			return err
		}
	}
	return results.Close()
}

var errRecorded = errors.New("the query was recorded, not run")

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

type replayer struct{ results pgx.BatchResults }

func (r replayer) Exec(context.Context, string, ...any) (pgconn.CommandTag, error) {
	return r.results.Exec()
}

func (r replayer) Query(context.Context, string, ...any) (pgx.Rows, error) { return r.results.Query() }

func (r replayer) QueryRow(context.Context, string, ...any) pgx.Row { return r.results.QueryRow() }
