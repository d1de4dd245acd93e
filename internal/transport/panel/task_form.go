package panel

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/batonqueue/baton/internal/workflow"
)

// taskFormView is the dot of the form that writes and edits a task.
type taskFormView struct {
	// Move is nil for a new task.
	*workflow.Move
	Projects []workflow.Project
	Stages   []stageRow
}

func newTaskPage(v *visit) error {
	if err := v.actor.Require(new(workflow.CreateTaskArgs).Needs()...); err != nil {
		return err
	}
	projects, err := call(v, v.queue.Projects, workflow.ListProjectsArgs{})
	if err != nil {
		return err
	}
	v.startWith(url.Values{
		"showing": {rand.Text()}, "project": {v.r.URL.Query().Get("project")}, "priority": {string(workflow.PriorityNormal)},
		stageField(0, "id"): {""}, stageField(0, "review_mode"): {string(workflow.Human)},
	})
	return v.show("task_form", "New task", taskFormView{Projects: projects.Projects, Stages: v.stageRows(nil)})
}

func createTask(v *visit) error {
	if v.rearrangeStages() {
		return newTaskPage(v)
	}
	args := workflow.CreateTaskArgs{Retryable: v.once()}
	args.DependsOn = listIn[workflow.TaskRef](v.values.Get("depends_on"))
	args.Stages = v.stageInputs(&workflow.Task{})
	result, err := call(v, v.queue.CreateTask, args, "project", "title", "spec", "acceptance", "priority", "branch", "budget_tokens", "ready")
	if err != nil {
		return err
	}
	return v.then(taskURL(result.Task.ID), nil)
}

func editTaskPage(v *visit) error {
	if err := v.actor.Require(new(workflow.UpdateTaskArgs).Needs()...); err != nil {
		return err
	}
	view, err := v.inspect()
	if err != nil {
		return err
	}
	v.startWith(taskValues(view.Task))
	if v.refusal != nil && v.refusal.Reason == workflow.Conflict {
		v.refusal.Detail = "someone edited this task meanwhile. Your text is kept below: compare it with the task in another tab, since saving again replaces their edit"
		v.values.Set("version", strconv.Itoa(view.Task.Version))
	}
	return v.show("task_form", fmt.Sprint("Edit ", view.Task.Ref), taskFormView{Move: view.Move, Stages: v.stageRows(view.Move)})
}

// editTask sends only what was changed, since a browser does not give every text back as it got it.
func editTask(v *visit) error {
	if v.rearrangeStages() {
		return editTaskPage(v)
	}
	current, err := call(v, v.queue.Task, workflow.GetTaskArgs{}, "task")
	if err != nil {
		return err
	}
	shown := taskValues(current.Task)
	changed := func(name string) bool { return v.values.Has(name) && v.values.Get(name) != shown.Get(name) }

	args := workflow.UpdateTaskArgs{Stages: v.stageInputs(current.Task)}
	names := []string{"task", "version"}
	for _, name := range []string{"title", "spec", "acceptance", "priority", "branch", "budget_tokens"} {
		if changed(name) {
			names = append(names, name)
		}
	}
	if changed("budget_tokens") && v.values.Get("budget_tokens") == "" {
		v.values.Set("budget_tokens", "0")
	}
	if changed("depends_on") {
		args.DependsOn = listIn[workflow.TaskRef](v.values.Get("depends_on"))
	}
	return v.backToTask(errorOf(call(v, v.queue.UpdateTask, args, names...)))
}

// taskValues are the form's fields as a browser would post them untouched.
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

// listIn splits at commas, and never returns nil: an emptied field empties the list.
func listIn[S ~string](text string) []S {
	items := []S{}
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, S(item))
		}
	}
	return items
}
