package server

import (
	"context"
	"log/slog"
	"time"

	"github.com/batonqueue/baton/internal/server/localdb"
)

// InUseError is the error of a server whose data directory another server has.
type InUseError = localdb.InUseError

// Embedded is a server inside another command.
type Embedded struct {
	Host
	// URL is the public URL.
	URL string
	// Stop shuts the server down, and returns once a private database has stopped too.
	Stop func() error
}

// Embed is [EmbedWith] for a private database and the default settings.
func Embed(ctx context.Context, dataDir, listen string, log *slog.Logger) (*Embedded, error) {
	return EmbedWith(ctx, Config{Storage: Storage{DataDir: dataDir}, Listen: listen, Version: "embedded"}, log)
}

// EmbedWith starts a server that runs until Stop, even after ctx ends, so that the command can finish its moves first.
func EmbedWith(ctx context.Context, config Config, log *slog.Logger) (*Embedded, error) {
	s, err := Open(ctx, config, log)
	if err != nil {
		return nil, err
	}
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	ended := make(chan error, 1)
	go func() { ended <- s.Run(serving) }()
	return &Embedded{Host{s.Backend, s.Address()}, s.URL, func() error {
		stop()
		return <-ended
	}}, nil
}

// SignInLink is [Host.Link] for a link that lasts a week, as one must that is printed while nobody watches.
func (e *Embedded) SignInLink(ctx context.Context, path string) (string, error) {
	link, _, err := e.Link(ctx, path, 7*24*time.Hour)
	return link, err
}
