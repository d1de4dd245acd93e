package runner

import (
	"context"
	"slices"

	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/workflow"
)

// slots limits how many jobs run at once. It holds a value for each slot that is taken.
type slots chan struct{}

// slot is one job's place among the slots. A job that waits for a provider or a remote gives it up, and takes it again afterwards.
type slot struct {
	all  slots
	held bool
}

// tryAcquire takes a slot, or returns one that is not held if none is free. A job that waits in [slot.acquire] comes first.
func (all slots) tryAcquire() *slot {
	select {
	case all <- struct{}{}:
		return &slot{all: all, held: true}
	default:
		return &slot{all: all}
	}
}

// acquire waits for the slot. It returns ctx's cause if ctx ends first.
func (s *slot) acquire(ctx context.Context) error {
	select {
	case s.all <- struct{}{}:
		s.held = true
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// release gives up the slot, and reports whether it was held.
func (s *slot) release() bool {
	wasHeld := s.held
	if wasHeld {
		s.held = false
		<-s.all
	}
	return wasHeld
}

// room is the slots that the main loop has for its next claim. Landings have slots of their own, so that they take no worker's place.
type room struct{ work, landing *slot }

func (r room) release() {
	r.work.release()
	r.landing.release()
}

// narrow returns those of a role's requests that there is room for, each with only such kinds.
func (r room) narrow(role *roleClient, requests []workflow.NextArgs) (narrowed []workflow.NextArgs) {
	for _, request := range requests {
		request.Kinds = slices.DeleteFunc(slices.Clone(request.Kinds), func(kind workflow.StageKind) bool {
			if role.isLanding(kind) {
				return !r.landing.held
			}
			return !r.work.held
		})
		if len(request.Kinds) > 0 {
			narrowed = append(narrowed, request)
		}
	}
	return narrowed
}

// isLanding reports whether the role lands a stage of this kind. A reviewer only judges its repairs.
func (c *roleClient) isLanding(kind workflow.StageKind) bool {
	return kind == workflow.LandStage && c.key.Role == config.Worker
}
