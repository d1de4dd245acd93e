package service_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/support/refusal"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

const threeDollars = `"usage": {"input_tokens": 100, "cached_tokens": 40, "output_tokens": 10, "cost_usd": 3}`

// beginRun starts a run under the claim. finish ends it with these members, and sends that twice.
func beginRun(w *World, holder Caller, pack *workflow.Package) (finish func(members string)) {
	run := Do(w, w.Queue.StartRun, holder, `{"stage": %d, "claim": %q, "role": "worker"}`, pack.Stage.ID, pack.Claim).Run
	return func(members string) {
		for range 2 {
			Do(w, w.Queue.FinishRun, holder, `{"run": %d, "claim": %q, "status": "succeeded", %s}`, run.ID, pack.Claim, members)
		}
	}
}

// assertCounted checks that the task, the daily budget, the digest and the usage report all have these dollars and unknown costs.
func assertCounted(w *World, task *workflow.Task, dollars float64, unknown int64) {
	w.T.Helper()
	used := w.Get(task).Usage
	assert.InDelta(w.T, dollars, used.CostUSD, 1e-9, "the task")
	assert.Equal(w.T, unknown, used.UnknownCosts, "the task")
	for range 2 {
		for _, sum := range []workflow.UsageSum{Do(w, w.Queue.Usage, w.Person, `{}`).Total, Do(w, w.Queue.Digest, w.Person, `{}`).Usage} {
			assert.InDelta(w.T, dollars, sum.CostUSD, 1e-9)
			assert.Equal(w.T, []int64{used.Tokens(), used.CachedTokens, unknown}, []int64{sum.Tokens(), sum.CachedTokens, sum.UnknownCosts})
		}
		w.SumUsage()
	}
	if left := Do(w, w.Queue.Status, w.Person, `{"task": %d}`, task.ID).Resources.Available.DailyCostUSD; left != nil {
		assert.InDelta(w.T, 100-dollars, *left, 1e-9, "the daily budget")
	}
}

func TestUsageCountsOnceHoweverTheClaimEnds(t *testing.T) {
	t.Parallel()
	endings := map[string]func(*World, *workflow.Package){
		"its own move": func(*World, *workflow.Package) {},
		"a redirect": func(w *World, p *workflow.Package) {
			Do(w, w.Queue.Redirect, w.Person, `{"stage": %d, "instructions": "The other way."}`, p.Stage.ID)
		},
		"a release": func(w *World, p *workflow.Package) { Do(w, w.Queue.Release, w.Person, `{"stage": %d}`, p.Stage.ID) },
		"a cancel":  func(w *World, p *workflow.Package) { Do(w, w.Queue.CancelTask, w.Person, `{"task": %d}`, p.Task.ID) },
		"an expiry": func(w *World, _ *workflow.Package) { w.ExpireLeases() },
	}
	for name, end := range endings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := Start(t)
			w.Configure(`"default_lease_seconds": 600, "policy": {"daily_budget_usd": 100}`)
			var total float64
			// r finishes the run, e ends the claim, and the others are moves that carry the claim's total.
			for _, order := range []string{"re", "er", "eR", "eB", "eL", "reR", "eRr", "eRBL"} {
				task := w.Task(OneStage)
				pack := Do(w, w.Queue.Claim, w.Worker, `{"task": %d}`, task.ID).Claimed
				finish := beginRun(w, w.Worker, pack)
				held := fmt.Sprintf(`"stage": %d, "claim": %q, %s`, pack.Stage.ID, pack.Claim, threeDollars)
				for _, step := range order + order[1:] {
					switch {
					case step == 'r':
						finish(threeDollars)
					case step == 'e' && w.Get(task).Current() != nil && w.Get(task).Current().Status == workflow.InProgress:
						end(w, pack)
					case step == 'R':
						_, _ = Try(w, w.Queue.Report, w.Worker, `{%s, "report": "Done."}`, held)
					case step == 'B':
						_, _ = Try(w, w.Queue.Block, w.Worker, `{%s, "question": "Why?"}`, held)
					case step == 'L':
						_, _ = Try(w, w.Queue.Release, w.Worker, `{%s}`, held)
					}
				}
				used := w.Get(task).Usage
				assert.Equal(t, []any{3.0, int64(110), int64(40)}, []any{used.CostUSD, used.Tokens(), used.CachedTokens}, order)
				total += 3
			}
			assert.InDelta(t, total, Do(w, w.Queue.Usage, w.Person, `{}`).Total.CostUSD, 0)
		})
	}
}

func TestAMoveAddsOnlyWhatItsRunsHaveNot(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Configure(`"policy": {"daily_budget_usd": 100}`)
	task := w.Task(OneStage)
	pack := w.Claim()
	revision := w.Get(task).Revision
	beginRun(w, w.Worker, pack)(`"usage": {"cost_usd": 0.1}`)
	beginRun(w, w.Worker, pack)(`"usage": {"cost_usd": 0.2}`)
	assertCounted(w, task, 0.3, 0)
	assert.Equal(t, revision, w.Get(task).Revision)

	Refused(w, refusal.ClaimLost, w.Queue.Release, w.Worker, `{"stage": %d, "claim": "never mine", %s}`, pack.Stage.ID, threeDollars)
	Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": "Done.", "usage": {"cost_usd": 0.5}}`, pack.Stage.ID, pack.Claim)
	assertCounted(w, task, 0.5, 0)
}

func TestRedirectsCannotSpendPastABudget(t *testing.T) {
	t.Parallel()
	w := Start(t)
	task := w.Task(OneStage + `, "budget_usd": 5`)
	for range 2 {
		pack := w.Claim()
		finish := beginRun(w, w.Worker, pack)
		Do(w, w.Queue.Redirect, w.Person, `{"stage": %d, "instructions": "The other way."}`, pack.Stage.ID)
		finish(threeDollars)
	}
	require.True(t, claimsNothing(w))
	assert.Equal(t, workflow.LimitBudget, w.Get(task).Current().OpenQuestion().Limit)
	assertCounted(w, task, 6, 0)
}

func TestAReviewCountsOnceEvenIfAPersonJudgesFirst(t *testing.T) {
	t.Parallel()
	w := Start(t)
	task := w.Task(TwoStages)
	const verdict = `{"stage": %d, "attempt": 1, ` + threeDollars + `}`

	first := w.Work()
	beginRun(w, w.Reviewer, Do(w, w.Queue.NextReview, w.Reviewer, `{}`).Review)(threeDollars)
	Do(w, w.Queue.Accept, w.Reviewer, verdict, first.ID)
	assertCounted(w, task, 3, 0)

	second := w.Work()
	Do(w, w.Queue.NextReview, w.Reviewer, `{}`)
	Do(w, w.Queue.Rework, w.Person, `{"stage": %d, "attempt": 1, "remarks": "No."}`, second.ID)
	for range 2 {
		_, err := Try(w, w.Queue.Accept, w.Reviewer, verdict, second.ID)
		require.Error(t, err)
	}
	assertCounted(w, task, 6, 0)
}

func TestAPlannersUsageCountsOnceEvenIfThePlanningIsStopped(t *testing.T) {
	t.Parallel()
	w := Start(t)
	const plan = `{"task": %d, "claim": %q, "tasks": [{"title": "T", "spec": "S", "stages": [{"title": "only"}]}], ` + threeDollars + `}`
	for _, stopped := range []bool{false, true} {
		task := w.Requested("Add orders.")
		pack := Do(w, w.Queue.Claim, w.Worker, `{"kinds": ["plan"]}`).Claimed
		finish := beginRun(w, w.Worker, pack)
		if stopped {
			Do(w, w.Queue.CancelStage, w.Person, `{"stage": %d}`, pack.Stage.ID)
		}
		_, err := Try(w, w.Queue.SubmitPlan, w.Worker, plan, task.ID, pack.Claim)
		assert.Equal(t, stopped, err != nil, err)
		assert.InDelta(t, 3, w.Get(task).Usage.CostUSD, 0)
		finish(threeDollars)
		assert.InDelta(t, 3, w.Get(task).Usage.CostUSD, 0)
	}
}

func TestTheRunOfAKilledRunnerHasACostThatIsNotKnown(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Configure(`"default_lease_seconds": 60, "max_attempts": 10, "prices": {"free": {"input": 0, "output": 0}}`)
	task := w.Task(OneStage)
	abandon := func(run string) *Recording {
		defer w.ExpireLeases()
		return w.StartRun(w.Claim(), run)
	}
	for _, costsNothing := range []string{`"role": "check"`, `"role": "worker", "backend": "dry-run"`, `"role": "worker", "model": "free"`} {
		abandon(costsNothing)
		assert.Zero(t, w.Get(task).Usage.UnknownCosts, costsNothing)
	}

	late := abandon(`"role": "worker", "model": "paid"`)
	assertCounted(w, task, 0, 1)
	late.Finish(`"status": "stopped", "usage": {"unknown_costs": 1, "cost_usd": 0.5}`)
	assertCounted(w, task, 0.5, 1)

	late = abandon(`"role": "worker", "model": "paid"`)
	assertCounted(w, task, 0.5, 2)
	late.Finish(`"status": "succeeded", "usage": {"cost_usd": 2}`)
	assertCounted(w, task, 2.5, 1)
}

func TestABudgetInDollarsAsksAfterTheRunOfAKilledRunner(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Configure(`"default_lease_seconds": 60`)
	task := w.Task(OneStage + `, "budget_usd": 5`)
	run := w.StartRun(w.Claim(), `"role": "worker", "model": "paid"`)
	w.ExpireLeases()
	assert.Nil(t, Do(w, w.Queue.Claim, w.Worker, `{}`).Claimed)
	assert.Contains(t, w.Get(task).Current().OpenQuestion().Question, "A run of paid ended without saying all that it used")

	run.Finish(`"status": "succeeded", "usage": {"cost_usd": 2}`)
	assertCounted(w, task, 2, 0)
	assert.Equal(t, task.ID, w.Claim().Task.ID, "the runner was only cut off, and the question has ended")
}
