package account

import (
	"fmt"
	"time"

	"github.com/batonqueue/baton/internal/workflow"
)

// Key is a program's credential, without its secret.
type Key struct {
	ID         int64            `json:"id"`
	Name       string           `json:"name"`
	Prefix     string           `json:"prefix" doc:"The first characters of the secret, to recognise it by"`
	Scopes     []workflow.Scope `json:"scopes"`
	Projects   []string         `json:"projects" doc:"Empty when the key is not limited to projects"`
	CreatedAt  time.Time        `json:"created_at"`
	ExpiresAt  *time.Time       `json:"expires_at"`
	RevokedAt  *time.Time       `json:"revoked_at"`
	LastUsedAt *time.Time       `json:"last_used_at" doc:"To the minute"`
}

// Actor returns the actor of whoever presents the key.
func (k Key) Actor() workflow.Actor {
	credential := fmt.Sprintf("key:%d", k.ID)
	return workflow.Actor{Kind: workflow.ByKey, Credential: credential, Owner: credential, Name: k.Name, Scopes: k.Scopes, Projects: k.Projects}
}

// State returns "live", "expired" or "revoked".
func (k Key) State(now time.Time) string {
	switch {
	case k.RevokedAt != nil:
		return "revoked"
	case k.ExpiresAt != nil && k.ExpiresAt.Before(now):
		return "expired"
	default:
		return "live"
	}
}

// KeyScopes returns the scopes that a key can have. Admin is not among them.
func KeyScopes() []workflow.Scope {
	return []workflow.Scope{workflow.ScopeRead, workflow.ScopeWrite, workflow.ScopeWork, workflow.ScopeReview}
}

const maxKeySeconds = 100 * 365 * 86_400

// CreateKeyArgs creates a key.
type CreateKeyArgs struct {
	Name             string           `json:"name"`
	Scopes           []workflow.Scope `json:"scopes" enum:"tasks:read,tasks:write,tasks:work,tasks:review"`
	Projects         []string         `json:"projects,omitempty" doc:"Slugs that the key is limited to"`
	ExpiresInSeconds *int64           `json:"expires_in_seconds,omitempty"`
	workflow.NeedsAdmin
}

// Validate implements [workflow.Request].
func (a *CreateKeyArgs) Validate(v *workflow.Validator) {
	v.RequiredLine("name", &a.Name, workflow.MaxNameChars)
	a.Scopes = workflow.SomeOf(v, "scopes", a.Scopes, KeyScopes())
	v.Lines("projects", a.Projects, workflow.MaxPageRows, workflow.MaxNameChars)
	v.Slugs("projects", a.Projects)
	workflow.Between(v, "expires_in_seconds", a.ExpiresInSeconds, 1, maxKeySeconds)
}

// ListKeysArgs lists all keys, revoked ones too.
type ListKeysArgs struct{ workflow.ReadRequest }

// Needs implements [workflow.Request].
func (*ListKeysArgs) Needs() []workflow.Scope { return []workflow.Scope{workflow.ScopeAdmin} }

// RevokeKeyArgs revokes a key and releases its claims.
type RevokeKeyArgs struct {
	Key string `json:"key" doc:"The key's id, or its name if no other live key has it"`
	workflow.NeedsAdmin
}

// Validate implements [workflow.Request].
func (a *RevokeKeyArgs) Validate(v *workflow.Validator) {
	v.RequiredLine("key", &a.Key, workflow.MaxNameChars)
}

// KeyResult carries one key.
type KeyResult struct {
	Key    Key    `json:"key"`
	Secret string `json:"secret,omitempty" doc:"Shown only when the key is created"`
}

// KeysResult carries keys, oldest first.
type KeysResult struct {
	Keys []Key `json:"keys"`
}
