package panel

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/batonqueue/baton/internal/workflow"
)

// taskFormView is the data of the form that writes and edits a task.
type taskFormView struct {
	// Move is nil for a new task.
	*workflow.Move
	Projects []workflow.Project
	Stages   []stageRow
}

func newTaskPage(req *request) error {
	if err := req.actor.Require(new(workflow.CreateTaskArgs).Needs()...); err != nil {
		return err
	}
	projects, err := call(req, req.queue.Projects, workflow.ListProjectsArgs{})
	if err != nil {
		return err
	}
	req.setDefaults(url.Values{
		"showing": {rand.Text()}, "project": {req.in.URL.Query().Get("project")}, "priority": {string(workflow.PriorityNormal)},
		stageField(0, "id"): {""}, stageField(0, "review_mode"): {string(workflow.Human)},
	})
	return req.show("task_form", "New task", taskFormView{Projects: projects.Projects, Stages: req.stageRows(nil)})
}

func createTask(req *request) error {
	if req.rearrangeStages() {
		return newTaskPage(req)
	}
	args := workflow.CreateTaskArgs{Retryable: req.retryable()}
	args.DependsOn = splitList[workflow.TaskRef](req.values.Get("depends_on"))
	args.Stages = req.stageInputs(&workflow.Task{})
	result, err := call(req, req.queue.CreateTask, args, "project", "title", "spec", "acceptance", "priority", "branch", "budget_tokens", "ready")
	if err != nil {
		return err
	}
	return req.redirect(taskURL(result.Task.ID), nil)
}

func editTaskPage(req *request) error {
	if err := req.actor.Require(new(workflow.UpdateTaskArgs).Needs()...); err != nil {
		return err
	}
	view, err := req.inspect()
	if err != nil {
		return err
	}
	req.setDefaults(taskValues(view.Task))
	if req.refusal != nil && req.refusal.Reason == workflow.Conflict {
		req.refusal.Detail = "someone edited this task meanwhile. Your text is kept below: compare it with the task in another tab, since saving again replaces their edit"
		req.values.Set("version", strconv.Itoa(view.Task.Version))
	}
	return req.show("task_form", fmt.Sprint("Edit ", view.Task.Ref), taskFormView{Move: view.Move, Stages: req.stageRows(view.Move)})
}

// editTask saves the task form. It sends only what was changed, since a browser does not give every text back as it got it.
func editTask(req *request) error {
	if req.rearrangeStages() {
		return editTaskPage(req)
	}
	current, err := call(req, req.queue.Task, workflow.GetTaskArgs{}, "task")
	if err != nil {
		return err
	}
	shown := taskValues(current.Task)
	changed := func(name string) bool { return req.values.Has(name) && req.values.Get(name) != shown.Get(name) }

	args := workflow.UpdateTaskArgs{Stages: req.stageInputs(current.Task)}
	names := []string{"task", "version"}
	for _, name := range []string{"title", "spec", "acceptance", "priority", "branch", "budget_tokens"} {
		if changed(name) {
			names = append(names, name)
		}
	}
	if changed("budget_tokens") && req.values.Get("budget_tokens") == "" {
		req.values.Set("budget_tokens", "0")
	}
	if changed("depends_on") {
		args.DependsOn = splitList[workflow.TaskRef](req.values.Get("depends_on"))
	}
	return req.backToTask(errorOf(call(req, req.queue.UpdateTask, args, names...)))
}

// taskValues returns the form's fields as a browser would post them untouched.
func taskValues(task *workflow.Task) url.Values {
	values := url.Values{
		"version": {strconv.Itoa(task.Version)}, "title": {oneLine(task.Title)}, "spec": {task.Spec}, "acceptance": {task.Acceptance},
		"priority": {string(task.Priority)}, "branch": {task.Branch}, "depends_on": {strings.Join(texts(task.DependsOn), ", ")},
	}
	if task.BudgetTokens != 0 {
		values.Set("budget_tokens", fmt.Sprint(task.BudgetTokens))
	}
	for i, stage := range task.Stages {
		for name, text := range stageValues(stage) {
			values.Set(stageField(i, name), text)
		}
	}
	return withPlainNewlines(values)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// splitList splits a text at commas. It never returns nil, so that an emptied field empties the list.
func splitList[S ~string](text string) []S {
	items := []S{}
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, S(item))
		}
	}
	return items
}
