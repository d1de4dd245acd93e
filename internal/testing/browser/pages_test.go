//go:build browser

package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/telegramtest"
)

const report = `Added ` + "`GET /orders.csv`" + `, which streams the orders that match the list's filters.

- Fields with commas, quotes or line breaks are now quoted, with a test for each.
- 100,000 orders export in constant memory.`

const diff = `diff --git a/orders/export.go b/orders/export.go
@@ -18,5 +18,6 @@ func Export(w io.Writer, orders iter.Seq[Order]) error {
+	out := csv.NewWriter(w)
 	for order := range orders {
-		fmt.Fprintln(w, strings.Join(order.Fields(), ","))
+		out.Write(order.Fields())
 	}
-	return nil
+	out.Flush()
 }
`

// busyWorld returns a world with a review on its second attempt, a question, a stall, a running stage and a draft.
func busyWorld(t *testing.T) *World {
	w := Start(t)
	Do(w, w.Queue.CreateTask, w.Person, `{"project": "shop", "title": "Export orders as CSV", "ready": true, "budget_tokens": 400000,
		"spec": "The accountant copies orders by hand each month. Give the order list a **Download CSV** button.",
		"acceptance": "The file opens in a spreadsheet with one order on each row.",
		"stages": [{"title": "Design the format"},
			{"title": "Build the endpoint", "review_mode": "human", "checks": ["test", "lint"],
				"acceptance": "- It applies the same filters as the list\n- Any customer name survives the round trip\n- Memory does not grow with the export"},
			{"title": "Add the button"}, {"title": "Release", "review_mode": "human"}]}`)
	w.Accept(w.Work())
	Do(w, w.Queue.Rework, w.Person, `{"stage": %d, "attempt": 1, "remarks": "A name with a comma splits into two columns."}`, w.Work().ID)
	pack := w.Claim()
	Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": %q, "diff": %q, "result_ref": "baton/shop/1@4f2a9c1",
		"checks": [{"name": "test", "passed": true, "output": "ok"}, {"name": "lint", "passed": true}],
		"usage": {"input_tokens": 118200, "output_tokens": 9400, "cost_usd": 0.52, "seconds": 420}}`, pack.Stage.ID, pack.Claim, report, diff)

	create := func(title string, ready bool) {
		Do(w, w.Queue.CreateTask, w.Person, `{"project": "shop", "title": %q, "ready": %t, "stages": [{"title": "Implement"}]}`, title, ready)
	}
	create("Round prices in the basket", true)
	w.Ask(w.Claim(), "Should a half cent round up, or to the even cent?", "Up", "To even")
	create("Upgrade the payment library", true)
	w.Claim()
	w.Exec("UPDATE tasks SET active_at = now() - interval '3 hours' WHERE id = 3")
	create("Speed up the search", true)
	Do(w, w.Queue.Claim, w.Worker, `{"agent": "codex-2", "lease_seconds": 900}`)
	create("Gift cards", false)
	return w
}

func TestEveryPageIsAccessible(t *testing.T) {
	w := busyWorld(t)
	w.Configure(`"rules": "Write the test first.\nKeep commits small.", "max_attempts": 5, "paused": false`)
	Do(w, w.Queue.UpdateProject, w.Person, `{"project": "shop", "policy": {"human_review": "direct"}}`)
	b := signedInTab(w, "/")
	for name, path := range map[string]string{
		"home": "/", "tasks": "/tasks", "review": "/tasks/1", "working": "/tasks/4", "edit": "/tasks/1/edit", "journal": "/tasks/1/journal",
		"projects": "/projects", "project": "/projects/shop/settings", "agents": "/agents", "keys": "/keys",
		"people": "/people", "person": "/people/1", "history": "/projects/shop/history", "missing": "/tasks/99",
	} {
		b.open(w.URL + path)
		b.checkAccessibility(name)
	}
}

func TestEveryStateOfALandingIsAccessible(t *testing.T) {
	w := Start(t)
	pages := map[string]string{"landing-home": "/", "landing-tasks": "/tasks", "landing-changes": "/tasks/1?stage=1", "landing-project": "/projects/new"}
	for _, scene := range LandingScenes() {
		task, _ := w.TaskThatIs(scene)
		pages["landing-"+string(scene)] = fmt.Sprintf("/tasks/%d?stage=%d", task.ID, task.Stages[1].ID)
		if scene == BeingPushed {
			Do(w, w.Queue.CancelTask, w.Person, `{"task": %d}`, task.ID)
		}
	}
	b := signedInTab(w, "/")
	for name, path := range pages {
		b.open(w.URL + path)
		evaluate[bool](b, `document.querySelectorAll(":is(#decision, #stages > [open]) .confirm").forEach(fold => fold.open = true); true`)
		b.checkAccessibility(name)
	}
}

func TestAnOpenPageFollowsALandingToItsEnd(t *testing.T) {
	w := Start(t)
	_, pack := w.TaskThatIs(BeingPushed)
	b := signedInTab(w, "/tasks/1")
	w.TellLanding(pack, fmt.Sprintf(`"step": "landed", "commit": %q, "url": %q`, CandidateCommit, CommitURL))
	b.waitForText("Open the commit")
	b.unfold("Follow up")
	b.fill("What to change", "Add a header row.")
	b.press("Queue the follow-up")
	b.requireText("Follow-up: Export")
}

func TestNoticesAreSetUpWithNoChatID(t *testing.T) {
	w := Start(t)
	b := signedInTab(w, "/settings")
	b.checkAccessibility("notices-empty")
	b.fill("Bot token", telegramtest.Token)
	b.press("Save the token")
	b.requireText("@" + telegramtest.Username)
	b.press("Add a chat")
	b.checkAccessibility("notices-invitation")
	start := evaluate[string](b, `new URL(document.querySelector("#invitation a").href).searchParams.get("start")`)
	w.TellBot(7, telegramtest.Message{Chat: Group, Text: "/start " + start})

	w.Telegram.Break(Group, telegramtest.Blocked)
	w.Telegram.SetRival(true)
	w.ConfigureNotices(`"webhooks": [{"url": "http://127.0.0.1:1/hook", "secret": "s"}]`)
	w.Exec("UPDATE destinations SET not_before = now() + interval '1 hour' WHERE channel = 'webhook'")
	b.open(w.URL + "/settings")
	b.press("Send a test")
	b.requireText("bot was blocked by the user")
	b.checkAccessibility("notices")
}

func TestHostileTextStaysText(t *testing.T) {
	w := Start(t)
	const hostile = `<img src=x onerror="document.title='ran'"><script>document.title='ran'</script>`
	text := hostile + "\n\n![pixel](http://tracker.invalid/p.png) [link](javascript:alert(1)) " + strings.Repeat("wide", 200)
	Do(w, w.Queue.CreateTask, w.Manager, `{"project": "shop", "title": %q, "spec": %q, "ready": true, "stages": [{"title": %[1]q, "review_mode": "human"}]}`, hostile, text)
	pack := w.Claim()
	Do(w, w.Queue.Report, w.Worker, `{"agent": %q, "stage": %d, "claim": %q, "report": %q, "diff": %[4]q, "result_ref": %[1]q,
		"checks": [{"name": %[1]q, "passed": false, "output": %[4]q}]}`, hostile, pack.Stage.ID, pack.Claim, text)

	b := signedInTab(w, "/")
	for _, path := range []string{"/", "/tasks", "/agents", "/tasks/1/journal", "/tasks/1"} {
		b.open(w.URL + path)
		b.requireText(hostile)
		assert.Zero(t, evaluate[int](b, `document.querySelectorAll("main :is(img, script, [href^=javascript])").length`), path)
	}
	b.checkAccessibility("hostile")
}
