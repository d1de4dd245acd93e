//go:build browser

package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestAPageFollowsItsTaskUntilSomeoneBeginsToDecide(t *testing.T) {
	w := Start(t)
	w.Configure(`"max_attempts": 2`)
	w.Task(OneStage)
	first := w.Work()
	b := signedInTab(w, "/tasks/1")
	b.requireText("An agent will review")
	w.SendBack(first)
	b.waitForText("to make attempt 2")
	last := w.Work()
	b.waitForText("Attempt 2, reported by")

	b.fill("Remarks", "Fine by me.")
	Do(w, w.Queue.Rework, w.Reviewer, `{"stage": %d, "attempt": 2, "remarks": "It drops the last row."}`, last.ID)
	b.waitForText("This stage has moved on")
	b.press("Accept")
	assert.Contains(t, b.refusalShown(), "sent a stage back")
	b.requireText("It drops the last row.")
	assert.Zero(t, w.Entries(workflow.KindAccept))
}

func TestANewerAttemptIsAnnouncedBeforeAnotherTabShowsIt(t *testing.T) {
	w := Start(t)
	w.Task(HumanStage)
	w.WorkWithDiff(ExportDiff)
	b := signedInTab(w, "/tasks/1")
	b.fill("Remarks", "Half a thought.")
	sendBack(w)
	w.WorkWithDiff(NewFileDiff("other.txt", "other work"))
	b.doAndWaitForPage(chromedp.Click(chromedp.CSS(`.tabs a[href*="view=task"]`)))
	assert.Contains(t, b.refusalShown(), "colleague sent a stage back")
	assert.NotContains(t, b.text(), "Accept")
	b.checkAccessibility("moved-on")
	b.press("Show it as it is now")
	assert.Contains(t, b.typed(), "Half a thought.")
}

func TestRemarksOnLinesGoWithAnAcceptToTheNextAgent(t *testing.T) {
	w := Start(t)
	w.Task(`"stages": [{"title": "first", "review_mode": "human"}, {"title": "second"}]`)
	w.WorkWithDiff(ExportDiff)
	b := signedInTab(w, "/tasks/1")
	b.remarkOn("orders/export.go, line 21", "Check this error next.")
	b.press("Accept")
	comments := w.Claim().Comments
	require.Len(t, comments, 1)
	assert.Regexp(t, `(?s)orders/export.go, line 21.*Check this error next`, comments[0].Body)
}

func TestRemovingAStageThatAColleagueHasRewrittenIsAClash(t *testing.T) {
	w := Start(t)
	Do(w, w.Queue.CreateTask, w.Manager, `{"project": "shop", "title": "Draft", %s}`, TwoStages)
	b := signedInTab(w, "/tasks/1/edit")
	Do(w, w.Queue.UpdateTask, colleague(w), `{"task": 1, "stages": [{"id": 1}, {"id": 2, "brief": "Their new brief."}]}`)
	b.press("Remove")
	b.press("Save")
	assert.NotEmpty(t, b.refusalShown())
	assert.True(t, Scalar[bool](w, "SELECT EXISTS (SELECT FROM stages WHERE brief = 'Their new brief.')"))
}

func TestTheTaskFormComesBackWholeAndOnlyWhereItWasTyped(t *testing.T) {
	w := Start(t)
	Do(w, w.Queue.CreateProject, w.Manager, `{"slug": "site"}`)
	draft(w)
	b := signedInTab(w, "/tasks/new")
	b.pick("Project", "site")
	b.fill("Title", "Typed")
	b.press("Add a stage")
	b.fill("Stage title", "The second")
	b.pick("Reviewed by", "human")
	b.open(w.URL + "/tasks/new")
	Eventually(t, "the stages come back", func() bool { return strings.Contains(evaluate[string](b, "location.search"), "stages=") })
	b.waitForText("You arranged the stages earlier")
	assert.Equal(t, []string{"site", "Typed", "The second", "human"}, []string{b.valueOf("Project"), b.valueOf("Title"), b.valueOf("Stage title"), b.valueOf("Reviewed by")})

	b.open(w.URL + "/tasks/1")
	b.press("Copy")
	assert.Contains(t, b.valueOf("Title"), "Draft")
}
