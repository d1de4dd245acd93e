package service

import (
	"context"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/workflow"
)

// BaseFails runs [workflow.Move.BaseFails].
func (s *Service) BaseFails(ctx context.Context, actor access.Actor, args *workflow.BaseFailsArgs) (workflow.StageResult, error) {
	return stageResult(ctx, s, actor, args, (*workflow.Move).BaseFails)
}

// BaseMoved runs [workflow.Move.BaseMoved].
func (s *Service) BaseMoved(ctx context.Context, actor access.Actor, args *workflow.BaseMovedArgs) (workflow.StageResult, error) {
	return stageResult(ctx, s, actor, args, (*workflow.Move).BaseMoved)
}

// Retry runs [workflow.Move.Retry].
func (s *Service) Retry(ctx context.Context, actor access.Actor, args *workflow.RetryArgs) (workflow.StageResult, error) {
	return stageResult(ctx, s, actor, args, (*workflow.Move).Retry)
}

// BaseWaits returns a page of the stages that wait for their base.
func (s *Service) BaseWaits(ctx context.Context, actor access.Actor, args *workflow.WatchArgs) (workflow.BaseWaitsResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (workflow.BaseWaitsResult, error) {
		if err := checkFilter(tx, actor, args.Project); err != nil {
			return workflow.BaseWaitsResult{}, err
		}
		return tx.BaseWaits(projectFilter(actor, args.Project), args.Paging)
	})
}

// joinBaseWaits joins a wait that the move began to those that its project has already.
func (tx *moveTx) joinBaseWaits(move *workflow.Move) error {
	since, err := tx.BaseWaitsSince(move.Project, move.Now)
	if err != nil {
		return err
	}
	move.JoinBaseWaits(since)
	return nil
}

// endBaseWaits has the project's tasks that wait for a base try again.
func (tx *moveTx) endBaseWaits(project workflow.Project) error {
	tasks, err := tx.TasksWaitingForBase(project)
	if err != nil {
		return err
	}
	return tx.applyToEach(tasks, (*workflow.Move).FollowRecovery)
}

// retryDueBaseWaits has the tasks try again whose pause is over.
func (s *Service) retryDueBaseWaits(ctx context.Context) error {
	due, err := store.ReadResult(ctx, s.store, (*store.Tx).TasksDueToRetry)
	if err != nil {
		return err
	}
	for _, task := range due {
		_, err := s.move(ctx, access.System(), store.Target{Task: task}, func(m *workflow.Move) error {
			m.RetryIfDue()
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
