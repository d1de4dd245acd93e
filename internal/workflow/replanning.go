package workflow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/support/texts"
)

// This file has the rules by which a new plan takes the place of an earlier one. A task that the new plan goes on with is rewritten
// in place, so it keeps its files, comments and settings. What people have cancelled stays cancelled.

// DroppedPart is a task that someone has cancelled, and that a new plan must not bring back.
type DroppedPart struct {
	Ref   TaskRef `json:"ref"`
	Title string  `json:"title"`
}

// EarlierPlan is the plan that a new one replaces, apart from its first task.
type EarlierPlan struct {
	Parts   []Part
	Dropped []DroppedPart
}

// PlanStep is one task of a new plan, with the part of the earlier one that it goes on with.
type PlanStep struct {
	PlannedTask
	// Index is its place in the planner's answer, and After holds those of the steps that it waits for.
	Index int
	After []int
	// Continues is nil for a new task, and for the plan's first.
	Continues *Part
}

// Match returns the steps that make the new plan, and the earlier parts that none of them goes on with. A task goes on with the part
// that it names, or else with one of the same title. One with the title of a dropped part is left out, and is waited past.
func (e EarlierPlan) Match(tasks []PlannedTask) (steps []PlanStep, left []Part) {
	left = slices.Clone(e.Parts)
	take := func(matches func(Part) bool) *Part {
		i := slices.IndexFunc(left, matches)
		if i < 0 {
			return nil
		}
		part := left[i]
		left = slices.Delete(left, i, i+1)
		return &part
	}
	continued := make([]*Part, len(tasks))
	for i := 1; i < len(tasks); i++ {
		continued[i] = take(func(part Part) bool { return strings.EqualFold(string(part.Ref), string(tasks[i].Continues)) })
	}
	// standsFor has the steps that waiting for a task means waiting for.
	standsFor := make([][]int, len(tasks))
	for i, task := range tasks {
		step := PlanStep{PlannedTask: task, Index: i, Continues: continued[i]}
		for _, number := range task.After {
			step.After = append(step.After, standsFor[number-1]...)
		}
		if i > 0 && step.Continues == nil {
			step.Continues = take(func(part Part) bool { return sameTitle(part.Title, task.Title) })
		}
		wasDropped := slices.ContainsFunc(e.Dropped, func(part DroppedPart) bool { return sameTitle(part.Title, task.Title) })
		if i > 0 && step.Continues == nil && wasDropped {
			standsFor[i] = step.After
			continue
		}
		standsFor[i] = []int{i}
		steps = append(steps, step)
	}
	return steps, left
}

func sameTitle(a, b string) bool {
	return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b))
}

// rewrite gives a draft a planner's texts and stages. A may_change that a person has set stays, as a proposal.
func (m *Move) rewrite(planned PlannedTask) error {
	task := m.Task
	task.Title = planned.Title
	task.Spec = planned.Spec
	task.Acceptance = planned.Acceptance
	if task.MayChangeProposed || len(task.MayChange) == 0 {
		task.proposeMayChange(planned.MayChange)
	} else {
		// The patterns were given for other texts, so a person has to see them beside the new ones.
		task.proposeMayChange(task.MayChange)
	}
	return m.replaceStages(task.continueStages(m.Project.fitToPolicy(planned.Stages)))
}

// continueStages returns a planner's stages, with each that has the title of an earlier one going on with that. So a cancelled stage
// stays cancelled, and a person's review and a chosen profile stay too. Cancelled stages that the planner has left out come first.
func (t *Task) continueStages(planned []StageInput) (inputs []StageInput) {
	earlier := t.WorkStages()
	for _, input := range planned {
		if i := slices.IndexFunc(earlier, func(s *Stage) bool { return sameTitle(s.Title, *input.Title) }); i >= 0 {
			input.ID = earlier[i].ID
			if earlier[i].ReviewMode.HasPerson() && !input.ReviewMode.HasPerson() {
				input.ReviewMode = earlier[i].ReviewMode
			}
			input.Checks = append([]string{}, input.Checks...)
			earlier = slices.Delete(earlier, i, i+1)
		}
		inputs = append(inputs, input)
	}
	for _, stage := range slices.Backward(earlier) {
		if stage.Status == Cancelled {
			inputs = slices.Insert(inputs, 0, StageInput{ID: stage.ID})
		}
	}
	return inputs
}

// ContinuePart rewrites a part of the earlier plan as a step of the new one. waitsFor are the tasks of that plan which it now waits for,
// and inPlan has the ids of the earlier plan's tasks. Its dependencies outside the plan stay.
func (m *Move) ContinuePart(step PlanStep, waitsFor []Dependency, inPlan []int64) error {
	task := m.Task
	if err := m.rewrite(step.PlannedTask); err != nil {
		return err
	}
	task.Dependencies = InOrderOfID(slices.Concat(task.dependenciesOutside(inPlan), waitsFor))
	task.Version++
	entry := m.addEntry(m.Actor, nil, KindPlanned, "")
	entry.Meta.Planning = true
	m.updateTaskState()
	return nil
}

// CancelReplacedPart cancels a draft that the new plan does not go on with.
func (m *Move) CancelReplacedPart() error {
	return m.Cancel(&CancelTaskArgs{Reason: "A new plan replaces the one that this task was part of."})
}

// keptText tells of the parts that a new plan has left out, and that stay all the same.
func keptText(left []Part) string {
	var kept []TaskRef
	for _, part := range left {
		if part.Touched {
			kept = append(kept, part.Ref)
		}
	}
	if len(kept) == 0 {
		return ""
	}
	return fmt.Sprintf("The planner has left out what a person edited or commented on, so that stays until a person drops it: %s.", texts.Join(kept, ", "))
}
