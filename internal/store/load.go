package store

import (
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// Target names a task: by itself, or by one of its stages.
type Target struct {
	Task  workflow.TaskRef
	Stage int64
	// OnlyStage says that the move needs no other stage and no report, if that stage is the task's current one.
	OnlyStage bool
	// Revision is the one that the caller of a move says that they read, or 0.
	Revision int
}

// TargetOfStage returns the target that a stage's ref leads to.
func TargetOfStage(ref workflow.StageRef) Target {
	task, number := ref.Split()
	if task != "" {
		return Target{Task: task}
	}
	return Target{Stage: number}
}

// Missing returns the refusal for a target that does not exist.
func (t Target) Missing() error {
	if t.Stage != 0 {
		return refusal.Missing("stage", t.Stage)
	}
	return refusal.Missing("task", t.Task)
}

// Loaded is a task with all that a move on it needs.
type Loaded struct {
	Task    *workflow.Task
	Project workflow.Project
	// Now is the database's time, read after any wait for the lock.
	Now           time.Time
	HasDependents bool
	// HasNoComments is true if it is known that a claim would come with none.
	HasNoComments bool
	currentStage  int64
}

// Move starts a move on the task.
func (l *Loaded) Move(actor access.Actor) *workflow.Move {
	return workflow.NewMove(actor, l.Now, l.Project, l.Task)
}

// Task reads a task without locking it.
func (tx *Tx) Task(target Target) (*Loaded, error) {
	tx.selectTask(target)
	loaded, err := tx.loadSelected()
	return loaded, orMissing(err, target.Missing())
}

// Outline is [Tx.Task] without the reports of accepted stages, apart from that of the stage opened.
func (tx *Tx) Outline(target Target, opened int64) (*Loaded, error) {
	tx.selectTask(target)
	loaded, err := tx.loadSelectedWith(db.SelectedStagesParams{Outline: true, Opened: opened})
	return loaded, orMissing(err, target.Missing())
}

// TaskByExternalRef reads the project's task with this external_ref, and returns nil if there is none.
func (tx *Tx) TaskByExternalRef(project workflow.Project, ref string) (*Loaded, error) {
	queueFetch(tx, new(int64), (*db.Queries).FindExternalRef, db.FindExternalRefParams{ProjectID: project.ID, ExternalRef: ref})
	loaded, err := tx.loadSelected()
	return loaded, orMissing(err, nil)
}

// selectTask queues the statement that picks the task for those that follow it.
func (tx *Tx) selectTask(target Target) {
	queueFetch(tx, new(int64), (*db.Queries).FindTask, target.findParams())
}

func (t Target) findParams() db.FindTaskParams {
	params := db.FindTaskParams{StageID: t.Stage}
	if project, number := t.Task.Split(); project == "" {
		params.TaskID = number
	} else {
		params.Project = project
		params.Number = number
	}
	return params
}

// LockTask reads a task that nobody else can change until the transaction ends.
func (tx *Tx) LockTask(target Target) (*Loaded, error) {
	switch project, number := target.Task.Split(); {
	case tx.member != nil:
		return tx.lockShared(want{target: target})
	case target.Stage != 0:
		queueFetch(tx, new(int64), (*db.Queries).LockTaskOfStage, target.Stage)
	case project == "":
		queueFetch(tx, new(int64), (*db.Queries).LockTaskByID, number)
	default:
		queueFetch(tx, new(int64), (*db.Queries).LockTaskByNumber, db.LockTaskByNumberParams{Slug: project, Number: number})
	}
	loaded, err := tx.loadSelected()
	return loaded, orMissing(err, target.Missing())
}

// LockTasks is [Tx.LockTask] for several tasks. It returns them in the order of their ids.
func (tx *Tx) LockTasks(ids []int64) ([]*Loaded, error) {
	queueExec(tx, (*db.Queries).LockTasksByID, ids)
	var stages []db.SelectedStagesRow
	queueFetch(tx, &stages, (*db.Queries).SelectedStages, db.SelectedStagesParams{})
	byID, err := tx.loadSelection(&stages)
	return convert(slices.Sorted(maps.Keys(byID)), func(id int64) *Loaded { return byID[id] }), err
}

// Diffs returns the diffs of a stage's report, which are not loaded with the task.
func (tx *Tx) Diffs(stageID int64) (workflow.Diffs, error) {
	row, err := fetch(tx, (*db.Queries).StageDiffs, stageID)
	return workflow.Diffs(row), err
}

// loadSelected loads the task that a queued statement picks with select_task, in the same round trip.
// Its statements run after the lock is granted, so they see what the lock's last holder committed.
func (tx *Tx) loadSelected() (*Loaded, error) { return tx.loadSelectedWith(db.SelectedStagesParams{}) }

func (tx *Tx) loadSelectedWith(reports db.SelectedStagesParams) (*Loaded, error) {
	var stages []db.SelectedStagesRow
	queueFetch(tx, &stages, (*db.Queries).SelectedStages, reports)
	tasks, err := tx.loadSelection(&stages)
	if err != nil {
		return nil, err
	}
	// At most one is selected.
	for _, loaded := range tasks {
		return loaded, nil
	}
	return nil, pgx.ErrNoRows
}

// loadSelection loads all selected tasks by their ids, and gives them the stages that a queued statement reads.
func (tx *Tx) loadSelection(stages *[]db.SelectedStagesRow) (map[int64]*Loaded, error) {
	rows, err := fetch(tx, noArgs((*db.Queries).SelectedTasks), none{})
	if err != nil {
		return nil, err
	}
	tasks := make(map[int64]*Loaded, len(rows))
	linked := false
	for _, row := range rows {
		project, err := tx.projectAt(row.Task.ProjectID, row.ProjectStamp)
		if err != nil {
			return nil, err
		}
		task := taskOf(row.Task, project.Slug)
		task.Stages = []*workflow.Stage{}
		task.Dependencies = []workflow.Dependency{}
		tasks[task.ID] = &Loaded{Task: task, Project: project, Now: row.Now, currentStage: orZero(row.Task.StageID)}
		linked = linked || row.Task.Linked
	}
	for _, row := range *stages {
		task := tasks[row.TaskID].Task
		task.Stages = append(task.Stages, stageOf(row))
	}
	for _, loaded := range tasks {
		loaded.Task.DeriveFlags()
	}
	if err := tx.loadPlanSpending(tasks); err != nil {
		return nil, err
	}
	if !linked {
		return tasks, nil
	}
	var dependedOn []int64
	queueFetch(tx, &dependedOn, noArgs((*db.Queries).SelectedWithDependents), none{})
	dependencies, err := fetch(tx, noArgs((*db.Queries).SelectedDependencies), none{})
	for _, id := range dependedOn {
		tasks[id].HasDependents = true
	}
	for _, row := range dependencies {
		task := tasks[row.TaskID].Task
		task.Dependencies = append(task.Dependencies, dependencyOf(db.ListOpenDependentsRow{ID: row.ID, Slug: row.Slug, Number: row.Number, Status: row.Status}))
	}
	return tasks, err
}

func headerOf(row db.Task, project string) workflow.TaskHeader {
	return workflow.TaskHeader{
		ID: row.ID, Number: row.Number, Ref: workflow.NewTaskRef(project, row.Number), Project: project, Title: row.Title,
		Priority: row.Priority, Status: row.Status, CreatedAt: row.CreatedAt, UpdatedAt: row.UpdatedAt,
		WaitingForPerson: row.WaitingReason != nil, WaitingReason: workflow.Wait(orZero(row.WaitingReason)), DryRun: row.DryRun,
	}
}

func taskOf(row db.Task, project string) *workflow.Task {
	task := &workflow.Task{
		TaskHeader: headerOf(row, project),
		Spec:       row.Spec, Acceptance: row.Acceptance, Branch: row.Branch, Version: row.Version,
		BudgetTokens: row.BudgetTokens, TokensAtRenewal: row.TokensForgiven, ActiveAt: row.ActiveAt, CancelReceipt: row.CancelReceipt,
		BudgetUSD: row.BudgetUSD, CostAtRenewal: row.CostForgiven, Meters: row.Meters, Unpriced: row.Unpriced, Uncounted: row.Uncounted, ExternalRef: row.ExternalRef,
		Profiles:  workflow.Profiles{Profile: row.Profile, ReviewProfile: row.ReviewProfile},
		TurnUntil: orZero(row.TurnUntil),
		Usage: workflow.Usage{
			InputTokens: row.InputTokens, OutputTokens: row.OutputTokens, CachedTokens: row.CachedTokens,
			CostUSD: row.CostUSD, UnknownCosts: row.UnknownCosts, Seconds: row.Seconds,
		},
	}
	task.Assignment = row.Assignment
	task.ReadyWhenPlanned = row.ReadyWhenPlanned
	task.PartOf = row.PartOf
	task.Revision = row.Revision
	task.MayChange = row.MayChange
	task.MayChangeProposed = row.MayChangeProposed
	task.Reverts = optionalRef(project, row.Reverts)
	task.HasFiles = row.HasFiles
	task.WorkdirBundles = row.WorkdirBundles
	if row.ClaimToken != nil {
		task.Claim = &workflow.Claim{
			Token: *row.ClaimToken, Credential: *row.ClaimCredential, Holder: row.ClaimHolder,
			LeaseSeconds: row.ClaimLeaseSeconds, ExpiresAt: row.ClaimExpiresAt,
		}
	}
	return task
}

func stageOf(row db.SelectedStagesRow) *workflow.Stage {
	return &workflow.Stage{
		ID: row.ID, Position: row.Position, Kind: row.Kind,
		StagePlan: workflow.StagePlan{
			Title: row.Title, Brief: row.Brief, Acceptance: row.Acceptance, ReviewMode: row.ReviewMode, Checks: row.Checks,
			Profiles: workflow.Profiles{Profile: row.Profile, ReviewProfile: row.ReviewProfile},
		},
		Status: row.Status, Assignee: row.Assignee, Attempt: row.Attempt, Note: row.Note,
		Report: row.Report, ReportAttempt: row.ReportAttempt, ResultRef: row.ResultRef, CheckResults: row.CheckResults,
		ReworkRemarks: row.ReworkRemarks, RemarksOpen: row.RemarksOpen, Questions: row.Questions, Setbacks: row.Setbacks,
		Workers: row.Workers, Authors: row.Authors, Receipts: row.Receipts, RollbackNote: row.RollbackNote, ClaimedAt: row.ClaimedAt,
		CommitMessage: row.CommitMessage,
		Commit:        row.ResultCommit, PersonAccepted: row.PersonAccepted, Landing: row.Landing, BaseWait: row.BaseWait,
		Left: row.WorkLeft, PassedToPerson: row.PassedToPerson, DryRun: row.DryRun, Flags: row.Flags,
		StartedAt: row.StartedAt, ReportedAt: row.ReportedAt, FinishedAt: row.FinishedAt, UpdatedAt: row.UpdatedAt,
	}
}
