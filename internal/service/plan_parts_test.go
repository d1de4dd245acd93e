package service_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

// chainPlan returns the tasks of a plan in which each waits for the one before.
func chainPlan(titles ...string) string {
	var tasks []string
	for i, title := range titles {
		after := map[bool]string{true: fmt.Sprint(i)}[i > 0]
		tasks = append(tasks, fmt.Sprintf(`{"title": %q, "spec": "Do it.", "acceptance": "It works.", "stages": [{"title": "Build"}, {"title": "Polish"}], "after": [%s]}`, title, after))
	}
	return "[" + strings.Join(tasks, ",") + "]"
}

func startWithPlan(t *testing.T, titles ...string) *World {
	t.Parallel()
	w := Start(t)
	w.Requested("Add orders.")
	w.SubmitPlan(w.ClaimPlan(), chainPlan(titles...))
	return w
}

func readTask(w *World, id int) *workflow.Task {
	return Do(w, w.Queue.Task, w.Person, `{"task": %d}`, id).Task
}

func TestDroppingAPartJoinsItsDependentsToWhatItDependedOn(t *testing.T) {
	for _, queued := range []bool{false, true} {
		t.Run(fmt.Sprint("queued: ", queued), func(t *testing.T) {
			w := startWithPlan(t, "A", "B", "C", "D")
			if queued {
				Do(w, w.Queue.ReadyTask, w.Person, `{"task": 1, "with_parts": true}`)
			}
			said := Do(w, w.Queue.CancelTask, w.Person, `{"task": 2, "drop": true}`).Warnings
			assert.Contains(t, said, "shop#3 will then wait for shop#1 instead, and start without the work of shop#2.")
			assert.Equal(t, []workflow.TaskRef{"shop#1"}, readTask(w, 3).DependsOn)
			assert.False(t, readTask(w, 3).WaitingForPerson)
			assert.Equal(t, []workflow.TaskRef{"shop#3"}, readTask(w, 4).DependsOn)
		})
	}
}

func TestAKeysCancelOfAQueuedPartStillAsksAPerson(t *testing.T) {
	w := startWithPlan(t, "A", "B", "C")
	Do(w, w.Queue.ReadyTask, w.Person, `{"task": 1, "with_parts": true}`)
	Do(w, w.Queue.CancelTask, w.Manager, `{"task": 2, "drop": true}`)
	assert.True(t, readTask(w, 3).WaitingForPerson)
	assert.Contains(t, readTask(w, 3).DependsOn, workflow.TaskRef("shop#1"), "removing the cancelled one leaves it waiting for A")
}

func TestAPlanGoesOnWithoutItsFirstTask(t *testing.T) {
	w := startWithPlan(t, "A", "B", "C")
	Do(w, w.Queue.CancelTask, w.Person, `{"task": 1, "drop": true}`)
	Do(w, w.Queue.ReadyTask, w.Person, `{"task": 2, "with_parts": true}`)
	assert.Equal(t, "cancelled ready waiting", statuses(w))
}

func TestThePartsOfAPlanShareItsSettingsInputsAndOneBudget(t *testing.T) {
	w := startWithPlan(t, "A", "B")
	Do(w, w.Queue.UpdateTask, w.Person, `{"task": 1, "priority": "high", "branch": "release", "budget_tokens": 1000}`)
	w.PutInput(readTask(w, 1), "data.csv", "new")
	second := readTask(w, 2)
	assert.Equal(t, []any{workflow.PriorityHigh, "release", int64(1000)}, []any{second.Priority, second.Branch, second.BudgetTokens})
	assert.Equal(t, map[string]string{"data.csv": "new"}, w.Files(second, workflow.InputFile))

	Do(w, w.Queue.ReadyTask, w.Person, `{"task": 1, "with_parts": true}`)
	for _, tokens := range []int{0, 600, 600} {
		pack := w.Claim()
		w.Accept(Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": "Done.", "usage": {"input_tokens": %d}}`, pack.Stage.ID, pack.Claim, tokens).Stage)
	}
	assert.Nil(t, Do(w, w.Queue.Claim, w.Worker, `{}`).Claimed, "each part is under the budget, and the plan is past it")
	assert.True(t, readTask(w, 2).Current().OpenQuestion().IsAboutBudget())
}

func TestPlanningAgainKeepsWhatPeopleChangedOrCancelled(t *testing.T) {
	w := startWithPlan(t, "A", "B", "C", "D")
	Do(w, w.Queue.CancelStage, w.Person, `{"stage": %d}`, readTask(w, 2).Stages[1].ID)
	Do(w, w.Queue.UpdateTask, w.Person, `{"task": 2, "profile": "strong"}`)
	Do(w, w.Queue.CancelTask, w.Person, `{"task": 3, "drop": true}`)
	Do(w, w.Queue.Comment, w.Person, `{"task": 4, "body": "Keep this."}`)
	Do(w, w.Queue.PlanTask, w.Person, `{"task": 1, "remarks": "Add E."}`)
	w.SubmitPlan(w.ClaimPlan(), chainPlan("A", "B", "C", "E"))

	assert.Equal(t, "draft draft cancelled draft draft", statuses(w))
	assert.Equal(t, []any{"strong", workflow.Cancelled}, []any{readTask(w, 2).Profile, readTask(w, 2).Stages[1].Status})
	assert.Equal(t, []any{"E", []workflow.TaskRef{"shop#2"}}, []any{readTask(w, 5).Title, readTask(w, 5).DependsOn})
}

func TestAPlanThatWaitsToBeReadIsListedOnce(t *testing.T) {
	w := startWithPlan(t, "A", "B")
	waits := Do(w, w.Queue.Waits, w.Person, `{}`).Waits
	require.Len(t, waits, 1)
	assert.Equal(t, workflow.WaitPlan, waits[0].Reason)
	Do(w, w.Queue.ReadyTask, w.Person, `{"task": 1, "with_parts": true}`)
	assert.Empty(t, Do(w, w.Queue.Waits, w.Person, `{}`).Waits)
}
