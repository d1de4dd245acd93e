package server

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/server/localdb"
)

// InUseError is the error of a server whose data directory another server has.
type InUseError = localdb.InUseError

// Embedded is a server inside another command.
type Embedded struct {
	Host Host

	stop  context.CancelFunc
	ended chan error
}

// Embed starts a server that runs until [Embedded.Stop], even after ctx ends, so that the command can finish its moves first.
// It takes a [Config.RefreshGrace] of 0 for the default, since no such command has a flag for it.
func Embed(ctx context.Context, config Config, log *slog.Logger) (*Embedded, error) {
	config.RefreshGrace = cmp.Or(config.RefreshGrace, auth.DefaultRefreshGrace)
	s, err := Open(ctx, config, log)
	if err != nil {
		return nil, err
	}
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	ended := make(chan error, 1)
	go func() { ended <- s.Run(serving) }()
	return &Embedded{Host: Host{Backend: s.Backend, Address: s.Address()}, stop: stop, ended: ended}, nil
}

// Stop shuts the server down, and returns once a private database has stopped too. Call it once.
func (e *Embedded) Stop() error {
	e.stop()
	return <-e.ended
}
