package auth

import (
	"context"
	"crypto/rand"
	"slices"
	"strconv"
	"time"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
)

const (
	keyPrefix = "baton_"
	// shownChars is how many characters of a key are stored in the clear to identify it. They are in addition to its 130 secret bits.
	shownChars = 4
)

// CreateKey creates a key and returns it with its secret. Only a hash is stored, so the secret cannot be shown again.
// The key reaches no further than the actor does.
func (a *Auth) CreateKey(ctx context.Context, actor access.Actor, args *account.CreateKeyArgs) (account.KeyResult, error) {
	return store.Admitted(ctx, a.store, actor, args, func(tx *store.Tx, actor access.Actor) (result account.KeyResult, err error) {
		tx.LockLimits()
		if actor.PersonID != 0 {
			// A key outlives its request, so it must not rest on a limit that was read a moment ago.
			if actor.Projects, err = tx.CurrentLimit(actor); err != nil {
				return result, err
			}
		}
		if len(args.Projects) == 0 {
			args.Projects = actor.Projects
		}
		for _, slug := range args.Projects {
			if !actor.Sees(slug) {
				return result, refusal.Missing("project", slug)
			}
		}
		if err := tx.CheckLimit(args.Projects, nil); err != nil {
			return result, err
		}
		prefix := keyPrefix + rand.Text()[:shownChars]
		result.Secret = prefix + rand.Text()
		result.Key, err = tx.InsertKey(args, prefix, hash(result.Secret))
		return result, err
	})
}

// Keys lists the keys that the actor manages.
func (a *Auth) Keys(ctx context.Context, actor access.Actor, args *account.ListKeysArgs) (account.KeysResult, error) {
	return store.Admitted(ctx, a.store, actor, args, func(tx *store.Tx, actor access.Actor) (account.KeysResult, error) {
		keys, err := keysManagedBy(tx, actor)
		return account.KeysResult{Keys: keys}, err
	})
}

// keysManagedBy returns the keys that reach no project beyond the actor's.
func keysManagedBy(tx *store.Tx, actor access.Actor) ([]account.Key, error) {
	keys, err := tx.Keys()
	return slices.DeleteFunc(keys, func(key account.Key) bool { return !actor.Covers(key.Projects) }), err
}

// RevokeKey ends a key and releases its claims.
func (a *Auth) RevokeKey(ctx context.Context, actor access.Actor, args *account.RevokeKeyArgs) (account.KeyResult, error) {
	result, err := store.Admitted(ctx, a.store, actor, args, func(tx *store.Tx, actor access.Actor) (result account.KeyResult, err error) {
		keys, err := keysManagedBy(tx, actor)
		if err != nil {
			return result, err
		}
		id, err := findKey(keys, args.Key, time.Now())
		if err != nil {
			return result, err
		}
		result.Key, err = tx.RevokeKey(id)
		return result, err
	})
	if err != nil {
		return result, err
	}
	return result, a.afterRevocation(ctx)
}

// findKey returns the id of the key that has this id, or of the only live key that has this name.
// If no live key has the name, an expired one counts.
func findKey(keys []account.Key, idOrName string, now time.Time) (int64, error) {
	byState := map[string][]int64{}
	for _, key := range keys {
		if strconv.FormatInt(key.ID, 10) == idOrName {
			return key.ID, nil
		}
		if key.Name == idOrName {
			state := key.State(now)
			byState[state] = append(byState[state], key.ID)
		}
	}
	named := byState["live"]
	if len(named) == 0 {
		named = byState["expired"]
	}
	switch len(named) {
	case 0:
		// The argument is not repeated: it could be the secret, pasted by mistake.
		return 0, refusal.New(refusal.NotFound, "no key has this id, and no live key has this name")
	case 1:
		return named[0], nil
	default:
		return 0, refusal.OfField(refusal.Invalid, "key", "is the name of several keys; give one of their ids: %v", named)
	}
}

// keyActor authenticates a key's secret, and records the use.
func (a *Auth) keyActor(ctx context.Context, secret string) (access.Actor, error) {
	key, err := store.WriteResult(ctx, a.store, func(tx *store.Tx) (account.Key, error) { return tx.UseKey(hash(secret)) })
	if err == nil && key.ID == 0 {
		err = errUnknownCredential()
	}
	return key.Actor(), err
}
