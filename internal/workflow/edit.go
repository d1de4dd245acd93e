package workflow

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/validate"
)

// Create returns the move that makes a task. Its ids and number stay 0 until it is stored.
// dependencies are the tasks that args.DependsOn names.
func Create(actor access.Actor, now time.Time, project Project, args *CreateTaskArgs, dependencies []Dependency) (*Move, error) {
	if err := project.checkTakesTasks(); err != nil {
		return nil, err
	}
	task := &Task{
		TaskHeader: TaskHeader{Project: project.Slug, Title: args.Title, Priority: PriorityNormal, Status: TaskDraft, CreatedAt: now},
		Version:    1, Revision: 1, ExternalRef: args.ExternalRef, Assignment: args.Assignment, Dependencies: dependencies, ActiveAt: now,
	}
	task.apply(args.TaskFields)
	m := &Move{Actor: actor, Now: now, Project: project, Task: task}
	if err := m.setMayChange(args.MayChange); err != nil {
		return nil, err
	}
	if err := m.replaceStages(args.Stages); err != nil {
		return nil, err
	}
	m.addEntry(actor, nil, KindCreate, "")
	if args.Ready {
		return m, m.Ready()
	}
	return m, nil
}

// Edit changes the fields that args gives. dependencies are the tasks that args.DependsOn names.
func (m *Move) Edit(args *UpdateTaskArgs, dependencies []Dependency) error {
	task := m.Task
	if err := cmp.Or(m.mayEdit(), task.checkVersion(args.Version)); err != nil {
		return err
	}
	validate.Assign(&task.Title, args.Title)
	task.apply(args.TaskFields)
	if err := m.setMayChange(args.MayChange); err != nil {
		return err
	}
	if args.DependsOn != nil {
		// A caller cannot list what they cannot see, so those stay.
		hidden := slices.DeleteFunc(slices.Clone(task.Dependencies), func(d Dependency) bool { return m.Actor.Sees(d.Project) })
		task.Dependencies = InOrderOfID(slices.Concat(hidden, dependencies))
	}
	if args.Stages != nil {
		if err := m.replaceStages(args.Stages); err != nil {
			return err
		}
	}

	fields := changedFields(m.Before, task)
	if len(fields) == 0 {
		return nil
	}
	if err := m.checkEdit(fields); err != nil {
		return err
	}
	cleared := m.clearMayChangeAfterEdit()
	if cleared {
		fields = append(fields, "may_change")
	}
	if slices.Contains(fields, "stages") {
		m.cancelLanding("A stage was added, so the task lands after that one.")
	}
	if m.changesCurrentWork(fields) {
		task.Current().outdateBaseWait()
	}
	task.Version++
	body := strings.TrimSpace("Changed " + strings.Join(fields, ", ") + ". " + m.dependencyWarning())
	entry := m.addEntry(m.Actor, nil, KindEdit, body)
	entry.Meta.Fields = fields
	m.updateTaskState()
	return nil
}

// changesCurrentWork reports whether an edit of these fields changes what the task's current stage asks for, or its base.
func (m *Move) changesCurrentWork(fields []string) bool {
	if slices.Contains(fields, "spec") || slices.Contains(fields, "acceptance") || slices.Contains(fields, "branch") {
		return true
	}
	stage := m.Task.Current()
	old := m.Before.Current()
	return stage != nil && old != nil && !stage.Equal(old.StagePlan)
}

func (m *Move) mayEdit() error { return cmp.Or(m.requireOpenTask(), m.checkNotPlanning()) }

// replaceStages makes inputs the task's whole list of stages, apart from those that land it, which keep their places.
func (m *Move) replaceStages(inputs []StageInput) error {
	stages := make([]*Stage, 0, len(inputs))
	for i, input := range inputs {
		stage := m.newStage(WorkStage, "")
		if input.ID != 0 {
			stage = m.Task.Stage(input.ID)
			if stage == nil || slices.Contains(stages, stage) {
				return refusal.OfField(refusal.Invalid, validate.ItemField("stages", i)+".id", "must name a stage of this task, once; leave it out for a new stage")
			}
		}
		// A caller may send back the list that it read, so an unchanged land stage is let pass.
		plan := stage.edited(input)
		switch {
		case stage.Kind.IsWork():
			stage.StagePlan = plan
			stages = append(stages, stage)
		case !plan.Equal(stage.StagePlan):
			return refusal.OfField(refusal.Invalid, validate.ItemField("stages", i), "is the stage that lands the task, which nobody edits; leave it out")
		}
	}
	for _, stage := range m.Task.Stages {
		if stage.Kind == LandStage {
			stages = slices.Insert(stages, min(stage.Position-1, len(stages)), stage)
		}
	}
	for i, stage := range stages {
		stage.Position = i + 1
	}
	m.Task.Stages = stages
	return nil
}
