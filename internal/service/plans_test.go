package service_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/support/refusal"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

const onePartPlan = `[{"title": "Orders", "spec": "All of it.", "acceptance": "It works.", "stages": [{"title": "Build"}]}]`

func statuses(w *World) string {
	return Scalar[string](w, "SELECT string_agg(status::text, ' ' ORDER BY id) FROM tasks")
}

func TestARequestBecomesDraftsThatAreQueuedTogether(t *testing.T) {
	t.Parallel()
	w := Start(t)
	draft := Do(w, w.Queue.CreatePlan, w.Manager, `{"project": "shop", "prompt": "Add orders.\r\nAll of them."}`).Task
	w.PutInput(draft, "orders.csv", "id")
	assert.Nil(t, Do(w, w.Queue.Claim, w.Worker, `{"kinds": ["plan"]}`).Claimed, "files may still be coming")
	asked := Do(w, w.Queue.PlanTask, w.Manager, `{"task": 1}`).Task
	assert.Equal(t, workflow.HoldPlanner, asked.Holds[0].Reason)
	assert.Nil(t, Do(w, w.Queue.Claim, w.Worker, `{}`).Claimed, "a worker that knows nothing of plans")

	pack := w.ClaimPlan()
	assert.Equal(t, "Add orders.\nAll of them.", *pack.Task.Assignment)
	run := w.StartRun(pack, `"role": "planner"`).Add("message", "Thinking.").Finish(`"status": "succeeded"`)
	Refused(w, refusal.WrongState, w.Queue.UpdateTask, w.Person, `{"task": 1, "title": "Mine"}`)
	Refused(w, refusal.WrongState, w.Queue.ReadyTask, w.Person, `{"task": 1}`)
	Refused(w, refusal.WrongState, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": "r"}`, pack.Stage.ID, pack.Claim)
	Refused(w, refusal.ClaimLost, w.Queue.SubmitPlan, w.Worker, `{"task": 1, "claim": "other", "tasks": %s}`, onePartPlan)
	assert.Contains(t, Refused(w, refusal.Invalid, w.Queue.SubmitPlan, w.Worker,
		`{"task": 1, "claim": %q, "tasks": [{"title": "t", "stages": [{"title": "s"}], "after": [1]}]}`, pack.Claim), "tasks[0].after")

	for range 2 {
		Do(w, w.Queue.SubmitPlan, w.Worker, `{"task": 1, "claim": %q, "tasks": %s, "usage": {"cost_usd": 0.25}, "request_id": "once"}`, pack.Claim, ThreePartPlan)
	}
	first := w.Get(draft)
	assert.Equal(t, "draft draft draft", statuses(w))
	assert.Equal(t, []any{"Model the orders", 1, 1, 0.25}, []any{first.Title, len(first.Stages), first.Stages[0].Position, first.Usage.CostUSD})
	require.Len(t, first.Parts, 2)
	last := Do(w, w.Queue.Task, w.Person, `{"task": 3}`).Task
	assert.Equal(t, []any{[]workflow.TaskRef{"shop#1"}, first.Assignment, first.ID}, []any{last.DependsOn, last.Assignment, last.PartOf})
	assert.Equal(t, map[string]string{"orders.csv": "id"}, w.Files(last, workflow.InputFile))
	assert.Equal(t, []string{"message: Thinking."}, w.Transcript(run.ID), "the planner's run outlasts its stage")

	Refused(w, refusal.Conflict, w.Queue.ReadyTask, w.Person, `{"task": 1, "version": %d, "with_parts": true}`, asked.Version)
	Do(w, w.Queue.ReadyTask, w.Person, `{"task": 1, "version": %d, "with_parts": true}`, first.Version)
	assert.Equal(t, "ready waiting waiting", statuses(w))
}

func TestAnAuthorMayPlanADraftThatTheyNameAndTakeNothingElse(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Requested("Add orders.")
	w.Task(OneStage)
	for _, args := range []string{`{"kinds": ["plan"]}`, `{"task": 2}`, `{"task": 2, "kinds": ["plan", "work"]}`} {
		Refused(w, refusal.Forbidden, w.Queue.Claim, w.Manager, "%s", args)
	}
	assert.Nil(t, Do(w, w.Queue.Claim, w.Manager, `{"task": 2, "kinds": ["plan"]}`).Claimed)
	Refused(w, refusal.Forbidden, w.Queue.Claim, w.Reviewer, `{"task": 1, "kinds": ["plan"]}`)

	pack := Do(w, w.Queue.Claim, w.Manager, `{"task": 1, "kinds": ["plan"]}`).Claimed
	require.NotNil(t, pack)
	Do(w, w.Queue.Heartbeat, w.Manager, `{"stage": %d, "claim": %q}`, pack.Stage.ID, pack.Claim)
	Refused(w, refusal.ClaimLost, w.Queue.SubmitPlan, w.Manager, `{"task": 1, "claim": "other", "tasks": %s}`, onePartPlan)
	planned := Do(w, w.Queue.SubmitPlan, w.Manager, `{"task": 1, "claim": %q, "tasks": %s}`, pack.Claim, onePartPlan).Task
	assert.Equal(t, "Orders", planned.Title)
}

func TestAnAuthorCannotPlanAwayAHumanStage(t *testing.T) {
	t.Parallel()
	w := Start(t)
	Do(w, w.Queue.CreateTask, w.Person, `{"project": "shop", "title": "Orders", "stages": [{"title": "Mine", "review_mode": "human"}]}`)
	Do(w, w.Queue.PlanTask, w.Person, `{"task": 1, "remarks": "Keep my review."}`)
	Refused(w, refusal.PersonOnly, w.Queue.Claim, w.Manager, `{"task": 1, "kinds": ["plan"]}`)
	assert.NotNil(t, w.ClaimPlan(), "a runner's planner still may")
}

func TestANewPlanReplacesTheOldOneUnlessPartOfThatIsQueued(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Requested("Add orders.")
	w.SubmitPlan(w.ClaimPlan(), ThreePartPlan)
	Refused(w, refusal.WrongState, w.Queue.PlanTask, w.Person, `{"task": 2}`)

	Do(w, w.Queue.PlanTask, w.Person, `{"task": 1, "remarks": "Again."}`)
	pack := w.ClaimPlan()
	assert.Equal(t, "Again.", pack.Stage.Brief)
	w.SubmitPlan(pack, ThreePartPlan)
	assert.Equal(t, "draft draft draft", statuses(w), "each part goes on as the task that it was")

	Do(w, w.Queue.PlanTask, w.Person, `{"task": 1, "remarks": "Make it one task."}`)
	pack = w.ClaimPlan()
	Do(w, w.Queue.ReadyTask, w.Person, `{"task": 2}`)
	Refused(w, refusal.WrongState, w.Queue.SubmitPlan, w.Worker, `{"task": 1, "claim": %q, "tasks": %s}`, pack.Claim, onePartPlan)
	stopped := Do(w, w.Queue.CancelStage, w.Person, `{"stage": %d}`, pack.Stage.ID).Task
	assert.Equal(t, []any{"Model the orders", "Migrate", 1}, []any{stopped.Title, stopped.Stages[0].Title, len(stopped.Stages)})
	Refused(w, refusal.WrongState, w.Queue.PlanTask, w.Person, `{"task": 1}`)
}

func TestOnlyAFirstPlanIsQueuedUnseen(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Configure(`"policy": {"last_stage_human": true}`)
	for range 2 {
		Do(w, w.Queue.CreatePlan, w.Manager, `{"project": "shop", "prompt": "Add orders.", "ready": true}`)
	}
	Do(w, w.Queue.PlanTask, w.Manager, `{"task": 1}`)
	assert.Equal(t, workflow.Human, w.SubmitPlan(w.ClaimPlan(), ThreePartPlan).Stages[0].ReviewMode)

	Do(w, w.Queue.UpdateTask, w.Person, `{"task": 2, "stages": [{"title": "Mine", "review_mode": "human"}]}`)
	Refused(w, refusal.PersonOnly, w.Queue.PlanTask, w.Manager, `{"task": 2}`)
	Do(w, w.Queue.PlanTask, w.Person, `{"task": 2}`)
	w.SubmitPlan(w.ClaimPlan(), onePartPlan)
	assert.Equal(t, "ready draft waiting waiting", statuses(w))
}

func TestStoppingItsPlanningLeavesADraftAsItWas(t *testing.T) {
	t.Parallel()
	w := Start(t)
	stop := func(task *workflow.Task) *string {
		Do(w, w.Queue.CancelStage, w.Person, `{"stage": %d}`, w.Get(task).Planning().ID)
		return w.Get(task).Assignment
	}
	assert.Equal(t, new("Add orders."), stop(w.Requested("Add orders.")))

	byHand := Do(w, w.Queue.CreateTask, w.Person, `{"project": "shop", "title": "Orders", "spec": "Add them.", %s}`, OneStage).Task
	require.NotNil(t, Do(w, w.Queue.PlanTask, w.Person, `{"task": %d}`, byHand.ID).Task.Assignment)
	assert.Nil(t, stop(byHand))
}

func TestAPlanningThatKeepsFailingStopsForAPerson(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Configure(`"max_attempts": 1`)
	Do(w, w.Queue.CreatePlan, w.Person, `{"project": "shop"}`)
	Refused(w, refusal.Invalid, w.Queue.PlanTask, w.Person, `{"task": 1}`)

	draft := w.Requested("Add orders.")
	pack := w.ClaimPlan()
	Do(w, w.Queue.Release, w.Worker, `{"stage": %d, "claim": %q, "failed": true}`, pack.Stage.ID, pack.Claim)
	assert.Equal(t, workflow.WaitQuestion, w.Get(draft).WaitingReason)
	Refused(w, refusal.PersonOnly, w.Queue.CancelStage, w.Manager, `{"stage": %d}`, pack.Stage.ID)
	Do(w, w.Queue.Unblock, w.Person, `{"stage": %d, "answer": "Again."}`, pack.Stage.ID)

	w.Exec("UPDATE tasks SET active_at = now() - interval '1 day'")
	assert.Equal(t, "no_planner", Scalar[string](w, "SELECT reason FROM waits"))
	Do(w, w.Queue.AnnounceRunner, w.Worker, `{"name": "attic", "role": "planner"}`)
	assert.Zero(t, Scalar[int](w, "SELECT count(*) FROM waits"))
	assert.Empty(t, w.Get(draft).Holds)

	pack = w.ClaimPlan()
	assert.Empty(t, Do(w, w.Queue.CancelTask, w.Manager, `{"task": %q}`, draft.Ref).Task.Stages)
	Refused(w, refusal.ClaimLost, w.Queue.SubmitPlan, w.Worker, `{"task": %q, "claim": %q, "tasks": %s}`, draft.Ref, pack.Claim, onePartPlan)
}
