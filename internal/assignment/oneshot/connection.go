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

// connection is a client of a run's server, together with what has to be cleaned up afterwards: the keys that the run
// created, and the server itself if the run started it.
type connection struct {
	url    string
	client *client.Client
	// embedded is the directory's own server, or nil for one that runs elsewhere.
	embedded    *server.Embedded
	keys        keyManager
	createdKeys []string
}

// keyManager manages keys, through the REST API on a remote server and directly on the directory's own.
type keyManager interface {
	CreateKey(context.Context, account.CreateKeyArgs) (account.KeyResult, error)
	Keys(context.Context, account.ListKeysArgs) (account.KeysResult, error)
	RevokeKey(context.Context, account.RevokeKeyArgs) (account.KeyResult, error)
}

// remoteConnection returns a connection to a server that runs elsewhere.
func remoteConnection(c *client.Client) *connection {
	return &connection{url: c.URL(), client: c, keys: c}
}

// startServer starts the directory's own server, and connects to it with a new key that may write tasks.
func (d Dir) startServer(ctx context.Context, listen string, log *slog.Logger) (*connection, error) {
	embedded, err := server.Embed(ctx, d.Data(), listen, log)
	if err != nil {
		return nil, err
	}
	conn := &connection{url: embedded.URL, embedded: embedded, keys: server.Keys{Embedded: embedded}}
	key, err := conn.createKey(ctx, "baton run", workflow.ScopeWrite, nil)
	if err == nil {
		conn.client, err = client.New(embedded.URL, key)
	}
	if err != nil {
		return nil, errors.Join(err, conn.close())
	}
	return conn, nil
}

// WithServer locks the directory, starts its own server, and calls use with a client of it. The server has stopped and the
// lock is free when it returns. It is for the commands that read a run's task afterwards.
func (d Dir) WithServer(ctx context.Context, listen string, log *slog.Logger, use func(*client.Client) error) error {
	lock, err := d.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	conn, err := d.startServer(ctx, listen, log)
	if err != nil {
		return err
	}
	return errors.Join(use(conn.client), conn.close())
}

// createKey creates a key and returns its secret, which is never written to disk. Closing the connection revokes it.
func (conn *connection) createKey(ctx context.Context, name string, scope workflow.Scope, projects []string) (string, error) {
	// A run that was killed leaves a key of this name. Revoking it also releases its claims, with no wait for their leases.
	if err := conn.revokeKey(ctx, name); err != nil {
		return "", err
	}
	const month = 30 * 24 * 60 * 60
	created, err := conn.keys.CreateKey(ctx, account.CreateKeyArgs{Name: name, Scopes: []workflow.Scope{scope}, Projects: projects, ExpiresInSeconds: new(int64(month))})
	conn.createdKeys = append(conn.createdKeys, name)
	return created.Secret, err
}

// revokeKey revokes any key of this name that is not yet revoked.
func (conn *connection) revokeKey(ctx context.Context, name string) error {
	listed, err := conn.keys.Keys(ctx, account.ListKeysArgs{})
	for _, key := range listed.Keys {
		if key.Name == name && key.RevokedAt == nil && err == nil {
			_, err = conn.keys.RevokeKey(ctx, account.RevokeKeyArgs{Key: fmt.Sprint(key.ID)})
		}
	}
	return err
}

// taskURL returns a task's address in the panel. On the directory's own server it is a link that also signs the user in, once.
func (conn *connection) taskURL(ctx context.Context, task int64) string {
	path := fmt.Sprint("/tasks/", task)
	if conn.embedded != nil {
		if link, err := conn.embedded.SignInLink(ctx, path); err == nil {
			return link
		}
	}
	return conn.url + path
}

// close revokes the keys that the connection created, and stops the server if it is the directory's own.
func (conn *connection) close() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	for _, name := range conn.createdKeys {
		err = errors.Join(err, conn.revokeKey(ctx, name))
	}
	if conn.embedded != nil {
		err = errors.Join(err, conn.embedded.Stop())
	}
	return err
}
