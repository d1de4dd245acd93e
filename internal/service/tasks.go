package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// errDryRun rolls back the transaction of a dry run, which has otherwise succeeded.
var errDryRun = errors.New("dry run")

func ignoreDryRun(err error) error {
	if errors.Is(err, errDryRun) {
		return nil
	}
	return err
}

// lockDependencies locks and returns the tasks that refs names, in order of id. The locks keep them from
// closing or reopening before they can see their new dependent.
func (tx *moveTx) lockDependencies(actor access.Actor, refs []workflow.TaskRef) ([]workflow.Dependency, error) {
	var dependencies []workflow.Dependency
	for i, ref := range refs {
		if err := tx.needGraph(); err != nil {
			return nil, err
		}
		loaded, err := tx.lock(actor, store.Target{Task: ref})
		if refusal.ReasonOf(err) == refusal.NotFound || err == nil && loaded.Project.Deleting {
			return nil, refusal.OfField(refusal.Invalid, fmt.Sprintf("depends_on[%d]", i), "names %s, and there is no such task", ref)
		}
		if err != nil {
			return nil, err
		}
		dependencies = append(dependencies, loaded.Task.AsDependency())
	}
	return workflow.InOrderOfID(dependencies), nil
}

// FollowUp runs [workflow.Move.FollowUp].
func (s *Service) FollowUp(ctx context.Context, actor access.Actor, args *workflow.FollowUpArgs) (workflow.TaskResult, error) {
	return s.taskOnce(ctx, actor, args, "follow_up", &args.Retryable, func(tx *moveTx, actor access.Actor) (*workflow.Task, error) {
		if err := tx.needGraph(); err != nil {
			return nil, err
		}
		done, err := tx.lock(actor, store.Target{Task: args.Task})
		if err != nil {
			return nil, err
		}
		if args.Revision != 0 && args.Revision != done.Task.Revision {
			return nil, refuseOutdated(tx.Tx, done.Move(actor), args.Revision)
		}
		move, err := done.Move(actor).FollowUp(args)
		if err != nil {
			return nil, err
		}
		if err := tx.save(move); err != nil {
			return nil, err
		}
		tx.CopyInputs(done.Task, move.Task)
		return move.Task.ShownTo(actor), nil
	})
}

// UpdateTask runs [workflow.Move.Edit].
func (s *Service) UpdateTask(ctx context.Context, actor access.Actor, args *workflow.UpdateTaskArgs) (result workflow.TaskResult, err error) {
	if actor, err = access.Admit(actor, args); err != nil {
		return result, err
	}
	var edited *workflow.Move
	err = s.write(ctx, func(tx *moveTx) (err error) {
		target := store.Target{Task: args.Task, Revision: args.Revision}
		edit := func(m *workflow.Move) error { return tx.edit(m, args) }
		if args.DryRun {
			_, edited, err = tx.decide(actor, target, edit)
			return cmp.Or(err, errDryRun)
		}
		edited, err = tx.apply(actor, target, edit)
		if err != nil {
			return err
		}
		return tx.shareEdit(edited)
	})
	if err := ignoreDryRun(err); err != nil {
		return result, err
	}
	result = edited.TaskResult()
	if args.BudgetUSD != nil {
		result.Warnings = append(result.Warnings, s.askForPrices(ctx, result.Task)...)
	}
	return result, nil
}

func (tx *moveTx) edit(m *workflow.Move, args *workflow.UpdateTaskArgs) error {
	dependencies, err := tx.lockDependencies(m.Actor, args.DependsOn)
	if err != nil {
		return err
	}
	if err := m.Edit(args, dependencies); err != nil {
		return err
	}
	if len(dependencies) == 0 {
		return nil
	}
	return tx.checkNoCycle(m)
}

// checkNoCycle runs [workflow.Move.CheckNoCycle].
func (tx *moveTx) checkNoCycle(m *workflow.Move) error {
	graph, err := tx.Graph(m.Task.Dependencies)
	if err != nil {
		return err
	}
	return m.CheckNoCycle(graph)
}

// ReadyTask runs [workflow.Move.ReadyAsSeen], and if asked to queues the drafts among the task's parts with it.
func (s *Service) ReadyTask(ctx context.Context, actor access.Actor, args *workflow.ReadyTaskArgs) (result workflow.TaskResult, err error) {
	if actor, err = access.Admit(actor, args); err != nil {
		return result, err
	}
	err = s.write(ctx, func(tx *moveTx) error {
		move, err := tx.apply(actor, store.Target{Task: args.Task, Revision: args.Revision}, func(m *workflow.Move) error { return m.ReadyAsSeen(args) })
		if err != nil {
			return err
		}
		result = move.TaskResult()
		if args.WithParts {
			return tx.readyParts(move, args)
		}
		return nil
	})
	return result, err
}

// CancelTask runs [workflow.Move.Cancel], and closes the gap that this leaves in a plan.
func (s *Service) CancelTask(ctx context.Context, actor access.Actor, args *workflow.CancelTaskArgs) (result workflow.TaskResult, err error) {
	if actor, err = access.Admit(actor, args); err != nil {
		return result, err
	}
	err = s.write(ctx, func(tx *moveTx) error {
		var said string
		move, err := tx.apply(actor, store.Target{Task: args.Task, Revision: args.Revision}, func(m *workflow.Move) (err error) {
			if err := m.Cancel(args); err != nil {
				return err
			}
			// This comes before the cancel is saved, which would tell people of each part that still waits for it.
			said, err = tx.dropFromPlan(m, args.Drop)
			return err
		})
		if err != nil {
			return err
		}
		result = move.TaskResult()
		if said != "" {
			result.Warnings = append(result.Warnings, said)
		}
		return nil
	})
	return result, err
}

// Comment runs [workflow.Move.Comment].
func (s *Service) Comment(ctx context.Context, actor access.Actor, args *workflow.CommentArgs) (result workflow.EntryResult, err error) {
	if actor, err = access.Admit(actor, args); err != nil {
		return result, err
	}
	err = s.write(ctx, func(tx *moveTx) (err error) {
		result.Entry, err = oncePerRequest(tx, requestOf(actor, "comment", args.Retryable), func() (*workflow.Entry, error) {
			move, err := tx.apply(actor, store.Target{Task: args.Task, Revision: args.Revision}, func(m *workflow.Move) error { return m.Comment(args) })
			if err != nil {
				return nil, err
			}
			// The entry has its id only once it is written.
			if args.RequestID != "" {
				err = tx.Flush()
			}
			return move.Journal()[0], err
		})
		return err
	})
	return result, err
}
