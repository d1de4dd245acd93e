package store

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/batonqueue/baton/internal/reports"
	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/workflow"
)

// waitsView defines the view that has the rules of stalls. It holds no data, so it needs no migration.
//
//go:embed waits.sql
var waitsView string

// installWaitsView replaces the view, unless its comment shows that it was made from the same text.
// Most starts therefore write nothing, and take no lock that a running server would wait for.
func (s *Store) installWaitsView(ctx context.Context) error {
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(waitsView)))
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		// Two replicas that replace it at once would fail each other.
		if err := db.New(tx).LockByName(ctx, "install the view of waits"); err != nil {
			return err
		}
		var installed string
		if err := tx.QueryRow(ctx, "SELECT coalesce(obj_description(to_regclass('waits'), 'pg_class'), '')").Scan(&installed); err != nil {
			return err
		}
		if installed == digest {
			return nil
		}
		if _, err := tx.Exec(ctx, waitsView); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, "COMMENT ON VIEW waits IS '"+digest+"'")
		return err
	})
}

// Waits returns what needs a person, longest wait first.
func (tx *Tx) Waits(slugs []string, limit int) (reports.WaitsResult, error) {
	var result reports.WaitsResult
	rows, err := fetch(tx, (*db.Queries).ListWaits, db.ListWaitsParams{Slugs: slugs, RowLimit: limit})
	for _, row := range rows {
		result.Count = row.Total
		result.Waits = append(result.Waits, workflow.Waiting{
			Reason: workflow.Wait(row.Reason), Since: row.Since, TaskID: row.ID, TaskRef: workflow.NewTaskRef(row.Slug, row.Number),
			TaskTitle: row.Title, Project: row.Slug, StageTitle: row.StageTitle, StageKind: row.StageKind, Holder: row.ClaimHolder, Question: row.Question,
			Profile: row.RouteProfile, Flags: row.WaitingFlags, DryRun: row.DryRun, Held: row.Held,
		})
	}
	return result, err
}

// UnrecordedStalls returns stalls that have no entry in the journal yet, with only their reason, start and task's id.
func (tx *Tx) UnrecordedStalls(limit int) ([]workflow.Waiting, error) {
	rows, err := fetch(tx, (*db.Queries).UnrecordedStalls, limit)
	return convert(rows, func(row db.Wait) workflow.Waiting {
		return workflow.Waiting{Reason: workflow.Wait(row.Reason), Since: row.Since, TaskID: row.TaskID}
	}), err
}

// WaitOf returns why the task needs a person, stalls included, or "".
func (tx *Tx) WaitOf(taskID int64) (workflow.Wait, error) {
	reason, err := fetch(tx, (*db.Queries).WaitOfTask, taskID)
	return workflow.Wait(reason), orMissing(err, nil)
}

// AgentStopIsKnown reports whether people were told within [workflow.AgentStopInterval] that this agent of the project has stopped.
func (tx *Tx) AgentStopIsKnown(project workflow.Project, agent string) (bool, error) {
	return fetch(tx, (*db.Queries).AgentStopIsKnown, db.AgentStopIsKnownParams{ProjectID: project.ID, Agent: agent, Within: workflow.AgentStopInterval})
}
