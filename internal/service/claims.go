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
	result.Claimed, err = s.takeOrWait(ctx, claimRequest{actor, workflow.OfferWork, args.NextArgs, func(tx *moveTx, m *workflow.Move) error {
		if m.Project.MaxActive > 0 {
			project, inProgress, err := tx.LockAndCountInProgress(m.Project)
			if err != nil {
				return err
			}
			if !project.HasRoom(inProgress) {
				return store.ErrContended
			}
		}
		return asContended(m.Claim(args, rand.Text()))
	}})
	return result, err
}

// NextReview reserves the next stage that the actor may judge, waiting for one if asked to.
func (s *Service) NextReview(ctx context.Context, actor workflow.Actor, args *workflow.ReviewArgs) (result workflow.ReviewResult, err error) {
	if actor, err = workflow.Admit(actor, args); err != nil {
		return result, err
	}
	result.Review, err = s.takeOrWait(ctx, claimRequest{actor, workflow.OfferReview, args.NextArgs, func(tx *moveTx, m *workflow.Move) (err error) {
		if err := m.Reserve(args, rand.Text()); err != nil {
			return asContended(err)
		}
		stage := m.Task.Current()
		stage.Diff, err = tx.Diff(stage.ID)
		return err
	}})
	return result, err
}

// asContended turns the rules' refusal of a task that the query offered into [store.ErrContended],
// since the task or its project changed in between.
func asContended(refusal error) error {
	if refusal != nil {
		return store.ErrContended
	}
	return nil
}

// claimRequest is one caller's request for work or for a review.
type claimRequest struct {
	actor workflow.Actor
	offer workflow.Offer
	args  workflow.NextArgs
	grant func(*moveTx, *workflow.Move) error
}

func (request claimRequest) requestKey() store.Request {
	return requestOf(request.actor, string(request.offer), request.args.Retryable)
}

// takeOrWait takes the next stage, and waits for one if the caller asked to. It holds no connection while it waits.
func (s *Service) takeOrWait(ctx context.Context, request claimRequest) (pack *workflow.Package, err error) {
	if !request.args.Waits() {
		return s.takeNext(ctx, request)
	}
	release, err := s.AcquireWaitSlot(request.actor)
	if err != nil {
		return nil, err
	}
	defer release()
	// Joining before the first try leaves no moment in which new work could be missed.
	waiter := s.waiters.join(request.offer, projectFilter(request.actor, request.args.Project), request.actor.Identity())
	defer func() { s.waiters.leave(waiter, pack != nil || err != nil) }()
	deadline := time.After(time.Duration(request.args.WaitSeconds) * time.Second)
	for {
		if pack, err = s.takeNext(ctx, request); pack != nil || err != nil {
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

// A claim tries again this often, with growing pauses, while all candidates are locked. A task that a comment
// or an edit holds for a moment should not make the queue look empty.
const (
	contendedTries = 8
	contendedPause = 2 * time.Millisecond
)

// takeNext takes the first stage on offer without waiting, and returns nil when there is none.
func (s *Service) takeNext(ctx context.Context, request claimRequest) (*workflow.Package, error) {
	for contended := 0; contended < contendedTries; {
		pack, granted, err := s.tryTake(ctx, request)
		switch {
		case errors.Is(err, store.ErrNothingOffered):
			return nil, nil
		case errors.Is(err, store.ErrContended):
			_ = retry.Sleep(ctx, time.Duration(contended)*contendedPause)
			contended++
		case err != nil:
			return nil, err
		case granted && ctx.Err() != nil:
			return nil, errors.Join(ctx.Err(), s.undoClaim(context.WithoutCancel(ctx), request, pack))
		case pack != nil:
			return pack, nil
		}
		// Otherwise the head of the queue was blocked at its budget, and the next one is due.
	}
	return nil, nil
}

// tryTake makes one try at the head of the queue, in one transaction. granted is false when it made no new claim:
// for the repeat of a request, and for a task that was blocked at its budget.
func (s *Service) tryTake(ctx context.Context, request claimRequest) (pack *workflow.Package, granted bool, err error) {
	err = s.write(ctx, func(tx *moveTx) (err error) {
		pack, err = oncePerRequest(tx, request.requestKey(), func() (*workflow.Package, error) {
			loaded, err := tx.LockNext(request.offer, request.actor, projectFilter(request.actor, request.args.Project))
			if errors.Is(err, store.ErrNothingOffered) {
				if err := checkFilter(tx.Tx, request.actor, request.args.Project); err != nil {
					return nil, err
				}
			}
			if err != nil {
				return nil, err
			}
			move := loaded.Move(request.actor)
			if err := request.grant(tx, move); err != nil {
				return nil, err
			}
			// A caller that has gone by now need leave no trace.
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			granted = move.Task.Claim != nil
			return move.Package(), tx.save(move)
		})
		return err
	})
	return pack, granted, err
}

// undoClaim ends a claim whose caller went away while it was committing, unless their retry has been given it.
func (s *Service) undoClaim(ctx context.Context, request claimRequest, pack *workflow.Package) error {
	return s.write(ctx, func(tx *moveTx) error {
		if request.args.RequestID != "" {
			if forgotten, err := tx.DeleteResult(request.requestKey()); err != nil || !forgotten {
				return err
			}
		}
		_, err := tx.apply(workflow.System(), store.Target{Task: pack.Task.Ref}, func(m *workflow.Move) error {
			m.RevokeClaim(pack.Claim, "The caller went away before it got the claim.")
			return nil
		})
		return err
	})
}
