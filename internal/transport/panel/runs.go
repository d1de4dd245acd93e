package panel

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	// A task's page has this many of its runs, and this many events of the newest, each cut to this size.
	activityRuns       = 20
	activityEvents     = 40
	activityEventBytes = 6 << 10
	// unfoldedEventLines is how many lines of an output or an edit are shown before the rest is folded away.
	unfoldedEventLines = 8
)

// runView is the data of the templates about one run.
type runView struct{ runs.Run }

func runViews(listed []runs.Run) (views []runView) {
	for _, run := range listed {
		views = append(views, runView{run})
	}
	return views
}

// What names the run's program, as in "Worker" or "Check lint".
func (r runView) What() string { return strings.TrimSpace(humanize(r.Role) + " " + r.Name) }

// Running reports whether more events can come.
func (r runView) Running() bool { return r.Status == runs.RunRunning }

// Verdict words the run's status. An agent that has answered has only finished, whatever its work is worth.
func (r runView) Verdict() string {
	switch {
	case r.Status != runs.RunSucceeded:
		return humanize(r.Status)
	case r.Role == runs.RoleCheck:
		return "Passed"
	default:
		return "Finished"
	}
}

// Took words how long the run lasted.
func (r runView) Took() string {
	if r.Usage.Seconds < 60 {
		return fmt.Sprintf("%.1f s", r.Usage.Seconds)
	}
	return fmt.Sprintf("%d min %d s", int64(r.Usage.Seconds)/60, int64(r.Usage.Seconds)%60)
}

// Cost words what the run cost, and is "" if it used nothing.
func (r runView) Cost() string { return r.Usage.Cost() }

// eventView is one event of a transcript. Text is what is shown at once, and Folded is the rest, which has FoldedLines lines.
type eventView struct {
	runs.RunEvent
	ID          string
	Folded      string
	FoldedLines int
}

// eventViews prepares a run's events. An output shows its end, where a failure usually is, and a tool call or an edit its start.
func eventViews(runID int64, events []runs.RunEvent, maxBytes int) (views []eventView) {
	for _, event := range events {
		view := eventView{RunEvent: event, ID: fmt.Sprintf("event-%d-%d", runID, event.Seq)}
		view.Text = texts.CutMiddle(event.Text, maxBytes)
		if lines := strings.Split(view.Text, "\n"); len(lines) > 2*unfoldedEventLines && event.Kind != runs.EventMessage {
			view.FoldedLines = len(lines) - unfoldedEventLines
			shown := lines[:unfoldedEventLines]
			folded := lines[unfoldedEventLines:]
			if event.Kind == runs.EventOutput {
				folded = lines[:view.FoldedLines]
				shown = lines[view.FoldedLines:]
			}
			view.Text = strings.Join(shown, "\n")
			view.Folded = strings.Join(folded, "\n")
		}
		views = append(views, view)
	}
	return views
}

// activityView is the part of a task's page about its runs. It has its own, quicker poll, so that an event does not make the page change.
type activityView struct {
	// Runs are the newest, newest first, and Events the last of the first of them.
	Runs   []runView
	Events []eventView
	// Closed says that the task is, so that new runs are unlikely.
	Closed bool
	// Tag changes whenever the rest does.
	Tag string
}

// Newest returns the run whose events are shown. There must be one.
func (a activityView) Newest() runView { return a.Runs[0] }

// activity reads a task's newest runs. It reads their events too, unless the view's tag is the known one.
func (req *request) activity(knownTag string) (view activityView, err error) {
	listed, err := call(req, req.queue.NewestRuns, runs.RunsArgs{Paging: workflow.Paging{Limit: activityRuns}}, "task")
	if err != nil {
		return view, err
	}
	view.Runs = runViews(listed.Runs)
	view.Closed = listed.TaskStatus.Closed()
	state := sha256.New()
	fmt.Fprintln(state, view.Closed)
	for _, run := range listed.Runs {
		fmt.Fprintln(state, run.ID, run.Status, run.LastSeq, run.Outcome, ago(run.StartedAt))
	}
	view.Tag = fmt.Sprintf(`"%x"`, state.Sum(nil)[:16])
	if view.Tag == knownTag || len(view.Runs) == 0 {
		return view, nil
	}
	newest := runs.OnRun{Run: view.Newest().ID}
	events, err := call(req, req.queue.NewestRunEvents, runs.RunEventsArgs{OnRun: newest, Paging: workflow.Paging{Limit: activityEvents}})
	view.Events = eventViews(newest.Run, events, activityEventBytes)
	return view, err
}

// Activity returns the runs for a task's page as it is opened, and none for the page's polls, which leave that part alone.
func (t taskView) Activity() (activityView, error) {
	if req := t.Page.req; req.in.Header.Get(showingHeader) == "" {
		return req.activity("")
	}
	return activityView{}, nil
}

// activityPart answers the poll of transcript.js with the part of a task's page about its runs, or with 304 if that is unchanged.
func activityPart(req *request) error {
	known := req.in.Header.Get("If-None-Match")
	view, err := req.activity(known)
	if err != nil {
		return err
	}
	var html bytes.Buffer
	status := http.StatusNotModified
	if view.Tag != known {
		if err := req.pages()["templates/task.html"].ExecuteTemplate(&html, "activity", view); err != nil {
			return err
		}
		status = http.StatusOK
	}
	req.out.Header().Set("Content-Type", "text/html; charset=utf-8")
	req.out.Header().Set("Cache-Control", "no-store")
	req.out.Header().Set("ETag", view.Tag)
	req.out.WriteHeader(status)
	// A failure here means that the visitor has gone.
	_, _ = html.WriteTo(req.out)
	return nil
}

func runsPage(req *request) error {
	req.setDefaults(req.in.URL.Query())
	task, err := call(req, req.queue.Task, workflow.GetTaskArgs{}, "task")
	if err != nil {
		return err
	}
	listed, err := call(req, req.queue.Runs, runs.RunsArgs{}, "task", "cursor")
	if err != nil {
		return err
	}
	return req.show("runs", fmt.Sprint("Runs of ", task.Task.Ref), struct {
		Task  *workflow.Task
		Runs  []runView
		Pager pager
	}{task.Task, runViews(listed.Runs), req.pager(listed.NextCursor)})
}

// runPage shows a run with its prompt, its checks and a page of its transcript.
func runPage(req *request) error {
	req.setDefaults(req.in.URL.Query())
	result, err := call(req, req.queue.ReadRun, runs.GetRunArgs{}, "run")
	if err != nil {
		return err
	}
	page, err := call(req, req.queue.RunEvents, runs.RunEventsArgs{}, "run", "cursor")
	if err != nil {
		return err
	}
	run := runView{result.Run}
	return req.show("run", fmt.Sprintf("%s of %s", run.What(), run.TaskRef), struct {
		runView
		Checks []runView
		Events []eventView
		Pager  pager
	}{run, runViews(result.Checks), eventViews(run.ID, page.Events, runs.MaxEventBytes), req.pager(page.NextCursor)})
}
