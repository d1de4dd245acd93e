package auth

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	entryPurpose  = "sign_in"
	entryLifetime = 7 * 24 * time.Hour
)

// NewEntryToken returns a one-time secret that signs in the person with this email address, who is created as an admin if missing.
// No transport calls it. It is for a command that runs its own server, to sign in the person who started the command.
func (a *Auth) NewEntryToken(ctx context.Context, name, email string) (string, error) {
	token := rand.Text()
	return token, a.store.Write(ctx, func(tx *store.Tx) error {
		tx.LockPeople()
		stored, err := tx.Account(email)
		if workflow.ReasonOf(err) == workflow.NotFound {
			stored, err = tx.InsertPerson(&account.CreatePersonArgs{Email: email, Name: name, Permissions: account.Permissions()}, hashPassword(rand.Text()))
		}
		tx.InsertLink(store.Link{Purpose: entryPurpose, PersonID: stored.ID}, hash(token), entryLifetime)
		return err
	})
}

// SignInWithEntryToken uses up a token of [Auth.NewEntryToken] and, like [Auth.SignIn], returns the secret for a cookie.
func (a *Auth) SignInWithEntryToken(ctx context.Context, token, userAgent string) (string, error) {
	secret, errUsed := rand.Text(), workflow.Refuse(workflow.NotFound, "this link has been used or has expired; run the command again for a new one")
	return secret, a.store.Write(ctx, func(tx *store.Tx) error {
		purpose, stored, err := tx.UseLink(hash(token), errUsed)
		if err == nil && purpose != entryPurpose {
			return errUsed
		}
		insertSignIn(tx, stored, secret, userAgent)
		return err
	})
}
