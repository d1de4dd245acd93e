package service

import (
	"context"
	"errors"
	"time"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// countLate runs [workflow.Move.CountLate] if a move that carries usage has been refused, and returns that move's error.
// If the usage cannot be stored it returns that error instead, so that the caller sends the move again.
func (s *Service) countLate(ctx context.Context, actor access.Actor, target store.Target, args any, moveErr error) error {
	spender, ok := args.(workflow.Spender)
	refused, isRefusal := errors.AsType[*refusal.Error](moveErr)
	if !ok || !isRefusal || refused.Reason == refusal.Unavailable || !spender.Spending().Usage.Counts() {
		return moveErr
	}
	target.Revision = 0
	_, err := s.move(ctx, actor, target, func(m *workflow.Move) error {
		m.CountLate(spender.Spending())
		return nil
	})
	if err != nil {
		return err
	}
	return moveErr
}

// finishAndCountRun is [Service.FinishRun] for a run that has used something, which it books in the same transaction.
func (s *Service) finishAndCountRun(ctx context.Context, actor access.Actor, args *runs.FinishRunArgs) (result runs.RunResult, err error) {
	actor, err = access.Admit(actor, args)
	if err != nil {
		return result, err
	}
	err = s.write(ctx, func(tx *moveTx) error {
		run, err := visibleRun(tx.Tx, actor, args.Run)
		if err != nil {
			return err
		}
		// The task is locked before its run, as when it is deleted.
		_, err = tx.apply(actor, store.Target{Task: run.TaskRef}, func(m *workflow.Move) (err error) {
			var now time.Time
			run, now, err = tx.LockRun(args.Run)
			if err != nil {
				return err
			}
			return run.FinishAndCount(m, args, now)
		})
		if err != nil {
			return err
		}
		tx.FinishRun(run)
		result.Run = run.Shown()
		return nil
	})
	return result, err
}
