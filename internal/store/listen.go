package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/batonqueue/baton/internal/store/db"
)

// The listener pings after this much silence, because a connection that was cut without being closed is just silent.
const (
	quietBeforePing = 3 * time.Second
	pingTimeout     = 2 * time.Second
)

// Notify sends payload to every [Store.Listen] when the transaction commits.
func (tx *Tx) Notify(payload string) { queueExec(tx, (*db.Queries).NotifyReplicas, payload) }

// Listen passes on notifications, from a connection of its own, until that fails or ctx ends.
func (s *Store) Listen(ctx context.Context, receive func(payload string)) error {
	config := s.pool.Config().ConnConfig
	config.RuntimeParams["application_name"] = "baton-listener"
	config.OnNotification = func(_ *pgconn.PgConn, notification *pgconn.Notification) { receive(notification.Payload) }
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)

	// Repeating LISTEN changes nothing, so it serves as the ping too.
	listen := func(ctx context.Context) error {
		const sql = "LISTEN baton"
		if _, err := conn.Exec(ctx, sql); err != nil {
			return queryError(sql, err)
		}
		return nil
	}
	for {
		if err := withTimeout(ctx, pingTimeout, listen); err != nil {
			return err
		}
		var err error
		for err == nil {
			err = withTimeout(ctx, quietBeforePing, conn.PgConn().WaitForNotification)
		}
		if !pgconn.Timeout(err) {
			return err
		}
	}
}

func withTimeout(ctx context.Context, timeout time.Duration, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return call(ctx)
}
