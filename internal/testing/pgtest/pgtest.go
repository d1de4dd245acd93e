// Package pgtest gives each test a database of its own on a real PostgreSQL.
package pgtest

import (
	"context"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/server/localdb"
	"github.com/batonqueue/baton/internal/store"
)

var (
	dataDir   string
	server    *localdb.DB
	databases atomic.Int64
)

const template = "migrated"

// Run runs a package's tests, and then stops the PostgreSQL that they shared. Call it from TestMain.
func Run(m *testing.M) int {
	defer func() {
		if server != nil {
			server.Close()
		}
		_ = os.RemoveAll(dataDir)
	}()
	return m.Run()
}

// start starts the shared PostgreSQL on first use, and migrates the template that [Migrated] copies.
var start = sync.OnceValue(func() (err error) {
	ctx := context.Background()
	if dataDir, err = os.MkdirTemp("", "baton-pgtest-"); err != nil {
		return err
	}
	if server, err = localdb.Serve(ctx, dataDir, slog.Default()); err != nil {
		return err
	}
	// No test crashes this server, so it need not wait for the disk. Tests in parallel have a pool for each of their replicas.
	err = execute(ctx, "ALTER SYSTEM SET fsync = off", "ALTER SYSTEM SET full_page_writes = off", "ALTER SYSTEM SET max_connections = 400", "CREATE DATABASE "+template)
	if err != nil {
		return err
	}
	server.Close()
	if server, err = localdb.Serve(ctx, dataDir, slog.Default()); err != nil {
		return err
	}
	st, err := store.Open(ctx, urlOf(template))
	if err != nil {
		return err
	}
	defer st.Close()
	_, err = st.Migrate(ctx, slog.Default())
	return err
})

// Migrated returns the URL of a new database that has Baton's schema.
func Migrated(t testing.TB) string { return create(t, template) }

// Empty returns the URL of a new database with nothing in it.
func Empty(t testing.TB) string { return create(t, "template0") }

// Connect returns a direct connection, with which a test can inspect or change the data. It closes when the test ends.
func Connect(t testing.TB, url string) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func create(t testing.TB, from string) string {
	t.Helper()
	require.NoError(t, start())
	name := fmt.Sprintf("test_%d", databases.Add(1))
	require.NoError(t, execute(t.Context(), "CREATE DATABASE "+name+" TEMPLATE "+from))
	t.Cleanup(func() { require.NoError(t, execute(context.Background(), "DROP DATABASE "+name+" WITH (FORCE)")) })
	return urlOf(name)
}

func urlOf(database string) string {
	address, _ := url.Parse(server.URL)
	address.Path = "/" + database
	return address.String()
}

func execute(ctx context.Context, statements ...string) error {
	conn, err := pgx.Connect(ctx, server.URL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for _, statement := range statements {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
