package store

import (
	"cmp"
	"time"

	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/workflow"
)

// BaseWaits returns a page of the stages that wait for their base, outside archived projects.
func (tx *Tx) BaseWaits(slugs []string, paging workflow.Paging) (result workflow.BaseWaitsResult, err error) {
	after, err := parseCursor(paging.Cursor, cursor{})
	if err != nil {
		return result, err
	}
	rows, err := fetch(tx, (*db.Queries).ListBaseWaits, db.ListBaseWaitsParams{Slugs: slugs, AfterID: after.ID, RowLimit: paging.Limit + 1})
	rows, result.NextCursor = page(rows, paging, func(row db.ListBaseWaitsRow) cursor { return cursor{ID: row.ID} })
	result.Stages = convert(rows, func(row db.ListBaseWaitsRow) workflow.WaitingStage {
		return workflow.WaitingStage{
			StageID: row.ID, Kind: row.Kind, TaskRef: workflow.NewTaskRef(row.Slug, row.Number), Project: row.Slug,
			Branch: cmp.Or(row.Branch, row.DefaultBranch), Commit: row.Commit,
		}
	})
	return result, err
}

// BaseWaitsSince returns the earliest [workflow.BaseWait.Since] in the project, or otherwise if it has none.
func (tx *Tx) BaseWaitsSince(project workflow.Project, otherwise time.Time) (time.Time, error) {
	return fetch(tx, (*db.Queries).BaseWaitsSince, db.BaseWaitsSinceParams{ProjectID: project.ID, Otherwise: otherwise})
}

// TasksWaitingForBase returns the project's tasks that wait for their base.
func (tx *Tx) TasksWaitingForBase(project workflow.Project) (ids []int64, err error) {
	return fetch(tx, (*db.Queries).TasksWaitingForBase, project.ID)
}

// TasksDueToRetry returns the tasks that wait for their base and whose pause is over. It takes no lock.
func (tx *Tx) TasksDueToRetry() ([]workflow.TaskRef, error) {
	ids, err := fetch(tx, noArgs((*db.Queries).TasksDueToRetry), none{})
	return convert(ids, workflow.TaskRefOfID), err
}
