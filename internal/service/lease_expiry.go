package service

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	// renewalGrace is the time that holders get to renew their leases after an outage, which was not their fault.
	renewalGrace = 3 * time.Second
	// shortestOutage is the gap between two polls that counts as an outage.
	shortestOutage = 3 * pollInterval
)

// runLeaseExpiry ends expired claims every second, until ctx ends. Leases are spared for [renewalGrace] after any time in which
// this server could not renew them: before it started, while the database failed, and while it was asleep or frozen.
//
// Gaps are measured by the database's clock, as leases are. This process's monotonic clock stands still while the machine sleeps.
func (s *Service) runLeaseExpiry(ctx context.Context) {
	var lastPoll, graceEnd time.Time
	// inGrace notes a poll, and starts the grace if an outage came before it.
	inGrace := func(now time.Time) bool {
		if now.Sub(lastPoll).Abs() > shortestOutage {
			graceEnd = now.Add(renewalGrace)
		}
		lastPoll = now
		return now.Before(graceEnd)
	}
	retry.Every(ctx, pollInterval, s.log, "end expired claims", func(ctx context.Context) error {
		err := s.Ping(ctx)
		if err == nil {
			err = s.endClaims(ctx, inGrace)
		}
		if err != nil {
			lastPoll = time.Time{}
		}
		return err
	})
}

// EndExpiredClaims ends the claims whose lease has run out or whose credential has ended, with no grace.
func (s *Service) EndExpiredClaims(ctx context.Context) error {
	return s.endClaims(ctx, func(time.Time) bool { return false })
}

// EndOrphanedClaims ends the claims whose credential has ended, and leaves leases to the running servers.
func (s *Service) EndOrphanedClaims(ctx context.Context) error {
	return s.endClaims(ctx, func(time.Time) bool { return true })
}

// endClaims ends the claims whose credential has ended, and those whose lease has run out unless spareLeases says so for the time at
// which they were listed. Each is judged again under its task's lock, so a report or heartbeat that came in between stands.
func (s *Service) endClaims(ctx context.Context, spareLeases func(now time.Time) bool) error {
	var now time.Time
	var expired []store.ExpiredClaim
	err := s.store.Read(ctx, func(tx *store.Tx) (err error) {
		if now, err = tx.Now(); err != nil {
			return err
		}
		expired, err = tx.ExpiredClaims()
		return err
	})
	if err != nil {
		return err
	}
	if spareLeases(now) {
		expired = slices.DeleteFunc(expired, func(claim store.ExpiredClaim) bool { return !claim.Orphaned })
	}
	// One task that fails must not keep the claims on the others from ending.
	for _, claim := range expired {
		err = errors.Join(err, s.write(ctx, func(tx *moveTx) error { return tx.endClaim(claim) }))
	}
	return err
}

// endClaim ends a claim that was listed as expired, if it still is, and counts the run that its holder has left under way.
func (tx *moveTx) endClaim(claim store.ExpiredClaim) error {
	_, err := tx.apply(access.System(), store.Target{Task: claim.Task}, func(m *workflow.Move) error {
		if claim.Orphaned {
			m.RevokeClaim(claim.Token, "The holder's credential has expired or was revoked, or no longer reaches this project.")
		} else {
			m.Expire()
		}
		if m.Before.Claim == nil || m.Task.Claim != nil {
			return nil
		}
		ofClaim, err := tx.RunsOfClaim(m.Before.Claim.Token)
		runs.CountAbandoned(m, ofClaim)
		return err
	})
	return err
}
