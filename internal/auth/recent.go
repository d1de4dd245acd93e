package auth

import (
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/workflow"
)

// trustFor is how long another replica may go on accepting a revoked credential.
const trustFor = 500 * time.Millisecond

// recentActors spares a busy caller a query for each request. Only valid credentials enter it,
// and it is emptied as a whole, so it stays small.
type recentActors struct {
	mu      sync.Mutex
	actors  map[string]workflow.Actor
	expires time.Time
}

func (r *recentActors) lookUp(key []byte, load func() (workflow.Actor, error)) (workflow.Actor, error) {
	r.mu.Lock()
	if now := time.Now(); now.After(r.expires) {
		r.actors, r.expires = map[string]workflow.Actor{}, now.Add(trustFor)
	}
	// A slow load writes into the map of its own time, and so is never trusted for longer.
	actors := r.actors
	actor, found := actors[string(key)]
	r.mu.Unlock()
	if found {
		return actor, nil
	}

	actor, err := load()
	if err == nil {
		r.mu.Lock()
		actors[string(key)] = actor
		r.mu.Unlock()
	}
	return actor, err
}

func (r *recentActors) forgetAll() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.expires = time.Time{}
}
