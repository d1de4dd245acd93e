package store

import (
	"time"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
)

// Account is a person with what proves who they are.
type Account struct {
	account.Person
	PasswordHash string
	// Epoch is a number that the person's sign-ins and grants have to match. Counting it up ends them all.
	Epoch int
}

// LockPeople holds back every other change to a person until the transaction ends.
func (tx *Tx) LockPeople() { queueExec(tx, noArgsExec((*db.Queries).LockPeople), none{}) }

// InsertPerson stores a new account, and refuses an address that is taken.
func (tx *Tx) InsertPerson(args *account.CreatePersonArgs, passwordHash string) (Account, error) {
	row, err := fetch(tx, (*db.Queries).InsertPerson, db.InsertPersonParams{
		Email: args.Email, Name: args.Name, Permissions: args.Permissions, PasswordHash: passwordHash, Projects: append([]string{}, args.Projects...),
	})
	return accountOf(row), orMissing(err, refusal.OfField(refusal.Conflict, "email", "%s already has an account", args.Email))
}

// People lists everyone, oldest account first.
func (tx *Tx) People() ([]account.Person, error) {
	rows, err := fetch(tx, noArgs((*db.Queries).ListPeople), none{})
	return convert(rows, func(row db.Person) account.Person { return accountOf(row).Person }), err
}

// Account finds a person by id or by email address.
func (tx *Tx) Account(idOrEmail string) (Account, error) {
	row, err := fetch(tx, (*db.Queries).FindPerson, idOrEmail)
	return accountOf(row), orMissing(err, refusal.Missing("person", idOrEmail))
}

// UpdateAccount stores all that can change about a person.
func (tx *Tx) UpdateAccount(a Account) {
	queueExec(tx, (*db.Queries).UpdatePerson, db.UpdatePersonParams{
		ID: a.ID, Name: a.Name, Permissions: a.Permissions, Disabled: a.Disabled, PasswordHash: a.PasswordHash, Epoch: a.Epoch, Version: a.Version,
		Projects: a.Projects,
	})
}

// CountSignInTry returns how many tries the address has had in its current window, this one included.
func (tx *Tx) CountSignInTry(emailHash []byte, window time.Duration) (int, error) {
	return fetch(tx, (*db.Queries).CountSignInTry, db.CountSignInTryParams{EmailHash: emailHash, WindowLength: window})
}

// ForgetSignInTries gives the address all its tries back.
func (tx *Tx) ForgetSignInTries(emailHash []byte) {
	queueExec(tx, (*db.Queries).ForgetSignInTries, emailHash)
}

// InsertSignIn stores a sign-in in the account's epoch as it was read, so it is void if that has ended since.
func (tx *Tx) InsertSignIn(a Account, secretHash []byte, browser string, lifetime time.Duration) {
	queueExec(tx, (*db.Queries).InsertSignIn, db.InsertSignInParams{
		PersonID: a.ID, Epoch: a.Epoch, SecretHash: secretHash, Browser: browser, Lifetime: lifetime,
	})
}

// SignedIn returns who holds the live sign-in with this hash, or else the given error.
func (tx *Tx) SignedIn(secretHash []byte, missing error) (access.Actor, error) {
	row, err := fetch(tx, (*db.Queries).FindSignIn, secretHash)
	return accountOf(row.Person).Actor(access.BySignIn, account.SignIn{ID: row.ID}.Credential()), orMissing(err, missing)
}

// SignIns lists a person's live sign-ins, newest first.
func (tx *Tx) SignIns(personID int64) ([]account.SignIn, error) {
	rows, err := fetch(tx, (*db.Queries).ListSignIns, personID)
	return convert(rows, func(row db.ListSignInsRow) account.SignIn { return account.SignIn(row) }), err
}

// EndCredential deletes a sign-in or a grant, if it is this person's.
func (tx *Tx) EndCredential(personID int64, credential string) {
	queueExec(tx, (*db.Queries).EndCredential, db.EndCredentialParams{PersonID: personID, Credential: credential})
}

// Link is what a one-time link is for. PersonID is 0 for one that is nobody's.
type Link struct {
	Purpose  string
	PersonID int64
}

// InsertLink stores a one-time link by the hash of its secret.
func (tx *Tx) InsertLink(link Link, secretHash []byte, lifetime time.Duration) {
	queueExec(tx, (*db.Queries).InsertLink, db.InsertLinkParams{SecretHash: secretHash, Purpose: link.Purpose, PersonID: link.PersonID, Lifetime: lifetime})
}

// LinkIsLive reports whether a link for this purpose exists and has not expired. It does not use the link up.
func (tx *Tx) LinkIsLive(purpose string, secretHash []byte) (bool, error) {
	return fetch(tx, (*db.Queries).LinkIsLive, db.LinkIsLiveParams{SecretHash: secretHash, Purpose: purpose})
}

// UseLink ends a person's live link, and returns its purpose and their account, or else the given error.
func (tx *Tx) UseLink(secretHash []byte, missing error) (string, Account, error) {
	row, err := fetch(tx, (*db.Queries).UseLink, secretHash)
	if err != nil {
		return "", Account{}, orMissing(err, missing)
	}
	stored, err := tx.Account(row.Person)
	return row.Purpose, stored, err
}

// DeleteExpiredCredentials deletes the sign-ins, links, codes and tokens that no longer work.
func (tx *Tx) DeleteExpiredCredentials() {
	queueExec(tx, noArgsExec((*db.Queries).DeleteExpiredCredentials), none{})
}

func accountOf(row db.Person) Account {
	return Account{
		Person: account.Person{
			ID: row.ID, Email: row.Email, Name: row.Name, Permissions: row.Permissions, Disabled: row.Disabled, Version: row.Version, CreatedAt: row.CreatedAt,
			Projects: row.Projects,
		},
		PasswordHash: row.PasswordHash, Epoch: row.Epoch,
	}
}
