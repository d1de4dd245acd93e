package store

import (
	"context"

	"github.com/batonqueue/baton/internal/workflow"
)

// Admitted passes a request through [workflow.Admit], then answers it in one transaction,
// which is read-only unless the request writes.
func Admitted[R any](ctx context.Context, s *Store, actor workflow.Actor, request workflow.Request, answer func(*Tx, workflow.Actor) (R, error)) (R, error) {
	var result R
	actor, err := workflow.Admit(actor, request)
	if err != nil {
		return result, err
	}
	transact := s.Read
	if request.Writes() {
		transact = s.Write
	}
	err = transact(ctx, func(tx *Tx) (err error) {
		result, err = answer(tx, actor)
		return err
	})
	return result, err
}
