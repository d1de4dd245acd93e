package store

import (
	"github.com/batonqueue/baton/internal/diff"
	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/workflow"
)

// saveChangesSince replaces a stage's comparisons with earlier attempts by those of its new report. A first attempt has none.
func (tx *Tx) saveChangesSince(stage *workflow.Stage) {
	if stage.ReportAttempt == 1 {
		return
	}
	queueExec(tx, (*db.Queries).DeleteChangesSince, stage.ID)
	for _, since := range stage.ChangesSince {
		queueExec(tx, (*db.Queries).InsertChangesSince, db.InsertChangesSinceParams{StageID: stage.ID, Attempt: since.Attempt, Changes: &since.Changes})
	}
}

// ChangesSince returns what the stage's report changes against an earlier attempt, or nil if its worker did not say.
func (tx *Tx) ChangesSince(stageID int64, attempt int) (*diff.Changes, error) {
	changes, err := fetch(tx, (*db.Queries).ChangesSince, db.ChangesSinceParams{StageID: stageID, Attempt: attempt})
	return changes, orMissing(err, nil)
}

// LastJudgedAttempt returns the last attempt before the reported one that the actor's owner judged, or 0.
func (tx *Tx) LastJudgedAttempt(task *workflow.Task, stage *workflow.Stage, actor access.Actor) (int, error) {
	return fetch(tx, (*db.Queries).LastJudgedAttempt, db.LastJudgedAttemptParams{
		TaskID: task.ID, StageID: stage.ID, Judge: actor.Owner, BeforeAttempt: stage.ReportAttempt,
	})
}

// EarlierTaskChanges returns what [workflow.ReportDiffs.InferWhole] needs.
func (tx *Tx) EarlierTaskChanges(task *workflow.Task, stage *workflow.Stage) ([]*diff.Changes, error) {
	return fetch(tx, (*db.Queries).EarlierTaskChanges, db.EarlierTaskChangesParams{TaskID: task.ID, Position: stage.Position})
}

// AcceptsWithCriteria returns the accepts that stand and have criteria, newest first: of one stage, or of any for 0.
func (tx *Tx) AcceptsWithCriteria(task *workflow.Task, stageID int64, limit int) ([]workflow.Entry, error) {
	rows, err := fetch(tx, (*db.Queries).AcceptsWithCriteria, db.AcceptsWithCriteriaParams{TaskID: task.ID, StageID: stageID, RowLimit: limit})
	return entriesOf(task, rows), err
}

// NewestFailures returns the entries of the stage's current run of failed claims and expired leases, newest first.
func (tx *Tx) NewestFailures(task *workflow.Task, stageID int64, limit int) ([]workflow.Entry, error) {
	rows, err := fetch(tx, (*db.Queries).NewestFailures, db.NewestFailuresParams{TaskID: task.ID, StageID: stageID, RowLimit: limit})
	return entriesOf(task, rows), err
}

// ReportsAfter returns the stage's reports that came after an entry, oldest first, with only their ids and facts.
func (tx *Tx) ReportsAfter(task *workflow.Task, stageID, entryID int64) ([]workflow.Entry, error) {
	rows, err := fetch(tx, (*db.Queries).ReportsWithReplies, db.ReportsWithRepliesParams{TaskID: task.ID, StageID: stageID, AfterID: entryID})
	return convert(rows, func(row db.ReportsWithRepliesRow) workflow.Entry { return workflow.Entry{ID: row.ID, Meta: row.Meta} }), err
}
