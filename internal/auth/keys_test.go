package auth_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonqueue/baton/internal/support/refusal"
	. "github.com/batonqueue/baton/internal/testing/batontest"
)

func TestAKeyIsRevokedByTheNameThatItSharesWithAnExpiredOne(t *testing.T) {
	t.Parallel()
	w := Start(t)
	create := func() int64 {
		return Do(w, w.Auth.CreateKey, w.Person, `{"name": "nightly", "scopes": ["tasks:read"]}`).Key.ID
	}
	expired, live := create(), create()
	Refused(w, refusal.Invalid, w.Auth.RevokeKey, w.Person, `{"key": "nightly"}`)

	w.Exec("UPDATE keys SET expires_at = now() - interval '1 hour' WHERE id = $1", expired)
	assert.Equal(t, live, Do(w, w.Auth.RevokeKey, w.Person, `{"key": "nightly"}`).Key.ID)
	assert.Equal(t, expired, Do(w, w.Auth.RevokeKey, w.Person, `{"key": "nightly"}`).Key.ID, "with no live key, the name is the expired one's")
	Refused(w, refusal.NotFound, w.Auth.RevokeKey, w.Person, `{"key": "nightly"}`)
}
