package store

import (
	"time"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/store/db"
)

// SigningKey returns the secret that every replica signs access tokens with.
func (tx *Tx) SigningKey() ([]byte, error) {
	return fetch(tx, noArgs((*db.Queries).SigningKey), none{})
}

// InsertClient stores a client, and of those that nobody has approved keeps only the newest.
func (tx *Tx) InsertClient(client account.Client, keepUnapproved int) {
	queueExec(tx, (*db.Queries).InsertClient, db.InsertClientParams(client))
	queueExec(tx, (*db.Queries).TrimUnapprovedClients, keepUnapproved)
}

// Client returns a registered client, or missing if there is none.
func (tx *Tx) Client(id string, missing error) (account.Client, error) {
	row, err := fetch(tx, (*db.Queries).FindClient, id)
	return account.Client(row), orMissing(err, missing)
}

// Consent is a grant with what its code is bound to.
type Consent struct {
	account.Grant
	PersonID      int64
	RedirectURI   string
	CodeChallenge string
}

// InsertGrant stores what a sign-in consented to. It returns false if that sign-in has ended.
func (tx *Tx) InsertGrant(signIn string, c Consent, codeHash []byte, lifetime time.Duration) (bool, error) {
	inserted, err := fetch(tx, (*db.Queries).InsertGrant, db.InsertGrantParams{
		Credential: signIn, ClientID: c.ClientID, ClientName: c.ClientName, Resource: c.Resource, Scopes: c.Scopes,
		RedirectURI: c.RedirectURI, CodeHash: codeHash, CodeChallenge: c.CodeChallenge, Lifetime: lifetime,
	})
	return inserted == 1, err
}

// LockGrantByCode returns the live grant that began with this code, or else the given error.
func (tx *Tx) LockGrantByCode(codeHash []byte, missing error) (Consent, error) {
	row, err := fetch(tx, (*db.Queries).LockGrantByCode, codeHash)
	return consentOf(row), orMissing(err, missing)
}

// LockGrantByRefreshToken returns the live grant that the token was issued for, or else the given error.
func (tx *Tx) LockGrantByRefreshToken(secretHash []byte, missing error) (Consent, error) {
	row, err := fetch(tx, (*db.Queries).LockGrantByRefreshToken, secretHash)
	return consentOf(row), orMissing(err, missing)
}

// UseRefreshToken marks the token used, and reports whether it had been used more than grace ago.
func (tx *Tx) UseRefreshToken(secretHash []byte, grace time.Duration) (replayed bool, err error) {
	return fetch(tx, (*db.Queries).UseRefreshToken, db.UseRefreshTokenParams{SecretHash: secretHash, Grace: grace})
}

// RenewGrant adds a refresh token, and lets the grant live as long as that.
func (tx *Tx) RenewGrant(id int64, secretHash []byte, lifetime time.Duration) {
	queueExec(tx, (*db.Queries).RenewGrant, db.RenewGrantParams{GrantID: id, SecretHash: secretHash, Lifetime: lifetime})
}

// DeleteGrant ends a grant with all its tokens.
func (tx *Tx) DeleteGrant(id int64) { queueExec(tx, (*db.Queries).DeleteGrant, id) }

// PersonOfGrant returns whose live grant this is, or else the given error.
func (tx *Tx) PersonOfGrant(id int64, missing error) (account.Person, error) {
	row, err := fetch(tx, (*db.Queries).PersonOfGrant, id)
	return accountOf(row).Person, orMissing(err, missing)
}

// Grants lists a person's live grants whose code was redeemed, newest first.
func (tx *Tx) Grants(personID int64) ([]account.Grant, error) {
	rows, err := fetch(tx, (*db.Queries).ListGrants, personID)
	return convert(rows, func(row db.LiveGrant) account.Grant { return consentOf(db.Grant(row)).Grant }), err
}

func consentOf(row db.Grant) Consent {
	return Consent{
		Grant: account.Grant{
			ID: row.ID, ClientID: row.ClientID, ClientName: row.ClientName, Resource: row.Resource, Scopes: row.Scopes,
			CreatedAt: row.CreatedAt, RenewedAt: row.RenewedAt,
		},
		PersonID: row.PersonID, RedirectURI: row.RedirectURI, CodeChallenge: row.CodeChallenge,
	}
}
