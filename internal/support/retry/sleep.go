package retry

import (
	"context"
	"log/slog"
	"time"
)

// Sleep waits for the duration. If ctx ends first, it returns ctx's cause.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Every runs a background job again and again, with a pause in between, until ctx ends.
// It logs only the first of a run of failures, so that an outage does not flood the log.
func Every(ctx context.Context, pause time.Duration, log *slog.Logger, name string, job func(context.Context) error) {
	failing := false
	for {
		err := job(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			log.Warn("background work failed and will be retried", "work", name, "error", err)
		}
		failing = err != nil
		if Sleep(ctx, pause) != nil {
			return
		}
	}
}
