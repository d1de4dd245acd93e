package service

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// Claim hands out the next stage to work on, waiting for one if asked to.
func (s *Service) Claim(ctx context.Context, actor workflow.Actor, args *workflow.ClaimArgs) (result workflow.ClaimResult, err error) {
	if actor, err = workflow.Admit(actor, args); err != nil {
		return result, err
	}
	result.Claimed, err = s.handOut(ctx, handout{actor, workflow.OfferWork, args.NextArgs, func(u *unit, m *workflow.Move) error {
		if m.Project.MaxActive > 0 {
			project, inProgress, err := u.LockAndCountInProgress(m.Project)
			if err != nil {
				return err
			}
			if !project.HasRoom(inProgress) {
				return store.ErrContended
			}
		}
		return lostRace(m.Claim(args, rand.Text()))
	}})
	return result, err
}

// NextReview reserves the next stage that the actor may judge, waiting for one if asked to.
func (s *Service) NextReview(ctx context.Context, actor workflow.Actor, args *workflow.ReviewArgs) (result workflow.ReviewResult, err error) {
	if actor, err = workflow.Admit(actor, args); err != nil {
		return result, err
	}
	result.Review, err = s.handOut(ctx, handout{actor, workflow.OfferReview, args.NextArgs, func(u *unit, m *workflow.Move) (err error) {
		if err := m.Reserve(args, rand.Text()); err != nil {
			return lostRace(err)
		}
		stage := m.Task.Current()
		stage.Diff, err = u.Diff(stage.ID)
		return err
	}})
	return result, err
}

// lostRace covers a task that the query offered and the rules refuse: it changed in between.
func lostRace(refusal error) error {
	if refusal != nil {
		return store.ErrContended
	}
	return nil
}

// handout is one caller's request for work or for a review.
type handout struct {
	actor workflow.Actor
	offer workflow.Offer
	args  workflow.NextArgs
	grant func(*unit, *workflow.Move) error
}

func (h handout) request() store.Request {
	return requestOf(h.actor, string(h.offer), h.args.Retryable)
}

// handOut holds no connection while it waits.
func (s *Service) handOut(ctx context.Context, h handout) (pack *workflow.Package, err error) {
	if !h.args.Waits() {
		return s.takeNext(ctx, h)
	}
	leave, err := s.AcquireWaitSlot(h.actor)
	if err != nil {
		return nil, err
	}
	defer leave()
	// Joining before the first try leaves no moment in which an opening could be missed.
	waiter := s.waiters.join(h.offer, reach(h.actor, h.args.Project), h.actor.Identity())
	defer func() { s.waiters.leave(waiter, pack != nil || err != nil) }()
	deadline := time.After(time.Duration(h.args.WaitSeconds) * time.Second)
	for {
		if pack, err = s.takeNext(ctx, h); pack != nil || err != nil {
			return pack, err
		}
		select {
		case <-waiter.woken:
		case <-deadline:
			return nil, nil
		case <-s.draining:
			return nil, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// A task that a comment or an edit holds for a moment should not make the queue look empty.
const (
	contendedTries = 8
	contendedPause = 2 * time.Millisecond
)

// takeNext returns nil when there is nothing to take.
func (s *Service) takeNext(ctx context.Context, h handout) (*workflow.Package, error) {
	for contended := 0; contended < contendedTries; {
		pack, granted, err := s.tryHead(ctx, h)
		switch {
		case errors.Is(err, store.ErrNothingOffered):
			return nil, nil
		case errors.Is(err, store.ErrContended):
			_ = retry.Sleep(ctx, time.Duration(contended)*contendedPause)
			contended++
		case err != nil:
			return nil, err
		case granted && ctx.Err() != nil:
			return nil, errors.Join(ctx.Err(), s.giveBack(context.WithoutCancel(ctx), h, pack))
		case pack != nil:
			return pack, nil
		}
		// Otherwise the head of the queue was blocked at its budget, and the next one is due.
	}
	return nil, nil
}

// tryHead's granted is false for the repeat of a request.
func (s *Service) tryHead(ctx context.Context, h handout) (pack *workflow.Package, granted bool, err error) {
	err = s.write(ctx, func(u *unit) (err error) {
		pack, err = once(u, h.request(), func() (*workflow.Package, error) {
			loaded, err := u.LockNext(h.offer, h.actor, reach(h.actor, h.args.Project))
			if errors.Is(err, store.ErrNothingOffered) {
				if err := checkFilter(u.Tx, h.actor, h.args.Project); err != nil {
					return nil, err
				}
			}
			if err != nil {
				return nil, err
			}
			move := loaded.Move(h.actor)
			if err := h.grant(u, move); err != nil {
				return nil, err
			}
			// A caller that has gone by now need leave no trace.
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			granted = move.Task.Claim != nil
			return move.Package(), u.save(move)
		})
		return err
	})
	return pack, granted, err
}

// giveBack undoes a claim whose caller went away while it was committing, unless their retry has it.
func (s *Service) giveBack(ctx context.Context, h handout, pack *workflow.Package) error {
	return s.write(ctx, func(u *unit) error {
		if h.args.RequestID != "" {
			if forgotten, err := u.DeleteResult(h.request()); err != nil || !forgotten {
				return err
			}
		}
		_, err := u.apply(workflow.System(), store.Target{Task: pack.Task.Ref}, func(m *workflow.Move) error {
			m.RevokeClaim(pack.Claim, "The caller went away before it got the claim.")
			return nil
		})
		return err
	})
}
