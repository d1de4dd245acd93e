package auth

import (
	"context"
	"strconv"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/workflow"
)

// CreatePerson creates an account.
func (a *Auth) CreatePerson(ctx context.Context, actor workflow.Actor, args *workflow.CreatePersonArgs) (workflow.PersonResult, error) {
	return store.Admitted(ctx, a.store, actor, args, func(tx *store.Tx, actor workflow.Actor) (workflow.PersonResult, error) {
		if err := actor.RequireOwnHands("create a person"); err != nil {
			return workflow.PersonResult{}, err
		}
		account, err := tx.InsertPerson(args, hashPassword(args.Password))
		return workflow.PersonResult{User: account.Person}, err
	})
}

// People lists everyone.
func (a *Auth) People(ctx context.Context, actor workflow.Actor, args *workflow.ListPeopleArgs) (workflow.PeopleResult, error) {
	return store.Admitted(ctx, a.store, actor, args, func(tx *store.Tx, _ workflow.Actor) (workflow.PeopleResult, error) {
		people, err := tx.People()
		return workflow.PeopleResult{Users: people}, err
	})
}

// DisablePerson is [Auth.UpdatePerson] for the one change that a token may make.
func (a *Auth) DisablePerson(ctx context.Context, actor workflow.Actor, args *workflow.DisablePersonArgs) (workflow.PersonResult, error) {
	return a.UpdatePerson(ctx, actor, &workflow.UpdatePersonArgs{OnPerson: args.OnPerson, Disabled: new(true)})
}

// UpdatePerson runs [workflow.Person.Edited]. Disabling a person or setting their password ends their sign-ins and grants.
func (a *Auth) UpdatePerson(ctx context.Context, actor workflow.Actor, args *workflow.UpdatePersonArgs) (workflow.PersonResult, error) {
	result, err := store.Admitted(ctx, a.store, actor, args, func(tx *store.Tx, actor workflow.Actor) (result workflow.PersonResult, err error) {
		tx.LockPeople()
		account, err := tx.Account(args.User)
		if err != nil {
			return result, err
		}
		everyone, err := tx.People()
		if err != nil {
			return result, err
		}
		if account.Person, err = account.Edited(actor, args, everyone); err != nil {
			return result, err
		}
		if account.Disabled {
			account.Epoch++
		}
		if args.Password != nil {
			setPassword(tx, &account, *args.Password)
		}
		tx.UpdateAccount(account)
		return workflow.PersonResult{User: account.Person}, nil
	})
	if err != nil {
		return result, err
	}
	return result, a.ended(ctx)
}

func setPassword(tx *store.Tx, account *store.Account, password string) {
	account.PasswordHash = hashPassword(password)
	account.Epoch++
	tx.ForgetSignInTries(hash(account.Email))
}

// ChangePassword changes the actor's own password, and ends all their sign-ins and grants.
func (a *Auth) ChangePassword(ctx context.Context, actor workflow.Actor, args *workflow.ChangePasswordArgs) (workflow.Person, error) {
	actor, err := workflow.Admit(actor, args)
	if err != nil {
		return workflow.Person{}, err
	}
	self, err := a.Profile(ctx, actor)
	if err != nil {
		return workflow.Person{}, err
	}
	verified, err := a.verify(ctx, self.Email, args.CurrentPassword)
	if workflow.ReasonOf(err) == workflow.Unauthenticated {
		err = workflow.RefuseField(workflow.Invalid, "current_password", "is wrong")
	}
	if err != nil {
		return workflow.Person{}, err
	}
	err = a.store.Write(ctx, func(tx *store.Tx) error {
		tx.LockPeople()
		account, err := tx.Account(self.Email)
		if err != nil {
			return err
		}
		if account.Epoch != verified.Epoch {
			return errUnknownCredential()
		}
		setPassword(tx, &account, args.NewPassword)
		tx.UpdateAccount(account)
		return nil
	})
	if err != nil {
		return workflow.Person{}, err
	}
	return self.Person, a.ended(ctx)
}

// Profile is a person with everything that can act as them.
type Profile struct {
	workflow.Person
	SignIns []workflow.SignIn
	Grants  []workflow.Grant
	// Telegram is the name of the linked account, or "".
	Telegram string
}

// Profile returns the actor's own.
func (a *Auth) Profile(ctx context.Context, actor workflow.Actor) (Profile, error) {
	if err := actor.RequireOwnHands("manage your account"); err != nil {
		return Profile{}, err
	}
	return read(ctx, a.store, func(tx *store.Tx) (profile Profile, err error) {
		account, err := tx.Account(strconv.FormatInt(actor.PersonID, 10))
		if err != nil {
			return profile, err
		}
		profile.Person = account.Person
		if profile.SignIns, err = tx.SignIns(account.ID); err != nil {
			return profile, err
		}
		if profile.Telegram, err = tx.TelegramName(account.ID); err != nil {
			return profile, err
		}
		profile.Grants, err = tx.Grants(account.ID)
		return profile, err
	})
}

// EndOwnCredential ends one of the actor's sign-ins or grants, and does nothing to anyone else's.
func (a *Auth) EndOwnCredential(ctx context.Context, actor workflow.Actor, credential string) error {
	err := a.store.Write(ctx, func(tx *store.Tx) error {
		tx.EndCredential(actor.PersonID, workflow.Clean(credential))
		return nil
	})
	if err != nil {
		return err
	}
	return a.ended(ctx)
}
