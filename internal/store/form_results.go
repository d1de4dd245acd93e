package store

import (
	"time"

	"github.com/batonqueue/baton/internal/store/db"
)

// StartForm marks a form as being carried out, and reports false if it is already or has a result.
func (tx *Tx) StartForm(id []byte, lifetime time.Duration) (bool, error) {
	started, err := fetch(tx, (*db.Queries).StartForm, db.StartFormParams{ID: id, Lifetime: lifetime})
	return started > 0, err
}

// SaveFormResult keeps an encrypted result for the lifetime.
func (tx *Tx) SaveFormResult(id, sealed []byte, lifetime time.Duration) {
	queueExec(tx, (*db.Queries).SaveFormResult, db.SaveFormResultParams{ID: id, Sealed: sealed, Lifetime: lifetime})
}

// FormResult returns a form's encrypted result, or nil. running is true while the form is being carried out.
func (tx *Tx) FormResult(id []byte) (sealed []byte, running bool, err error) {
	rows, err := fetch(tx, (*db.Queries).FindFormResult, id)
	if len(rows) == 0 {
		return nil, false, err
	}
	return rows[0], rows[0] == nil, err
}

// DeleteFormResult forgets a form, so that it can be sent again.
func (tx *Tx) DeleteFormResult(id []byte) { queueExec(tx, (*db.Queries).DeleteFormResult, id) }
