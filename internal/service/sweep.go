package service

import (
	"context"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/workflow"
)

// SweepResult says what a sweep did.
type SweepResult struct {
	Stalls     int   `json:"stalls"`
	RequestIDs int64 `json:"request_ids"`
}

// stallBatchSize is how many stalls one transaction of a sweep handles, which bounds the tasks that it keeps locked.
const stallBatchSize = 100

// Sweep ends the waits for a base whose pause is over, journals each new stall and queues its notice, deletes what has expired,
// and queues the daily digest when that is due. Sweeps may overlap; a stall is still recorded once.
func (s *Service) Sweep(ctx context.Context) (result SweepResult, err error) {
	if err := s.refreshBudgets(ctx); err != nil {
		return result, err
	}
	if err := s.retryDueBaseWaits(ctx); err != nil {
		return result, err
	}
	for {
		flagged, err := s.flagStalls(ctx)
		if err != nil {
			return result, err
		}
		if flagged == 0 {
			break
		}
		result.Stalls += flagged
	}
	if err := s.deleteOldRuns(ctx); err != nil {
		return result, err
	}
	if err := s.finishDeletions(ctx); err != nil {
		return result, err
	}
	s.deleteUnusedContents(ctx)
	err = s.store.Write(ctx, func(tx *store.Tx) (err error) {
		tx.DeleteOldRunners()
		tx.DeleteOldMessages()
		tx.DeleteExpiredCredentials()
		result.RequestIDs, err = tx.DeleteOldRequests()
		return err
	})
	if err != nil {
		return result, err
	}
	return result, s.queueDailyDigest(ctx)
}

// flagStalls journals one batch of stalls, and returns how many that was.
func (s *Service) flagStalls(ctx context.Context) (flagged int, err error) {
	err = s.write(ctx, func(tx *moveTx) error {
		if err := tx.needGraph(); err != nil {
			return err
		}
		stalls, err := tx.UnrecordedStalls(stallBatchSize)
		if err != nil {
			return err
		}
		for _, stall := range stalls {
			move, err := tx.apply(access.System(), store.Target{Task: workflow.TaskRefOfID(stall.TaskID)}, func(m *workflow.Move) error {
				m.FlagStall(stall.Reason, stall.Since)
				return nil
			})
			if err != nil {
				return err
			}
			flagged += len(move.Journal())
		}
		return nil
	})
	return flagged, err
}

// writeInSteps runs step in one transaction after another, until it fails or reports that no more is left.
func (s *Service) writeInSteps(ctx context.Context, step func(*store.Tx) (more bool, err error)) error {
	for {
		more, err := store.WriteResult(ctx, s.store, step)
		if err != nil || !more {
			return err
		}
	}
}
