package store

import "github.com/batonqueue/baton/internal/store/db"

// TaskStamp returns a task's project, and a text that changes whenever the task does. It loads neither stages nor texts.
func (tx *Tx) TaskStamp(target Target) (project, stamp string, err error) {
	tx.selectTask(target)
	row, err := fetch(tx, noArgs((*db.Queries).TaskStamp), none{})
	return row.Slug, row.Stamp, orMissing(err, target.Missing())
}

// QueueStamp returns a text that changes whenever any task or project does.
func (tx *Tx) QueueStamp() (string, error) {
	return fetch(tx, noArgs((*db.Queries).QueueStamp), none{})
}
