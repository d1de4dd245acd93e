package service

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/workflow"
)

// unit is one transaction that moves tasks.
type unit struct {
	*store.Tx
	holdsGraph bool
	saved      []*workflow.Move
}

var errNeedsGraph = errors.New("the move reaches other tasks")

// write is the one path by which tasks change. Most moves touch a single task; one that turns out
// to reach others starts again under the graph lock, which has to come first.
func (s *Service) write(ctx context.Context, work func(*unit) error) error {
	var u *unit
	attempt := func(holdsGraph bool) error {
		return s.store.Write(ctx, func(tx *store.Tx) error {
			u = &unit{Tx: tx, holdsGraph: holdsGraph}
			if holdsGraph {
				tx.LockGraph()
			}
			return work(u)
		})
	}
	start := time.Now()
	err := attempt(false)
	if errors.Is(err, errNeedsGraph) {
		err = attempt(true)
	}
	if err == nil {
		for _, move := range u.saved {
			s.spread(move)
			s.meters.moved(move, time.Since(start))
		}
	}
	return err
}

func (u *unit) needGraph() error {
	if !u.holdsGraph {
		return errNeedsGraph
	}
	return nil
}

// lock treats a task that the actor may not see as missing.
func (u *unit) lock(actor workflow.Actor, target store.Target) (*store.Loaded, error) {
	return visible(actor, target, u.LockTask)
}

func visible(actor workflow.Actor, target store.Target, load func(store.Target) (*store.Loaded, error)) (*store.Loaded, error) {
	loaded, err := load(target)
	if err == nil && !actor.Sees(loaded.Project.Slug) {
		return nil, target.Missing()
	}
	return loaded, err
}

func (u *unit) save(move *workflow.Move) error {
	u.saved = append(u.saved, move)
	return u.Save(move)
}

// apply locks the target, lets decide move it, and saves that with its effect on dependent tasks.
func (u *unit) apply(actor workflow.Actor, target store.Target, decide func(*workflow.Move) error) (*workflow.Move, error) {
	loaded, err := u.lock(actor, target)
	if err != nil {
		return nil, err
	}
	move := loaded.Move(actor)
	if err := decide(move); err != nil {
		return nil, err
	}
	if !loaded.HasDependents || !move.AffectsDependents() {
		return move, u.save(move)
	}
	if err := u.needGraph(); err != nil {
		return nil, err
	}
	if err := u.save(move); err != nil {
		return nil, err
	}
	return move, u.updateDependents(move.Task)
}

func (u *unit) updateDependents(task *workflow.Task) error {
	dependents, err := u.OpenDependents(task.ID)
	if err != nil {
		return err
	}
	for _, dependent := range dependents {
		_, err := u.apply(workflow.System(), store.Target{Task: dependent}, func(m *workflow.Move) error {
			m.FollowDependencies()
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// move is a whole transaction of one [unit.apply].
func (s *Service) move(ctx context.Context, actor workflow.Actor, target store.Target, decide func(*workflow.Move) error) (move *workflow.Move, err error) {
	err = s.write(ctx, func(u *unit) (err error) {
		move, err = u.apply(actor, target, decide)
		return err
	})
	return move, err
}

// once runs work, unless the request has run before; then it returns that result.
func once[R any](u *unit, request store.Request, work func() (*R, error)) (*R, error) {
	if request.RequestID == "" {
		return work()
	}
	first, err := u.FirstResult(request)
	if err != nil {
		return nil, err
	}
	if first != nil {
		var result R
		return &result, json.Unmarshal(first, &result)
	}

	result, err := work()
	if err != nil || result == nil {
		return nil, err
	}
	// Journal entries have their ids only once they are written.
	if err := u.Flush(); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(result)
	u.SaveResult(request, encoded)
	return result, err
}

func requestOf(actor workflow.Actor, operation string, args workflow.Retryable) store.Request {
	return store.Request{Credential: actor.Credential, Operation: operation, RequestID: args.RequestID}
}
