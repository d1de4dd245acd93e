package server

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/server/localdb"
	"github.com/batonqueue/baton/internal/service"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/transport/panel"
)

// Host is a command's hold on a server of its own machine: the server's database and its address. Whoever can open the database
// is an admin, so a Host makes keys and sign-ins with no credential.
type Host struct {
	Backend *Backend
	Address Address
}

// Join opens the database of the server that [Running] found. Close the result's Backend.
// It refuses the database of an older server, which a migration would pull from under it.
func Join(ctx context.Context, dataDir string, address Address, log *slog.Logger) (Host, error) {
	backend := &Backend{}
	if err := backend.join(ctx, dataDir, log); err != nil {
		backend.Close()
		return Host{}, err
	}
	backend.Auth.Issuer = address.Public
	return Host{Backend: backend, Address: address}, nil
}

func (b *Backend) join(ctx context.Context, dataDir string, log *slog.Logger) error {
	if err := b.connect(ctx, Storage{DataDir: dataDir}, log, localdb.AttachExisting); err != nil {
		return err
	}
	contents, err := b.store.Contents(ctx)
	if err != nil {
		return err
	}
	if contents.Schema < contents.KnownSchema {
		return refusal.New(refusal.Conflict, "the server that runs on %s is an older baton than this one; restart it first", dataDir)
	}
	return b.openServices(ctx, log, service.Options{}, auth.Options{})
}

// Link returns a link that signs in the person who started the command, once, and leads to path. It is a secret.
// Where that could be any of several people, it returns the page's plain address, which asks for a password, and signsIn is false.
func (h Host) Link(ctx context.Context, path string, lifetime time.Duration) (link string, signsIn bool, err error) {
	token, err := h.Backend.Auth.NewEntryToken(ctx, lifetime)
	if refusal.ReasonOf(err) == refusal.PersonOnly {
		return h.Address.Public + path, false, nil
	}
	if err != nil {
		return "", false, err
	}
	query := url.Values{"token": {token}, "next": {path}}
	return h.Address.Public + panel.EntryPath + "?" + query.Encode(), true, nil
}

// AsOwner calls use with a client that acts as the person who started the command, and revokes its tokens afterwards.
func (h Host) AsOwner(ctx context.Context, use func(*client.Client) error) error {
	tokens := h.OwnerTokens()
	c, err := client.NewWithTokens(h.Address.Local, tokens.Token)
	if err != nil {
		return err
	}
	useErr := use(c)
	// The tokens are revoked after Ctrl-C too.
	revokeErr := tokens.Revoke(context.WithoutCancel(ctx))
	return errors.Join(useErr, revokeErr)
}

// OwnerTokens are those with which a command acts as the person who started it. They exist only in this process's memory.
type OwnerTokens struct {
	auth *auth.Auth

	mu     sync.Mutex
	tokens []string
	issued time.Time
}

// OwnerTokens returns a source of the owner's tokens, which the caller revokes.
func (h Host) OwnerTokens() *OwnerTokens { return &OwnerTokens{auth: h.Backend.Auth} }

// Token returns a valid token.
func (o *OwnerTokens) Token(ctx context.Context) (string, error) {
	// A token is replaced well before it expires.
	const renewAfter = 5 * time.Minute
	o.mu.Lock()
	defer o.mu.Unlock()
	if time.Since(o.issued) > renewAfter {
		token, err := o.auth.NewOwnerToken(ctx)
		if err != nil {
			return "", err
		}
		o.tokens = append(o.tokens, token)
		// A token expires by the wall clock. Round drops the monotonic one, which stands still while the machine sleeps.
		o.issued = time.Now().Round(0)
	}
	return o.tokens[len(o.tokens)-1], nil
}

// Revoke revokes each token that was handed out.
func (o *OwnerTokens) Revoke(ctx context.Context) (err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, token := range o.tokens {
		err = errors.Join(err, o.auth.Revoke(ctx, token))
	}
	return err
}
