package oneshot

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/server"
	"github.com/batonqueue/baton/internal/workflow"
)

// Connection is the way to a run's server.
type Connection struct {
	URL    string
	Client *client.Client
	// own is nil for a server that runs elsewhere.
	own  *server.Embedded
	keys keyMaker
	made []string
}

type keyMaker interface {
	CreateKey(context.Context, account.CreateKeyArgs) (account.KeyResult, error)
	Keys(context.Context, account.ListKeysArgs) (account.KeysResult, error)
	RevokeKey(context.Context, account.RevokeKeyArgs) (account.KeyResult, error)
}

// Shared is a link to a server that runs elsewhere.
func Shared(c *client.Client) *Connection {
	return &Connection{URL: c.URL(), Client: c, keys: c}
}

// Serve starts the directory's own server.
func (d Dir) Serve(ctx context.Context, listen string, log *slog.Logger) (*Connection, error) {
	own, err := server.Embed(ctx, d.Data(), listen, log)
	if err != nil {
		return nil, err
	}
	l := &Connection{URL: own.URL, own: own, keys: server.Keys{Embedded: own}}
	key, err := l.key(ctx, "baton run", workflow.ScopeWrite, nil)
	if err == nil {
		l.Client, err = client.New(own.URL, key)
	}
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// WithServer locks the directory, starts its own server, and calls use with a client of it. The server has stopped and the
// lock is free when it returns. It is for the commands that read a run's task afterwards.
func (d Dir) WithServer(ctx context.Context, listen string, log *slog.Logger, use func(*client.Client) error) error {
	lock, err := d.Lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	conn, err := d.Serve(ctx, listen, log)
	if err != nil {
		return err
	}
	return errors.Join(use(conn.Client), conn.Close())
}

// key makes one that is kept nowhere but in memory.
func (l *Connection) key(ctx context.Context, name string, scope workflow.Scope, projects []string) (string, error) {
	// Revoking a dead run's key also releases its claims, with no wait for their leases.
	if err := l.revoke(ctx, name); err != nil {
		return "", err
	}
	const month = 30 * 24 * 60 * 60
	created, err := l.keys.CreateKey(ctx, account.CreateKeyArgs{Name: name, Scopes: []workflow.Scope{scope}, Projects: projects, ExpiresInSeconds: new(int64(month))})
	l.made = append(l.made, name)
	return created.Secret, err
}

func (l *Connection) revoke(ctx context.Context, name string) error {
	listed, err := l.keys.Keys(ctx, account.ListKeysArgs{})
	for _, key := range listed.Keys {
		if key.Name == name && key.RevokedAt == nil && err == nil {
			_, err = l.keys.RevokeKey(ctx, account.RevokeKeyArgs{Key: fmt.Sprint(key.ID)})
		}
	}
	return err
}

// page returns a task's address in the panel. On the directory's own server it signs in too.
func (l *Connection) page(ctx context.Context, task int64) string {
	path := fmt.Sprint("/tasks/", task)
	if l.own != nil {
		if link, err := l.own.SignInLink(ctx, path); err == nil {
			return link
		}
	}
	return l.URL + path
}

// Close revokes the keys that it made, and stops the server if it started it.
func (l *Connection) Close() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	for _, name := range l.made {
		err = errors.Join(err, l.revoke(ctx, name))
	}
	if l.own != nil {
		err = errors.Join(err, l.own.Stop())
	}
	return err
}
