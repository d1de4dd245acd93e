package store

import (
	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/workflow"
)

// knownProject is a project as it was last read, with the stamp that its row had then.
type knownProject struct {
	workflow.Project
	stamp string
}

// projectAt returns the project of a task that has just been loaded with this stamp of the project's row. It reads that row only if it
// has changed, since every move needs it and it is as wide as the task's. Callers share the result's slices and maps, and only read them.
func (tx *Tx) projectAt(id int64, stamp string) (workflow.Project, error) {
	stored, _ := tx.store.projects.Load(id)
	if known, isKnown := stored.(*knownProject); isKnown && known.stamp == stamp {
		return known.Project, nil
	}
	row, err := fetch(tx, (*db.Queries).StampedProject, id)
	if err != nil {
		return workflow.Project{}, err
	}
	known := &knownProject{projectOf(row.Project), row.Stamp}
	tx.store.projects.Store(id, known)
	return known.Project, nil
}
