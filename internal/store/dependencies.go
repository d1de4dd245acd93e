package store

import (
	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/workflow"
)

// LockGraph takes the one lock on the dependency graph. A transaction that will lock two tasks has to call it before the first.
// It also keeps two edits from each closing half of a cycle.
func (tx *Tx) LockGraph() { queueExec(tx, (*db.Queries).LockByName, "graph") }

// OpenDependents returns the open tasks that depend on this one. Drafts count: one may be turning ready just now.
func (tx *Tx) OpenDependents(taskID int64) (ids []int64, err error) {
	return fetch(tx, (*db.Queries).OpenDependents, taskID)
}

// Graph returns every dependency that can be reached from these.
func (tx *Tx) Graph(from []workflow.Dependency) (workflow.Graph, error) {
	rows, err := fetch(tx, (*db.Queries).ReachableDependencies, convert(from, func(d workflow.Dependency) int64 { return d.ID }))
	graph := workflow.Graph{}
	for _, row := range rows {
		graph[row.TaskID] = append(graph[row.TaskID],
			dependencyOf(db.ListOpenDependentsRow{ID: row.ID, Slug: row.Slug, Number: row.Number, Status: row.Status}))
	}
	return graph, err
}

// DependencyResults returns what each of these tasks leaves to its dependents. It leaves out one that is not done.
func (tx *Tx) DependencyResults(dependencies []workflow.Dependency) (results []workflow.DependencyResult, err error) {
	rows, err := fetch(tx, (*db.Queries).AcceptedStagesOfTasks, db.AcceptedStagesOfTasksParams{
		TaskIds: convert(dependencies, func(d workflow.Dependency) int64 { return d.ID }), SpecChars: workflow.MaxSummarySpecChars + 1, SummaryChars: workflow.MaxSummaryChars,
	})
	for _, dependency := range dependencies {
		task := workflow.Task{TaskHeader: workflow.TaskHeader{Ref: dependency.Ref}}
		for _, row := range rows {
			if row.ID == dependency.ID {
				task.Title = row.Title
				task.Spec = row.Spec
				task.DryRun = row.DryRun
				task.Stages = append(task.Stages, &workflow.Stage{
					Kind: row.Kind, StagePlan: workflow.StagePlan{Title: row.StageTitle}, Status: workflow.Done, Report: row.Report, ResultRef: row.ResultRef, Commit: row.ResultCommit,
				})
			}
		}
		if len(task.Stages) > 0 {
			results = append(results, task.Result())
		}
	}
	return results, err
}

func dependencyOf(row db.ListOpenDependentsRow) workflow.Dependency {
	return workflow.Dependency{ID: row.ID, Ref: workflow.NewTaskRef(row.Slug, row.Number), Project: row.Slug, Status: row.Status}
}
