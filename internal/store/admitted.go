package store

import (
	"context"

	"github.com/batonqueue/baton/internal/support/access"
)

// Admitted passes a request through [access.Admit], then answers it in one transaction,
// which is read-only unless the request writes.
func Admitted[R any](ctx context.Context, s *Store, actor access.Actor, request access.Request, answer func(*Tx, access.Actor) (R, error)) (R, error) {
	actor, err := access.Admit(actor, request)
	if err != nil {
		var zero R
		return zero, err
	}
	work := func(tx *Tx) (R, error) { return answer(tx, actor) }
	if request.Writes() {
		return WriteResult(ctx, s, work)
	}
	return ReadResult(ctx, s, work)
}
