package panel

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/service"
	"github.com/batonqueue/baton/internal/workflow"
)

// taskView is a task with what its visitor may do to it.
type taskView struct {
	service.Inspection
	URL string
	// Opened is the stage whose diff was asked for.
	Opened int64
}

// stageView is the dot of the templates about one stage.
type stageView struct {
	*workflow.Stage
	Of  taskView
	URL string
}

// Stages returns them all.
func (t taskView) Stages() (views []stageView) {
	for _, stage := range t.Task.Stages {
		views = append(views, t.stage(stage))
	}
	return views
}

// Current is nil for a task that is closed or has no stage.
func (t taskView) Current() *stageView {
	if stage := t.Task.Current(); stage != nil {
		return new(t.stage(stage))
	}
	return nil
}

func (t taskView) stage(stage *workflow.Stage) stageView {
	return stageView{stage, t, fmt.Sprintf("%s/stages/%d", t.URL, stage.ID)}
}

// Can is [workflow.Move.May] for the task.
func (t taskView) Can(action workflow.Action) bool { return t.May(action, nil) }

// Can is [workflow.Move.May] for the stage.
func (s stageView) Can(action workflow.Action) bool { return s.Of.May(action, s.Stage) }

// Newest returns the end of the journal, newest first.
func (t taskView) Newest() journalView {
	entries := slices.Clone(t.Task.Journal)
	slices.Reverse(entries)
	return journalView{Task: t.Task, Entries: entries, Brief: true}
}

// journalView is the dot of the journal's template.
type journalView struct {
	Task    *workflow.Task
	Entries []workflow.Entry
	// Brief folds long texts away.
	Brief bool
	Pager pager
}

func taskURL(id int64) string { return fmt.Sprint("/tasks/", id) }

func (v *visit) inspect() (view taskView, err error) {
	var args workflow.GetTaskArgs
	_, _ = fmt.Sscan(v.r.URL.Query().Get("stage"), &args.Stage)
	if view.Inspection, err = call(v, v.queue.Inspect, args, "task"); err == nil {
		view.URL, view.Opened = taskURL(view.Task.ID), args.Stage
	}
	return view, err
}

func taskPage(v *visit) error {
	view, err := v.inspect()
	if err != nil {
		return err
	}
	return v.show("task", fmt.Sprintf("%s %s", view.Task.Ref, view.Task.Title), view)
}

func journalPage(v *visit) error {
	v.startWith(v.r.URL.Query())
	task, err := call(v, v.queue.Task, workflow.GetTaskArgs{}, "task")
	if err != nil {
		return err
	}
	journal, err := call(v, v.queue.Journal, workflow.JournalArgs{}, "task", "cursor")
	if err != nil {
		return err
	}
	return v.show("journal", fmt.Sprint("Journal of ", task.Task.Ref), journalView{Task: task.Task, Entries: journal.Entries, Pager: v.pager(journal.NextCursor)})
}

func (v *visit) backToTask(err error) error {
	return v.then("/tasks/"+url.PathEscape(v.param("task")), err)
}

// Each form on a task's page has one text, which the button turns into its move's argument.
func moveTask(v *visit) error {
	text := v.values.Get("text")
	switch v.param("move") {
	case "ready":
		return v.backToTask(errorOf(call(v, v.queue.ReadyTask, workflow.ReadyTaskArgs{}, "task")))
	case "cancel":
		return v.backToTask(errorOf(call(v, v.queue.CancelTask, workflow.CancelTaskArgs{Reason: text}, "task")))
	case "comments":
		return v.backToTask(errorOf(call(v, v.queue.Comment, workflow.CommentArgs{Body: text, Retryable: v.once()}, "task")))
	default:
		return workflow.Missing("move", v.param("move"))
	}
}

func moveStage(v *visit) error {
	q, text := v.queue, v.values.Get("text")
	switch v.param("move") {
	case "accept":
		return v.backToTask(errorOf(call(v, q.Accept, workflow.AcceptArgs{Note: text}, "stage", "attempt")))
	case "rework":
		return v.backToTask(errorOf(call(v, q.Rework, workflow.ReworkArgs{Remarks: text}, "stage", "attempt")))
	case "answer":
		answer := strings.TrimSpace(v.values.Get("option") + "\n\n" + text)
		return v.backToTask(errorOf(call(v, q.Unblock, workflow.UnblockArgs{Answer: answer}, "stage", "question")))
	case "release":
		return v.backToTask(errorOf(call(v, q.Release, workflow.ReleaseArgs{Reason: text}, "stage")))
	case "cancel":
		return v.backToTask(errorOf(call(v, q.CancelStage, workflow.CancelStageArgs{Reason: text}, "stage")))
	case "rollback":
		return v.backToTask(errorOf(call(v, q.Rollback, workflow.RollbackArgs{Remarks: text}, "stage")))
	default:
		return workflow.Missing("move", v.param("move"))
	}
}

// once makes a double click harmless. The form's content is part of the id, so that going back and changing it is a new request.
func (v *visit) once() workflow.Retryable {
	showing := cmp.Or(v.values.Get("showing"), rand.Text())
	return workflow.Retryable{RequestID: fmt.Sprintf("%x", sha256.Sum256([]byte(showing+v.r.URL.Path+v.values.Encode())))}
}
