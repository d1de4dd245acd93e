package store

import (
	"cmp"

	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/workflow"
)

// WatchedLandings returns a page of the land stages that are [workflow.Stage.Watched], outside archived projects.
func (tx *Tx) WatchedLandings(slugs []string, paging workflow.Paging) (result workflow.LandingsResult, err error) {
	after, err := parseCursor(paging.Cursor, cursor{})
	if err != nil {
		return result, err
	}
	rows, err := fetch(tx, (*db.Queries).ListWatchedLandings, db.ListWatchedLandingsParams{Slugs: slugs, AfterID: after.ID, RowLimit: paging.Limit + 1})
	rows, result.NextCursor = page(rows, paging, func(row db.ListWatchedLandingsRow) cursor { return cursor{ID: row.ID} })
	result.Landings = convert(rows, func(row db.ListWatchedLandingsRow) workflow.WatchedLanding {
		if repair := row.Landing.Repair; repair != nil {
			// A watcher has no use for this long text.
			repair.Detail = ""
		}
		row.Landing.Suspended = row.Status == workflow.Pending
		return workflow.WatchedLanding{
			StageID: row.ID, Status: row.Status, TaskRef: workflow.NewTaskRef(row.Slug, row.Number), Project: row.Slug,
			Branch: cmp.Or(row.Branch, row.DefaultBranch), FailingBase: row.FailingBase, LandingProgress: row.Landing.LandingProgress,
		}
	})
	return result, err
}

// LandingTasks returns the project's tasks that are at a land stage.
func (tx *Tx) LandingTasks(projectID int64) (ids []int64, err error) {
	return fetch(tx, (*db.Queries).LandingTaskIDs, projectID)
}

// LockAndCheckTurn locks the task's project, and reports whether no other task has the turn to land on the same base.
// It looks after the lock is granted, so two claims never both find the turn free.
func (tx *Tx) LockAndCheckTurn(task *workflow.Task) (bool, error) {
	queueFetch(tx, new(db.Project), (*db.Queries).LockProject, task.Project)
	return fetch(tx, (*db.Queries).IsOffered, task.ID)
}

// NextInBatch returns the next task that can land together with the leader, or [ErrNothingOffered].
func (tx *Tx) NextInBatch(leader *workflow.Task) (workflow.TaskRef, error) {
	id, err := fetch(tx, (*db.Queries).NextInBatch, leader.ID)
	return workflow.TaskRefOfID(id), orMissing(err, ErrNothingOffered)
}
