package service

import (
	"context"
	"errors"
	"time"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// renewalGrace is the time that holders get to renew their leases after an outage, which was not their fault.
const renewalGrace = 3 * time.Second

// runLeaseExpiry ends expired claims every second, until ctx ends. After a start or an outage it first waits for [renewalGrace].
func (s *Service) runLeaseExpiry(ctx context.Context) {
	wasUnreachable := true
	retry.Every(ctx, pollInterval, s.log, "end expired claims", func(ctx context.Context) error {
		if wasUnreachable {
			if err := s.Ping(ctx); err != nil || retry.Sleep(ctx, renewalGrace) != nil {
				return err
			}
		}
		err := s.EndExpiredClaims(ctx)
		wasUnreachable = err != nil
		return err
	})
}

// EndExpiredClaims ends the claims whose lease has run out or whose credential has ended. Each is
// judged again under its task's lock, so a report or heartbeat that came in between stands.
func (s *Service) EndExpiredClaims(ctx context.Context) error {
	var expired []store.ExpiredClaim
	err := s.store.Read(ctx, func(tx *store.Tx) (err error) {
		expired, err = tx.ExpiredClaims()
		return err
	})
	for _, claim := range expired {
		_, failure := s.move(ctx, workflow.System(), store.Target{Task: claim.Task}, func(m *workflow.Move) error {
			if claim.Orphaned {
				m.RevokeClaim(claim.Token, "The holder's credential has expired or was revoked.")
			} else {
				m.Expire()
			}
			return nil
		})
		err = errors.Join(err, failure)
	}
	return err
}
