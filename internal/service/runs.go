package service

import (
	"context"
	"time"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/workflow"
)

// StartRun stores the run that [workflow.Move.StartRun] returns. Like all that follows here, it neither locks the task nor journals.
func (s *Service) StartRun(ctx context.Context, actor workflow.Actor, args *workflow.StartRunArgs) (workflow.RunResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor workflow.Actor) (result workflow.RunResult, err error) {
		loaded, err := visible(actor, store.Target{Stage: args.Stage}, tx.Task)
		if err != nil {
			return result, err
		}
		run, err := loaded.Move(actor).StartRun(args)
		if err != nil {
			return result, err
		}
		id, err := tx.InsertRun(run, args.RequestID)
		if err != nil {
			return result, err
		}
		run, err = tx.Run(id)
		return workflow.RunResult{Run: run.Shown()}, err
	})
}

// changeRun answers a request with the run locked.
func changeRun[R any](ctx context.Context, s *Service, actor workflow.Actor, args workflow.Request, id int64, change func(*store.Tx, *workflow.StoredRun, time.Time) (R, error)) (R, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor workflow.Actor) (result R, err error) {
		run, now, err := tx.LockRun(id)
		if err = visibleRun(actor, run, err); err != nil {
			return result, err
		}
		return change(tx, run, now)
	})
}

// visibleRun returns the error of reading a run, and treats one that the actor may not see as missing.
func visibleRun(actor workflow.Actor, run *workflow.StoredRun, err error) error {
	if err == nil && !actor.Sees(run.Project) {
		return workflow.Missing("run", run.ID)
	}
	return err
}

// AppendEvents runs [workflow.StoredRun.Append].
func (s *Service) AppendEvents(ctx context.Context, actor workflow.Actor, args *workflow.AppendEventsArgs) (workflow.AppendEventsResult, error) {
	return changeRun(ctx, s, actor, args, args.Run, func(tx *store.Tx, run *workflow.StoredRun, now time.Time) (workflow.AppendEventsResult, error) {
		events, err := run.Append(actor, args, now)
		if len(events) > 0 {
			tx.AppendChunk(run, events)
		}
		return workflow.AppendEventsResult{LastSeq: run.LastSeq}, err
	})
}

// FinishRun runs [workflow.StoredRun.Finish].
func (s *Service) FinishRun(ctx context.Context, actor workflow.Actor, args *workflow.FinishRunArgs) (workflow.RunResult, error) {
	return changeRun(ctx, s, actor, args, args.Run, func(tx *store.Tx, run *workflow.StoredRun, now time.Time) (workflow.RunResult, error) {
		if err := run.Finish(actor, args, now); err != nil {
			return workflow.RunResult{}, err
		}
		tx.FinishRun(run)
		return workflow.RunResult{Run: run.Shown()}, nil
	})
}

// ReadRun returns a run with its prompt and its checks.
func (s *Service) ReadRun(ctx context.Context, actor workflow.Actor, args *workflow.GetRunArgs) (workflow.RunResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor workflow.Actor) (result workflow.RunResult, err error) {
		run, err := tx.Run(args.Run)
		if err = visibleRun(actor, run, err); err != nil {
			return result, err
		}
		if run.Prompt, err = tx.RunPrompt(run.ID); err != nil {
			return result, err
		}
		ofClaim, err := tx.RunsOfClaim(run.Claim)
		return workflow.RunResult{Run: run.Shown(), Checks: workflow.ChecksOf(run.Run, ofClaim)}, err
	})
}

// RunEvents returns a page of a run's events.
func (s *Service) RunEvents(ctx context.Context, actor workflow.Actor, args *workflow.RunEventsArgs) (workflow.RunEventsResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor workflow.Actor) (workflow.RunEventsResult, error) {
		run, err := tx.Run(args.Run)
		if err = visibleRun(actor, run, err); err != nil {
			return workflow.RunEventsResult{}, err
		}
		result := workflow.RunEventsResult{Events: []workflow.RunEvent{}, Status: run.Shown().Status}
		if args.After < run.LastSeq {
			result.Events, err = tx.RunEvents(run.ID, args.After, args.Limit)
		}
		if last := args.After + int64(len(result.Events)); last < run.LastSeq {
			result.NextCursor = workflow.CursorAfter(last)
		}
		return result, err
	})
}

// FollowRun passes a run's events to send page by page, and an empty page after each short wait. A page counts against the follower's
// share of memory until send returns. It returns nil once the run has ended and all is sent, or when the server shuts down.
func (s *Service) FollowRun(ctx context.Context, actor workflow.Actor, args workflow.RunEventsArgs, send func(workflow.RunEventsResult) error) error {
	for {
		release, err := s.ReserveMemory(ctx, actor, forEvents, 2*workflow.MaxChunkBytes)
		if err != nil {
			return err
		}
		page, err := s.RunEvents(ctx, actor, &args)
		if err == nil {
			err = send(page)
		}
		if release(); err != nil || page.Complete() {
			return err
		}
		if args.After += int64(len(page.Events)); page.NextCursor != nil {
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
func readRuns[R any](ctx context.Context, s *Service, actor workflow.Actor, args *workflow.RunsArgs, answer func(*store.Tx, store.TaskOfRuns) (R, error)) (R, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor workflow.Actor) (result R, err error) {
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
func (s *Service) Runs(ctx context.Context, actor workflow.Actor, args *workflow.RunsArgs) (workflow.RunsResult, error) {
	return readRuns(ctx, s, actor, args, func(tx *store.Tx, task store.TaskOfRuns) (result workflow.RunsResult, err error) {
		result.TaskStatus = task.Status
		result.Runs, result.NextCursor, err = tx.Runs(task.ID, args.After, args.Limit)
		return result, err
	})
}

// NewestRuns returns as many of a task's last runs as args has for its limit, newest first.
func (s *Service) NewestRuns(ctx context.Context, actor workflow.Actor, args *workflow.RunsArgs) (workflow.RunsResult, error) {
	return readRuns(ctx, s, actor, args, func(tx *store.Tx, task store.TaskOfRuns) (result workflow.RunsResult, err error) {
		result.TaskStatus = task.Status
		result.Runs, err = tx.NewestRuns(task.ID, args.Limit)
		return result, err
	})
}

// NewestRunEvents returns as many of a run's last events as args has for its limit, oldest first.
func (s *Service) NewestRunEvents(ctx context.Context, actor workflow.Actor, args *workflow.RunEventsArgs) ([]workflow.RunEvent, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor workflow.Actor) ([]workflow.RunEvent, error) {
		run, err := tx.Run(args.Run)
		if err = visibleRun(actor, run, err); err != nil {
			return nil, err
		}
		return tx.NewestRunEvents(run.Run, args.Limit)
	})
}

// deleteOldRuns deletes the runs that are past their retention, a few in each transaction, since each can be large.
func (s *Service) deleteOldRuns(ctx context.Context) (err error) {
	const batchSize = 20
	for deleted := int64(batchSize); deleted == batchSize && err == nil; {
		err = s.store.Write(ctx, func(tx *store.Tx) (err error) {
			deleted, err = tx.DeleteOldRuns(batchSize)
			return err
		})
	}
	return err
}
