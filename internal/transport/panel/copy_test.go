package panel_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestACopyStartsWithTheTasksFieldsAndInputs(t *testing.T) {
	t.Parallel()
	w := Start(t)
	original := w.Task(`"spec": "Sum <it>.", "budget_usd": 2.5, "external_ref": "https://example.com/1", "stages": [{"title": "Add", "profile": "cheap"}]`)
	w.PutInput(original, "orders.csv", "1,2\n")
	w.Accept(w.Report(Do(w, w.Queue.Claim, w.Worker, `{"profiles": ["cheap"]}`).Claimed, "Done.").Stage)
	assert.Regexp(t, `(?s)href="/tasks/new\?copy=1".*href="https://example.com/1"`, w.Page(w.Person, "/tasks/1").Text())
	assert.Regexp(t, `(?s)Sum <it>\..*name="inputs_of" value="shop#1".*stage\[new1\]\.profile"[^>]*value="cheap".*value="2.5"`, w.Page(w.Person, "/tasks/new?copy=1").Text())

	w.Submit(w.Person, "/tasks/new?copy=1", Form("project", "shop", "title", "Again", "inputs_of", "shop#1", "budget_usd", "2.5",
		"stages", "new1", "stage[new1].title", "Add", "stage[new1].profile", "cheap"))
	copied := Do(w, w.Queue.Task, w.Person, `{"task": "shop#2"}`).Task
	assert.Equal(t, []any{workflow.TaskDraft, 2.5, "cheap", ""}, []any{copied.Status, copied.BudgetUSD, copied.Stages[0].Profile, copied.ExternalRef})
	files := Do(w, w.Queue.Files, w.Person, `{"task": "shop#2"}`).Files
	require.Len(t, files, 1)
	assert.Equal(t, "orders.csv", files[0].Path)
}
