package store

import (
	"reflect"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/reports"
	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/workflow"
)

// Save stores what the moves changed, with their journal entries and notices. Each is on another task. A new task and new stages get
// their ids at once; entries get theirs at the next flush.
func (tx *Tx) Save(moves ...*workflow.Move) error {
	for _, m := range moves {
		if err := tx.addChanges(m); err != nil {
			return err
		}
	}
	return tx.queueChanges()
}

func (tx *Tx) addChanges(m *workflow.Move) error {
	task := m.Task
	before := m.Before
	if before == nil {
		before = &workflow.Task{}
	}
	if err := tx.assignIDs(m); err != nil {
		return err
	}
	if task.Version != before.Version {
		tx.savePlan(m.Project, before, task)
	}
	tx.saveStagePlans(before, task)
	for _, stage := range task.Stages {
		if old := before.Stage(stage.ID); !reflect.DeepEqual(old, stage) {
			tx.saveStageState(old, stage)
		}
	}
	if !reflect.DeepEqual(before, task) {
		tx.changes.tasks = append(tx.changes.tasks, taskStateOf(task))
	}
	tx.changes.entries = append(tx.changes.entries, m.Journal()...)

	first := len(tx.queued)
	closed := task.Status.Closed()
	if closed && !before.Status.Closed() {
		queueExec(tx, (*db.Queries).InsertClosedTask, db.InsertClosedTaskParams{ID: task.ID, Landed: task.HasLanded(), Flags: reports.FlagsToList(task)})
	} else if !closed && before.Status.Closed() {
		queueExec(tx, (*db.Queries).DeleteClosedTask, task.ID)
	}
	for _, stage := range task.Stages {
		if isNewReport(before.Stage(stage.ID), stage) {
			tx.saveChangesSince(stage)
		}
	}
	tx.saveNotes(m)
	tx.queueNotices(m)
	// These have to follow the rows, and are safe in a shared transaction, since they concern only this task.
	tx.changes.afterwards = append(tx.changes.afterwards, tx.queued[first:]...)
	tx.queued = tx.queued[:first]
	return nil
}

func isNewReport(old, stage *workflow.Stage) bool {
	return old != nil && stage.ReportAttempt > old.ReportAttempt
}

// assignIDs gives a new task its id and number, and new stages their ids.
func (tx *Tx) assignIDs(m *workflow.Move) error {
	var fresh []*workflow.Stage
	for _, stage := range m.Task.Stages {
		if stage.ID == 0 {
			fresh = append(fresh, stage)
		}
	}
	if m.Task.ID != 0 && len(fresh) == 0 {
		return nil
	}
	var numbered db.NumberNewTaskRow
	if m.Task.ID == 0 {
		queueFetch(tx, &numbered, (*db.Queries).NumberNewTask, m.Project.ID)
	}
	ids, err := fetch(tx, (*db.Queries).NewStageIDs, len(fresh))
	if err != nil {
		return err
	}
	if m.Task.ID == 0 {
		m.Task.ID = numbered.ID
		m.Task.Number = numbered.LastNumber
		m.Task.Ref = workflow.NewTaskRef(m.Project.Slug, numbered.LastNumber)
	}
	for i, stage := range fresh {
		stage.ID = ids[i]
	}
	return nil
}

// savePlan stores what a task's author wrote: its texts and dependencies, and which stages are dropped.
func (tx *Tx) savePlan(project workflow.Project, before, task *workflow.Task) {
	queueExec(tx, (*db.Queries).PutTaskPlan, db.PutTaskPlanParams{
		ID: task.ID, ProjectID: project.ID, Number: task.Number, Title: task.Title, Spec: task.Spec, Acceptance: task.Acceptance,
		Priority: task.Priority, Branch: task.Branch, BudgetTokens: task.BudgetTokens, Version: task.Version, CreatedAt: task.CreatedAt,
		BudgetUSD: task.BudgetUSD, Profile: task.Profile, ReviewProfile: task.ReviewProfile, ExternalRef: task.ExternalRef,
		Assignment: task.Assignment, ReadyWhenPlanned: task.ReadyWhenPlanned, PartOf: task.PartOf,
	})
	if words := searchedWords(task); words != searchedWords(before) {
		queueExec(tx, (*db.Queries).PutTaskWords, db.PutTaskWordsParams{TaskID: task.ID, Words: words})
	}
	if task.Reverts != before.Reverts {
		_, number := task.Reverts.Split()
		queueExec(tx, (*db.Queries).SetReverts, db.SetRevertsParams{ID: task.ID, Reverts: number})
	}
	if !task.SameDependencies(before) {
		queueExec(tx, (*db.Queries).ClearDependencies, task.ID)
		for _, dependency := range task.Dependencies {
			queueExec(tx, (*db.Queries).InsertDependency, db.InsertDependencyParams{TaskID: task.ID, DependsOnID: dependency.ID})
		}
	}
	for _, old := range before.Stages {
		if task.Stage(old.ID) == nil {
			queueExec(tx, (*db.Queries).DeleteStage, old.ID)
		}
	}
}

// saveStagePlans stores the stages that are new, moved or reworded. An edit does that, and so does a move that adds a land stage or picks its judge.
func (tx *Tx) saveStagePlans(before, task *workflow.Task) {
	for _, stage := range task.Stages {
		old := before.Stage(stage.ID)
		if old == nil || old.Position != stage.Position || !old.Equal(stage.StagePlan) {
			queueExec(tx, (*db.Queries).PutStagePlan, db.PutStagePlanParams{
				ID: stage.ID, TaskID: task.ID, Position: stage.Position, Kind: stage.Kind, Title: stage.Title, Brief: stage.Brief,
				Acceptance: stage.Acceptance, ReviewMode: stage.ReviewMode, Checks: stage.Checks, UpdatedAt: stage.UpdatedAt,
				Profile: stage.Profile, ReviewProfile: stage.ReviewProfile,
			})
		}
	}
}

// saveStageState stores what moves change about a stage. old is nil for a new one.
func (tx *Tx) saveStageState(old, stage *workflow.Stage) {
	if old == nil && stage.Status == workflow.Pending && stage.Landing == nil {
		return
	}
	state := stageState{
		ID: stage.ID, Status: stage.Status, Assignee: stage.Assignee, Attempt: stage.Attempt, Note: stage.Note,
		ReportAttempt: stage.ReportAttempt, ResultRef: stage.ResultRef, CheckResults: stage.CheckResults,
		ReworkRemarks: stage.ReworkRemarks, RemarksOpen: stage.RemarksOpen, Questions: stage.Questions, Setbacks: stage.Setbacks,
		Workers: stage.Workers, Authors: stage.Authors, Receipts: stage.Receipts, RollbackNote: stage.RollbackNote, ClaimedAt: stage.ClaimedAt,
		ResultCommit: stage.Commit, PersonAccepted: stage.PersonAccepted, Landing: stage.Landing, Watched: stage.Watched(), BaseWait: stage.BaseWait,
		StartedAt: stage.StartedAt, ReportedAt: stage.ReportedAt, FinishedAt: stage.FinishedAt, UpdatedAt: stage.UpdatedAt,
		Left: stage.Left, PassedToPerson: stage.PassedToPerson, DryRun: stage.DryRun,
	}
	if old == nil || !reflect.DeepEqual(old.Flags, stage.Flags) {
		state.Flags = &stage.Flags
	}
	if isNewReport(old, stage) {
		state.Report = new(stage.Report)
		state.CommitMessage = new(stage.CommitMessage)
		state.Diff = new(stage.Diff)
		state.Files = stage.Files
		state.TaskChanges = stage.TaskChanges
	}
	if c := &tx.changes; stage.Status.Active() {
		c.activeStages = append(c.activeStages, state)
	} else {
		c.inactiveStages = append(c.inactiveStages, state)
	}
}

func taskStateOf(task *workflow.Task) taskState {
	eligible := task.Eligibility()
	state := taskState{
		ID: task.ID, Status: task.Status, TokensForgiven: task.TokensAtRenewal, CostForgiven: task.CostAtRenewal,
		CachedTokens: task.Usage.CachedTokens, UnknownCosts: task.Usage.UnknownCosts, Meters: task.Meters, Unpriced: task.Unpriced, Uncounted: task.Uncounted,
		InputTokens: task.Usage.InputTokens, OutputTokens: task.Usage.OutputTokens, CostUSD: task.Usage.CostUSD, Seconds: task.Usage.Seconds,
		Lane: task.Lane(), WaitingReason: task.WaitingReason,
		Route: eligible.Route.Kind, RouteProfile: eligible.Route.Profile, Rank: eligible.Rank, Barred: eligible.Barred, TurnUntil: eligible.TurnUntil,
		ActiveAt: task.ActiveAt, UpdatedAt: task.UpdatedAt, CancelReceipt: task.CancelReceipt,
		Revision: task.Revision, MayChange: task.MayChange, MayChangeProposed: task.MayChangeProposed, DryRun: task.DryRun,
	}
	if task.WaitingForPerson {
		state.WaitingFlags = flags.Kinds(task.OpenFlags())
	}
	if stage := task.Current(); stage != nil {
		state.StageID = stage.ID
		if stage.Status.Active() {
			state.ActiveStatus = stage.Status
		}
	}
	if claim := task.Claim; claim != nil {
		state.ClaimToken = &claim.Token
		state.ClaimCredential = &claim.Credential
		state.ClaimHolder = claim.Holder
		state.ClaimLeaseSeconds = claim.LeaseSeconds
		state.ClaimExpiresAt = claim.ExpiresAt
	}
	return state
}
