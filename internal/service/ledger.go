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

// Unblock runs [workflow.Move.Unblock]. An answer that gives a price sets it in the project too.
func (s *Service) Unblock(ctx context.Context, actor access.Actor, args *workflow.UnblockArgs) (workflow.StageResult, error) {
	actor, err := access.Admit(actor, args)
	if err != nil {
		return workflow.StageResult{}, err
	}
	var move *workflow.Move
	var gavePrice bool
	err = s.write(ctx, func(tx *moveTx) (err error) {
		move, err = tx.apply(actor, targetOf(args), func(m *workflow.Move) error { return m.Unblock(args) })
		if err != nil {
			return err
		}
		gavePrice = move.GivenPrices() != nil
		if !gavePrice {
			return nil
		}
		_, err = editProject(tx.Tx, actor, move.Project.Slug, func(project workflow.Project, actor access.Actor) (workflow.Project, error) {
			return project.Edited(actor, workflow.ProjectFields{Prices: move.GivenPrices()})
		})
		if err != nil {
			return err
		}
		// No claim may come between the answer and the cost that it adds.
		move, err = tx.priceUsageOf(actor, move.Task.Ref)
		return err
	})
	if err != nil {
		return workflow.StageResult{}, err
	}
	if gavePrice {
		s.announce(availability{workflow.OfferWork, move.Project.Slug})
		if err := s.priceSomeUsage(ctx); err != nil {
			return workflow.StageResult{}, err
		}
	}
	return move.StageResult(args.Stage)
}

// pricingBatchSize is how many tasks have their usage priced while a caller waits. The background work sees to the rest.
const pricingBatchSize = 200

// priceUsage runs [workflow.Move.PriceUsage] on every task that has usage which waits for a price that its project now has.
func (s *Service) priceUsage(ctx context.Context) error {
	for {
		priced, err := s.priceBatch(ctx)
		if err != nil || priced < pricingBatchSize {
			return err
		}
	}
}

// priceSomeUsage is [Service.priceUsage] for the newest of those tasks.
func (s *Service) priceSomeUsage(ctx context.Context) error {
	_, err := s.priceBatch(ctx)
	return err
}

func (s *Service) priceBatch(ctx context.Context) (priced int, err error) {
	tasks, err := store.ReadResult(ctx, s.store, func(tx *store.Tx) ([]workflow.TaskRef, error) { return tx.TasksToPrice(pricingBatchSize) })
	if err != nil {
		return 0, err
	}
	for _, task := range tasks {
		err := s.write(ctx, func(tx *moveTx) error {
			_, err := tx.priceUsageOf(access.System(), task)
			return err
		})
		if err != nil {
			return 0, err
		}
	}
	return len(tasks), nil
}

func (tx *moveTx) priceUsageOf(actor access.Actor, task workflow.TaskRef) (*workflow.Move, error) {
	return tx.apply(actor, store.Target{Task: task}, func(m *workflow.Move) error {
		unpriced, err := tx.UnpricedEntries(m.Task)
		if err != nil {
			return err
		}
		m.PriceUsage(unpriced)
		return nil
	})
}
