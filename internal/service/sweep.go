package service

import (
	"context"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/workflow"
)

// SweepResult says what a sweep did.
type SweepResult struct {
	Stalls     int   `json:"stalls"`
	RequestIDs int64 `json:"request_ids"`
}

// stallsAtOnce bounds how many tasks one transaction of a sweep keeps locked.
const stallsAtOnce = 100

// Sweep journals each new stall and queues its notice, then deletes what has expired. Sweeps may overlap; a stall is still told once.
func (s *Service) Sweep(ctx context.Context) (swept SweepResult, err error) {
	for flagged := -1; flagged != 0; swept.Stalls += flagged {
		if flagged, err = s.flagStalls(ctx); err != nil {
			return swept, err
		}
	}
	err = s.store.Write(ctx, func(tx *store.Tx) (err error) {
		tx.DeleteOldMessages()
		tx.DeleteExpiredCredentials()
		swept.RequestIDs, err = tx.DeleteOldRequests()
		return err
	})
	return swept, err
}

func (s *Service) flagStalls(ctx context.Context) (flagged int, err error) {
	err = s.write(ctx, func(u *unit) error {
		if err := u.needGraph(); err != nil {
			return err
		}
		stalls, err := u.UnrecordedStalls(stallsAtOnce)
		if err != nil {
			return err
		}
		for _, stall := range stalls {
			move, err := u.apply(workflow.System(), store.Target{Task: workflow.TaskRefOfID(stall.TaskID)}, func(m *workflow.Move) error {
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
