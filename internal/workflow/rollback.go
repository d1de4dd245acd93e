package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
)

// maxRollbackNoteBytes is how much of a rollback's remarks each later stage repeats. The journal has them whole.
const maxRollbackNoteBytes = 4000

// Rollback reopens an accepted stage and takes back everything after it. The reports of all those stages are withdrawn,
// and so are the flags that people accepted with them. While the task is being pushed to its base, it waits for the outcome.
func (m *Move) Rollback(args *RollbackArgs) error {
	stage, err := m.stage(args.Stage)
	if err != nil {
		return err
	}
	refused := cmp.Or(stage.checkAttempt("rollback", args.Attempt), m.mayRollBack(stage))
	if refused == nil && m.Task.isPushing() {
		m.warnings = append(m.warnings, m.Task.RollbackWarning(stage))
		return m.deferMove(DeferredMove{Kind: KindRollback, Stage: stage.ID, Attempt: args.Attempt, Text: args.Remarks})
	}
	isNew, err := m.isNew(stage, numberedMove{kind: KindRollback, text: args.Remarks, named: args.Attempt, current: stage.Attempt, refusal: refused})
	if !isNew {
		return err
	}
	m.warnings = append(m.warnings, m.Task.RollbackWarning(stage))
	m.cancelLanding("The task was rolled back.")
	note := fmt.Sprintf("The task was rolled back to stage %d. This stage's earlier reports are withdrawn, and its earlier code is gone "+
		"from the branch, so do not build on either. The reason given:\n\n%s", stage.Position, texts.CutMiddle(args.Remarks, maxRollbackNoteBytes))
	for _, later := range slices.Backward(m.Task.Stages[stage.Position:]) {
		if later.Status.Active() || later.Status == Done {
			m.setStatus(m.Actor, later, Pending, KindRollback, "")
			if later.started() {
				later.nextAttempt()
			}
		} else if later.WaitsForBase() {
			later.nextAttempt()
		}
		if later.Status == Pending && later.started() {
			later.withdraw(note)
		}
		later.Flags = StageFlags{}
	}
	m.setStatus(m.Actor, stage, Rework, KindRollback, args.Remarks)
	stage.withdraw(note)
	stage.sendBack(args.Remarks)
	m.updateTaskState()
	return nil
}

func (m *Move) mayRollBack(stage *Stage) error {
	if err := cmp.Or(m.Actor.RequirePerson("roll a stage back"), stage.requireStatus("rolled back", Done)); err != nil {
		return err
	}
	if landed := m.Task.landedStage(); landed != nil {
		return refusal.New(refusal.WrongState,
			"task %s has landed as commit %s, which a rollback cannot take off the base; make a follow-up instead, with: baton task follow-up %[1]s; or revert it",
			m.Task.Ref, shortID(landed.Commit.Head))
	}
	if m.Task.Status == TaskCancelled {
		return m.requireOpenTask()
	}
	return nil
}

// RollbackWarning returns what a person should know before they roll the stage back: which work that discards.
func (t *Task) RollbackWarning(stage *Stage) string {
	var positions []string
	for _, discarded := range t.WorkStages() {
		if discarded.Position >= stage.Position && discarded.started() && discarded.Status != Cancelled {
			positions = append(positions, fmt.Sprint(discarded.Position))
		}
	}
	warning := fmt.Sprintf("A rollback discards the work of stage %d, and the next agent starts without it.", stage.Position)
	if last := len(positions) - 1; last > 0 {
		warning = fmt.Sprintf("A rollback discards the work of stages %s and %s, and the next agent starts without it.", strings.Join(positions[:last], ", "), positions[last])
	}
	if t.Status == TaskDone {
		warning += " To keep the work and change it, make a follow-up instead."
	}
	return warning
}

// withdraw takes the stage's report out of use and closes the remarks on it. The report stays readable until the next one
// replaces it, but it belongs to no attempt, so nobody can accept it and no claim hands it out.
func (s *Stage) withdraw(note string) {
	s.ReportAttempt = 0
	s.Authors = nil
	s.Left = ""
	s.Flags = StageFlags{}
	s.RollbackNote = note
	s.ReworkRemarks = ""
	s.RemarksOpen = false
	s.Setbacks = Setbacks{}
}
