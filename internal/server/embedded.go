package server

import (
	"context"
	"log/slog"
	"net/url"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/transport/panel"
	"github.com/batonqueue/baton/internal/workflow"
)

// Embedded is a server inside another command, on a private database.
type Embedded struct {
	*Server
	// Stop shuts the server down, and returns once the database has stopped too.
	Stop func() error
}

// Embed starts a server that runs until Stop, even after ctx ends, so that the command can finish its moves first.
func Embed(ctx context.Context, dataDir, listen string, log *slog.Logger) (*Embedded, error) {
	s, err := Open(ctx, Config{Storage: Storage{DataDir: dataDir}, Listen: listen, Version: "embedded"}, log)
	if err != nil {
		return nil, err
	}
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	ended := make(chan error, 1)
	go func() { ended <- s.Run(serving) }()
	return &Embedded{s, func() error {
		stop()
		return <-ended
	}}, nil
}

// SignInLink returns a link that signs in the person who started the command, once, and leads to path. It is a secret.
func (e *Embedded) SignInLink(ctx context.Context, path string) (string, error) {
	token, err := e.Auth.NewEntryToken(ctx, "Owner", "owner@localhost")
	return e.URL + panel.EntryPath + "?" + url.Values{"token": {token}, "next": {path}}.Encode(), err
}

// Keys makes, lists and revokes keys as the host does. Its methods match the client's, so that baton run can use either.
type Keys struct{ *Embedded }

// CreateKey creates a key.
func (k Keys) CreateKey(ctx context.Context, args account.CreateKeyArgs) (account.KeyResult, error) {
	return k.Auth.CreateKey(ctx, workflow.Host(), &args)
}

// Keys lists all keys.
func (k Keys) Keys(ctx context.Context, args account.ListKeysArgs) (account.KeysResult, error) {
	return k.Auth.Keys(ctx, workflow.Host(), &args)
}

// RevokeKey revokes a key.
func (k Keys) RevokeKey(ctx context.Context, args account.RevokeKeyArgs) (account.KeyResult, error) {
	return k.Auth.RevokeKey(ctx, workflow.Host(), &args)
}
