package workflow

import (
	"cmp"
	"fmt"
	"slices"
)

// maxRollbackNoteBytes is how much of a rollback's remarks each later stage repeats. The journal has them whole.
const maxRollbackNoteBytes = 4000

// Rollback reopens an accepted stage and takes back everything after it. The reports of all those stages are withdrawn.
func (m *Move) Rollback(args *RollbackArgs) error {
	stage, err := m.stage(args.Stage)
	if err != nil {
		return err
	}
	refusal := cmp.Or(stage.checkAttempt("rollback", args.Attempt), m.mayRollBack(stage))
	if isNew, err := m.isNew(stage, numberedMove{KindRollback, args.Remarks, args.Attempt, stage.Attempt, refusal}); !isNew {
		return err
	}
	note := fmt.Sprintf("The task was rolled back to stage %d. This stage's earlier reports are withdrawn, and its earlier code is gone "+
		"from the branch, so do not build on either. The reason given:\n\n%s", stage.Position, CutMiddle(args.Remarks, maxRollbackNoteBytes))
	for _, later := range slices.Backward(m.Task.Stages[stage.Position:]) {
		if later.Status.Active() || later.Status == Done {
			m.setStatus(m.Actor, later, Pending, KindRollback, "")
			if later.started() {
				later.nextAttempt()
			}
		}
		if later.Status == Pending && later.started() {
			later.withdraw(note)
		}
	}
	m.setStatus(m.Actor, stage, Rework, KindRollback, args.Remarks)
	stage.withdraw(note)
	stage.sendBack(args.Remarks)
	m.updateTaskState()
	return nil
}

func (m *Move) mayRollBack(stage *Stage) error {
	if err := cmp.Or(m.Actor.requirePerson("roll a stage back"), stage.requireStatus("rolled back", Done)); err != nil {
		return err
	}
	if m.Task.Status == TaskCancelled {
		return m.requireOpenTask()
	}
	return nil
}

// withdraw takes the stage's report out of use and closes the remarks on it. The report stays readable until the next one
// replaces it, but it belongs to no attempt, so nobody can accept it and no claim hands it out.
func (s *Stage) withdraw(note string) {
	s.ReportAttempt, s.Authors, s.RollbackNote = 0, nil, note
	s.ReworkRemarks, s.RemarksOpen, s.Setbacks = "", false, Setbacks{}
}
