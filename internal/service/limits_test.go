package service_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestNothingLoopsForEver(t *testing.T) {
	t.Parallel()
	fail := func(w *World) {
		pack := w.Claim()
		Do(w, w.Queue.Release, w.Worker, `{"stage": %d, "claim": %q, "failed": true}`, pack.Stage.ID, pack.Claim)
	}
	expire := func(w *World) {
		w.Claim()
		w.ExpireLeases()
	}
	for limit, setback := range map[workflow.Limit]func(*World){
		workflow.LimitSendBacks: func(w *World) { w.SendBack(w.Work()) },
		workflow.LimitFailures:  fail,
		workflow.LimitExpiries:  expire,
		workflow.LimitBudget: func(w *World) {
			pack := w.Claim()
			Do(w, w.Queue.Release, w.Worker, `{"stage": %d, "claim": %q, "usage": {"input_tokens": 30, "output_tokens": 10}}`, pack.Stage.ID, pack.Claim)
		},
	} {
		t.Run(string(limit), func(t *testing.T) {
			t.Parallel()
			w := Start(t)
			w.Configure(`"default_lease_seconds": 600`)
			task := w.Task(OneStage + `, "budget_tokens": 100`)
			for range 2 {
				for range 3 {
					setback(w)
				}
				assert.Nil(t, Do(w, w.Queue.Claim, w.Worker, `{}`).Claimed)
				stopped := w.Get(task)
				require.Equal(t, workflow.Blocked, stopped.Stages[0].Status)
				assert.Equal(t, limit, stopped.Stages[0].OpenQuestion().Limit)
				assert.True(t, stopped.WaitingForPerson)
				Do(w, w.Queue.Unblock, w.Person, `{"stage": %d, "answer": "Go on."}`, task.Stages[0].ID)
			}
		})
	}

	t.Run("failures and expiries in turn", func(t *testing.T) {
		t.Parallel()
		w := Start(t)
		w.Configure(`"default_lease_seconds": 600, "max_attempts": 2`)
		task := w.Task(OneStage)
		fail(w)
		expire(w)
		fail(w)
		assert.True(t, w.Get(task).WaitingForPerson)
	})
}

func TestATaskPastItsBudgetDoesNotHoldUpTheQueue(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(TwoStages + `, "budget_tokens": 10`)
	next := w.Task(OneStage)
	Do(w, w.Queue.Accept, w.Reviewer, `{"stage": %d, "attempt": 1, "usage": {"output_tokens": 11}}`, w.Work().ID)
	assert.Equal(t, next.Ref, w.Claim().Task.Ref)
}

func TestAPersonsSendBacksAreNotCounted(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Configure(`"max_attempts": 1`)
	w.Task(HumanStage)
	assert.Equal(t, workflow.Rework, Do(w, w.Queue.Rework, w.Person, `{"stage": %d, "attempt": 1, "remarks": "No."}`, w.Work().ID).Stage.Status)
}
