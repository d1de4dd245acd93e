package store

import (
	"slices"

	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
)

// LockLimits keeps projects from being deleted until the transaction ends. Whoever limits something to projects takes it before any
// other lock, so that no limit can name a project that has gone.
func (tx *Tx) LockLimits() { queueExec(tx, (*db.Queries).LockByName, "limits") }

// CheckLimit refuses a list of projects that names one which does not exist, unless the limit had that name before.
// The caller holds [Tx.LockLimits].
func (tx *Tx) CheckLimit(slugs, before []string) error {
	missing, err := fetch(tx, (*db.Queries).MissingProjects, slugs)
	if err != nil {
		return err
	}
	for _, slug := range missing {
		if !slices.Contains(before, slug) {
			return refusal.Missing("project", slug)
		}
	}
	return nil
}

// removeFromLimits takes a project that the transaction has deleted off every key, person, destination and runner,
// so that a later project of the same name inherits none of them.
func (tx *Tx) removeFromLimits(slug string) {
	tx.LockLimits()
	// An edit of the notice settings writes back all that it has read.
	queueExec(tx, noArgsExec((*db.Queries).LockNoticeSettings), none{})
	queueExec(tx, (*db.Queries).RemoveProjectFromLimits, slug)
}

// CurrentLimit returns the projects that the actor's person or key is limited to now.
func (tx *Tx) CurrentLimit(actor access.Actor) ([]string, error) {
	if actor.PersonID != 0 {
		return fetch(tx, (*db.Queries).LimitOfPerson, actor.PersonID)
	}
	return fetch(tx, (*db.Queries).LimitOfKey, actor.Credential)
}

// LimitsThatName returns the limit of each person and live key that is limited to this project, alone or among others.
func (tx *Tx) LimitsThatName(slug string) ([][]string, error) {
	return fetch(tx, (*db.Queries).LimitsThatName, slug)
}
