//go:build browser

package browser

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func planned(w *World) {
	w.Requested("Add orders.")
	w.SubmitPlan(w.ClaimPlan(), ThreePartPlan)
}

func editedByAColleague(w *World) {
	Do(w, w.Queue.UpdateTask, colleague(w), `{"task": 1, "spec": "Theirs."}`)
}

var planFormCases = []formCase{
	{name: "request a plan", path: "/plans/new?project=shop", texts: list("What do you want done?", "Add orders."), file: "doc.go", button: "Plan it",
		shows: "asked for the plan", once: entries("plan", "1") + " AND (SELECT count(*) = 1 FROM files)",
		meanwhile: archive, refusal: "Project shop is archived", undisturbed: entries("create", "0")},
	{name: "ask for another plan", given: planned, path: "/tasks/1", texts: list("What should change in the plan?", "Fewer."), button: "Ask for changes",
		shows: "No planner is running", once: entries("plan", "2"),
		meanwhile: editedByAColleague, refusal: "meanwhile colleague changed its spec", undisturbed: entries("plan", "1")},
	{name: "queue a plan", given: planned, path: "/tasks/1", button: "Queue all 3", shows: "queued the task", once: entries("ready", "3")},
	{name: "stop planning", given: func(w *World) { w.Requested("Add orders.") }, path: "/tasks/1", button: "Stop planning",
		shows: "cancelled the plan", once: entries("cancel", "1")},
}

// drop drags files and folders from the disk onto the page's drop zone.
func (b tab) drop(paths ...string) {
	b.t.Helper()
	at := evaluate[[]float64](b, `{ const box = document.querySelector("[data-drop]").getBoundingClientRect(); [box.x + 5, box.y + 5] }`)
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}
		_, err := chromedp.Call(b.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: at[0], Y: at[1], Data: data})
		require.NoError(b.t, err)
	}
}

func TestADroppedFolderBecomesAPlanOfSeveralTasks(t *testing.T) {
	w, dir := Start(t), t.TempDir()
	WriteFiles(t, dir, "sheet.md", "Add orders.", "data/2026/Größe.csv", "1", "data/.git/HEAD", "x", "data/old.csv", "2")
	b := signedInTab(w, "/tasks")
	b.press("New task")
	b.requireText("No planner is running")
	b.drop(filepath.Join(dir, "sheet.md"), filepath.Join(dir, "data"))
	b.waitForText("data/2026/Größe.csv")
	b.do(chromedp.Click(chromedp.CSS(`[aria-label="Remove data/old.csv"]`)))
	b.checkAccessibility("plan-request")
	b.press("Plan it")
	b.requireText("No planner is running for shop")

	pack := w.ClaimPlan()
	assert.Equal(t, map[string]string{"sheet.md": "Add orders.", "data/2026/Größe.csv": "1"}, w.Files(pack.Task, workflow.InputFile))
	w.StartRun(pack, `"role": "planner"`).Add("message", "I will read the sheet.")
	b.waitForText("I will read the sheet.")
	w.SubmitPlan(pack, ThreePartPlan)
	b.waitForText("The plan has 3 tasks")
	assert.Equal(t, 2, evaluate[int](b, `document.querySelectorAll(".graph .arrow").length`))
	b.checkAccessibility("plan-parts")
	b.press("Queue all 3")
	b.requireText("#3 · Waiting")
}

func TestEveryPartOfAPlanIsReadEditedAndDroppedOnOnePage(t *testing.T) {
	w := Start(t)
	planned(w)
	b := signedInTab(w, "/")
	b.requireText("Its plan is ready for you to read")
	b.press("Model the orders")
	for _, spec := range []string{"Tables.", "A page.", "A CSV."} {
		b.requireText(spec)
	}
	b.unfold("Edit this part")
	b.fill("Spec", "A CSV with a header.")
	b.checkAccessibility("plan-edit")
	b.press("Save this part")
	b.pick("Priority", "high")
	b.press("Save for the plan")
	evaluate[bool](b, `document.querySelectorAll("#part-1 .confirm")[1].open = true`)
	b.requireText("shop#2 and shop#3 will then start without the work of shop#1")
	b.press("Drop shop#1")
	b.press("Queue all 2")
	assert.Equal(t, "ready high A page.|ready high A CSV with a header.",
		Scalar[string](w, "SELECT string_agg(concat_ws(' ', status, priority, spec), '|' ORDER BY id) FROM tasks WHERE id > 1"))
}

func TestFieldsOfferWhatRunnersHave(t *testing.T) {
	w := Start(t)
	draft(w)
	Do(w, w.Queue.AnnounceRunner, w.Worker, `{"name": "attic", "role": "worker", "checks": ["test"], "profiles": [{"name": "strong"}]}`)
	b := signedInTab(w, "/tasks/1/edit")
	assert.Equal(t, "test", evaluate[string](b, string(b.field("Checks"))+".list.options[0].value"))
	b.fill("Checks", "tests")
	b.press("Save")
	assert.Contains(t, b.refusalShown(), "No runner has the check “tests”. They have: test")
	assert.Zero(t, w.Entries(workflow.KindEdit))
}

func TestAnUploadNamesEachFileThatItRefusesAndKeepsTheRest(t *testing.T) {
	w, dir := Start(t), t.TempDir()
	task := w.Task(OneStage)
	WriteFiles(t, dir, "_text", "Reserved.", `the "brief".md`, "Kept.")
	b := signedInTab(w, "/tasks/1")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{filepath.Join(dir, "_text"), filepath.Join(dir, `the "brief".md`)}))
	b.press("Upload")
	assert.Contains(t, b.refusalShown(), "_text")
	assert.Equal(t, map[string]string{`the "brief".md`: "Kept."}, w.Files(task, workflow.InputFile))
}
