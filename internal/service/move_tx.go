package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/workflow"
)

// moveTx is a transaction that moves tasks. It remembers the moves that it saved, to announce them after its commit.
type moveTx struct {
	*store.Tx
	holdsGraph bool
	// wanted names the first task that it has asked to lock, if any.
	wanted lockName
	saved  []*workflow.Move
	// refused is the refusal of a move that is stored all the same. The caller gets it after the commit.
	refused error
}

// errNeedsGraph makes [Service.write] start the transaction again, with the graph lock.
var errNeedsGraph = errors.New("the move reaches other tasks")

// write runs work in a transaction, and announces its moves once that has committed. Tasks change in no other way.
//
// Most moves touch a single task, and share a transaction with those that are waiting. One that needs more is run again in a
// transaction of its own, and one that reaches other tasks under the graph lock, which has to be taken first. So work may be called three times.
func (s *Service) write(ctx context.Context, work func(*moveTx) error) error {
	var tx *moveTx
	attempt := func(transact func(context.Context, func(*store.Tx) error) error, holdsGraph bool) error {
		return transact(ctx, func(inner *store.Tx) error {
			tx = &moveTx{Tx: inner, holdsGraph: holdsGraph}
			if holdsGraph {
				tx.LockGraph()
			}
			return work(tx)
		})
	}
	start := time.Now()
	err := attempt(s.store.WriteShared, false)
	if errors.Is(err, store.ErrAlone) {
		err = s.lockLines.inTurn(ctx, tx.wanted, func() error { return attempt(s.store.Write, false) })
	}
	if errors.Is(err, errNeedsGraph) {
		err = s.lockLines.inTurn(ctx, lockName{graph: true}, func() error { return attempt(s.store.Write, true) })
	}
	if err != nil {
		return err
	}
	for _, move := range tx.saved {
		s.afterCommit(move)
		s.metrics.observeMove(move, time.Since(start))
	}
	return tx.refused
}

// needGraph returns [errNeedsGraph] unless the transaction holds the graph lock.
func (tx *moveTx) needGraph() error {
	if !tx.holdsGraph {
		return errNeedsGraph
	}
	return nil
}

// lock locks and loads a task that the actor may see.
func (tx *moveTx) lock(actor access.Actor, target store.Target) (*store.Loaded, error) {
	tx.wanted = cmp.Or(tx.wanted, lockName{task: target.Task, stage: target.Stage})
	return visible(actor, target, tx.LockTask)
}

// visible loads a task, and treats one that the actor may not see as missing.
func visible(actor access.Actor, target store.Target, load func(store.Target) (*store.Loaded, error)) (*store.Loaded, error) {
	loaded, err := load(target)
	if err == nil && !actor.Sees(loaded.Project.Slug) {
		return nil, target.Missing()
	}
	return loaded, err
}

func (tx *moveTx) save(moves ...*workflow.Move) error {
	for _, move := range moves {
		move.Revise()
	}
	tx.saved = append(tx.saved, moves...)
	return tx.Save(moves...)
}

// decide locks the target and lets rule move it, but saves nothing. It refuses a move that rests on another revision than the task's.
func (tx *moveTx) decide(actor access.Actor, target store.Target, rule func(*workflow.Move) error) (*store.Loaded, *workflow.Move, error) {
	loaded, err := tx.lock(actor, target)
	if err != nil {
		return nil, nil, err
	}
	move := loaded.Move(actor)
	refused := rule(move)
	if move.Outdated(target.Revision, refused) {
		return nil, nil, refuseOutdated(tx.Tx, move, target.Revision)
	}
	if refused != nil && !move.KeptAfterRefusal() {
		return nil, nil, refused
	}
	tx.refused = cmp.Or(tx.refused, refused)
	return loaded, move, nil
}

// apply is [moveTx.decide], and saves the move with its effect on other tasks: its dependents, and those that wait for a base.
func (tx *moveTx) apply(actor access.Actor, target store.Target, rule func(*workflow.Move) error) (*workflow.Move, error) {
	loaded, move, err := tx.decide(actor, target, rule)
	if err != nil {
		return nil, err
	}
	if move.BeganBaseWait() {
		if err := tx.joinBaseWaits(move); err != nil {
			return nil, err
		}
	}
	affectsDependents := loaded.HasDependents && move.AffectsDependents()
	if affectsDependents || move.GotPastBase() {
		if err := tx.needGraph(); err != nil {
			return nil, err
		}
	}
	if err := tx.save(move); err != nil {
		return nil, err
	}
	if move.GotPastBase() {
		if err := tx.endBaseWaits(move.Project); err != nil {
			return nil, err
		}
	}
	if affectsDependents {
		return move, tx.updateDependents(move.Task)
	}
	return move, nil
}

// refuseOutdated returns the refusal of a move that rests on another revision, which says who did what since.
func refuseOutdated(tx *store.Tx, move *workflow.Move, revision int) error {
	since, err := tx.ChangesAfterRevision(move.Task, revision)
	if err != nil {
		return err
	}
	return move.RefuseOutdated(revision, since)
}

// updateDependents starts or holds back the open tasks that depend on one that has just closed or reopened.
func (tx *moveTx) updateDependents(task *workflow.Task) error {
	dependents, err := tx.OpenDependents(task.ID)
	if err != nil {
		return err
	}
	return tx.applyToEach(dependents, (*workflow.Move).FollowDependencies)
}

// applyToEach makes the system's move on each of the tasks. It must be a move that reaches no further task.
// Many are read and written with each statement. The transaction has to hold the graph lock.
func (tx *moveTx) applyToEach(ids []int64, decide func(*workflow.Move)) error {
	const atOnce = 256
	for some := range slices.Chunk(ids, atOnce) {
		locked, err := tx.LockTasks(some)
		if err != nil {
			return err
		}
		moves := make([]*workflow.Move, len(locked))
		for i, loaded := range locked {
			moves[i] = loaded.Move(access.System())
			decide(moves[i])
		}
		if err := tx.save(moves...); err != nil {
			return err
		}
	}
	return nil
}

// move runs one [moveTx.apply] through [Service.write].
func (s *Service) move(ctx context.Context, actor access.Actor, target store.Target, decide func(*workflow.Move) error) (move *workflow.Move, err error) {
	err = s.write(ctx, func(tx *moveTx) (err error) {
		move, err = tx.apply(actor, target, decide)
		return err
	})
	return move, err
}
