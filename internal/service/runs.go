package service

import (
	"context"
	"time"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
)

// StartRun stores the run that [runs.Start] returns. Like a run's events, it neither locks the task nor journals.
func (s *Service) StartRun(ctx context.Context, actor access.Actor, args *runs.StartRunArgs) (runs.RunResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (result runs.RunResult, err error) {
		loaded, err := visible(actor, store.TargetOfStage(args.Stage), tx.Task)
		if err != nil {
			return result, err
		}
		run, err := runs.Start(loaded.Move(actor), args)
		if err != nil {
			return result, err
		}
		id, err := tx.InsertRun(run, args.RequestID)
		if err != nil {
			return result, err
		}
		if run, err = tx.Run(id); err != nil {
			return result, err
		}
		return runs.RunResult{Run: run.Shown()}, nil
	})
}

// changeRun answers a request with the run locked.
func changeRun[R any](
	ctx context.Context, s *Service, actor access.Actor, args access.Request, id int64, change func(*store.Tx, *runs.StoredRun, time.Time) (R, error),
) (R, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (result R, err error) {
		run, now, err := tx.LockRun(id)
		if err != nil {
			return result, err
		}
		if !actor.Sees(run.Project) {
			return result, refusal.Missing("run", id)
		}
		return change(tx, run, now)
	})
}

// visibleRun reads a run, and treats one that the actor may not see as missing.
func visibleRun(tx *store.Tx, actor access.Actor, id int64) (*runs.StoredRun, error) {
	run, err := tx.Run(id)
	if err == nil && !actor.Sees(run.Project) {
		return nil, refusal.Missing("run", id)
	}
	return run, err
}

// AppendEvents runs [runs.StoredRun.Append].
func (s *Service) AppendEvents(ctx context.Context, actor access.Actor, args *runs.AppendEventsArgs) (runs.AppendEventsResult, error) {
	return changeRun(ctx, s, actor, args, args.Run, func(tx *store.Tx, run *runs.StoredRun, now time.Time) (runs.AppendEventsResult, error) {
		events, err := run.Append(actor, args, now)
		if len(events) > 0 {
			tx.AppendChunk(run, events)
		}
		return runs.AppendEventsResult{LastSeq: run.LastSeq}, err
	})
}

// FinishRun runs [runs.StoredRun.Finish], and books what the run has used.
func (s *Service) FinishRun(ctx context.Context, actor access.Actor, args *runs.FinishRunArgs) (runs.RunResult, error) {
	if args.Usage.Counts() {
		return s.finishAndCountRun(ctx, actor, args)
	}
	return changeRun(ctx, s, actor, args, args.Run, func(tx *store.Tx, run *runs.StoredRun, now time.Time) (runs.RunResult, error) {
		if err := run.Finish(actor, args, now); err != nil {
			return runs.RunResult{}, err
		}
		tx.FinishRun(run)
		return runs.RunResult{Run: run.Shown()}, nil
	})
}

// ReadRun returns a run with its prompt and its checks.
func (s *Service) ReadRun(ctx context.Context, actor access.Actor, args *runs.GetRunArgs) (runs.RunResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (result runs.RunResult, err error) {
		run, err := visibleRun(tx, actor, args.Run)
		if err != nil {
			return result, err
		}
		if run.Prompt, err = tx.RunPrompt(run.ID); err != nil {
			return result, err
		}
		ofClaim, err := tx.RunsOfClaim(run.Claim)
		return runs.RunResult{Run: run.Shown(), Checks: runs.ChecksOf(run.Run, ofClaim)}, err
	})
}

// RunEvents returns a page of a run's events.
func (s *Service) RunEvents(ctx context.Context, actor access.Actor, args *runs.RunEventsArgs) (runs.RunEventsResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (runs.RunEventsResult, error) {
		run, err := visibleRun(tx, actor, args.Run)
		if err != nil {
			return runs.RunEventsResult{}, err
		}
		result := runs.RunEventsResult{Events: []runs.RunEvent{}, Status: run.Shown().Status}
		if args.After < run.LastSeq {
			result.Events, err = tx.RunEvents(run.ID, args.After, args.Limit)
		}
		if last := args.After + int64(len(result.Events)); last < run.LastSeq {
			result.NextCursor = runs.CursorAfter(last)
		}
		return result, err
	})
}

// FollowRun passes a run's events to send page by page, and an empty page after each short wait. A page counts against the follower's
// share of memory until send returns. It returns nil once the run has ended and all is sent, or when the server shuts down.
func (s *Service) FollowRun(ctx context.Context, actor access.Actor, args runs.RunEventsArgs, send func(runs.RunEventsResult) error) error {
	for {
		release, err := s.ReserveMemory(ctx, actor, forEvents, 2*runs.MaxChunkBytes)
		if err != nil {
			return err
		}
		page, err := s.RunEvents(ctx, actor, &args)
		if err == nil {
			err = send(page)
		}
		release()
		if err != nil || page.Complete() {
			return err
		}
		args.After += int64(len(page.Events))
		if page.NextCursor != nil {
			continue
		}
		select {
		case <-time.After(feedWait):
		case <-s.draining:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// readRuns answers a request about the runs of a task that the actor may see. It reads none of the task's stages.
func readRuns[R any](ctx context.Context, s *Service, actor access.Actor, args *runs.RunsArgs, answer func(*store.Tx, store.TaskOfRuns) (R, error)) (R, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (result R, err error) {
		target := store.Target{Task: args.Task}
		task, err := tx.TaskOfRuns(target)
		if err != nil {
			return result, err
		}
		if !actor.Sees(task.Slug) {
			return result, target.Missing()
		}
		return answer(tx, task)
	})
}

// Runs returns a page of a task's runs.
func (s *Service) Runs(ctx context.Context, actor access.Actor, args *runs.RunsArgs) (runs.RunsResult, error) {
	return readRuns(ctx, s, actor, args, func(tx *store.Tx, task store.TaskOfRuns) (result runs.RunsResult, err error) {
		result.TaskStatus = task.Status
		result.Runs, result.NextCursor, err = tx.Runs(task.ID, args.After, args.Limit)
		return result, err
	})
}

// NewestRuns returns as many of a task's last runs as args has for its limit, newest first.
func (s *Service) NewestRuns(ctx context.Context, actor access.Actor, args *runs.RunsArgs) (runs.RunsResult, error) {
	return readRuns(ctx, s, actor, args, func(tx *store.Tx, task store.TaskOfRuns) (result runs.RunsResult, err error) {
		result.TaskStatus = task.Status
		result.Runs, err = tx.NewestRuns(task.ID, args.Limit)
		return result, err
	})
}

// NewestRunEvents returns as many of a run's last events as args has for its limit, oldest first.
func (s *Service) NewestRunEvents(ctx context.Context, actor access.Actor, args *runs.RunEventsArgs) ([]runs.RunEvent, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) ([]runs.RunEvent, error) {
		run, err := visibleRun(tx, actor, args.Run)
		if err != nil {
			return nil, err
		}
		return tx.NewestRunEvents(run.Run, args.Limit)
	})
}

// deleteOldRuns deletes the runs that are past their retention, a few in each transaction, since each can be large.
func (s *Service) deleteOldRuns(ctx context.Context) error {
	const batchSize = 20
	return s.writeInSteps(ctx, func(tx *store.Tx) (more bool, err error) {
		deleted, err := tx.DeleteOldRuns(batchSize)
		return deleted == batchSize, err
	})
}
