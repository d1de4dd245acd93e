package panel

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/service"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/validate"
	"github.com/batonqueue/baton/internal/workflow"
)

// taskView is a task with what its visitor may do to it.
type taskView struct {
	service.Inspection
	URL string
	// View says which diff of the opened stage was asked for.
	View workflow.DiffView
	// NextUp is set after a decision.
	NextUp *nextUp
	// AddedRule is set after a remark was made a rule.
	AddedRule bool
	// Page gives the templates about a stage the page's forms.
	Page form
	// EditWarnings are about the form that has just been saved.
	EditWarnings []string
	// Plan has no tasks unless the task is one of several.
	Plan service.Plan
	// OpensRevert is set if the address asks for the form that reverts.
	OpensRevert bool
}

// stageView is the data of the templates about one stage.
type stageView struct {
	*workflow.Stage
	Of  taskView
	URL string
}

// Stages returns a view of each stage, apart from the one that plans a draft.
func (t taskView) Stages() (views []stageView) {
	for _, stage := range t.Task.Stages {
		if stage.Kind != workflow.PlanStage {
			views = append(views, t.stage(stage))
		}
	}
	return views
}

// Current returns a view of the current stage, or nil for a task that is closed or has no stage.
func (t taskView) Current() *stageView {
	if stage := t.Task.Current(); stage != nil {
		return new(t.stage(stage))
	}
	return nil
}

func (t taskView) stage(stage *workflow.Stage) stageView {
	return stageView{stage, t, fmt.Sprintf("%s/stages/%d", t.URL, stage.ID)}
}

// ExternalURL returns the task's external_ref if that is a web address, as an imported issue's is.
func (t taskView) ExternalURL() string {
	if address, err := url.Parse(t.Task.ExternalRef); err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return ""
	}
	return t.Task.ExternalRef
}

// State returns how the task stands.
func (t taskView) State() runs.State { return t.Page.req.situation().TaskState(t.Task.Summary()) }

// HolderState returns the task's state if a runner holds it and is not working on it, and otherwise nil.
func (t taskView) HolderState() *runs.State {
	if state, _ := t.Page.req.situation().HolderState(t.Task.ID); state.Name != "" {
		return &state
	}
	return nil
}

// Can is [workflow.Move.May] for the task.
func (t taskView) Can(action workflow.Action) bool { return t.May(action, nil) }

// Can is [workflow.Move.May] for the stage.
func (s stageView) Can(action workflow.Action) bool { return s.Of.May(action, s.Stage) }

// Form returns the stage's form for a move.
func (s stageView) Form(move string) form { return s.Of.Page.Form(fmt.Sprint(move, "-", s.ID)) }

// Newest returns the end of the journal, newest first.
func (t taskView) Newest() journalView {
	entries := slices.Clone(t.Task.Journal)
	entries = slices.DeleteFunc(entries, func(entry workflow.Entry) bool { return entry.Kind == workflow.KindUsage })
	slices.Reverse(entries)
	return journalView{Task: t.Task, Entries: entries, Brief: true, MayAddRule: t.Can(workflow.ActionAddRule)}
}

// journalView is the data of the journal's template.
type journalView struct {
	Task    *workflow.Task
	Entries []workflow.Entry
	// Brief folds long texts away.
	Brief bool
	// Source shows each text as it was written.
	Source bool
	// MayAddRule offers to make a rule of each remark by a person.
	MayAddRule bool
	Pager      pager
}

func taskURL(id int64) string { return fmt.Sprint("/tasks/", id) }

func (req *request) inspect() (view taskView, err error) {
	args := workflow.GetTaskArgs{Stage: workflow.StageRef(req.in.URL.Query().Get("stage"))}
	view.Inspection, err = call(req, req.queue.Inspect, args, "task")
	if err == nil {
		view.URL = taskURL(view.Task.ID)
		view.Page = req.form("", nil)
	}
	return view, err
}

func taskPage(req *request) error {
	view, err := req.inspect()
	if err != nil {
		return err
	}
	if movedOn, err := req.showIfMovedOn(view); movedOn || err != nil {
		return err
	}
	if err := req.readPlan(&view); err != nil {
		return err
	}
	if len(view.Parts()) > 0 {
		if req.offered, err = req.offers(view.Task.Project); err != nil {
			return err
		}
	}
	if err := req.readResult(&view.EditWarnings); err != nil {
		return err
	}
	var known validate.Validator
	view.View = workflow.DiffView(req.in.URL.Query().Get("view"))
	validate.OneOf(&known, "view", &view.View, workflow.ViewStage, workflow.ViewSince, workflow.ViewTask)
	if known.Err != nil {
		return known.Err
	}
	if view.NextUp, err = req.nextUp(view.Task); err != nil {
		return err
	}
	view.AddedRule = req.in.URL.Query().Get("added") == "rule"
	shownAnyway := func(warning string) bool { return slices.Contains(view.Warnings(), warning) }
	view.EditWarnings = slices.DeleteFunc(view.EditWarnings, shownAnyway)
	view.OpensRevert = req.in.URL.Query().Has("revert")
	req.address = view.URL
	return req.show("task", fmt.Sprintf("%s %s", view.Task.Ref, view.Task.Title), view)
}

// showIfMovedOn answers with who did what, if the address names a revision that the task has left. It reports whether it did.
func (req *request) showIfMovedOn(view taskView) (bool, error) {
	query := req.in.URL.Query()
	revision, _ := strconv.Atoi(query.Get("revision"))
	if revision == 0 || revision == view.Task.Revision {
		return false, nil
	}
	err := req.queue.RequireRevision(req.ctx, req.actor, view.Task.Ref, revision)
	if refusal.ReasonOf(err) != refusal.Conflict {
		return false, err
	}
	req.setRefusal(err)
	// What was typed on the task's page has no field here, and must not count as lost.
	req.address = view.URL + "/moved-on"
	return true, req.show("moved_on", fmt.Sprint(view.Task.Ref, " has moved on"), view.URL)
}

// stagePage leads to a stage on its task's page. The rest of the path is the stage's ref, whose slash need not be escaped.
func stagePage(req *request) error {
	on := workflow.OnStage{Stage: workflow.StageRef(req.param("*"))}
	found, err := call(req, req.queue.Stage, workflow.GetStageArgs{OnStage: on})
	if err != nil {
		return err
	}
	return req.redirect(fmt.Sprintf("%s?stage=%d#stage-%[2]d", taskURL(found.Task.ID), found.Stage.ID), nil)
}

func journalPage(req *request) error {
	req.setDefaults(req.in.URL.Query())
	task, err := call(req, req.queue.Task, workflow.GetTaskArgs{}, "task")
	if err != nil {
		return err
	}
	journal, err := call(req, req.queue.Journal, workflow.JournalArgs{}, "task", "cursor")
	if err != nil {
		return err
	}
	return req.show("journal", fmt.Sprint("Journal of ", task.Task.Ref), journalView{
		Task:       task.Task,
		Entries:    journal.Entries,
		Source:     req.values.Has("source"),
		MayAddRule: req.actor.Has(new(workflow.AddRuleArgs).Needs()...),
		Pager:      req.pager(journal.NextCursor),
	})
}

func (req *request) backToTask(err error) error {
	return req.redirect("/tasks/"+url.PathEscape(req.param("task")), err)
}

// moveTask makes the move on the whole task that the path names. Each form on a task's page has one text,
// which becomes that move's argument.
func moveTask(req *request) error {
	text := req.values.Get("text")
	switch req.param("move") {
	case "ready":
		_, err := call(req, req.queue.ReadyTask, workflow.ReadyTaskArgs{WithParts: true, Parts: req.seenParts()}, "task", "version", "revision")
		return req.backToTask(err)
	case "plan":
		_, err := call(req, req.queue.PlanTask, workflow.PlanTaskArgs{Remarks: text}, "task", "version", "revision")
		return req.backToTask(err)
	case "cancel":
		_, err := call(req, req.queue.CancelTask, workflow.CancelTaskArgs{Reason: text}, "task", "drop")
		return req.backToTask(err)
	case "follow-up":
		result, err := call(req, req.queue.FollowUp, workflow.FollowUpArgs{Remarks: text}, "task", "revision")
		if err != nil {
			return err
		}
		return req.redirect(taskURL(result.Task.ID), nil)
	case "revert":
		result, err := call(req, req.queue.Revert, workflow.RevertArgs{Reason: text}, "task", "revision")
		if err != nil {
			return err
		}
		return req.redirectWarning(taskURL(result.Task.ID), result.Warnings, nil)
	case "reopen":
		result, err := call(req, req.queue.Reopen, workflow.ReopenArgs{Reason: text}, "task", "revision")
		if err != nil {
			return err
		}
		return req.redirectWarning(taskURL(result.Task.ID), result.Warnings, nil)
	case "comments":
		_, err := call(req, req.queue.Comment, workflow.CommentArgs{Body: text}, "task")
		return req.backToTask(err)
	default:
		return refusal.Missing("move", req.param("move"))
	}
}

// moveStage makes the move on one stage that the path names, as [moveTask] does. Each form sends the claim that its page showed,
// or the task's revision with the attempt or the question.
func moveStage(req *request) error {
	q := req.queue
	text := req.values.Get("text")
	switch req.param("move") {
	case "accept":
		_, err := call(req, q.Accept, workflow.AcceptArgs{Verdict: req.verdict(), Note: text}, "stage", "attempt", "question", "revision")
		return req.afterDecision(err)
	case "rework":
		_, err := call(req, q.Rework, workflow.ReworkArgs{Verdict: req.verdict(), Remarks: text}, "stage", "attempt", "revision")
		return req.afterDecision(err)
	case "answer":
		return req.afterDecision(req.answerQuestion(req.values.Get("option"), text))
	case "retry":
		_, err := call(req, q.Retry, workflow.RetryArgs{Remarks: text}, "stage", "revision")
		return req.backToTask(err)
	case "release":
		_, err := call(req, q.Release, workflow.ReleaseArgs{Reason: text}, "stage", "claimed_at")
		return req.backToTask(err)
	case "cancel":
		_, err := call(req, q.CancelStage, workflow.CancelStageArgs{Reason: text}, "stage", "attempt", "revision")
		return req.backToTask(err)
	case "redirect":
		_, err := call(req, q.Redirect, workflow.RedirectArgs{Instructions: text}, "stage", "claimed_at")
		return req.backToTask(err)
	case "rollback":
		_, err := call(req, q.Rollback, workflow.RollbackArgs{Remarks: text}, "stage", "attempt", "revision")
		return req.backToTask(err)
	default:
		return refusal.Missing("move", req.param("move"))
	}
}

// answerQuestion answers with the option that was pressed, followed by what was typed.
func (req *request) answerQuestion(option, text string) error {
	// With any text after it, this option would count as another answer, and so have the secret taken out.
	if option == workflow.AnswerAllowSecret && strings.TrimSpace(text) != "" {
		return refusal.OfField(refusal.Invalid, "answer", "must be empty for “%s”; say anything else in a comment", option)
	}
	args := workflow.UnblockArgs{Answer: strings.TrimSpace(option + "\n\n" + text), LineRemarks: req.verdict().LineRemarks}
	return errorOf(call(req, req.queue.Unblock, args, "stage", "question", "revision"))
}
