package panel

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// partView is one task of a plan, as the plan's page shows it.
type partView struct {
	*workflow.Move
	// URL is the task's own page, and Action is where its forms on the plan's page post.
	URL, Action string
	State       runs.State
	// After are the tasks of the plan that it waits for.
	After       []workflow.TaskRef
	DropWarning string
	Edit, Page  form
	locked      []string
}

// Can is [workflow.Move.May] for the part.
func (p partView) Can(action workflow.Action) bool { return p.May(action, nil) }

// Locked reports a field that cannot be changed now.
func (p partView) Locked(name string) bool { return slices.Contains(p.locked, name) }

// StageField returns the name of a stage's field in the part's form.
func (partView) StageField(stage *workflow.Stage, name string) string {
	return stageField(stageKey(stage), name)
}

// Form returns the part's form for a move.
func (p partView) Form(move string) form { return p.Page.Form(fmt.Sprint(move, "-part-", p.Task.ID)) }

// readPlan gives the view the plan that its task is part of, if that has more than one task.
func (req *request) readPlan(view *taskView) (err error) {
	if view.Task.PartOf != 0 || len(view.Task.Parts) > 0 {
		view.Plan, err = call(req, req.queue.Plan, workflow.GetTaskArgs{}, "task")
	}
	return err
}

// planTasks returns the tasks of the plan, or none.
func (t taskView) planTasks() (tasks []*workflow.Task) {
	for _, move := range t.Plan.Tasks {
		tasks = append(tasks, move.Task)
	}
	return tasks
}

// DropWarning is [workflow.Task.DropWarning].
func (t taskView) DropWarning() string { return t.Task.DropWarning(t.planTasks()) }

// Parts returns the tasks of the plan that are not cancelled, if this is the plan's page, which is that of its first task.
func (t taskView) Parts() (parts []partView) {
	if t.Task.PartOf != 0 {
		return nil
	}
	for _, move := range t.Plan.Tasks {
		if move.Task.Status != workflow.TaskCancelled {
			parts = append(parts, t.part(move, "edit"))
		}
	}
	return parts
}

// Shared returns the task through which the things that a plan's tasks share are edited, or nil if there is none.
func (t taskView) Shared() *partView {
	if len(t.Parts()) == 0 || !t.Plan.Open().May(workflow.ActionEdit, nil) {
		return nil
	}
	return new(t.part(t.Plan.Open(), "shared"))
}

func (t taskView) part(move *workflow.Move, formName string) partView {
	task := move.Task
	req := t.Page.req
	stored := taskRecord(move)
	part := partView{
		Move: move, URL: taskURL(task.ID), Action: fmt.Sprintf("%s/parts/%d", t.URL, task.ID), State: req.situation().TaskState(task.Summary()),
		DropWarning: task.DropWarning(t.planTasks()), Page: t.Page, locked: stored.locked,
		Edit: req.form(fmt.Sprint(formName, "-part-", task.ID), stored.formValues()),
	}
	for _, other := range t.planTasks() {
		if slices.Contains(task.DependsOn, other.Ref) {
			part.After = append(part.After, other.Ref)
		}
	}
	return part
}

// movePart edits, queues or drops the task of a plan that the path names, and leads back to the plan's page.
func movePart(req *request) error {
	on := workflow.OnTask{Task: workflow.TaskRef(req.param("part"))}
	var result workflow.TaskResult
	var err error
	switch req.param("move") {
	case "edit":
		result, err = req.saveTask(on)
	case "ready":
		result, err = call(req, req.queue.ReadyTask, workflow.ReadyTaskArgs{OnTask: on}, "revision")
	case "drop":
		result, err = call(req, req.queue.CancelTask, workflow.CancelTaskArgs{OnTask: on, Drop: true}, "revision")
		// The form has said what follows.
		result.Warnings = nil
	default:
		return refusal.Missing("move", req.param("move"))
	}
	if err != nil {
		return err
	}
	return req.redirectWarning(taskURL(cmp.Or(result.Task.PlanID(), result.Task.ID)), result.Warnings, nil)
}

// seenParts returns the drafts that the plan's page showed beside its first task, each as its id and revision.
func (req *request) seenParts() []workflow.SeenPart {
	parts := []workflow.SeenPart{}
	for _, seen := range req.values["parts"] {
		var part workflow.SeenPart
		_, _ = fmt.Sscan(seen, &part.ID, &part.Revision)
		parts = append(parts, part)
	}
	return parts
}
