package service

import (
	"context"

	"github.com/batonqueue/baton/internal/reports"
	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// Waits lists what needs a person.
func (s *Service) Waits(ctx context.Context, actor access.Actor, args *reports.WaitsArgs) (reports.WaitsResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (reports.WaitsResult, error) {
		return tx.Waits(projectFilter(actor, ""), args.Limit)
	})
}

// Agents lists the agents seen lately, with what they hold.
func (s *Service) Agents(ctx context.Context, actor access.Actor, args *runs.AgentsArgs) ([]*runs.Agent, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) ([]*runs.Agent, error) {
		return tx.Agents(projectFilter(actor, ""))
	})
}

// Inspection is all that a person needs to decide on a task.
type Inspection struct {
	// Move answers what the actor [workflow.Move.May] do, and is never saved. Its task has the end of its journal.
	*workflow.Move
	// Opened is the id of the stage whose report was asked for, or 0.
	Opened int64
	// Remarks are those that the current stage was last sent back with, newest first.
	Remarks []workflow.Entry
	// LineRemarks are those among them that are about a line of an earlier attempt.
	LineRemarks []workflow.EarlierRemark
	Evidence
	ShownFiles
}

const shownRemarks = 10

// Inspect reads a task, with the evidence on its current stage. Of the accepted stages, only the one that args names has its report,
// and the one whose work is held for its flags.
func (s *Service) Inspect(ctx context.Context, actor access.Actor, args *workflow.GetTaskArgs) (Inspection, error) {
	return readOutline(ctx, s, actor, args, &args.OnTask, func(tx *store.Tx, loaded *store.Loaded) (result Inspection, err error) {
		if result.Opened, err = openStage(tx, loaded.Task, args.Stage); err != nil {
			return result, err
		}
		if err := readHeldReport(tx, loaded.Task); err != nil {
			return result, err
		}
		if loaded.Task, err = shownWithSurroundings(tx, loaded, actor); err != nil {
			return result, err
		}
		result.Move = loaded.Move(actor)
		task := result.Task
		current := result.Task.Current()
		if result.Evidence, err = readEvidence(tx, result.Move, result.Opened); err != nil {
			return result, err
		}
		if current != nil {
			if result.Remarks, err = tx.NewestRemarks(task, current.ID, shownRemarks); err != nil {
				return result, err
			}
			if result.LineRemarks, err = followRemarks(tx, task, current, result.Remarks); err != nil {
				return result, err
			}
		}
		if result.ShownFiles, err = shownFiles(tx, task); err != nil {
			return result, err
		}
		task.Journal, err = tx.NewestEntries(task, workflow.RecentEntries)
		return result, err
	})
}

// RequireRevision refuses, as a move would, if the task is no longer at the revision that its reader was shown.
func (s *Service) RequireRevision(ctx context.Context, actor access.Actor, task workflow.TaskRef, revision int) error {
	args := &workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: task}}
	_, err := readOutline(ctx, s, actor, args, &args.OnTask, func(tx *store.Tx, loaded *store.Loaded) (struct{}, error) {
		if loaded.Task.Revision == revision {
			return struct{}{}, nil
		}
		return struct{}{}, refuseOutdated(tx, loaded.Move(actor), revision)
	})
	return err
}

// readHeldReport gives the outline of a task that is held for its flags the last report, since its land stage has none to judge by.
func readHeldReport(tx *store.Tx, task *workflow.Task) error {
	last := task.LastReported()
	if task.WaitingReason != workflow.WaitFlags || last == nil {
		return nil
	}
	return readReport(tx, task, last)
}

// openStage gives the outline of a task the report of the stage that ref names, and returns that stage's id. An address may outlive
// its stage, so one that has gone opens nothing.
func openStage(tx *store.Tx, task *workflow.Task, ref workflow.StageRef) (int64, error) {
	stage, err := task.NamedStage(ref)
	if refusal.ReasonOf(err) == refusal.NotFound {
		return 0, nil
	}
	if err != nil || stage == nil {
		return 0, err
	}
	return stage.ID, readReport(tx, task, stage)
}

// readReport gives one stage of a task's outline its report.
func readReport(tx *store.Tx, task *workflow.Task, stage *workflow.Stage) error {
	opened, err := tx.Outline(store.Target{Task: task.Ref}, stage.ID)
	if err != nil {
		return err
	}
	if whole := opened.Task.Stage(stage.ID); whole != nil {
		*stage = *whole
	}
	return nil
}
