//go:build browser

package browser

import (
	"testing"

	. "github.com/batonqueue/baton/internal/testing/batontest"
)

func TestTheMorningsPagesAreAccessibleAndStayCurrent(t *testing.T) {
	w := busyWorld(t)
	Do(w, w.Queue.CreateProject, w.Person, `{"slug": "site"}`)
	finish := func(title string) {
		Do(w, w.Queue.CreateTask, w.Person, `{"project": "site", "title": %q, "ready": true, %s}`, title, OneStage)
		pack := w.Claim()
		w.Accept(Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": "Done.", "agent": "codex-1", "model": "large-2",
			"usage": {"input_tokens": 284000, "output_tokens": 31000, "cost_usd": 1.84}}`, pack.Stage.ID, pack.Claim).Stage)
	}
	finish("Translate the checkout page")
	Do(w, w.Queue.CancelTask, w.Person, `{"task": 5, "reason": "Postponed until the spring."}`)
	w.TaskThatIs(OnTheBase)
	w.Exec(`INSERT INTO usage_sums SELECT 1 + n % 2, date_trunc('hour', now()) - n * interval '17 hours', 'codex-' || 1 + n % 3, (ARRAY['large-2', 'small-1'])[1 + n / 2 % 2],
		n * 7919 % 23 * 60000, n * 31 % 11 * 14000, n * 7919 % 23 * 0.31, 5, 2 + n % 4, 0, 0 FROM generate_series(2, 36) n`)

	b := signedInTab(w, "/")
	finish("Compress the product photos")
	b.waitForText("Compress the product photos")
	b.checkAccessibility("morning")
	b.press("7 days")
	b.requireText("In the last 7 days")
	b.press("Usage")
	b.unfold("Each day in figures")
	b.checkAccessibility("usage")

	waiting := w.Task(OneStage + `, "depends_on": [1]`)
	w.Task(OneStage + `, "depends_on": ["` + string(waiting.Ref) + `"]`)
	b.open(w.URL + "/tasks/9")
	w.Configure(`"paused": true`)
	b.waitForText("Project shop is paused")
	b.checkAccessibility("held")
	b.open(w.URL + "/tasks")
	b.checkAccessibility("costs")
}
