package panel

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/workflow"
)

// taskFormView is the data of the form that writes and edits a task.
type taskFormView struct {
	// Task is nil for a new task.
	Task     *workflow.Task
	Projects []workflow.Project
	Stages   []stageRow
	locked   []string
}

// Locked reports a field that cannot be changed now.
func (v taskFormView) Locked(name string) bool { return slices.Contains(v.locked, name) }

func newTaskPage(req *request) error {
	if err := req.actor.Require(new(workflow.CreateTaskArgs).Needs()...); err != nil {
		return err
	}
	defaults, err := req.newTaskValues()
	if err != nil {
		return err
	}
	req.setDefaults(defaults)
	projects, err := req.projectsForNewTask()
	if err != nil {
		return err
	}
	var slugs []string
	for _, project := range projects {
		slugs = append(slugs, project.Slug)
	}
	if req.offered, err = req.offers(slugs...); err != nil {
		return err
	}
	req.restoreStages()
	return req.show("task_form", "New task", taskFormView{Projects: projects, Stages: req.stageRows(&workflow.Task{})})
}

// projectsForNewTask returns the projects to choose from. One that takes no task stays the chosen one, with a refusal,
// or else the task would go to another unnoticed.
func (req *request) projectsForNewTask() ([]workflow.Project, error) {
	listed, err := call(req, req.queue.Projects, workflow.ListProjectsArgs{})
	if err != nil {
		return nil, err
	}
	slug := req.values.Get("project")
	isChosen := func(p workflow.Project) bool { return p.Slug == slug }
	if slug == "" || slices.ContainsFunc(listed.Projects, isChosen) {
		return listed.Projects, nil
	}
	if err := req.checkTakesTasks(); err != nil && req.refusal == nil {
		req.setRefusal(err)
	}
	return append(listed.Projects, workflow.Project{Slug: slug}), nil
}

// newTaskValues returns what the form for a new task starts with: nearly nothing, or the fields of the task that it copies.
func (req *request) newTaskValues() (url.Values, error) {
	query := req.in.URL.Query()
	if !query.Has("copy") {
		return url.Values{
			"project":                         {query.Get("project")},
			"priority":                        {string(workflow.PriorityNormal)},
			"stages":                          {"new1"},
			stageField("new1", "review_mode"): {string(workflow.Human)},
		}, nil
	}
	read, err := call(req, req.queue.Task, workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: workflow.TaskRef(query.Get("copy"))}})
	if err != nil {
		return nil, err
	}
	values := taskValues(read.Task, func(stage *workflow.Stage) string { return fmt.Sprint("new", stage.Position) })
	values.Set("project", read.Task.Project)
	values.Del("may_change")
	if read.Task.Assignment != nil {
		values.Set("copy_of", string(read.Task.Ref))
	}
	if read.Task.HasFiles {
		values.Set("inputs_of", string(read.Task.Ref))
	}
	return withPlainNewlines(values), nil
}

// checkTakesTasks returns the refusal that any new task would get in the form's project.
func (req *request) checkTakesTasks() error {
	result, err := call(req, req.queue.Project, workflow.GetProjectArgs{}, "project")
	if err != nil {
		return err
	}
	return errorOf(workflow.Create(req.actor, time.Now(), result.Project, &workflow.CreateTaskArgs{}, nil))
}

func createTask(req *request) error {
	rearranged := req.rearrangeStages()
	if rearranged {
		return newTaskPage(req)
	}
	args := workflow.CreateTaskArgs{Stages: req.stageInputs(&workflow.Task{})}
	args.DependsOn = req.dependencies(req.values.Get("project"))
	args.MayChange = req.patterns("may_change")
	if err := req.checkOffered(req.values.Get("project"), req.shownFields()); err != nil {
		return err
	}
	if copied := req.values.Get("copy_of"); copied != "" {
		read, err := call(req, req.queue.Task, workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: workflow.TaskRef(copied)}})
		if err != nil {
			return err
		}
		args.Assignment = read.Task.Assignment
	}
	result, err := call(req, req.queue.CreateTask, args,
		"project", "title", "spec", "acceptance", "priority", "branch", "budget_tokens", "budget_usd", "profile", "review_profile", "inputs_of", "ready")
	if err != nil {
		return err
	}
	return req.redirectWarning(taskURL(result.Task.ID), result.Warnings, nil)
}

// dependencies reads the field Depends on. A person sees no ids, so 3 and #3 name the project's own task 3.
func (req *request) dependencies(project string) []workflow.TaskRef {
	refs := arguments.SplitList[workflow.TaskRef](req.values.Get("depends_on"))
	for i, ref := range refs {
		if named, number := workflow.TaskRef(strings.TrimPrefix(string(ref), "#")).Split(); named == "" && number > 0 {
			refs[i] = workflow.NewTaskRef(project, number)
		}
	}
	return refs
}

func (req *request) inspectToEdit() (taskView, error) {
	if err := req.actor.Require(new(workflow.UpdateTaskArgs).Needs()...); err != nil {
		return taskView{}, err
	}
	return req.inspect()
}

func editTaskPage(req *request) error {
	view, err := req.inspectToEdit()
	if err != nil {
		return err
	}
	stored := taskRecord(view.Move)
	req.setDefaults(stored.formValues())
	req.restoreStages()
	if req.offered, err = req.offers(view.Task.Project); err != nil {
		return err
	}
	return req.show("task_form", fmt.Sprint("Edit ", view.Task.Ref), taskFormView{
		Task:   view.Task,
		Stages: req.stageRows(view.Task),
		locked: stored.locked,
	})
}

func editTask(req *request) error {
	rearranged := req.rearrangeStages()
	if rearranged {
		return editTaskPage(req)
	}
	result, err := req.saveTask(workflow.OnTask{Task: workflow.TaskRef(req.param("task"))})
	if err != nil {
		return err
	}
	return req.redirectWarning(taskURL(result.Task.ID), result.Warnings, nil)
}

// saveTask merges the posted form, which may have only some of a task's fields, with the task, and saves what the person changed.
func (req *request) saveTask(on workflow.OnTask) (result workflow.TaskResult, err error) {
	if err := req.actor.Require(new(workflow.UpdateTaskArgs).Needs()...); err != nil {
		return result, err
	}
	err = merging(func(req *request) error {
		stored, err := call(req, req.queue.Inspect, workflow.GetTaskArgs{OnTask: on})
		if err != nil {
			return err
		}
		result, err = req.mergeAndSaveTask(stored.Move)
		return err
	})(req)
	return result, err
}

func (req *request) mergeAndSaveTask(stored *workflow.Move) (workflow.TaskResult, error) {
	task := stored.Task
	shown := req.shown()
	// Both bring the form up to date, so the second runs even if the first refuses.
	changed, fieldsErr := req.merge(taskRecord(stored))
	stagesErr := req.catchUpStages(task, shown)
	if err := cmp.Or(stagesErr, fieldsErr); err != nil {
		return workflow.TaskResult{}, err
	}
	isUnchanged := func(name string) bool { return shown.Has(name) && !slices.Contains(changed, name) }
	if err := req.checkOffered(task.Project, slices.DeleteFunc(req.shownFields(), isUnchanged)); err != nil {
		return workflow.TaskResult{}, err
	}
	args := workflow.UpdateTaskArgs{OnTask: workflow.OnTask{Task: task.Ref}, Version: &task.Version, Stages: req.stageInputs(task)}
	var names []string
	for _, name := range changed {
		switch {
		case name == "depends_on":
			args.DependsOn = req.dependencies(task.Project)
		case name == "may_change":
			args.MayChange = req.patterns(name)
		case name == "budget_tokens" && req.values.Get(name) == "":
			args.BudgetTokens = new(int64(0))
		case name == "budget_usd" && req.values.Get(name) == "":
			args.BudgetUSD = new(0.0)
		case !strings.HasPrefix(name, "stage"):
			names = append(names, name)
		}
	}
	return call(req, req.queue.UpdateTask, args, names...)
}

// taskValues returns the task as the values of its form. keyOf gives each stage its key.
func taskValues(task *workflow.Task, keyOf func(*workflow.Stage) string) url.Values {
	values := url.Values{
		"title":          {texts.OneLine(task.Title)},
		"spec":           {task.Spec},
		"acceptance":     {task.Acceptance},
		"budget_tokens":  {""},
		"budget_usd":     {""},
		"priority":       {string(task.Priority)},
		"branch":         {task.Branch},
		"depends_on":     {strings.Join(asStrings(task.DependsOn), ", ")},
		"may_change":     {strings.Join(task.MayChange, "\n")},
		"profile":        {task.Profile},
		"review_profile": {task.ReviewProfile},
	}
	if task.BudgetTokens != 0 {
		values.Set("budget_tokens", fmt.Sprint(task.BudgetTokens))
	}
	if task.BudgetUSD != 0 {
		values.Set("budget_usd", strconv.FormatFloat(task.BudgetUSD, 'f', -1, 64))
	}
	var keys []string
	for _, stage := range task.WorkStages() {
		keys = append(keys, keyOf(stage))
		for name, text := range stageValues(stage) {
			values.Set(stageField(keyOf(stage), name), text)
		}
	}
	values.Set("stages", strings.Join(keys, " "))
	return values
}

// taskRecord returns the task's fields, and asks the rules which of them the visitor cannot change now.
func taskRecord(move *workflow.Move) record {
	task := move.Task
	stored := record{values: taskValues(task, stageKey)}
	// A closed task refuses the whole edit, and says why.
	lockIf := func(locked bool, names ...string) {
		if locked && move.May(workflow.ActionEdit, nil) {
			stored.locked = append(stored.locked, names...)
		}
	}
	otherSpec := workflow.UpdateTaskArgs{TaskFields: workflow.TaskFields{Spec: new(task.Spec + ".")}}
	refused := workflow.NewMove(move.Actor, move.Now, move.Project, task).Edit(&otherSpec, nil)
	lockIf(refused != nil, "spec", "acceptance")
	lockIf(!move.MayDecideForPeople(), "may_change")

	for _, stage := range task.WorkStages() {
		key := stageKey(stage)
		lockIf(!move.MayEditTitle(stage), stageField(key, "title"), stageField(key, "review_mode"))
		for _, name := range []string{"brief", "acceptance", "checks", "profile", "review_profile"} {
			lockIf(!move.MayEditBrief(stage), stageField(key, name))
		}
	}
	return stored
}
