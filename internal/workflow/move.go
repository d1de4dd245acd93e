package workflow

import (
	"slices"
	"time"
)

// Move applies one operation to one task, in memory. Use it once.
//
// After a refusal the Move must be thrown away, unless [Move.KeptLateReport] says otherwise.
type Move struct {
	Actor   Actor
	Now     time.Time
	Project Project
	// Before is the task as it was loaded, and nil for a new one.
	Before *Task
	Task   *Task

	entries        []*Entry
	keptLateReport bool
	flagged        Wait
}

// NewMove starts a move on a copy of task. now should be the database's clock.
func NewMove(actor Actor, now time.Time, project Project, task *Task) *Move {
	return &Move{Actor: actor, Now: now, Project: project, Before: task, Task: task.Clone()}
}

// Journal returns the entries that the move made, with the ids that the task and stages have by now.
func (m *Move) Journal() []*Entry {
	for _, entry := range m.entries {
		entry.TaskID, entry.TaskRef = m.Task.ID, m.Task.Ref
		if entry.stage != nil {
			entry.StageID = &entry.stage.ID
		}
	}
	return m.entries
}

// KeptLateReport reports the one refusal that leaves something to store.
func (m *Move) KeptLateReport() bool { return m.keptLateReport }

// AffectsDependents reports whether tasks that depend on this one need [Move.FollowDependencies].
func (m *Move) AffectsDependents() bool {
	return m.Before != nil && m.Before.Status.Closed() != m.Task.Status.Closed()
}

// FollowDependencies starts or holds back the task after one that it depends on closed or reopened.
func (m *Move) FollowDependencies() { m.settle() }

func (m *Move) stage(id int64) (*Stage, error) {
	if stage := m.Task.Stage(id); stage != nil {
		return stage, nil
	}
	return nil, Missing("stage", id)
}

// record journals something about the stage, or about the task when stage is nil.
func (m *Move) record(by Actor, stage *Stage, kind EntryKind, body string) *Entry {
	entry := &Entry{
		Kind: kind, Body: body, CreatedAt: m.Now, stage: stage,
		ActorType: by.Type(), ActorName: by.Label(), Credential: by.Credential, Channel: by.Channel,
	}
	if by.Credential != "" {
		entry.CredentialName = by.Name
	}
	if stage != nil {
		entry.Meta.Attempt = stage.Attempt
	}
	m.entries = append(m.entries, entry)
	m.Task.UpdatedAt = m.Now
	return entry
}

// shift is the only way that a stage's status changes, so each change has exactly one entry
// and no claim outlives the status that it was made for.
func (m *Move) shift(by Actor, stage *Stage, to StageStatus, kind EntryKind, body string) *Entry {
	entry := m.record(by, stage, kind, body)
	entry.Meta.From, entry.Meta.To = stage.Status, to
	if stage.Status.Active() || to.Active() {
		m.Task.Claim, m.Task.ActiveAt = nil, m.Now
	}
	stage.Status, stage.UpdatedAt, stage.Note, stage.FinishedAt = to, m.Now, "", nil
	if !to.Open() {
		stage.FinishedAt = &m.Now
	}
	if to == Pending || to == Ready || to == Rework {
		stage.Assignee = ""
	}
	return entry
}

func (m *Move) charge(entry *Entry, usage *Usage) {
	entry.Meta.Usage = usage
	m.Task.Usage.Add(usage)
}

// settle ends every move: it opens the stage whose turn it is, and derives the task's status.
func (m *Move) settle() {
	task := m.Task
	if task.Status != TaskDraft && task.Status != TaskCancelled {
		m.openCurrentStage()
		status := statusFrom(task.Current())
		if status == TaskDone && task.Status != TaskDone {
			m.record(System(), nil, KindDone, "")
		}
		task.Status = status
	}

	wait := m.waitingReason()
	if explanation := task.ExplainWait(wait); explanation != "" && wait != task.WaitingReason {
		m.record(System(), task.Current(), KindStall, explanation).Meta.Wait = wait
		task.ActiveAt = m.Now
	}
	task.WaitingReason, task.WaitingForPerson = wait, wait != ""
}

func (m *Move) openCurrentStage() {
	current := m.Task.Current()
	// Dependencies hold back only the start of a task.
	held := !m.Task.started() &&
		slices.ContainsFunc(m.Task.Dependencies, func(d Dependency) bool { return d.Status != TaskDone })
	for _, stage := range m.Task.Stages {
		if stage.Status == Ready && (stage != current || held) {
			m.shift(System(), stage, Pending, KindWait, "")
		}
	}
	if current != nil && current.Status == Pending && !held {
		m.shift(System(), current, Ready, KindOpen, "")
	}
}

func statusFrom(current *Stage) TaskStatus {
	if current == nil {
		return TaskDone
	}
	switch current.Status {
	case Pending:
		return TaskWaiting
	case Ready:
		return TaskReady
	case Review:
		return TaskReview
	default:
		return TaskInProgress
	}
}

func (m *Move) waitingReason() Wait {
	if !m.Task.Live() {
		return ""
	}
	stage := m.Task.Current()
	switch {
	case stage.Status == Blocked:
		return WaitQuestion
	case stage.Status == Review && stage.ReviewMode == Human:
		return WaitReview
	case stage.Status == Review && m.reviewsExhausted(stage):
		return WaitReviewFailed
	case stage.Status == Pending &&
		slices.ContainsFunc(m.Task.Dependencies, func(d Dependency) bool { return d.Status == TaskCancelled }):
		return WaitDependencyCancelled
	default:
		return ""
	}
}

// reviewsExhausted stays true once said, even if max_attempts changes, until a verdict.
func (m *Move) reviewsExhausted(stage *Stage) bool {
	return m.Task.WaitingReason == WaitReviewFailed ||
		m.Task.Claim == nil && stage.Setbacks.FailedReviews >= m.Project.MaxAttempts
}
