package service

import (
	"cmp"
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
// A step that fails holds up no other.
func (s *Service) Sweep(ctx context.Context) (result SweepResult, err error) {
	budgetsErr := s.refreshBudgets(ctx)
	waitsErr := s.retryDueBaseWaits(ctx)
	stalls, stallsErr := s.flagAllStalls(ctx)
	runsErr := s.deleteOldRuns(ctx)
	projectsErr := s.finishDeletions(ctx)
	s.deleteUnusedContents(ctx)
	requestIDs, expiredErr := store.WriteResult(ctx, s.store, func(tx *store.Tx) (int64, error) {
		tx.DeleteOldRunners()
		tx.DeleteOldMessages()
		tx.DeleteExpiredCredentials()
		return tx.DeleteOldRequests()
	})
	digestErr := s.queueDailyDigest(ctx)
	return SweepResult{Stalls: stalls, RequestIDs: requestIDs}, cmp.Or(budgetsErr, waitsErr, stallsErr, runsErr, projectsErr, expiredErr, digestErr)
}

// flagAllStalls journals each new stall, and returns how many that was.
func (s *Service) flagAllStalls(ctx context.Context) (total int, err error) {
	for {
		flagged, err := s.flagStalls(ctx)
		if err != nil || flagged == 0 {
			return total, err
		}
		total += flagged
	}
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
