package store

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// probeAfter is how long a transaction runs before the watchdog checks that the database still answers.
const probeAfter = time.Second

// watchdog fails all transactions at once when the database has gone silent. It tells that from a busy one by
// opening a new connection. A database that refuses connections needs no watchdog: each caller learns that at once.
type watchdog struct {
	pool *pgxpool.Pool

	mu sync.Mutex
	// alive ends when the database is found silent, and is replaced when it is back.
	alive       context.Context
	cancelAlive context.CancelFunc
	probing     bool
}

func newWatchdog(pool *pgxpool.Pool) *watchdog {
	w := &watchdog{pool: pool}
	w.alive, w.cancelAlive = context.WithCancel(context.Background())
	return w
}

// aliveContext returns a context that ends when the database is found silent.
func (w *watchdog) aliveContext() context.Context {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.alive
}

// startProbe starts a probe, unless one is under way.
func (w *watchdog) startProbe() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.probing {
		w.probing = true
		go func() { w.finishProbe(w.probe()) }()
	}
}

func (w *watchdog) probe() (silent bool) {
	conn, err := pgconn.ConnectConfig(context.Background(), &w.pool.Config().ConnConfig.Config)
	if err == nil {
		_ = conn.Close(context.Background())
	}
	failure, ok := errors.AsType[net.Error](err)
	return ok && failure.Timeout() || pgconn.Timeout(err)
}

// finishProbe ends the running transactions if the database was silent, and lets new ones start if it is back.
func (w *watchdog) finishProbe(silent bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.probing = false
	if silent {
		w.cancelAlive()
		w.pool.Reset()
	} else if w.alive.Err() != nil {
		w.alive, w.cancelAlive = context.WithCancel(context.Background())
	}
}
