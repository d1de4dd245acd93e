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

// suspectAfter is how long a transaction runs before the watchdog looks at the database.
const suspectAfter = time.Second

// watchdog tells a database that has gone silent from one that is busy, by opening a new connection.
// One that refuses needs no watchdog: each caller learns that at once.
type watchdog struct {
	pool *pgxpool.Pool

	mu sync.Mutex
	// answering ends when the database is found silent, and is replaced when it is back.
	answering context.Context
	silence   context.CancelFunc
	probing   bool
}

func newWatchdog(pool *pgxpool.Pool) *watchdog {
	w := &watchdog{pool: pool}
	w.answering, w.silence = context.WithCancel(context.Background())
	return w
}

func (w *watchdog) whileAnswering() context.Context {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.answering
}

// suspect starts a probe, unless one is under way.
func (w *watchdog) suspect() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.probing {
		w.probing = true
		go func() { w.conclude(w.probe()) }()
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

func (w *watchdog) conclude(silent bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.probing = false
	if silent {
		w.silence()
		w.pool.Reset()
	} else if w.answering.Err() != nil {
		w.answering, w.silence = context.WithCancel(context.Background())
	}
}
