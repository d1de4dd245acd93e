package store

import (
	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/workflow"
)

// Parts returns the tasks that a planner split from this one's request, apart from the cancelled ones, oldest first.
func (tx *Tx) Parts(task *workflow.Task) ([]workflow.Part, error) {
	if task.Assignment == nil {
		return nil, nil
	}
	rows, err := fetch(tx, (*db.Queries).ListParts, task.ID)
	return convert(rows, func(row db.ListPartsRow) workflow.Part {
		return workflow.Part{
			ID: row.ID, Ref: workflow.NewTaskRef(task.Project, row.Number), Title: row.Title, Status: row.Status,
			Revision: row.Revision, DependsOn: row.DependsOn, MayChange: row.MayChange, Touched: row.Touched,
		}
	}), err
}

// cancelledParts returns the parts of a task's plan that were given up. A draft that was cancelled never was part of the work.
func (tx *Tx) cancelledParts(task *workflow.Task) ([]workflow.TaskRef, error) {
	if task.Assignment == nil {
		return nil, nil
	}
	numbers, err := fetch(tx, (*db.Queries).ListCancelledParts, task.ID)
	return convert(numbers, func(number int64) workflow.TaskRef { return workflow.NewTaskRef(task.Project, number) }), err
}

// DroppedParts returns the drafts of a task's plan that someone has cancelled.
func (tx *Tx) DroppedParts(task *workflow.Task) ([]workflow.DroppedPart, error) {
	if task.Assignment == nil {
		return nil, nil
	}
	rows, err := fetch(tx, (*db.Queries).ListDroppedParts, task.ID)
	return convert(rows, func(row db.ListDroppedPartsRow) workflow.DroppedPart {
		return workflow.DroppedPart{Ref: workflow.NewTaskRef(task.Project, row.Number), Title: row.Title}
	}), err
}

// PlanTasks returns all tasks of the task's plan, the first one first, with only their ids and statuses. It returns none for a task that is in no plan.
func (tx *Tx) PlanTasks(task *workflow.Task) ([]workflow.Dependency, error) {
	if task.PlanID() == 0 {
		return nil, nil
	}
	rows, err := fetch(tx, (*db.Queries).ListPlanTasks, task.PlanID())
	return convert(rows, func(row db.ListPlanTasksRow) workflow.Dependency {
		return workflow.Dependency{ID: row.ID, Ref: workflow.TaskRefOfID(row.ID), Status: row.Status}
	}), err
}

// loadPlanSpending gives each of the selected tasks what the rest of its plan has used, if any of them shares a budget.
func (tx *Tx) loadPlanSpending(tasks map[int64]*Loaded) error {
	isNeeded := false
	for _, loaded := range tasks {
		task := loaded.Task
		isNeeded = isNeeded || task.PlanID() != 0 && (task.BudgetTokens > 0 || task.BudgetUSD > 0)
	}
	if !isNeeded {
		return nil
	}
	rows, err := fetch(tx, noArgs((*db.Queries).SelectedPlanSpending), none{})
	for _, row := range rows {
		tasks[row.ID].Task.RestOfPlan = workflow.PlanSpending{Tokens: row.Tokens, TokensAtRenewal: row.TokensAtRenewal, CostUSD: row.CostUSD, CostAtRenewal: row.CostAtRenewal}
	}
	return err
}

// ProjectsWithPlanner returns those of the projects that a runner can plan for just now. nil stands for all projects.
func (tx *Tx) ProjectsWithPlanner(slugs []string) ([]string, error) {
	return fetch(tx, (*db.Queries).ProjectsWithPlanner, slugs)
}
