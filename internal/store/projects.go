package store

import (
	"math"
	"time"

	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// InsertProject stores a new project, and refuses a slug that is taken.
func (tx *Tx) InsertProject(project workflow.Project) (workflow.Project, error) {
	row, err := fetch(tx, (*db.Queries).InsertProject, projectParams(project))
	queueExec(tx, (*db.Queries).ForgetProjectDeleted, project.Slug)
	return projectOf(row), orMissing(err, refusal.OfField(refusal.Conflict, "slug", "%s is taken by another project", project.Slug))
}

// UpdateProject stores a project that was read with [Tx.LockProject].
func (tx *Tx) UpdateProject(project workflow.Project) {
	queueExec(tx, (*db.Queries).UpdateProject, db.UpdateProjectParams(projectParams(project)))
}

// Project returns a project and the database's time.
func (tx *Tx) Project(slug string) (workflow.Project, time.Time, error) {
	row, err := fetch(tx, (*db.Queries).GetProject, slug)
	return projectOf(row.Project), row.Now, orMissing(err, refusal.Missing("project", slug))
}

// LockProject returns a project that nobody else can change until the transaction ends.
func (tx *Tx) LockProject(slug string) (workflow.Project, error) {
	row, err := fetch(tx, (*db.Queries).LockProject, slug)
	return projectOf(row), orMissing(err, refusal.Missing("project", slug))
}

// LockAndCountInProgress locks a project, and returns it with the number of its stages in progress.
// It counts after the lock is granted, so two claims never both see room for one.
func (tx *Tx) LockAndCountInProgress(project workflow.Project) (workflow.Project, int, error) {
	var row db.Project
	queueFetch(tx, &row, (*db.Queries).LockProject, project.Slug)
	count, err := fetch(tx, (*db.Queries).CountInProgress, project.ID)
	return projectOf(row), count, err
}

// Projects lists those named in slugs, or all when it is nil. The same goes for slugs everywhere in this package.
func (tx *Tx) Projects(slugs []string, withArchived bool) ([]workflow.Project, error) {
	rows, err := fetch(tx, (*db.Queries).ListProjects, db.ListProjectsParams{Slugs: slugs, WithArchived: withArchived})
	return convert(rows, projectOf), err
}

// ProjectPage is [Tx.Projects] for one page.
func (tx *Tx) ProjectPage(slugs []string, args *workflow.ListProjectsArgs) (workflow.ProjectsResult, error) {
	params := db.ListProjectsParams{Slugs: slugs, WithArchived: args.Archived, AfterSlug: args.Cursor}
	if args.Limit > 0 {
		params.RowLimit = new(int64(args.Limit + 1))
	}
	rows, err := fetch(tx, (*db.Queries).ListProjects, params)
	result := workflow.ProjectsResult{Projects: convert(rows, projectOf)}
	result.CutTo(args.Limit)
	return result, err
}

// InsertProjectChange adds to a project's history.
func (tx *Tx) InsertProjectChange(projectID int64, c workflow.ProjectChange) {
	queueExec(tx, (*db.Queries).InsertProjectChange, db.InsertProjectChangeParams{
		ProjectID: projectID, Version: c.Version, Fields: c.Fields,
		ActorType: c.ActorType, ActorName: c.ActorName, Credential: c.Credential, CredentialName: c.CredentialName, Channel: c.Channel,
	})
}

// ProjectHistory returns a page of a project's changes, newest first.
func (tx *Tx) ProjectHistory(projectID int64, after string) (workflow.ProjectHistoryResult, error) {
	before, err := parseCursor(after, cursor{ID: math.MaxInt64})
	if err != nil {
		return workflow.ProjectHistoryResult{}, err
	}
	paging := workflow.Paging{Limit: workflow.ProjectHistoryRows}
	rows, err := fetch(tx, (*db.Queries).ListProjectChanges, db.ListProjectChangesParams{ProjectID: projectID, BeforeVersion: before.ID, RowLimit: paging.Limit + 1})
	rows, next := page(rows, paging, func(row db.ProjectChange) cursor { return cursor{ID: int64(row.Version)} })
	return workflow.ProjectHistoryResult{NextCursor: next, Changes: convert(rows, func(row db.ProjectChange) workflow.ProjectChange {
		return workflow.ProjectChange{Version: row.Version, Fields: row.Fields, CreatedAt: row.CreatedAt, Author: workflow.Author{
			ActorType: row.ActorType, ActorName: row.ActorName, Credential: row.Credential, CredentialName: row.CredentialName, Channel: row.Channel,
		}}
	})}, err
}

// OpenDependentsOfProject returns some of the open tasks in other projects that depend on this one's.
func (tx *Tx) OpenDependentsOfProject(project workflow.Project) ([]workflow.TaskRef, error) {
	rows, err := fetch(tx, (*db.Queries).OpenDependentsOfProject, project.ID)
	return convert(rows, func(row db.OpenDependentsOfProjectRow) workflow.TaskRef {
		return workflow.NewTaskRef(row.Slug, row.Number)
	}), err
}

// DeleteProject deletes up to limit of a project's tasks with their journal. If that leaves none it deletes the project too, and otherwise
// marks it as being deleted. The caller has to hold [Tx.LockGraph]. It returns the project as it was once those tasks were locked.
func (tx *Tx) DeleteProject(project workflow.Project, limit int) (last workflow.Project, gone bool, err error) {
	var tasks []int64
	queueExec(tx, noArgsExec((*db.Queries).AllowJournalDeletion), none{})
	queueFetch(tx, &tasks, (*db.Queries).DeleteTasksOfProject, db.DeleteTasksOfProjectParams{ProjectID: project.ID, RowLimit: limit})
	last, err = tx.LockProject(project.Slug)
	if err != nil {
		return last, false, err
	}
	queueExec(tx, (*db.Queries).DeleteJournals, tasks)
	if len(tasks) == limit {
		queueExec(tx, (*db.Queries).MarkProjectDeleting, project.ID)
		return last, false, nil
	}
	queueExec(tx, (*db.Queries).DeleteProject, project.ID)
	queueExec(tx, (*db.Queries).NoteProjectDeleted, project.Slug)
	tx.removeFromLimits(project.Slug)
	return last, true, nil
}

// ProjectsBeingDeleted lists the projects that [Tx.DeleteProject] has begun on.
func (tx *Tx) ProjectsBeingDeleted() ([]workflow.Project, error) {
	rows, err := fetch(tx, noArgs((*db.Queries).ListProjectsBeingDeleted), none{})
	return convert(rows, projectOf), err
}

// CountLanes returns how many queued and open tasks each of these projects has in each lane, by its slug.
func (tx *Tx) CountLanes(slugs []string) (map[string]map[workflow.Lane]int, error) {
	rows, err := fetch(tx, (*db.Queries).CountLanes, slugs)
	counts := map[string]map[workflow.Lane]int{}
	for _, row := range rows {
		if counts[row.Slug] == nil {
			counts[row.Slug] = map[workflow.Lane]int{}
		}
		counts[row.Slug][row.Lane] = row.Count
	}
	return counts, err
}

func projectParams(p workflow.Project) db.InsertProjectParams {
	return db.InsertProjectParams{
		Slug: p.Slug, Title: p.Title, Workdir: p.Workdir, RepoURL: p.RepoURL, DefaultBranch: p.DefaultBranch, Rules: p.Rules,
		Archived: p.Archived, Paused: p.Paused, MaxActive: p.MaxActive, DefaultLeaseSeconds: p.DefaultLeaseSeconds,
		StaleAfterSeconds: p.StaleAfterSeconds, MaxAttempts: p.MaxAttempts, Version: p.Version,
		Independence: p.Policy.Independence, HumanReview: p.Policy.HumanReview, LastStageHuman: p.Policy.LastStageHuman,
		Landing: p.Policy.Landing, LandingMethod: p.Policy.LandingMethod, LandingChecks: p.Policy.LandingChecks, Repairs: p.Policy.Repairs,
		DailyBudgetUSD: p.Policy.DailyBudgetUSD, DailyBudgetTokens: p.Policy.DailyBudgetTokens, Guard: p.Policy.Guard, ProtectedPaths: p.Policy.ProtectedPaths,
		Prices: p.Prices, Agents: p.Agents, PausedWithAll: p.PausedWithAll, LandingBatch: p.Policy.LandingBatch,
	}
}

func projectOf(row db.Project) workflow.Project {
	return workflow.Project{
		ID: row.ID, Slug: row.Slug, Title: row.Title, Workdir: row.Workdir, RepoURL: row.RepoURL, DefaultBranch: row.DefaultBranch,
		Rules: row.Rules, Archived: row.Archived, Paused: row.Paused, MaxActive: row.MaxActive,
		DefaultLeaseSeconds: row.DefaultLeaseSeconds, StaleAfterSeconds: row.StaleAfterSeconds, MaxAttempts: row.MaxAttempts,
		Policy: workflow.Policy{
			Independence: row.Independence, HumanReview: row.HumanReview, LastStageHuman: row.LastStageHuman,
			Landing: row.Landing, LandingMethod: row.LandingMethod, LandingBatch: row.LandingBatch, LandingChecks: row.LandingChecks, Repairs: row.Repairs,
			DailyBudgetUSD: row.DailyBudgetUSD, DailyBudgetTokens: row.DailyBudgetTokens, Guard: row.Guard, ProtectedPaths: row.ProtectedPaths,
		},
		Version: row.Version, CreatedAt: row.CreatedAt, BudgetSpent: row.BudgetSpentAt != nil, Deleting: row.Deleting,
		Prices: row.Prices, Unpriced: row.Unpriced, Agents: row.Agents, PausedWithAll: row.PausedWithAll,
	}
}
