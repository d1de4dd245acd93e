package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
)

// A draft is planned through a stage of the kind plan. That stage has position 0, and is claimed, released and limited as any other is.
// It exists only while the planning lasts, so a planned draft is like one that a person wrote.

// Planning returns the stage under which the draft is being planned, or nil.
func (t *Task) Planning() *Stage {
	if len(t.Stages) > 0 && t.Stages[0].Kind == PlanStage {
		return t.Stages[0]
	}
	return nil
}

// AssignmentText returns the words of the request that the task was planned from, or "" if there are none.
func (t *Task) AssignmentText() string { return *cmp.Or(t.Assignment, new("")) }

// HasPlan reports whether the task has stages of work.
func (t *Task) HasPlan() bool { return t.lastStage() != nil }

// CreatePlan returns the move that makes a draft which has only its request. No planner sees it before [Move.RequestPlan],
// so that files can be added first.
func CreatePlan(actor access.Actor, now time.Time, project Project, args *CreatePlanArgs) (*Move, error) {
	firstLine, _, _ := strings.Cut(args.Prompt, "\n")
	title := texts.Excerpt(cmp.Or(texts.OneLine(firstLine), "A request in files"), derivedTitleChars)
	m, err := Create(actor, now, project, &CreateTaskArgs{Title: title, Assignment: &args.Prompt}, nil)
	if err != nil {
		return nil, err
	}
	m.Task.ReadyWhenPlanned = args.Ready
	return m, nil
}

// RequestPlan offers the draft to planners. One that was written by hand gets its own texts as its assignment.
// parts are those of its present plan.
func (m *Move) RequestPlan(args *PlanTaskArgs, parts []Part) error {
	task := m.Task
	if err := cmp.Or(task.checkVersion(args.Version), m.mayRequestPlan(), checkAllDrafts(parts)); err != nil {
		return err
	}
	if task.Assignment == nil {
		task.Assignment = new(task.ownTexts())
		var v validate.Validator
		validateAssignment(&v, "spec", task.Assignment)
		if v.Err != nil {
			return v.Err
		}
	}
	request := CreatePlanArgs{Prompt: *task.Assignment + args.Remarks}
	if err := request.CheckNotEmpty(task.HasFiles); err != nil {
		return err
	}
	// A plan that replaces stages is never queued unseen, since those may hold what a person decided.
	if args.Ready && task.HasPlan() {
		return refusal.OfField(refusal.WrongState, "ready", "is only for a draft with no stages; read the new plan, and queue it then")
	}
	task.ReadyWhenPlanned = (task.ReadyWhenPlanned || args.Ready) && !task.HasPlan()
	stage := m.newStage(PlanStage, "Plan")
	stage.Brief = args.Remarks
	stage.Profile = args.Profile
	task.Stages = slices.Insert(task.Stages, 0, stage)
	task.Version++
	m.setStatus(m.Actor, stage, Ready, KindPlan, args.Remarks)
	return nil
}

func (t *Task) ownTexts() string {
	return strings.TrimSpace(t.Title + "\n\n" + t.Spec + "\n\n" + t.Acceptance)
}

// stopPlanning leaves the draft as it was. So one that was written by hand loses the assignment that was made of its texts.
func (m *Move) stopPlanning(reason string) {
	task := m.Task
	writtenByHand := task.HasPlan() || task.Spec != ""
	if writtenByHand && task.Assignment != nil && *task.Assignment == task.ownTexts() {
		task.Assignment = nil
	}
	m.endPlanning(Cancelled, KindCancel, reason)
}

func (m *Move) mayRequestPlan() error {
	task := m.Task
	switch {
	case task.Status != TaskDraft:
		return refusal.New(refusal.WrongState, "task %s is %s; only a draft can be planned", task.Ref, task.Status)
	case task.PartOf != 0:
		return refusal.New(refusal.WrongState, "task %s is part of a larger plan; ask for changes on that plan's first task", task.Ref)
	default:
		return cmp.Or(m.checkNotPlanning(), m.Project.checkTakesTasks(), m.mayReplaceStages())
	}
}

// mayReplaceStages leaves a new plan for a draft with a human stage to those who could decide that stage, since the plan could leave it out.
func (m *Move) mayReplaceStages() error {
	if m.Task.find(func(s *Stage) bool { return s.ReviewMode.HasPerson() }) == nil {
		return nil
	}
	return requireHumanReviewer(m.Actor, m.Project.Policy, "have a draft with a human stage planned again")
}

// MayClaimAsAuthor refuses an actor without tasks:work the plan stage of a draft whose stages they could not replace by hand.
func (m *Move) MayClaimAsAuthor() error {
	if m.Actor.Has(access.ScopeWork) {
		return nil
	}
	return m.mayReplaceStages()
}

func checkAllDrafts(parts []Part) error {
	for _, part := range parts {
		if part.Status != TaskDraft {
			return refusal.New(refusal.WrongState, "%s of this plan has been queued, so no new plan can replace it", part.Ref)
		}
	}
	return nil
}

// checkNotPlanning refuses a change that the plan which is being written would overwrite or miss.
func (m *Move) checkNotPlanning() error {
	if m.Task.Planning() != nil {
		return refusal.New(refusal.WrongState, "task %s is being planned; wait for the plan, or stop the planning", m.Task.Ref)
	}
	return nil
}

// mayStopPlanning leaves a blocked planning to a person. A key could otherwise stop it and ask again, and so get round its limit.
func (m *Move) mayStopPlanning(stage *Stage) error {
	if stage.Status == Blocked {
		return m.Actor.RequirePerson("stop a planning that waits for an answer")
	}
	return nil
}

// TakePlan ends the planning, and fills in the draft with the plan's first task. [Move.NewPart] makes the others.
// earlier is the plan that it replaces, whose parts the caller rewrites or cancels.
func (m *Move) TakePlan(args *SubmitPlanArgs, earlier EarlierPlan) error {
	task := m.Task
	stage := m.Task.Planning()
	first := args.Tasks[0]
	if stage == nil {
		return refusal.New(refusal.ClaimLost, "task %s is not being planned", task.Ref)
	}
	if err := cmp.Or(m.checkHolder(stage, args.Claim), checkAllDrafts(earlier.Parts)); err != nil {
		return err
	}
	body := ""
	steps, left := earlier.Match(args.Tasks)
	if len(steps) > 1 {
		body = fmt.Sprintf("The request is split into %d tasks.", len(steps))
	}
	entry := m.endPlanning(Done, KindPlanned, strings.TrimSpace(body+" "+keptText(left)))
	m.addUsage(entry, args)
	if err := m.rewrite(first); err != nil {
		return err
	}
	if m.Before.ReadyWhenPlanned {
		return m.Ready()
	}
	return nil
}

// NewPart returns the move that makes a further task of the plan that this move took: a copy of the first, with what the planner wrote.
// dependencies are the tasks that it waits for.
func (m *Move) NewPart(planned PlannedTask, dependencies []Dependency) (*Move, error) {
	first := m.Task
	args := first.Plan()
	args.Title = planned.Title
	args.Spec = &planned.Spec
	args.Acceptance = &planned.Acceptance
	args.Stages = m.Project.fitToPolicy(planned.Stages)
	part, err := Create(m.Actor, m.Now, m.Project, &args, dependencies)
	if err != nil {
		return nil, err
	}
	part.Task.PartOf = first.ID
	part.Task.proposeMayChange(planned.MayChange)
	if m.Before.ReadyWhenPlanned {
		return part, part.Ready()
	}
	return part, nil
}

// DependenciesOf returns what a step of the plan that this move took waits for. made has the tasks of the earlier steps, by their index.
// A step that waits for none of them waits for what the draft does outside the plan, whose ids are in inPlan.
func (m *Move) DependenciesOf(step PlanStep, made map[int]*Task, inPlan []int64) (dependencies []Dependency) {
	for _, index := range step.After {
		dependencies = append(dependencies, made[index].AsDependency())
	}
	if len(step.After) == 0 {
		return m.Task.dependenciesOutside(inPlan)
	}
	return InOrderOfID(dependencies)
}

// fitToPolicy returns stages that no person wrote, with the last one made a human stage if the project's policy wants one there.
func (p Project) fitToPolicy(stages []StageInput) []StageInput {
	stages = slices.Clone(stages)
	if p.Policy.LastStageHuman && len(stages) > 0 && !stages[len(stages)-1].ReviewMode.HasPerson() {
		stages[len(stages)-1].ReviewMode = Human
	}
	return stages
}

// endPlanning closes the plan stage and drops it, and returns the journal entry.
func (m *Move) endPlanning(to StageStatus, kind EntryKind, body string) *Entry {
	entry := m.setStatus(m.Actor, m.Task.Planning(), to, kind, body)
	m.Task.Stages = m.Task.Stages[1:]
	m.Task.ReadyWhenPlanned = false
	m.Task.Version++
	m.updateTaskState()
	return entry
}
