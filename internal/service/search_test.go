package service_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonqueue/baton/internal/account"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestSearchAndTotals(t *testing.T) {
	t.Parallel()
	w := Start(t)
	const export = `"spec": "Export all orders as CSV", "stages": [{"title": "Quote commas"}]`
	w.Task(export)
	w.Accept(reportUsing(w, "ann", "small", 0.25))
	w.Task(HumanStage + `, "spec": "Follows shop#1"`)
	w.Work()
	w.Task(export)
	Do(w, w.Queue.CancelTask, w.Manager, `{"task": %d}`, w.Task(OneStage).ID)
	Do(w, w.Queue.CreateTask, w.Manager, `{"project": "shop", "title": "Never stored", "dry_run": true}`)
	Do(w, w.Queue.CreateProject, w.Manager, `{"slug": "site"}`)
	Do(w, w.Queue.CreateTask, w.Manager, `{"project": "site", "title": "Orders"}`)

	list := func(as Caller, filter string) string {
		var refs []string
		var totals []int64
		for cursor := new(""); cursor != nil; {
			page := Do(w, w.Queue.Tasks, as, `{"limit": 1, "cursor": %q, %s}`, *cursor, filter)
			for _, task := range page.Tasks {
				refs = append(refs, string(task.Ref))
			}
			cursor, totals = page.NextCursor, append(totals, page.Total)
		}
		for _, total := range totals {
			assert.EqualValues(t, len(refs), total, filter)
		}
		return strings.Join(refs, " ")
	}
	for filter, want := range map[string]string{
		`"query": ""`: "site#1 shop#4 shop#3 shop#2 shop#1", `"project": "site"`: "site#1", `"status": "done"`: "shop#1", `"status": "cancelled"`: "shop#4",
		`"status": "draft"`: "site#1", `"waiting_for_person": true`: "shop#2", `"waiting_for_person": false, "project": "shop"`: "shop#4 shop#3 shop#1",
		`"query": "csv  ORDERS"`: "shop#3 shop#1", `"query": "commas"`: "shop#3 shop#1", `"query": "as all commas export csv"`: "shop#3 shop#1",
		`"query": "orders commas export xy"`: "", `"query": "orders"`: "site#1 shop#3 shop#1",
		`"query": "Shop#4"`: "shop#4", `"query": "shop#1"`: "shop#1 shop#2", `"query": "#1"`: "site#1 shop#1 shop#2",
		`"query": "shop#1", "status": "done"`: "shop#1", `"query": "shop#3", "project": "site"`: "", `"query": "shop#99"`: "",
	} {
		assert.Equal(t, want, list(w.Worker, filter), filter)
	}
	limited := w.KeyWith(account.CreateKeyArgs{Name: "site", Scopes: account.KeyScopes(), Projects: []string{"site"}})
	assert.Equal(t, "site#1", list(limited, `"query": ""`))
	assert.Empty(t, list(limited, `"query": "shop#1"`))
	assert.Equal(t, workflow.Usage{InputTokens: 100, OutputTokens: 10, CostUSD: 0.25}, Do(w, w.Queue.Tasks, w.Worker, `{"status": "done"}`).Tasks[0].Usage)
}

func TestASearchStopsCounting(t *testing.T) {
	t.Parallel()
	w := Start(t)
	Do(w, w.Queue.CreateTask, w.Manager, `{"project": "shop", "title": "Orders"}`)
	w.Exec(`INSERT INTO tasks SELECT copy.* FROM tasks t, generate_series(2, $1 + 1) n, jsonb_populate_record(t, jsonb_build_object('id', n, 'number', n)) copy`,
		workflow.MaxCountedMatches)
	w.Exec("INSERT INTO task_words SELECT id, title FROM tasks WHERE id > 1")
	assert.Equal(t, workflow.TaskTotal{Total: 1000, TotalCapped: true}, Do(w, w.Queue.Tasks, w.Worker, `{"query": "orders"}`).TaskTotal)
	assert.Contains(t, w.Page(w.Person, "/tasks?query=orders").Text(), "More than 1,000 tasks")
}
