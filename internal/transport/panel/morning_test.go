package panel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/pdftest"
)

func TestAnAcceptedPDFIsTheFirstThingOnADoneTask(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(OneStage)
	pack := w.Claim()
	w.PutOutput(pack, "report.pdf", pdftest.New(pdftest.Page{}))
	w.Accept(w.Report(pack, "Wrote it.").Stage)
	beforeAnyFold, _, _ := strings.Cut(w.Page(w.Person, "/tasks/1").Text(), `<div class="columns">`)
	assert.Regexp(t, `(?s)report\.pdf.*<iframe`, beforeAnyFold)
}

func TestEveryTimeFollowsTheTimeZone(t *testing.T) {
	t.Parallel()
	w := Start(t)
	finishTask(w, "Export")
	w.ConfigureNotices(`"digest": {"time_zone": "Asia/Tokyo"}`)
	for _, path := range []string{"/", "/tasks", "/tasks/1", "/tasks/1/journal", "/projects/shop/history"} {
		page := w.Page(w.Person, path).Text()
		assert.Contains(t, page, "JST", path)
		assert.NotContains(t, page, "UTC", path)
	}
}

func TestABudgetThatHoldsManyTasksSaysSoOnEveryPage(t *testing.T) {
	t.Parallel()
	w := Start(t)
	finishTask(w, "Costly")
	w.Configure(`"policy": {"daily_budget_usd": 1}`)
	for range 3 {
		w.Task(OneStage)
	}
	require.Nil(t, Do(w, w.Queue.Claim, w.Worker, `{}`).Claimed)
	assert.Equal(t, 3, strings.Count(words(w, "/tasks"), "Out of budget"))
	for _, path := range []string{"/projects", "/projects/shop"} {
		assert.Regexp(t, `Out of budget.* 3 tasks wait`, words(w, path), path)
	}
	assert.Contains(t, words(w, "/"), "3 tasks")
}

func TestARunnerWhoseAgentCannotStartNeedsAPersonOnEveryPage(t *testing.T) {
	t.Parallel()
	w := Start(t)
	finishTask(w, "Earlier")
	Do(w, w.Queue.AnnounceRunner, w.Worker, `{"name": "attic", "role": "worker", "fault": "Its login has expired."}`)
	Do(w, w.Queue.AnnounceRunner, w.Reviewer, `{"name": "attic", "role": "reviewer"}`)
	for _, path := range []string{"/", "/agents", "/projects", "/projects/shop"} {
		page := words(w, path)
		assert.Regexp(t, `[Nn]eeds you`, page, path)
		assert.NotRegexp(t, `Nothing needs you|Idle`, page, path)
	}
}

func TestARepairNamesItsSidesAndMarksWhatGoesBeyondTheConflict(t *testing.T) {
	t.Parallel()
	w := Start(t)
	_, pack := w.TaskThatIs(BeingRepaired)
	repair := "diff --git a/log b/log\n--- a/log\n+++ b/log\n@@ -1,7 +1,4 @@\n-<<<<<<< " + WorkCommit + "\n ours\n-=======\n theirs\n->>>>>>> " + BaseCommit + "\n kept\n-old\n+new\n"
	Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": "Kept both.", "diff": %q, "commit": {"branch": "task", "start": %q, "base": %q, "head": %q}}`,
		pack.Stage.ID, pack.Claim, repair, WorkCommit, BaseCommit, RepairCommit)
	page := w.Page(w.Person, "/tasks/1").Text()
	assert.Regexp(t, `(?s)Beyond the conflict.*<<<<<<< This task.*>>>>>>> main-repairing`, page)
	assert.Equal(t, 2, strings.Count(page, ` beyond"`))
}

func TestATasksPageSaysWhatARunnerCouldNotReadOfAnInput(t *testing.T) {
	t.Parallel()
	w := Start(t)
	file := w.PutInput(w.Task(OneStage), "sheet.pdf", "%PDF-")
	Do(w, w.Queue.NoteFile, w.Worker, `{"file": %d, "note": "is damaged"}`, file.ID)
	assert.Contains(t, words(w, "/tasks/1"), "The input sheet.pdf is damaged.")
}

func TestACopyOfAPlannedTaskKeepsItsRequest(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Requested("Write it up in LaTeX.")
	task := w.SubmitPlan(w.ClaimPlan(), `[{"title": "Report", "spec": "Write it.", "acceptance": "It compiles.", "stages": [{"title": "Write"}]}]`)
	require.Equal(t, "ok", w.Post(w.Person, "/tasks/new", filledIn(w.Page(w.Person, fmt.Sprint("/tasks/new?copy=", task.ID)))).Outcome())
	assert.Equal(t, "Write it up in LaTeX.", Do(w, w.Queue.Task, w.Person, `{"task": 2}`).Task.AssignmentText())
}
