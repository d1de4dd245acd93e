package panel

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/workflow"
)

// tasksView is the data of the list of tasks.
type tasksView struct {
	workflow.TasksResult
	Projects []workflow.Project
	Pager    pager
	// Outcome says what the last action on a selection did.
	Outcome  selectionOutcome
	Profiles []option
	req      *request
}

// selectionOutcome says what an action on several tasks did. Each task is acted on by itself, so some may be refused.
type selectionOutcome struct {
	Done     string
	Warnings []string
	Refusals []string
}

func tasksPage(req *request) error {
	filters := req.in.URL.Query()
	filters.Del("result")
	req.setDefaults(filters)
	req.address = (&url.URL{Path: "/tasks", RawQuery: filters.Encode()}).String()
	var args workflow.ListTasksArgs
	for _, name := range []string{"query", "project", "status", "waiting_for_person", "sort", "cursor"} {
		if err := arguments.Set(&args, name, filters.Get(name)); err != nil {
			return err
		}
	}
	tasks, err := call(req, req.queue.Tasks, args)
	if err != nil {
		return err
	}
	situation := req.situation()
	view := tasksView{TasksResult: tasks, Projects: situation.Projects, Pager: pagerOf(filters, tasks.NextCursor), req: req}
	var slugs []string
	for _, task := range tasks.Tasks {
		slugs = append(slugs, task.Project)
	}
	view.Profiles = nameOptions(runs.OffersFor(situation.Runners, slugs...).ProfileNames(runs.RoleWorker))
	if err := req.readResult(&view.Outcome); err != nil {
		return err
	}
	return req.show("tasks", "Tasks", view)
}

// sortLink is the heading of a column by which the list can be sorted.
type sortLink struct {
	Label, URL string
	// Order is the value of aria-sort, or "" if the list is not sorted by the column.
	Order string
}

// SortLink returns the heading that sorts by an order. That of the tasks' own column turns their order round.
func (v tasksView) SortLink(label string, order workflow.TaskOrder) sortLink {
	query := maps.Clone(v.req.defaults)
	link := sortLink{Label: label}
	current := cmp.Or(workflow.TaskOrder(query.Get("sort")), workflow.NewestFirst)
	switch {
	case current == order && order == workflow.NewestFirst:
		link.Order = "descending"
		order = workflow.OldestFirst
	case current == order:
		link.Order = "descending"
	case current == workflow.OldestFirst && order == workflow.NewestFirst:
		link.Order = "ascending"
	}
	query.Set("sort", string(order))
	query.Del("cursor")
	link.URL = "/tasks?" + query.Encode()
	return link
}

// actOnSelection does one thing to each ticked task. A tick is a task's ref and the revision that the list showed.
func actOnSelection(req *request) error {
	ticks := req.values["tasks"]
	if len(ticks) == 0 || len(ticks) > workflow.MaxPageRows {
		return refusal.New(refusal.Invalid, "tick from 1 to %d tasks first", workflow.MaxPageRows)
	}
	did, act, err := req.selectionAction()
	if err != nil {
		return err
	}
	var outcome selectionOutcome
	count := 0
	for _, tick := range ticks {
		ref, digits, _ := strings.Cut(tick, " ")
		revision, _ := strconv.Atoi(digits)
		result, err := act(workflow.OnTask{Task: workflow.TaskRef(ref)}, workflow.Seen{Revision: revision})
		if refused, isRefusal := errors.AsType[*refusal.Error](err); isRefusal {
			outcome.Refusals = append(outcome.Refusals, fmt.Sprintf("%s: %s.", ref, refused.ForPeople()))
			continue
		}
		if err != nil {
			return err
		}
		count++
		for _, warning := range result.Warnings {
			outcome.Warnings = append(outcome.Warnings, fmt.Sprintf("%s: %s", ref, warning))
		}
	}
	outcome.Done = fmt.Sprintf("%s %d of %d.", did, count, len(ticks))
	return req.redirectWith(req.in.URL.RequestURI(), outcome)
}

// taskAction is something that the list can do to one task.
type taskAction func(workflow.OnTask, workflow.Seen) (workflow.TaskResult, error)

// selectionAction returns what the pressed button does, with the words for having done it. Only queueing rests on what the list showed.
func (req *request) selectionAction() (did string, act taskAction, err error) {
	update := func(fields workflow.TaskFields) taskAction {
		return func(on workflow.OnTask, _ workflow.Seen) (workflow.TaskResult, error) {
			return call(req, req.queue.UpdateTask, workflow.UpdateTaskArgs{OnTask: on, TaskFields: fields})
		}
	}
	switch req.values.Get("action") {
	case "queue":
		return "Queued", func(on workflow.OnTask, seen workflow.Seen) (workflow.TaskResult, error) {
			return call(req, req.queue.ReadyTask, workflow.ReadyTaskArgs{OnTask: on, Seen: seen, TitleOnly: true})
		}, nil
	case "cancel":
		return "Cancelled", func(on workflow.OnTask, _ workflow.Seen) (workflow.TaskResult, error) {
			return call(req, req.queue.CancelTask, workflow.CancelTaskArgs{OnTask: on})
		}, nil
	case "priority":
		return "Set the priority of", update(workflow.TaskFields{Priority: workflow.Priority(req.values.Get("priority"))}), nil
	case "profile":
		return "Set the profile of", update(workflow.TaskFields{ProfileFields: workflow.ProfileFields{Profile: new(req.values.Get("profile"))}}), nil
	default:
		return "", nil, refusal.Missing("action", req.values.Get("action"))
	}
}
