package store

import (
	"math"
	"slices"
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
	ids, err := tx.matchingTasks(slugs, args, before.ID)
	if err != nil {
		return result, err
	}
	ids, result.NextCursor = page(ids, args.Paging, func(id int64) cursor { return cursor{ID: id} })
	rows, err := fetch(tx, (*db.Queries).TaskSummaries, ids)
	if err != nil {
		return result, err
	}

	stages, err := fetch(tx, (*db.Queries).StageSummaries, convert(rows, func(row db.TaskSummariesRow) int64 { return orZero(row.StageID) }))
	current, landings := map[int64]*workflow.StageSummary{}, map[int64]*workflow.Landing{}
	for _, s := range stages {
		current[s.ID] = &workflow.StageSummary{
			ID: s.ID, Position: s.Position, Kind: s.Kind, Title: s.Title, Status: s.Status, ReviewMode: s.ReviewMode, Attempt: s.Attempt, Assignee: s.Assignee,
		}
		if s.Landing != nil {
			task := workflow.Task{Stages: []*workflow.Stage{{Status: s.Status, StagePlan: workflow.StagePlan{ReviewMode: s.ReviewMode}, Landing: s.Landing}}}
			landings[s.ID] = task.LandingSummary()
		}
	}
	result.Tasks = convert(rows, func(row db.TaskSummariesRow) workflow.TaskSummary {
		header := headerOf(db.Task{
			ID: row.ID, Number: row.Number, Title: row.Title, Priority: row.Priority, Status: row.Status,
			WaitingReason: row.WaitingReason, CreatedAt: row.CreatedAt, UpdatedAt: row.UpdatedAt,
		}, row.Slug)
		stage := orZero(row.StageID)
		return workflow.TaskSummary{TaskHeader: header, StageCount: row.StageCount, CurrentStage: current[stage], Landing: landings[stage]}
	})
	return result, err
}

// matchingTasks reads all open tasks, and of the closed ones only what an index leads to. It returns ids, the newest first.
func (tx *Tx) matchingTasks(slugs []string, args *workflow.ListTasksArgs, before int64) ([]int64, error) {
	var pattern string
	if args.Query != "" {
		pattern = "%" + escapeLike.Replace(args.Query) + "%"
	}
	var open, closed []int64
	if !args.Status.Closed() {
		queueFetch(tx, &open, (*db.Queries).OpenTaskIDs, db.OpenTaskIDsParams{
			BeforeID: before, Slugs: slugs, Status: string(args.Status), Waiting: args.WaitingForPerson, Pattern: pattern, RowLimit: args.Limit + 1,
		})
	}
	lanes := slices.DeleteFunc([]string{string(workflow.LaneDone), string(workflow.LaneCancelled)}, func(lane string) bool {
		return orZero(args.WaitingForPerson) || args.Status != "" && string(args.Status) != lane
	})
	if pattern == "" {
		queueFetch(tx, &closed, (*db.Queries).ClosedTaskIDs, db.ClosedTaskIDsParams{BeforeID: before, Slugs: slugs, Lanes: lanes, RowLimit: args.Limit + 1})
	} else if len(lanes) > 0 {
		queueExec(tx, noArgsExec((*db.Queries).PlanForEachValue), none{})
		queueFetch(tx, &closed, (*db.Queries).SearchClosedTasks, db.SearchClosedTasksParams{BeforeID: before, Slugs: slugs, Lanes: lanes, Pattern: pattern, RowLimit: args.Limit + 1})
	}
	err := tx.Flush()
	ids := slices.Concat(open, closed)
	slices.Sort(ids)
	slices.Reverse(ids)
	return ids, err
}
