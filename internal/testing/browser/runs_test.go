//go:build browser

package browser

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/batonqueue/baton/internal/testing/batontest"
)

func TestAPersonWatchesARunAndReadsItLater(t *testing.T) {
	w := Start(t)
	Do(w, w.Queue.CreateTask, w.Person, `{"project": "shop", "title": "Export orders as CSV", "ready": true, "spec": "Give the order list a **Download CSV** button.",
		"stages": [{"title": "Build the endpoint", "checks": ["test"]}, {"title": "Add the button"}]}`)
	pack := w.Claim()
	Do(w, w.Queue.AnnounceRunner, w.Worker, `{"name": "attic", "role": "worker", "backend": "codex", "kinds": ["work", "land"], "checks": ["lint", "test"]}`)
	Do(w, w.Queue.AnnounceRunner, w.Reviewer, `{"name": "attic", "role": "reviewer", "backend": "claude", "model": "opus", "checks": ["lint", "test"]}`)
	Do(w, w.Queue.AnnounceRunner, w.Reviewer, `{"name": "laptop", "role": "reviewer", "backend": "claude", "project": "shop",
		"paused": "It waits until the reviewer's provider is back: 429, usage limit reached"}`)
	b := signedInTab(w, "/tasks/1")

	const worker = `"role": "worker", "backend": "codex", "runner": "attic", "prompt": "You are the worker for one stage of a task."`
	run := w.StartRun(pack, worker).Add("message", "I will see how the list builds its query, and reuse that for `/orders.csv`.",
		"tool", "$ rg -n 'func List' orders", "output", "orders/list.go:14:func List(filter Filter) iter.Seq[Order] {",
		"edit", "update orders/export.go\n-\tfmt.Fprintln(w, strings.Join(order.Fields(), \",\"))\n+\tout.Write(order.Fields())",
		"tool", "$ go test ./...", "output", strings.Repeat("ok  \texample.com/shop/orders\t0.02s\n", 20)+"FAIL\texample.com/shop/"+strings.Repeat("wide", 40))
	b.waitForText("13 earlier lines")
	b.unfold("13 earlier lines")
	sent := time.Now()
	run.Add("message", "One test fails on a name with a comma. <img src=x onerror=alert(1)>")
	b.waitForText("One test fails")
	t.Log("An event was shown after", time.Since(sent))
	assert.True(t, evaluate[bool](b, `document.querySelector(".transcript details").open`), "a fold stays open")
	assert.Zero(t, evaluate[int](b, `document.querySelectorAll(".transcript img").length`))
	evaluate[bool](b, `document.querySelector(".transcript details").open = false`)
	b.checkAccessibility("live-run")

	run.Finish(`"status": "succeeded", "exit_code": 0, "outcome": "answered", "usage": {"input_tokens": 48200, "output_tokens": 3100, "cost_usd": 0.31, "seconds": 134}`)
	w.StartRun(pack, `"role": "check", "name": "test", "runner": "attic"`).Add("tool", "$ make check").Finish(`"status": "succeeded", "usage": {"seconds": 4.2}`)
	b.waitForText("$ make check")
	assert.NotContains(t, b.text(), "One test fails")
	b.unfold("Runs of this task", "Stop and redirect")
	b.checkAccessibility("task-runs")
	for name, path := range map[string]string{"run": "/runs/1", "runs": "/tasks/1/runs", "runners": "/agents"} {
		b.open(w.URL + path)
		b.checkAccessibility(name)
	}
}
