package jobs

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"golang.org/x/time/rate"
)

// quiet passes on River's warnings, each at most once a minute. Without the database it would repeat one at every poll.
type quiet struct {
	slog.Handler
	byMessage sync.Map
}

func (q *quiet) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && q.Handler.Enabled(ctx, level)
}

func (q *quiet) Handle(ctx context.Context, record slog.Record) (err error) {
	// River reports the queries that a shutdown cuts off.
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil
	}
	limit, _ := q.byMessage.LoadOrStore(record.Message, &rate.Sometimes{Interval: sweepInterval})
	limit.(*rate.Sometimes).Do(func() { err = q.Handler.Handle(ctx, record) })
	return err
}
