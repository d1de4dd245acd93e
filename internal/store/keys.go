package store

import (
	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/store/db"
)

// InsertKey stores a key by the hash of its secret.
func (tx *Tx) InsertKey(args *account.CreateKeyArgs, prefix string, hash []byte) (account.Key, error) {
	row, err := fetch(tx, (*db.Queries).InsertKey, db.InsertKeyParams{
		Name: args.Name, Prefix: prefix, SecretHash: hash, Scopes: args.Scopes,
		Projects: append([]string{}, args.Projects...), ExpiresInSeconds: args.ExpiresInSeconds,
	})
	return keyOf(row), err
}

// Keys lists all keys, oldest first.
func (tx *Tx) Keys() ([]account.Key, error) {
	rows, err := fetch(tx, noArgs((*db.Queries).ListKeys), none{})
	return convert(rows, keyOf), err
}

// UseKey returns the key with this hash and notes its use. The key's ID is 0 if it is unknown, expired or revoked.
func (tx *Tx) UseKey(hash []byte) (account.Key, error) {
	row, err := fetch(tx, (*db.Queries).UseKey, hash)
	return keyOf(row), orMissing(err, nil)
}

// RevokeKey revokes a key. One that is revoked already keeps the time of that.
func (tx *Tx) RevokeKey(id int64) (account.Key, error) {
	row, err := fetch(tx, (*db.Queries).RevokeKey, id)
	return keyOf(row), err
}

func keyOf(row db.Key) account.Key {
	return account.Key{
		ID: row.ID, Name: row.Name, Prefix: row.Prefix, Scopes: row.Scopes, Projects: row.Projects,
		CreatedAt: row.CreatedAt, ExpiresAt: row.ExpiresAt, RevokedAt: row.RevokedAt, LastUsedAt: row.LastUsedAt,
	}
}
