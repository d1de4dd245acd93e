package store

import (
	"math"
	"strings"

	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/workflow"
)

var escapeLike = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// Tasks returns a page of tasks, newest first.
func (tx *Tx) Tasks(slugs []string, args *workflow.ListTasksArgs) (workflow.TasksResult, error) {
	var result workflow.TasksResult
	before, err := parseCursor(args.Cursor, cursor{ID: math.MaxInt64})
	if err != nil {
		return result, err
	}
	params := db.ListTasksParams{BeforeID: before.ID, Slugs: slugs, Status: string(args.Status), Waiting: args.WaitingForPerson, RowLimit: args.Limit + 1}
	if args.Query != "" {
		params.Pattern = "%" + escapeLike.Replace(args.Query) + "%"
	}
	rows, err := fetch(tx, (*db.Queries).ListTasks, params)
	if err != nil {
		return result, err
	}
	rows, result.NextCursor = page(rows, args.Paging, func(row db.ListTasksRow) cursor { return cursor{ID: row.ID} })

	stages, err := fetch(tx, (*db.Queries).StageSummaries, convert(rows, func(row db.ListTasksRow) int64 { return orZero(row.StageID) }))
	current := map[int64]*workflow.StageSummary{}
	for _, stage := range stages {
		current[stage.ID] = new(workflow.StageSummary(stage))
	}
	result.Tasks = convert(rows, func(row db.ListTasksRow) workflow.TaskSummary {
		header := headerOf(db.Task{
			ID: row.ID, Number: row.Number, Title: row.Title, Priority: row.Priority, Status: row.Status,
			WaitingReason: row.WaitingReason, CreatedAt: row.CreatedAt, UpdatedAt: row.UpdatedAt,
		}, row.Slug)
		return workflow.TaskSummary{TaskHeader: header, StageCount: row.StageCount, CurrentStage: current[orZero(row.StageID)]}
	})
	return result, err
}
