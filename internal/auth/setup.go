package auth

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
)

const (
	setupPurpose  = "setup"
	setupLifetime = 24 * time.Hour
)

// HasAdmin reports whether an admin exists. It is false only on a new installation, since the last admin cannot be removed.
func (a *Auth) HasAdmin(ctx context.Context) (bool, error) {
	return store.ReadResult(ctx, a.store, hasAdmin)
}

func hasAdmin(tx *store.Tx) (bool, error) {
	people, err := tx.People()
	return slices.ContainsFunc(people, account.Person.IsAdmin), err
}

// NewSetupToken returns a secret with which [Auth.SetUp] creates the first admin, or "" if there already is an admin.
func (a *Auth) NewSetupToken(ctx context.Context) (token string, err error) {
	err = a.store.Write(ctx, func(tx *store.Tx) error {
		if done, err := hasAdmin(tx); done || err != nil {
			return err
		}
		token = rand.Text()
		tx.InsertLink(store.Link{Purpose: setupPurpose}, hash(token), setupLifetime)
		return nil
	})
	return token, err
}

// CheckSetupToken refuses a token that [Auth.SetUp] would refuse.
func (a *Auth) CheckSetupToken(ctx context.Context, token string) error {
	return a.store.Read(ctx, func(tx *store.Tx) error { return checkSetupToken(tx, token) })
}

// checkSetupToken refuses an unknown or expired token. Once there is an admin, it refuses every token that was ever printed.
func checkSetupToken(tx *store.Tx, token string) error {
	done, err := hasAdmin(tx)
	if err != nil {
		return err
	}
	if done {
		return refusal.New(refusal.NotFound, "this link no longer works, because Baton has its first admin; sign in instead")
	}
	isLive, err := tx.LinkIsLive(setupPurpose, hash(token))
	if err != nil || isLive {
		return err
	}
	return refusal.New(refusal.NotFound, "this link is unknown or has expired; restart Baton to get a new one")
}

// SetUp creates the first admin, with every permission.
func (a *Auth) SetUp(ctx context.Context, token string, args *account.CreatePersonArgs) (account.PersonResult, error) {
	args.Permissions = account.Permissions()
	return store.Admitted(ctx, a.store, access.Host(), args, func(tx *store.Tx, _ access.Actor) (account.PersonResult, error) {
		tx.LockPeople()
		if err := checkSetupToken(tx, token); err != nil {
			return account.PersonResult{}, err
		}
		stored, err := tx.InsertPerson(args, a.PasswordCost.hash(args.Password))
		return account.PersonResult{User: stored.Person}, err
	})
}
