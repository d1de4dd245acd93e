package workflow

import (
	"time"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
)

// Move applies one operation to one task, in memory. Use it once.
//
// After a refusal the Move must be thrown away, unless [Move.KeptAfterRefusal] says otherwise.
type Move struct {
	Actor   access.Actor
	Now     time.Time
	Project Project
	// Before is the task as it was loaded, and nil for a new one.
	Before *Task
	Task   *Task

	entries          []*Entry
	keptAfterRefusal bool
	acceptedFlags    []flags.Flag
	changedInputs    bool
	gotPastBase      bool
	givenPrices      map[string]*Price
	flagged          Notice
	warnings         []string
}

// NewMove starts a move on a copy of task. now should be the database's clock.
func NewMove(actor access.Actor, now time.Time, project Project, task *Task) *Move {
	return &Move{Actor: actor, Now: now, Project: project, Before: task, Task: task.Clone()}
}

// Journal returns the entries that the move made, with the ids that the task and stages have by now.
func (m *Move) Journal() []*Entry {
	for _, entry := range m.entries {
		entry.TaskID = m.Task.ID
		entry.TaskRef = m.Task.Ref
		if entry.stage != nil {
			entry.StageID = &entry.stage.ID
		}
	}
	return m.entries
}

// KeptAfterRefusal reports whether the move was refused and still has to be stored: it saved the text of a late report as a comment,
// or stopped at a flag. No other refusal leaves anything to store.
func (m *Move) KeptAfterRefusal() bool { return m.keptAfterRefusal }

// AffectsDependents reports whether tasks that depend on this one need [Move.FollowDependencies].
func (m *Move) AffectsDependents() bool {
	return m.Before != nil && m.Before.Status.Closed() != m.Task.Status.Closed()
}

// FollowDependencies starts or holds back the task after one that it depends on closed or reopened.
func (m *Move) FollowDependencies() { m.updateTaskState() }

// stage returns the stage that a move has to name.
func (m *Move) stage(ref StageRef) (*Stage, error) {
	if ref == "" {
		return nil, refusal.OfField(refusal.Invalid, "stage", "is required")
	}
	return m.Task.NamedStage(ref)
}

// newStage returns a stage that has yet to start, and that an agent judges.
func (m *Move) newStage(kind StageKind, title string) *Stage {
	plan := StagePlan{Title: title, ReviewMode: Auto, Checks: []string{}}
	return &Stage{Kind: kind, StagePlan: plan, Status: Pending, Attempt: 1, UpdatedAt: m.Now}
}

// addEntry adds a journal entry about the stage, or about the task when stage is nil.
func (m *Move) addEntry(by access.Actor, stage *Stage, kind EntryKind, body string) *Entry {
	entry := &Entry{
		Kind: kind, Body: body, CreatedAt: m.Now, stage: stage,
		ActorType: by.Type(), ActorName: by.Label(), Credential: by.Credential, Channel: by.Channel,
	}
	if by.Credential != "" {
		entry.CredentialName = by.Name
	}
	if stage != nil {
		entry.Meta.Attempt = stage.Attempt
		entry.Meta.Planning = stage.Kind == PlanStage
	}
	m.entries = append(m.entries, entry)
	m.Task.UpdatedAt = m.Now
	return entry
}

// setStatus changes a stage's status, journals that, and ends any claim on it and any wait for the base or a person. Nothing else changes
// a status, so each change has exactly one entry and none of those outlives the status that it was made for.
func (m *Move) setStatus(by access.Actor, stage *Stage, to StageStatus, kind EntryKind, body string) *Entry {
	entry := m.addEntry(by, stage, kind, body)
	entry.Meta.From = stage.Status
	entry.Meta.To = to
	if stage.Status.Active() || to.Active() {
		m.Task.Claim = nil
		m.Task.ActiveAt = m.Now
	}
	stage.Status = to
	stage.UpdatedAt = m.Now
	stage.Note = ""
	stage.PassedToPerson = false
	stage.ClaimedAt = nil
	stage.FinishedAt = nil
	stage.changeBaseWait(func(wait *BaseWait) { wait.RetryAt = nil })
	if !to.Open() {
		stage.FinishedAt = &m.Now
		stage.BaseWait = nil
	}
	if to == Pending || to == Ready || to == Rework {
		stage.Assignee = ""
	}
	return entry
}
