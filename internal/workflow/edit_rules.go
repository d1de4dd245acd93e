package workflow

import (
	"cmp"
	"slices"
)

// checkEdit judges the edited task against the task as it was.
func (m *Move) checkEdit(fields []string) error {
	if err := m.checkGatesKept(); err != nil {
		return err
	}
	if m.Task.Status == TaskDraft {
		return nil
	}
	if err := m.checkTermsKept(); err != nil {
		return err
	}
	if !slices.Contains(fields, "stages") {
		return nil
	}
	if err := m.checkStagesKept(); err != nil {
		return err
	}
	return m.checkEnding()
}

// checkGatesKept holds in a draft too: an edit is no way round a human stage.
func (m *Move) checkGatesKept() error {
	for _, gate := range m.Before.Stages {
		if gate.ReviewMode != Human {
			continue
		}
		if deed := m.harmTo(gate); deed != "" {
			return m.Actor.requireGatekeeper(m.Project.Policy, deed)
		}
	}
	return nil
}

// harmTo names what the edit does to a human stage, or returns "".
func (m *Move) harmTo(gate *Stage) string {
	edited := m.Task.Stage(gate.ID)
	switch {
	case edited == nil:
		return "drop a human stage"
	case edited.ReviewMode != Human:
		return "turn a human stage into an auto one"
	case !edited.Equal(gate.StagePlan):
		return "reword a human stage"
	}
	for _, old := range m.Before.Stages {
		if now := m.Task.Stage(old.ID); now != nil && (old.Position < gate.Position) != (now.Position < edited.Position) {
			return "move a stage across a human stage"
		}
	}
	return ""
}

// checkTermsKept leaves to people what a running task is measured by and limited by.
func (m *Move) checkTermsKept() error {
	before, after := m.Before, m.Task
	if before.Spec != after.Spec || before.Acceptance != after.Acceptance {
		if err := m.Actor.requirePerson("change the spec or acceptance of a task that is no longer a draft"); err != nil {
			return err
		}
		if stage := before.Current(); stage.Status == InProgress || stage.Status == Review {
			return Refuse(WrongState, "the spec and acceptance cannot change while %s is %s", stage.name(), stage.Status)
		}
	}
	if before.BudgetTokens != 0 && (after.BudgetTokens == 0 || after.BudgetTokens > before.BudgetTokens) {
		return m.Actor.requirePerson("raise or remove the budget of a task that is no longer a draft")
	}
	if !containsAll(after.dependencyIDs(), before.dependencyIDs()) {
		return m.Actor.requirePerson("remove a dependency of a task that is no longer a draft")
	}
	return nil
}

// FixedStages counts the stages that keep their place: all up to the last one that work has reached.
func (t *Task) FixedStages() (count int) {
	for _, stage := range t.Stages {
		if stage.reached() {
			count = stage.Position
		}
	}
	return count
}

func (m *Move) checkStagesKept() error {
	fixed := m.Before.FixedStages()
	for _, old := range m.Before.Stages {
		edited := m.Task.Stage(old.ID)
		if edited == nil {
			return Refuse(WrongState, "stages leaves out %s; after the draft none is dropped, so list each by its id, and cancel one to skip it", old.name())
		}
		if old.Position <= fixed && edited.Position != old.Position {
			return Refuse(WrongState, "%s has to stay at position %d, because work has reached it", old.name(), old.Position)
		}
		if err := m.checkRewording(old, edited); err != nil {
			return err
		}
	}
	return nil
}

func (m *Move) checkRewording(old, edited *Stage) error {
	switch {
	case old.Equal(edited.StagePlan):
		return nil
	case old.Status == Blocked || old.Status == Rework:
		var renamed error
		if old.Title != edited.Title || old.ReviewMode != edited.ReviewMode {
			renamed = Refuse(WrongState, "only the brief, acceptance and checks of %s can still change", old.name())
		}
		return cmp.Or(m.Actor.requirePerson("correct a stage that work has reached"), renamed)
	case old.reached() || old.Status == Cancelled:
		return Refuse(WrongState, "%s is %s and can no longer be changed", old.name(), old.Status)
	case !containsAll(edited.Checks, old.Checks):
		return m.Actor.requirePerson("remove a check from a task that is no longer a draft")
	default:
		return nil
	}
}

// reached includes a stage that the budget blocked before its first claim.
func (s *Stage) reached() bool { return s.started() || s.Status == Blocked }

func containsAll[T comparable](list, wanted []T) bool {
	return !slices.ContainsFunc(wanted, func(item T) bool { return !slices.Contains(list, item) })
}
