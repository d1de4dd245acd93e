package auth

import (
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/workflow"
)

// actorCacheTTL is how long another replica may go on accepting a revoked credential.
const actorCacheTTL = 500 * time.Millisecond

// actorCache spares a busy caller a query for each request. Only valid credentials enter it,
// and it is emptied as a whole, so it stays small.
type actorCache struct {
	mu      sync.Mutex
	actors  map[string]workflow.Actor
	expires time.Time
}

func (c *actorCache) getOrLoad(key []byte, load func() (workflow.Actor, error)) (workflow.Actor, error) {
	c.mu.Lock()
	if now := time.Now(); now.After(c.expires) {
		c.actors, c.expires = map[string]workflow.Actor{}, now.Add(actorCacheTTL)
	}
	// A slow load writes into the map of its own time, and so is never trusted for longer.
	actors := c.actors
	actor, found := actors[string(key)]
	c.mu.Unlock()
	if found {
		return actor, nil
	}

	actor, err := load()
	if err == nil {
		c.mu.Lock()
		actors[string(key)] = actor
		c.mu.Unlock()
	}
	return actor, err
}

func (c *actorCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.expires = time.Time{}
}
