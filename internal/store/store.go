// Package store keeps Baton's data in PostgreSQL. Package workflow decides every move. Rules that apply to many rows at once
// are here, in SQL: the stalls (waits.sql) and which of them are announced (queries/waits.sql), the next stage on offer (LockNext),
// whether a credential has ended, and what counts as usage.
//
// Locks are taken in one order, which is why moves cannot deadlock: the graph, a request id,
// tasks, and last a project. Only the holder of the graph lock may wait for a second task.
// A transaction that moves share holds several tasks, and waits for none.
package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/batonqueue/baton/internal/support/refusal"
)

const (
	defaultPoolSize = 16
	connectTimeout  = 3 * time.Second
	oldestVersion   = 15
)

// Store is a pool of connections to Baton's database.
type Store struct {
	pool     *pgxpool.Pool
	watchdog *watchdog
	storage  storageHealth
	batcher  batcher
	// projects has a [knownProject] by each id.
	projects sync.Map
}

// Open connects to PostgreSQL. The schema is left as it is; see [Store.Migrate].
func Open(ctx context.Context, url string) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The parser's message can quote the password.
		return nil, errors.New("the database URL is not valid; write it as postgres://user:password@host:5432/database")
	}
	if neonPooledHost.MatchString(config.ConnConfig.Host) {
		return nil, errNeonPooled
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	if config.PingTimeout == 0 {
		config.PingTimeout = connectTimeout
	}
	config.ConnConfig.RuntimeParams["application_name"] = "baton"
	config.AfterConnect = setUpSession

	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connect to the database: %w", err)
	}
	if err := checkServer(ctx, pool); err != nil {
		pool.Close()
		return nil, err
	}
	return &Store{pool: pool, watchdog: newWatchdog(pool)}, nil
}

// setUpSession limits idle transactions, so that a frozen replica cannot hold a lock for ever. It also switches off JIT compilation,
// which a long queue's estimates would start for each claim, at fifty times the claim's own cost.
// Both are set by statements, because PgBouncer refuses them as parameters of the connection.
func setUpSession(ctx context.Context, conn *pgx.Conn) error {
	return withTimeout(ctx, conn.Config().ConnectTimeout, func(ctx context.Context) error {
		_, err := conn.Exec(ctx, "SET idle_in_transaction_session_timeout = '10s'; SET jit = off")
		return err
	})
}

func checkServer(ctx context.Context, pool *pgxpool.Pool) error {
	if err := requireOwnSessions(ctx, pool); err != nil {
		return err
	}
	var major int
	var encoding string
	err := pool.QueryRow(ctx, "SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding')").Scan(&major, &encoding)
	switch {
	case err != nil:
		return fmt.Errorf("connect to the database: %w", err)
	case major < oldestVersion:
		return fmt.Errorf("the database runs PostgreSQL %d; Baton needs %d or later. Upgrade it, or leave out the database URL for a private one", major, oldestVersion)
	case encoding != "UTF8":
		return fmt.Errorf("the database's encoding is %s; Baton needs UTF8", encoding)
	default:
		return nil
	}
}

// Pool returns the connections for River, which runs its own queries.
func (s *Store) Pool() *pgxpool.Pool { return s.pool }

// Close waits for running transactions and closes the connections.
func (s *Store) Close() { s.pool.Close() }

func unavailable(cause error) error {
	return &refusal.Error{Reason: refusal.Unavailable, Detail: "the database cannot be reached just now", Cause: cause}
}
