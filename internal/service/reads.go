package service

import (
	"context"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/workflow"
)

// readTask answers a request from one snapshot of a task that the actor may see.
func readTask[R any](
	ctx context.Context, s *Service, actor access.Actor, args access.Request, on *workflow.OnTask, answer func(*store.Tx, *store.Loaded) (R, error),
) (R, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (result R, err error) {
		loaded, err := visible(actor, store.Target{Task: on.Task}, tx.Task)
		if err != nil {
			return result, err
		}
		return answer(tx, loaded)
	})
}

// readOutline is [readTask] without the reports of accepted stages.
func readOutline[R any](
	ctx context.Context, s *Service, actor access.Actor, args access.Request, on *workflow.OnTask, answer func(*store.Tx, *store.Loaded) (R, error),
) (R, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (result R, err error) {
		loaded, err := visible(actor, store.Target{Task: on.Task}, func(target store.Target) (*store.Loaded, error) { return tx.Outline(target, 0) })
		if err != nil {
			return result, err
		}
		return answer(tx, loaded)
	})
}

// Task returns a task with its stages, the end of its journal, and any page of text asked for.
func (s *Service) Task(ctx context.Context, actor access.Actor, args *workflow.GetTaskArgs) (workflow.TaskResult, error) {
	return readTask(ctx, s, actor, args, &args.OnTask, func(tx *store.Tx, loaded *store.Loaded) (result workflow.TaskResult, err error) {
		stage, err := loaded.Task.NamedStage(args.Stage)
		if err != nil {
			return result, err
		}
		if stage != nil {
			if stage.Diffs, err = tx.Diffs(stage.ID); err != nil {
				return result, err
			}
		}
		if result.Task, err = shownWithSurroundings(tx, loaded, actor); err != nil {
			return result, err
		}
		loaded.Task.Notes = result.Task.Notes
		if args.Part != "" {
			if result.Page, err = textPage(tx, loaded, args); err != nil {
				return result, err
			}
		}
		result.Warnings = loaded.Move(actor).Warnings()
		result.Task.Journal, err = tx.NewestEntries(loaded.Task, workflow.RecentEntries)
		return result, err
	})
}

func textPage(tx *store.Tx, loaded *store.Loaded, args *workflow.GetTaskArgs) (*workflow.TextPage, error) {
	if id := args.EntryID(); id != 0 {
		entry, err := tx.Entry(loaded.Task, id)
		if err != nil {
			return nil, err
		}
		return workflow.NewTextPage(args, entry.Text())
	}
	text, err := loaded.Task.Text(loaded.Project, args)
	if err != nil {
		return nil, err
	}
	return workflow.NewTextPage(args, text)
}

// Status returns a task's status document.
func (s *Service) Status(ctx context.Context, actor access.Actor, args *workflow.StatusArgs) (workflow.Status, error) {
	return readTask(ctx, s, actor, args, &args.OnTask, func(tx *store.Tx, loaded *store.Loaded) (workflow.Status, error) {
		path, err := tx.NewestTransitions(loaded.Task, workflow.MaxPageRows)
		if err != nil {
			return workflow.Status{}, err
		}
		status := loaded.Move(actor).Status(path)
		status.Resources.Available.DailyAllowance, err = tx.DailyAllowance(loaded.Project, loaded.Now)
		return status, err
	})
}

// Journal returns a page of a task's journal.
func (s *Service) Journal(ctx context.Context, actor access.Actor, args *workflow.JournalArgs) (workflow.JournalResult, error) {
	return readTask(ctx, s, actor, args, &args.OnTask, func(tx *store.Tx, loaded *store.Loaded) (workflow.JournalResult, error) {
		return tx.Journal(loaded.Task, args.Paging)
	})
}

// Entry returns one entry of a task's journal.
func (s *Service) Entry(ctx context.Context, actor access.Actor, task workflow.TaskRef, id int64) (workflow.Entry, error) {
	args := &workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: task}}
	return readTask(ctx, s, actor, args, &args.OnTask, func(tx *store.Tx, loaded *store.Loaded) (workflow.Entry, error) {
		return tx.Entry(loaded.Task, id)
	})
}

// Tasks returns a page of tasks.
func (s *Service) Tasks(ctx context.Context, actor access.Actor, args *workflow.ListTasksArgs) (workflow.TasksResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (workflow.TasksResult, error) {
		if err := checkFilter(tx, actor, args.Project); err != nil {
			return workflow.TasksResult{}, err
		}
		return tx.Tasks(projectFilter(actor, args.Project), args)
	})
}

// Queue returns a page of the active stages.
func (s *Service) Queue(ctx context.Context, actor access.Actor, args *workflow.QueueArgs) (workflow.QueueResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (workflow.QueueResult, error) {
		if err := checkFilter(tx, actor, args.Project); err != nil {
			return workflow.QueueResult{}, err
		}
		return tx.Queue(projectFilter(actor, args.Project), args.Paging)
	})
}

// Me describes the actor.
func (s *Service) Me(_ context.Context, actor access.Actor, args *access.MeArgs) (access.Me, error) {
	actor, err := access.Admit(actor, args)
	return actor.Me(), err
}
