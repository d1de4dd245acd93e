package service

import (
	"cmp"
	"context"
	"time"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/reports"
	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
)

// Digest returns what has happened in a period.
func (s *Service) Digest(ctx context.Context, actor access.Actor, args *reports.DigestArgs) (reports.Digest, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (digest reports.Digest, err error) {
		if err := checkFilter(tx, actor, args.Project); err != nil {
			return digest, err
		}
		now, err := localTime(tx, "")
		if err != nil {
			return digest, err
		}
		digest, err = tx.Digest(projectFilter(actor, args.Project), args.Since.Start(now), now.UTC(), args.Limit)
		if err != nil || digest.Running.Count == 0 {
			return digest, err
		}
		runners, err := listRunners(tx, actor)
		for i, task := range digest.Running.Tasks {
			state, _ := runs.Situation{Runners: runners}.HolderState(task.ID)
			digest.Running.Tasks[i].Detail = cmp.Or(state.Detail, task.Detail)
		}
		return digest, err
	})
}

// UnseenSince returns the time up to which a person has marked what happened as seen. For one who never has, it is a day before
// their first look, and stays there until they do.
func (s *Service) UnseenSince(ctx context.Context, actor access.Actor) (since time.Time, err error) {
	seenAt, err := store.ReadResult(ctx, s.store, func(tx *store.Tx) (*time.Time, error) { return tx.SeenAt(actor.PersonID) })
	if err != nil {
		return since, err
	}
	if seenAt != nil {
		return *seenAt, nil
	}
	since = time.Now().Add(-24 * time.Hour).Truncate(time.Second)
	if err := s.MarkSeen(ctx, actor, since); err != nil && ctx.Err() == nil {
		// The page can still be read while the database takes no writes.
		s.log.Warn("a first visit was not recorded", "error", err)
	}
	return since, nil
}

// MarkSeen records that a person has seen what happened until this time.
func (s *Service) MarkSeen(ctx context.Context, actor access.Actor, until time.Time) error {
	return s.store.Write(ctx, func(tx *store.Tx) error {
		tx.SaveSeenAt(actor.PersonID, until)
		return nil
	})
}

// queueDailyDigest queues a digest for each destination if its hour has come. The schedule moves on in the same transaction,
// under its lock, so a day has one digest however many replicas look and whenever they restart.
func (s *Service) queueDailyDigest(ctx context.Context) error {
	return s.store.Write(ctx, func(tx *store.Tx) error {
		due, err := tx.DigestIsDue()
		if err != nil || !due {
			return err
		}
		now, err := localTime(tx, time.UTC.String())
		if err != nil {
			return err
		}
		_, err = tx.EditNoticeConfig(func(config notify.Config) (notify.Config, error) {
			since, after, due := config.Schedule.Advance(now)
			config.Schedule = after
			if !due {
				return config, nil
			}
			return config, queueDigests(tx, config, since.UTC(), now)
		})
		return err
	})
}

// queueDigests gives each destination that can be reached a digest of its own projects.
func queueDigests(tx *store.Tx, config notify.Config, since, now time.Time) error {
	for _, to := range config.Destinations {
		if config.SecretOf(to) == nil {
			continue
		}
		digest, err := tx.Digest(to.Reach(), since, now, reports.DefaultDigestTasks)
		if err != nil {
			return err
		}
		tx.QueueDigest(to, digest)
	}
	return nil
}
