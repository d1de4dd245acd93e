package localdb

import (
	"context"
	"errors"
	"log/slog"
)

// DB stands in for the private PostgreSQL, which is not available on Windows.
type DB struct {
	URL     string
	Created bool
}

// Close does nothing.
func (*DB) Close() {}

// Serve, Attach and AttachExisting always fail on Windows.
var Serve, Attach, AttachExisting = unavailable, unavailable, unavailable

func unavailable(context.Context, string, *slog.Logger) (*DB, error) {
	return nil, errors.New("the private database is not available on Windows; use WSL, or give serve a --database-url")
}
