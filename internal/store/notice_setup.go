package store

import (
	"time"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/store/db"
)

// NoticeConfig returns where notices go.
func (tx *Tx) NoticeConfig() (notify.Config, error) {
	var settings db.NoticeSettingsRow
	into(tx, &settings, plain((*db.Queries).NoticeSettings), none{})
	rows, err := fetch(tx, plain((*db.Queries).ListDestinations), none{})
	return notify.Config{Muted: settings.Muted, BotToken: settings.BotToken, Destinations: convert(rows, destinationOf)}, err
}

// EditNoticeConfig stores what edit makes of the setup. Edits take turns.
func (tx *Tx) EditNoticeConfig(edit func(notify.Config) (notify.Config, error)) (notify.Config, error) {
	exec(tx, plainExec((*db.Queries).LockNoticeSettings), none{})
	setup, err := tx.NoticeConfig()
	if err != nil {
		return setup, err
	}
	if setup, err = edit(setup); err != nil {
		return setup, err
	}
	exec(tx, (*db.Queries).SetNoticeSettings, db.SetNoticeSettingsParams{Muted: setup.Muted, BotToken: setup.BotToken})
	exec(tx, (*db.Queries).DeleteDestinationsExcept, convert(setup.Destinations, func(d notify.Destination) int64 { return d.ID }))
	for _, d := range setup.Destinations {
		if d.ID != 0 {
			exec(tx, (*db.Queries).UpdateDestination, db.UpdateDestinationParams{ID: d.ID, Address: d.Address, Title: d.Title, Projects: d.Projects, Secret: d.Secret})
			continue
		}
		exec(tx, (*db.Queries).InsertDestination, db.InsertDestinationParams{
			Channel: d.Channel, Address: d.Address, Thread: d.Thread, Title: d.Title, Projects: d.Projects, Secret: d.Secret,
		})
	}
	return tx.NoticeConfig()
}

// MarkHealthy forgets a destination's last failure.
func (tx *Tx) MarkHealthy(destinationID int64) {
	exec(tx, (*db.Queries).MarkDestinationHealthy, destinationID)
}

// MarkFailing keeps a destination's last failure, and holds back its deliveries for the pause.
func (tx *Tx) MarkFailing(destinationID int64, cause string, gaveUp bool, pause time.Duration) {
	exec(tx, (*db.Queries).MarkDestinationFailing, db.MarkDestinationFailingParams{ID: destinationID, Cause: cause, GaveUp: gaveUp, Pause: pause})
}

// LeasePolling returns the bot's token to the one replica that may poll until the lease ends, and nil to the others.
func (tx *Tx) LeasePolling(replica string, lease time.Duration) (notify.Sealed, error) {
	token, err := fetch(tx, (*db.Queries).HoldPolling, db.HoldPollingParams{Replica: replica, Lease: lease})
	return token, orMissing(err, nil)
}

func destinationOf(row db.Destination) notify.Destination {
	return notify.Destination{
		ID: row.ID, Channel: row.Channel, Address: row.Address, Thread: row.Thread, Title: row.Title, Projects: row.Projects, Secret: row.Secret,
		Health: notify.Health{LastError: row.LastError, FailedAt: row.FailedAt, GaveUp: row.GaveUp}, NotBefore: row.NotBefore,
	}
}
