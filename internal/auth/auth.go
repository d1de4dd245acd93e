// Package auth manages credentials and turns one into a [workflow.Actor].
package auth

import (
	"context"
	"crypto/sha256"
	"strings"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/workflow"
)

// Auth knows every kind of credential.
type Auth struct {
	store  *store.Store
	recent recentActors
	// releaseClaims runs after a credential has ended.
	releaseClaims func(context.Context) error
}

// New returns an Auth that calls releaseClaims whenever it has ended a credential.
func New(st *store.Store, releaseClaims func(context.Context) error) *Auth {
	return &Auth{store: st, releaseClaims: releaseClaims}
}

// Bearer authenticates the value of an Authorization header.
func (a *Auth) Bearer(ctx context.Context, header string, channel workflow.Channel) (workflow.Actor, error) {
	scheme, secret, _ := strings.Cut(header, " ")
	if secret = strings.TrimSpace(secret); !strings.EqualFold(scheme, "Bearer") || secret == "" {
		return workflow.Actor{}, workflow.Refuse(workflow.Unauthenticated, `send a credential as "Authorization: Bearer <key>"`)
	}
	actor, err := a.recent.lookUp(hash(secret), func() (workflow.Actor, error) { return a.keyActor(ctx, secret) })
	actor.Channel = channel
	return actor, err
}

func (a *Auth) ended(ctx context.Context) error {
	a.recent.forgetAll()
	return a.releaseClaims(ctx)
}

// hash can be fast and unsalted, because every secret that it gets is random and at least 128 bits long.
func hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

func errUnknownCredential() error {
	return workflow.Refuse(workflow.Unauthenticated, "the credential is unknown, expired or revoked")
}
