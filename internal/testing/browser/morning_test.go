//go:build browser

package browser

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	. "github.com/batonqueue/baton/internal/testing/batontest"
)

func TestTheMorningLeadsWithWhatHappenedUntilItIsSeen(t *testing.T) {
	w := Start(t)
	w.TaskHeldFor(WeakenedTest())
	Do(w, w.Queue.Accept, w.Person, `{"stage": 2, "attempt": 1}`)
	w.Land(w.ClaimLanding())
	for range 11 {
		w.Task(HumanStage)
		w.Work()
	}
	b := signedInTab(w, "/")
	assert.Less(t, evaluate[float64](b, `document.querySelector("#digest .figures").getBoundingClientRect().bottom`), 300.0)
	assert.Regexp(t, `(?s)Export orders as CSV.*\d files.*1 note.*1 flag.*Revert`, evaluate[string](b, `document.querySelector(".happened li").innerText`))
	b.checkAccessibility("morning-flagged")
	b.press("Revert")
	b.findByText("button", "Revert this task")
	b.open(w.URL)
	b.press("Mark as seen")
	assert.NotContains(t, b.text(), "Export orders as CSV")
}

func TestTheListSortsAndActsOnASelection(t *testing.T) {
	w := Start(t)
	for range 20 {
		draft(w)
	}
	Do(w, w.Queue.AnnounceRunner, w.Worker, `{"name": "attic", "role": "worker", "profiles": [{"name": "strong"}]}`)
	b := signedInTab(w, "/tasks")
	tick := func(label string) { b.do(chromedp.Click(chromedp.CSS(fmt.Sprintf(`[aria-label=%q]`, label)))) }
	firstRow := func() string { return evaluate[string](b, `document.querySelector("tbody tr").innerText`) }
	assert.Less(t, evaluate[float64](b, `document.querySelector("tbody tr").offsetHeight`), 45.0)

	tick("Select shop#7")
	b.checkAccessibility("selection")
	b.pick("Priority", "high")
	b.press("Set priority")
	tick("Select shop#7")
	b.pick("Worker’s profile", "strong")
	b.press("Set profile")
	b.press("Priority")
	assert.Contains(t, firstRow(), "shop#7")

	tick("Select all on this page")
	renamedByAColleague(w)
	b.press("Queue")
	b.requireText("Queued 19 of 20.")
	assert.Contains(t, b.refusalShown(), "shop#1")
	tick("Select shop#2")
	b.unfold("Cancel")
	b.press("Cancel the selected tasks")
	assert.Equal(t, "draft cancelled ready/strong", Scalar[string](w,
		"SELECT string_agg(concat_ws('/', status, nullif(profile, '')), ' ' ORDER BY id) FROM tasks WHERE id IN (1, 2, 7)"))
}

func TestEveryPageGivesTheSameState(t *testing.T) {
	w := Start(t)
	w.Task(OneStage)
	pack := w.Claim()
	Do(w, w.Queue.AnnounceRunner, w.Worker, `{"name": "attic", "role": "worker", "paused": "Over its limit.", "paused_stages": [%d]}`, pack.Stage.ID)
	b := signedInTab(w, "/")
	for _, path := range []string{"/tasks/1", "/tasks", "/projects", "/projects/shop", "/agents"} {
		b.open(w.URL + path)
		assert.Regexp(t, `[Pp]aused`, b.text(), path)
		assert.NotRegexp(t, `is working on|Running`, b.text(), path)
	}

	b.open(w.URL)
	b.press("Pause everything")
	assert.True(t, Scalar[bool](w, "SELECT paused FROM projects"))
	b.press("Resume everything")
	assert.False(t, Scalar[bool](w, "SELECT paused FROM projects"))
}
