package service

import (
	"context"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/workflow"
)

// CreatePlan runs [workflow.CreatePlan].
func (s *Service) CreatePlan(ctx context.Context, actor access.Actor, args *workflow.CreatePlanArgs) (workflow.TaskResult, error) {
	return s.taskOnce(ctx, actor, args, "create_plan", &args.Retryable, func(tx *moveTx, actor access.Actor) (*workflow.Task, error) {
		project, now, err := visibleProject(tx.Tx, actor, args.Project)
		if err != nil {
			return nil, err
		}
		move, err := workflow.CreatePlan(actor, now, project, args)
		if err != nil {
			return nil, err
		}
		if err := tx.save(move); err != nil {
			return nil, err
		}
		return move.Task.ShownTo(actor), nil
	})
}

// PlanTask runs [workflow.Move.RequestPlan]. The task that it returns says whether anything holds the planning back.
func (s *Service) PlanTask(ctx context.Context, actor access.Actor, args *workflow.PlanTaskArgs) (workflow.TaskResult, error) {
	return s.taskOnce(ctx, actor, args, "plan", &args.Retryable, func(tx *moveTx, actor access.Actor) (*workflow.Task, error) {
		move, err := tx.apply(actor, store.Target{Task: args.Task, Revision: args.Revision}, func(m *workflow.Move) error {
			parts, err := tx.Parts(m.Task)
			if err != nil {
				return err
			}
			return m.RequestPlan(args, parts)
		})
		if err != nil {
			return nil, err
		}
		return shownWithSurroundings(tx.Tx, &store.Loaded{Task: move.Task, Project: move.Project}, actor)
	})
}

// SubmitPlan runs [workflow.Move.TakePlan], and rewrites, makes or cancels the plan's other tasks, all or nothing.
func (s *Service) SubmitPlan(ctx context.Context, actor access.Actor, args *workflow.SubmitPlanArgs) (workflow.TaskResult, error) {
	actor, err := access.Admit(actor, args)
	if err != nil {
		return workflow.TaskResult{}, err
	}
	result, err := s.takePlan(ctx, actor, args)
	return result, s.countLate(ctx, actor, store.Target{Task: args.Task}, args, err)
}

func (s *Service) takePlan(ctx context.Context, actor access.Actor, args *workflow.SubmitPlanArgs) (workflow.TaskResult, error) {
	return s.taskOnce(ctx, actor, args, "submit_plan", &args.Retryable, func(tx *moveTx, actor access.Actor) (*workflow.Task, error) {
		if err := tx.needGraph(); err != nil {
			return nil, err
		}
		var earlier workflow.EarlierPlan
		move, err := tx.apply(actor, store.Target{Task: args.Task, Revision: args.Revision}, func(m *workflow.Move) (err error) {
			if earlier.Parts, err = tx.lockParts(m); err != nil {
				return err
			}
			if earlier.Dropped, err = tx.DroppedParts(m.Task); err != nil {
				return err
			}
			return m.TakePlan(args, earlier)
		})
		if err != nil {
			return nil, err
		}
		if err := tx.replaceParts(move, earlier, args.Tasks); err != nil {
			return nil, err
		}
		return shownWithSurroundings(tx.Tx, &store.Loaded{Task: move.Task, Project: move.Project}, actor)
	})
}

// lockParts returns the parts of a task as they are once nobody else can change them. It needs the graph lock.
func (tx *moveTx) lockParts(first *workflow.Move) ([]workflow.Part, error) {
	if _, err := tx.lockRestOfPlan(first.Task); err != nil {
		return nil, err
	}
	return tx.Parts(first.Task)
}

// replaceParts turns the parts of the earlier plan into those of the one that the move took.
func (tx *moveTx) replaceParts(first *workflow.Move, earlier workflow.EarlierPlan, planned []workflow.PlannedTask) error {
	steps, left := earlier.Match(planned)
	inPlan := []int64{first.Task.ID}
	for _, part := range earlier.Parts {
		inPlan = append(inPlan, part.ID)
	}
	made := map[int]*workflow.Task{0: first.Task}
	for _, step := range steps[1:] {
		part, err := tx.putPart(first, step, first.DependenciesOf(step, made, inPlan), inPlan)
		if err != nil {
			return workflow.InTask(step.Index, err)
		}
		made[step.Index] = part.Task
	}
	for _, part := range left {
		if part.Touched {
			continue
		}
		_, err := tx.apply(access.System(), store.Target{Task: part.Ref}, func(m *workflow.Move) error {
			if err := m.CancelReplacedPart(); err != nil {
				return err
			}
			_, err := tx.dropFromPlan(m, false)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// putPart stores one further task of a plan. A new one gets the first one's inputs.
func (tx *moveTx) putPart(first *workflow.Move, step workflow.PlanStep, waitsFor []workflow.Dependency, inPlan []int64) (*workflow.Move, error) {
	if step.Continues != nil {
		return tx.apply(first.Actor, store.Target{Task: step.Continues.Ref}, func(m *workflow.Move) error {
			if err := m.ContinuePart(step, waitsFor, inPlan); err != nil {
				return err
			}
			return tx.checkNoCycle(m)
		})
	}
	part, err := first.NewPart(step.PlannedTask, waitsFor)
	if err != nil {
		return nil, err
	}
	if err := tx.save(part); err != nil {
		return nil, err
	}
	tx.CopyInputs(first.Task, part.Task)
	return part, nil
}

// readyParts queues the drafts among the parts of the task that the move queued.
func (tx *moveTx) readyParts(first *workflow.Move, args *workflow.ReadyTaskArgs) error {
	parts, err := tx.lockParts(first)
	if err != nil {
		return err
	}
	changed, err := args.CheckPartsSeen(parts)
	if err != nil {
		return err
	}
	if changed != nil {
		return tx.refuseChangedPart(first.Actor, *changed)
	}
	for _, part := range parts {
		if part.Status != workflow.TaskDraft {
			continue
		}
		ready := func(m *workflow.Move) error { return m.ReadyAsPart(args) }
		if _, err := tx.apply(first.Actor, store.Target{Task: part.Ref}, ready); err != nil {
			return err
		}
	}
	return nil
}

// refuseChangedPart returns the refusal to queue a plan of which this part is not as it was read.
func (tx *moveTx) refuseChangedPart(actor access.Actor, seen workflow.SeenPart) error {
	loaded, err := tx.lock(actor, store.Target{Task: workflow.TaskRefOfID(seen.ID)})
	if err != nil {
		return err
	}
	return refuseOutdated(tx.Tx, loaded.Move(actor), seen.Revision)
}

// ProjectsWithPlanner returns the slugs of the projects that a runner can plan for just now.
func (s *Service) ProjectsWithPlanner(ctx context.Context, actor access.Actor, args *access.ReadRequest) ([]string, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) ([]string, error) {
		return tx.ProjectsWithPlanner(projectFilter(actor, ""))
	})
}
