package auth

import (
	"context"
	"strconv"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
)

// CreatePerson creates an account.
func (a *Auth) CreatePerson(ctx context.Context, actor access.Actor, args *account.CreatePersonArgs) (account.PersonResult, error) {
	return store.Admitted(ctx, a.store, actor, args, func(tx *store.Tx, actor access.Actor) (account.PersonResult, error) {
		if err := account.RequirePanelOrHost(actor, "create a person"); err != nil {
			return account.PersonResult{}, err
		}
		passwordHash := a.PasswordCost.hash(args.Password)
		tx.LockLimits()
		if err := tx.CheckLimit(args.Projects, nil); err != nil {
			return account.PersonResult{}, err
		}
		stored, err := tx.InsertPerson(args, passwordHash)
		return account.PersonResult{User: stored.Person}, err
	})
}

// People lists everyone.
func (a *Auth) People(ctx context.Context, actor access.Actor, args *account.ListPeopleArgs) (account.PeopleResult, error) {
	return store.Admitted(ctx, a.store, actor, args, func(tx *store.Tx, _ access.Actor) (account.PeopleResult, error) {
		people, err := tx.People()
		return account.PeopleResult{Users: people}, err
	})
}

// DisablePerson disables a person through [Auth.UpdatePerson]. An access token is enough for that.
func (a *Auth) DisablePerson(ctx context.Context, actor access.Actor, args *account.DisablePersonArgs) (account.PersonResult, error) {
	return a.UpdatePerson(ctx, actor, &account.UpdatePersonArgs{OnPerson: args.OnPerson, Disabled: new(true)})
}

// LimitPerson sets a person's projects through [Auth.UpdatePerson]. An access token is enough for that.
func (a *Auth) LimitPerson(ctx context.Context, actor access.Actor, args *account.LimitPersonArgs) (account.PersonResult, error) {
	if _, err := access.Admit(actor, args); err != nil {
		return account.PersonResult{}, err
	}
	return a.UpdatePerson(ctx, actor, &account.UpdatePersonArgs{OnPerson: args.OnPerson, Projects: args.Projects})
}

// UpdatePerson changes a person by the rules of [account.Person.Edited].
// Disabling a person or setting their password ends their sign-ins and grants.
func (a *Auth) UpdatePerson(ctx context.Context, actor access.Actor, args *account.UpdatePersonArgs) (account.PersonResult, error) {
	result, err := store.Admitted(ctx, a.store, actor, args, func(tx *store.Tx, actor access.Actor) (result account.PersonResult, err error) {
		tx.LockLimits()
		tx.LockPeople()
		stored, err := tx.Account(args.User)
		if err != nil {
			return result, err
		}
		if err := tx.CheckLimit(args.Projects, stored.Projects); err != nil {
			return result, err
		}
		everyone, err := tx.People()
		if err != nil {
			return result, err
		}
		if stored.Person, err = stored.Edited(actor, args, everyone); err != nil {
			return result, err
		}
		if stored.Disabled {
			stored.Epoch++
		}
		if args.Password != nil {
			a.setPassword(tx, &stored, *args.Password)
		}
		tx.UpdateAccount(stored)
		return account.PersonResult{User: stored.Person}, nil
	})
	if err != nil {
		return result, err
	}
	return result, a.afterRevocation(ctx)
}

// setPassword puts a new password hash into stored, which the caller then saves. It advances the epoch, which invalidates the
// person's existing credentials, and resets their count of wrong passwords.
func (a *Auth) setPassword(tx *store.Tx, stored *store.Account, password string) {
	stored.PasswordHash = a.PasswordCost.hash(password)
	stored.Epoch++
	tx.ForgetSignInTries(hash(stored.Email))
}

// ChangePassword changes the actor's own password, and ends all their sign-ins and grants.
func (a *Auth) ChangePassword(ctx context.Context, actor access.Actor, args *account.ChangePasswordArgs) (account.Person, error) {
	actor, err := access.Admit(actor, args)
	if err != nil {
		return account.Person{}, err
	}
	self, err := a.Profile(ctx, actor)
	if err != nil {
		return account.Person{}, err
	}
	verified, err := a.checkPassword(ctx, self.Email, args.CurrentPassword)
	if refusal.ReasonOf(err) == refusal.Unauthenticated {
		err = refusal.OfField(refusal.Invalid, "current_password", "is wrong")
	}
	if err != nil {
		return account.Person{}, err
	}
	err = a.store.Write(ctx, func(tx *store.Tx) error {
		tx.LockPeople()
		stored, err := tx.Account(self.Email)
		if err != nil {
			return err
		}
		if stored.Epoch != verified.Epoch {
			return errUnknownCredential()
		}
		a.setPassword(tx, &stored, args.NewPassword)
		tx.UpdateAccount(stored)
		return nil
	})
	if err != nil {
		return account.Person{}, err
	}
	return self.Person, a.afterRevocation(ctx)
}

// Profile is a person with every credential that can act as them.
type Profile struct {
	account.Person
	SignIns []account.SignIn
	Grants  []account.Grant
	// Telegram is the name of the linked account, or "".
	Telegram string
}

// Profile returns the actor's own profile.
func (a *Auth) Profile(ctx context.Context, actor access.Actor) (Profile, error) {
	if err := account.RequirePanelOrHost(actor, "manage your account"); err != nil {
		return Profile{}, err
	}
	return store.ReadResult(ctx, a.store, func(tx *store.Tx) (profile Profile, err error) {
		stored, err := tx.Account(strconv.FormatInt(actor.PersonID, 10))
		if err != nil {
			return profile, err
		}
		profile.Person = stored.Person
		if profile.SignIns, err = tx.SignIns(stored.ID); err != nil {
			return profile, err
		}
		if profile.Telegram, err = tx.TelegramName(stored.ID); err != nil {
			return profile, err
		}
		profile.Grants, err = tx.Grants(stored.ID)
		return profile, err
	})
}

// EndOwnCredential ends one of the actor's sign-ins or grants, and does nothing to anyone else's.
func (a *Auth) EndOwnCredential(ctx context.Context, actor access.Actor, credential string) error {
	err := a.store.Write(ctx, func(tx *store.Tx) error {
		tx.EndCredential(actor.PersonID, texts.Clean(credential))
		return nil
	})
	if err != nil {
		return err
	}
	return a.afterRevocation(ctx)
}
