package store

import (
	"time"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/store/db"
)

// NoticeConfig returns where notices go.
func (tx *Tx) NoticeConfig() (notify.Config, error) {
	var settings db.NoticeSettingsRow
	queueFetch(tx, &settings, noArgs((*db.Queries).NoticeSettings), none{})
	rows, err := fetch(tx, noArgs((*db.Queries).ListDestinations), none{})
	return notify.Config{
		Muted: settings.Muted, BotToken: settings.BotToken, Bot: notify.BotState{Username: settings.BotUsername, Error: settings.BotError},
		Destinations: convert(rows, destinationOf),
		Schedule:     notify.Schedule{Hour: settings.DigestHour, TimeZone: settings.TimeZone, DueAt: settings.DigestDueAt, SentAt: settings.DigestSentAt},
	}, err
}

// EditNoticeConfig locks the config, stores what edit makes of it, and returns it as stored.
func (tx *Tx) EditNoticeConfig(edit func(notify.Config) (notify.Config, error)) (notify.Config, error) {
	queueExec(tx, noArgsExec((*db.Queries).LockNoticeSettings), none{})
	config, err := tx.NoticeConfig()
	if err != nil {
		return config, err
	}
	if config, err = edit(config); err != nil {
		return config, err
	}
	queueExec(tx, (*db.Queries).SetNoticeSettings, db.SetNoticeSettingsParams{Muted: config.Muted, BotToken: config.BotToken})
	queueExec(tx, (*db.Queries).SetDigestSchedule, db.SetDigestScheduleParams{
		TimeZone: config.Schedule.TimeZone, DigestHour: config.Schedule.Hour, DigestDueAt: config.Schedule.DueAt, DigestSentAt: config.Schedule.SentAt,
	})
	queueExec(tx, (*db.Queries).DeleteDestinationsExcept, convert(config.Destinations, func(d notify.Destination) int64 { return d.ID }))
	for _, d := range config.Destinations {
		if d.ID != 0 {
			queueExec(tx, (*db.Queries).UpdateDestination, db.UpdateDestinationParams{ID: d.ID, Address: d.Address, Title: d.Title, Projects: d.Projects, Secret: d.Secret})
			continue
		}
		queueExec(tx, (*db.Queries).InsertDestination, db.InsertDestinationParams{
			Channel: d.Channel, Address: d.Address, Thread: d.Thread, Title: d.Title, Projects: d.Projects, Secret: d.Secret,
		})
	}
	queueExec(tx, noArgsExec((*db.Queries).MarkPrivateChats), none{})
	return tx.NoticeConfig()
}

// SetBotState keeps what Telegram last said about the bot.
func (tx *Tx) SetBotState(state notify.BotState) {
	queueExec(tx, (*db.Queries).SetBotState, db.SetBotStateParams{BotUsername: state.Username, BotError: state.Error})
}

// MarkHealthy forgets a destination's last failure.
func (tx *Tx) MarkHealthy(destinationID int64) {
	queueExec(tx, (*db.Queries).MarkDestinationHealthy, destinationID)
}

// MarkFailing keeps a destination's last failure, and holds back its deliveries for the pause.
// gaveUp says whether the notice was dropped. With nil, what is stored about that stays.
func (tx *Tx) MarkFailing(destinationID int64, cause string, gaveUp *bool, pause time.Duration) {
	queueExec(tx, (*db.Queries).MarkDestinationFailing, db.MarkDestinationFailingParams{ID: destinationID, Cause: cause, GaveUp: gaveUp, Pause: pause})
}

// LeasePolling takes or renews the right to poll Telegram. It returns the bot's token to the one replica that has it, and nil to the others.
func (tx *Tx) LeasePolling(replica string, lease time.Duration) (notify.Sealed, error) {
	token, err := fetch(tx, (*db.Queries).LeasePolling, db.LeasePollingParams{Replica: replica, Lease: lease})
	return token, orMissing(err, nil)
}

func destinationOf(row db.ListDestinationsRow) notify.Destination {
	return notify.Destination{
		ID: row.ID, Channel: row.Channel, Address: row.Address, Thread: row.Thread, Title: row.Title, Projects: row.Projects, Secret: row.Secret,
		Health: notify.Health{LastError: row.LastError, FailedAt: row.FailedAt, GaveUp: row.GaveUp}, NotBefore: row.NotBefore, PersonProjects: row.PersonProjects,
	}
}
