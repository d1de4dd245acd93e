// Package keys finds the keys with which a runner plays its roles, and checks them with the server.
package keys

import (
	"context"
	"fmt"
	"slices"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
)

// Key is the credential of one role, with a client that uses it.
type Key struct {
	Role   config.RoleName
	Client *client.Client
	// Variable names the environment variable that holds Secret, and Scope is what the key must allow.
	Variable, Secret string
	Scope            access.Scope
}

// FromEnvironment returns the key of each role that has one, and fails if none has. The reviewer's comes first, so that a runner
// finishes work before it starts more.
func FromEnvironment(env config.Environment, server string) (found []Key, err error) {
	for _, key := range []Key{
		{Role: config.Reviewer, Variable: config.ReviewerKey, Scope: access.ScopeReview},
		{Role: config.Worker, Variable: config.WorkerKey, Scope: access.ScopeWork},
	} {
		key.Secret = env[key.Variable]
		if key.Secret == "" {
			continue
		}
		key.Client, err = client.New(server, key.Secret)
		if err != nil {
			return nil, err
		}
		found = append(found, key)
	}
	if len(found) == 0 {
		return nil, refusal.New(refusal.Unauthenticated, "set %s, %s or both; 'baton key create --scopes %s' and '--scopes %s' make them",
			config.WorkerKey, config.ReviewerKey, access.ScopeWork, access.ScopeReview)
	}
	return found, nil
}

// Verify checks that the key is valid, has the role's scope, and can see the project if one is given. It returns what the server
// says of the key.
func (k Key) Verify(ctx context.Context, project string) (access.Me, error) {
	me, err := k.verify(ctx, project)
	if err != nil && !client.IsTemporary(err) {
		return me, fmt.Errorf("%s: %w", k.Variable, err)
	}
	return me, err
}

// RequireLanding says what to do if the worker's key may not land.
func RequireLanding(worker access.Me) error {
	if slices.Contains(worker.Scopes, access.ScopeLand) {
		return nil
	}
	return refusal.New(refusal.Forbidden, "the key %s lacks the scope %s. Put a key that has it into %s; an admin makes one with: %s",
		worker.Name, access.ScopeLand, config.WorkerKey, access.LanderKeyCommand)
}

func (k Key) verify(ctx context.Context, project string) (access.Me, error) {
	me, err := k.Client.Me(ctx, access.MeArgs{})
	if err != nil {
		return me, err
	}
	if !slices.Contains(me.Scopes, k.Scope) {
		return me, refusal.New(refusal.Forbidden, "the key %s lacks the scope %s", me.Name, k.Scope)
	}
	if project != "" {
		_, err = k.Client.BriefProject(ctx, project)
	}
	return me, err
}
