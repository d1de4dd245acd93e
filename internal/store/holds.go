package store

import (
	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/workflow"
)

// Surroundings reads what the other tasks mean for this one. It lists only the dependents in these projects.
func (tx *Tx) Surroundings(loaded *Loaded, slugs []string) (around workflow.Surroundings, err error) {
	var (
		dependents []db.ListOpenDependentsRow
		turns      []int64
	)
	task := loaded.Task
	if loaded.HasDependents {
		queueFetch(tx, &dependents, (*db.Queries).ListOpenDependents, db.ListOpenDependentsParams{TaskID: task.ID, Slugs: slugs, RowLimit: workflow.MaxPageRows})
	}
	if task.Offer() == workflow.OfferWork {
		queueFetch(tx, &around.InProgress, (*db.Queries).CountInProgress, loaded.Project.ID)
		queueFetch(tx, &turns, (*db.Queries).TurnHolders, task.ID)
	}
	if task.Eligibility().Route.Profile != "" {
		queueFetch(tx, &around.ProfileIsOffered, (*db.Queries).ProfileIsOffered, task.ID)
	}
	if task.Offer() != workflow.OfferNothing {
		queueFetch(tx, &around.Unreachable, (*db.Queries).WhyUnreachable, task.ID)
	}
	if task.Planning() != nil {
		queueFetch(tx, &around.PlannerIsRunning, (*db.Queries).PlannerIsRunning, loaded.Project.ID)
	}
	if around.Parts, err = tx.Parts(task); err != nil {
		return around, err
	}
	if around.CancelledParts, err = tx.cancelledParts(task); err != nil {
		return around, err
	}
	if around.DroppedParts, err = tx.DroppedParts(task); err != nil {
		return around, err
	}
	if err := tx.readAfterLanding(loaded, slugs, &around); err != nil {
		return around, err
	}
	// This also sends the queries that are queued.
	around.Notes, err = tx.notesOf(task)
	around.Dependents = convert(dependents, dependencyOf)
	if len(turns) > 0 {
		around.TurnOf = workflow.NewTaskRef(task.Project, turns[0])
	}
	return around, err
}
