package store

import (
	"math"
	"slices"

	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/workflow"
)

// Tasks returns a page of tasks.
func (tx *Tx) Tasks(slugs []string, args *workflow.ListTasksArgs) (workflow.TasksResult, error) {
	var result workflow.TasksResult
	readPage := tx.sortedPage
	if args.Sort == "" || args.Sort == workflow.NewestFirst {
		readPage = tx.newestPage
	}
	ids, err := readPage(slugs, args, &result)
	if err != nil {
		return result, err
	}
	rows, err := fetch(tx, (*db.Queries).TaskSummaries, ids)
	if err != nil {
		return result, err
	}

	stages, err := fetch(tx, (*db.Queries).StageSummaries, convert(rows, func(row db.TaskSummariesRow) int64 { return orZero(row.StageID) }))
	current := map[int64]*workflow.StageSummary{}
	landings := map[int64]*workflow.Landing{}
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
			WaitingReason: row.WaitingReason, CreatedAt: row.CreatedAt, UpdatedAt: row.UpdatedAt, DryRun: row.DryRun,
		}, row.Slug)
		stage := orZero(row.StageID)
		return workflow.TaskSummary{
			TaskHeader: header, Revision: row.Revision, Landed: row.Landed, StageCount: row.StageCount, CurrentStage: current[stage], Landing: landings[stage],
			Usage: workflow.Usage{
				InputTokens: row.InputTokens, OutputTokens: row.OutputTokens, CachedTokens: row.CachedTokens,
				CostUSD: row.CostUSD, UnknownCosts: row.UnknownCosts, Seconds: row.Seconds,
			},
		}
	})
	return result, err
}

// newestPage returns the ids for a page of tasks, newest first, and sets the result's total and cursor. The tasks that a search names
// by their number come before all others.
func (tx *Tx) newestPage(slugs []string, args *workflow.ListTasksArgs, result *workflow.TasksResult) ([]int64, error) {
	// amongNamed is the rank of a cursor that has not yet passed those.
	const amongNamed = 1
	before, err := parseCursor(args.Cursor, cursor{amongNamed, math.MaxInt64})
	if err != nil {
		return nil, err
	}
	named, err := tx.namedTasks(slugs, args)
	if err != nil {
		return nil, err
	}
	var first []int64
	if before.Rank == amongNamed {
		first = slices.DeleteFunc(slices.Clone(named), func(id int64) bool { return id >= before.ID })
		before.ID = math.MaxInt64
	}
	ids, total, err := tx.pageAndTotal(slugs, args, before.ID, named)
	result.TaskTotal = total
	ids, result.NextCursor = page(slices.Concat(first, ids), args.Paging, func(id int64) cursor {
		if slices.Contains(named, id) {
			return cursor{amongNamed, id}
		}
		return cursor{ID: id}
	})
	return ids, err
}

// sortedPage is [Tx.newestPage] for any other order. Its cursor counts the tasks on earlier pages. A search is sorted as far as it is counted.
func (tx *Tx) sortedPage(slugs []string, args *workflow.ListTasksArgs, result *workflow.TasksResult) ([]int64, error) {
	skipped, err := parseCursor(args.Cursor, cursor{})
	if err != nil {
		return nil, err
	}
	named, err := tx.namedTasks(slugs, args)
	if err != nil {
		return nil, err
	}
	matches, total, err := tx.pageAndTotal(slugs, args, math.MaxInt64, named)
	if err != nil {
		return nil, err
	}
	result.TaskTotal = total
	params := db.SortedTaskIDsParams{
		Slugs: slugs, Status: string(args.Status), Waiting: args.WaitingForPerson, Sort: string(args.Sort), Skipped: max(skipped.ID, 0), RowLimit: args.Limit + 1,
	}
	if args.Query != "" {
		params.Among = append(append([]int64{}, named...), matches...)
	}
	queueExec(tx, noArgsExec((*db.Queries).PlanForEachValue), none{})
	ids, err := fetch(tx, (*db.Queries).SortedTaskIDs, params)
	ids, result.NextCursor = page(ids, args.Paging, func(int64) cursor { return cursor{ID: params.Skipped + int64(args.Limit)} })
	return ids, err
}
