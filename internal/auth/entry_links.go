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

// NewEntryToken returns a secret that signs in once as an admin of this name, whom it creates if need be.
// No door calls it: it is for a command that runs a server of its own, for the person who started it.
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

// Enter is [Auth.SignIn] with a token of [Auth.NewEntryToken].
func (a *Auth) Enter(ctx context.Context, token, userAgent string) (string, error) {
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
