package service

import (
	"cmp"
	"context"
	"slices"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// lockRestOfPlan locks the other tasks of a task's plan, and returns those that are open. It needs the graph lock if there are any.
func (tx *moveTx) lockRestOfPlan(task *workflow.Task) (refs []workflow.TaskRef, err error) {
	members, err := tx.PlanTasks(task)
	if err != nil || len(members) < 2 {
		return nil, err
	}
	if err := tx.needGraph(); err != nil {
		return nil, err
	}
	for _, member := range members {
		if member.ID == task.ID {
			continue
		}
		loaded, err := tx.LockTask(store.Target{Task: member.Ref})
		if err != nil {
			return nil, err
		}
		if !loaded.Task.Status.Closed() {
			refs = append(refs, loaded.Task.Ref)
		}
	}
	return refs, nil
}

// inRestOfPlan runs change on each other open task of a task's plan. A refusal of any refuses them all.
func (tx *moveTx) inRestOfPlan(task *workflow.Task, change func(store.Target) error) error {
	refs, err := tx.lockRestOfPlan(task)
	if err != nil {
		return err
	}
	for _, ref := range refs {
		if err := change(store.Target{Task: ref}); err != nil {
			return workflow.InPart(ref, err)
		}
	}
	return nil
}

// shareEdit gives the rest of a plan what an edit has changed of the things that its tasks share.
func (tx *moveTx) shareEdit(edit *workflow.Move) error {
	shared := edit.SharedEdit()
	if shared == nil {
		return nil
	}
	return tx.inRestOfPlan(edit.Task, func(target store.Target) error {
		_, err := tx.apply(edit.Actor, target, func(m *workflow.Move) error { return m.Edit(shared, nil) })
		return err
	})
}

// dropFromPlan closes the gap that a cancel has left in a plan, and returns a sentence about that, or "".
func (tx *moveTx) dropFromPlan(cancel *workflow.Move, drop bool) (said string, err error) {
	if !cancel.AffectsDependents() {
		return "", nil
	}
	open, err := tx.lockRestOfPlan(cancel.Task)
	if err != nil || len(open) == 0 {
		return "", err
	}
	var joined []*workflow.Task
	var next int64
	for _, ref := range open {
		move, err := tx.apply(cancel.Actor, store.Target{Task: ref}, func(m *workflow.Move) error {
			m.JoinPast(cancel.Task, drop)
			return nil
		})
		if err != nil {
			return "", err
		}
		next = cmp.Or(next, move.Task.ID)
		if !move.Task.WaitsForPart(cancel.Task) {
			joined = append(joined, move.Before)
		}
	}
	if cancel.LeavesPlanHeadless() {
		err = tx.beginPlanWith(cancel, next)
	}
	return cancel.Task.DropWarning(joined), err
}

// beginPlanWith makes another task the first of the plan whose first task the move cancels.
func (tx *moveTx) beginPlanWith(cancel *workflow.Move, first int64) error {
	members, err := tx.PlanTasks(cancel.Task)
	if err != nil {
		return err
	}
	var others []int64
	for _, member := range members {
		if member.ID != cancel.Task.ID {
			others = append(others, member.ID)
		}
	}
	cancel.FollowFirst(first)
	return tx.applyToEach(others, func(m *workflow.Move) { m.FollowFirst(first) })
}

// Plan is a plan with all its tasks, for a person to read.
type Plan struct {
	// Tasks answer what the actor may do to each task, and are never saved. The plan's first task comes first.
	Tasks []*workflow.Move
	ShownFiles
}

// Open returns the first of the plan's tasks that is open, through which the plan is changed, or else the first.
func (p Plan) Open() *workflow.Move {
	first := slices.IndexFunc(p.Tasks, func(m *workflow.Move) bool { return !m.Task.Status.Closed() })
	return p.Tasks[max(first, 0)]
}

// Plan reads the plan that a task is part of.
func (s *Service) Plan(ctx context.Context, actor access.Actor, args *workflow.GetTaskArgs) (Plan, error) {
	return readOutline(ctx, s, actor, args, &args.OnTask, func(tx *store.Tx, named *store.Loaded) (plan Plan, err error) {
		members, err := tx.PlanTasks(named.Task)
		if err != nil {
			return plan, err
		}
		if len(members) == 0 {
			return plan, refusal.New(refusal.NotFound, "task %s was written by hand, and is in no plan", named.Task.Ref)
		}
		for _, member := range members {
			loaded, err := tx.Outline(store.Target{Task: member.Ref}, 0)
			if err != nil {
				return plan, err
			}
			loaded.Task, err = shownWithSurroundings(tx, loaded, actor)
			if err != nil {
				return plan, err
			}
			plan.Tasks = append(plan.Tasks, loaded.Move(actor))
		}
		plan.ShownFiles, err = shownFiles(tx, plan.Open().Task)
		return plan, err
	})
}
