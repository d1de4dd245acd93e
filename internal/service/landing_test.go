package service_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func startLanding(t *testing.T) *World {
	w := Start(t)
	w.Configure(`"policy": {"landing": "merge", "landing_checks": ["test"]}`)
	return w
}

func tryLanding(w *World, waitSeconds int) func() (workflow.ClaimResult, error) {
	return Background(func() (workflow.ClaimResult, error) {
		return Try(w, w.Queue.Claim, w.Worker, `{"kinds": ["land"], "wait_seconds": %d}`, waitSeconds)
	})
}

func requireNoLanding(w *World) {
	w.T.Helper()
	require.Nil(w.T, Do(w, w.Queue.Claim, w.Worker, `{"kinds": ["land"]}`).Claimed)
}

func TestRacingClaimersTakeOneTurnForEachBase(t *testing.T) {
	t.Parallel()
	w := startLanding(t)
	other := w.Replica()
	const rounds = 6
	for i := range rounds {
		// The default branch is one base, whether or not a task names it.
		w.Approved(fmt.Sprintf(`"branch": %q, %s`, []string{"", "main"}[i%2], OneStage))
		w.Approved(`"branch": "release", ` + OneStage)
	}
	for range rounds {
		var tries []func() (workflow.ClaimResult, error)
		for range 6 {
			tries = append(tries, tryLanding(w, 0), tryLanding(other, 0))
		}
		var held []*workflow.Package
		var bases []string
		for _, try := range tries {
			result, err := try()
			require.NoError(t, err)
			if pack := result.Claimed; pack != nil {
				held, bases = append(held, pack), append(bases, pack.Task.Branch)
			}
		}
		require.ElementsMatch(t, []string{"main", "release"}, bases)
		for _, pack := range held {
			w.Land(pack)
		}
	}
	assert.NotContains(t, w.Log.String(), "the rules refused")
}

func TestAWaiterGetsTheTurnWhenItEnds(t *testing.T) {
	t.Parallel()
	for name, endTurn := range map[string]func(*World, *workflow.Package){
		"landed":     (*World).Land,
		"a question": func(w *World, pack *workflow.Package) { w.Ask(pack, "Which?") },
		"base fails": func(w *World, pack *workflow.Package) { w.Step(pack, workflow.StepBaseFails, "") },
		"cancelled": func(w *World, pack *workflow.Package) {
			Do(w, w.Queue.CancelTask, w.Manager, `{"task": %d}`, pack.Task.ID)
		},
		"a repair": func(w *World, pack *workflow.Package) { w.Step(pack, workflow.StepRepair, BaseCommit) },
		"a turn that has run out": func(w *World, pack *workflow.Package) {
			w.Exec("UPDATE tasks SET turn_until = now() WHERE id = $1", pack.Task.ID)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := startLanding(t)
			w.Approved(OneStage)
			second, pack := w.Approved(OneStage), w.ClaimLanding()
			requireNoLanding(w)
			wait := tryLanding(w, 50)
			settle()
			endTurn(w, pack)
			assert.Equal(t, second.ID, requireWork(t, wait).Task.ID)
		})
	}
}

func TestTurnsThatOverlapDoNotHoldEachOtherUp(t *testing.T) {
	t.Parallel()
	w := startLanding(t)
	w.Approved(OneStage)
	w.Approved(OneStage)
	slow := w.ClaimLanding()
	w.Exec("UPDATE tasks SET turn_until = now() WHERE id = $1", slow.Task.ID)
	next := w.ClaimLanding()
	Do(w, w.Queue.Heartbeat, w.Worker, `{"stage": %d, "claim": %q}`, slow.Stage.ID, slow.Claim)
	for _, pack := range []*workflow.Package{slow, next} {
		Do(w, w.Queue.Release, w.Worker, `{"stage": %d, "claim": %q}`, pack.Stage.ID, pack.Claim)
	}
	w.Land(w.ClaimLanding())
	w.Land(w.ClaimLanding())
}

func TestLandStagesGoOnlyToThoseWhoAskAndComeFirst(t *testing.T) {
	t.Parallel()
	w := startLanding(t)
	landing := w.Approved(`"priority": "low", ` + OneStage)
	require.Nil(t, Do(w, w.Queue.Claim, w.Worker, `{}`).Claimed)
	w.Task(`"priority": "high", ` + OneStage)
	pack := Do(w, w.Queue.Claim, w.Worker, `{"kinds": ["work", "land"]}`).Claimed
	assert.Equal(t, landing.ID, pack.Task.ID)
	assert.Equal(t, WorkCommit, pack.Landing.Approved.Head)
	assert.Equal(t, []string{"test"}, pack.Stage.Checks)

	w.Repair(pack)
	assert.Nil(t, Do(w, w.Queue.NextReview, w.Reviewer, `{}`).Review)
	assert.Equal(t, RepairCommit, Do(w, w.Queue.NextReview, w.Reviewer, `{"kinds": ["land"]}`).Review.Stage.Commit.Head)
	Refused(w, refusal.Invalid, w.Queue.Claim, w.Worker, `{"kinds": ["deploy"]}`)
}

func TestADependentStartsOnceTheWorkHasLanded(t *testing.T) {
	t.Parallel()
	w := startLanding(t)
	first := w.Approved(OneStage)
	dependent := w.Task(fmt.Sprintf(`"depends_on": [%d], %s`, first.ID, OneStage))
	pack := w.ClaimLanding()
	w.Step(pack, workflow.StepCandidate, "")
	assert.Equal(t, workflow.TaskWaiting, w.Get(dependent).Status)

	wait := waitForWork(w)
	w.Step(pack, workflow.StepLanded, "")
	result := requireWork(t, wait).Dependencies[0]
	assert.True(t, result.Landed)
	assert.Equal(t, CandidateCommit, result.Commit.Head)
}

func TestACancelThatWaitedForAPushReachesTheDependents(t *testing.T) {
	t.Parallel()
	w := startLanding(t)
	first := w.Approved(OneStage)
	dependent := w.Task(fmt.Sprintf(`"depends_on": [%d], %s`, first.ID, OneStage))
	w.Step(w.ClaimLanding(), workflow.StepCandidate, "")
	assert.NotEmpty(t, Do(w, w.Queue.CancelTask, w.Manager, `{"task": %d, "reason": "Obsolete."}`, first.ID).Warnings)
	Do(w, w.Queue.Release, w.Person, `{"stage": %d}`, first.Stages[1].ID)

	next := w.ClaimLanding()
	require.True(t, next.Landing.Pushing)
	w.Step(next, workflow.StepNotPushed, next.Landing.Candidates[0].Commit)
	assert.Equal(t, workflow.TaskCancelled, w.Get(first).Status)
	assert.Equal(t, workflow.WaitDependencyCancelled, w.Get(dependent).WaitingReason)
	assert.Equal(t, "manager", Scalar[string](w, "SELECT actor_name FROM journal WHERE body = 'Obsolete.'"))
}

func stalls(w *World) []string {
	w.Sweep()
	return Scalar[[]string](w, "SELECT coalesce(array_agg(meta ->> 'wait' ORDER BY id), '{}') FROM journal WHERE kind = 'stall'")
}

func TestHavingNoLanderIsSaidOnce(t *testing.T) {
	t.Parallel()
	w := startLanding(t)
	age := func() {
		w.Exec("UPDATE tasks SET active_at = active_at - interval '2 hours', held_at = held_at - interval '2 hours'")
	}
	w.Approved(OneStage)
	w.Approved(OneStage)
	assert.Empty(t, stalls(w))
	age()
	for range 2 {
		assert.Equal(t, []string{"no_lander"}, stalls(w))
	}
}

func TestWaitingForATurnIsNoStall(t *testing.T) {
	t.Parallel()
	w := startLanding(t)
	w.Approved(OneStage)
	second := w.Approved(OneStage)
	w.Exec("UPDATE tasks SET active_at = active_at - interval '2 hours' WHERE id = $1", second.ID)
	pack := w.ClaimLanding()
	assert.Empty(t, stalls(w))
	w.Repair(pack)
	assert.Empty(t, stalls(w))
}

func TestAFailingBaseIsSaidOnceAndBlamesNoTask(t *testing.T) {
	t.Parallel()
	w := startLanding(t)
	w.Configure(`"max_attempts": 1`)
	tasks := []*workflow.Task{w.Approved(OneStage), w.Approved(OneStage)}
	resume := func() {
		for _, landing := range Do(w, w.Queue.Landings, w.Worker, `{}`).Landings {
			Do(w, w.Queue.Land, w.Worker, `{"stage": %d, "step": "resume"}`, landing.StageID)
		}
	}
	for _, base := range []string{"ba5e001", "ba5e002"} {
		for range tasks {
			w.Step(w.ClaimLanding(), workflow.StepBaseFails, base)
			assert.Equal(t, []string{"base_fails"}, stalls(w))
		}
		requireNoLanding(w)
		resume()
	}
	for _, task := range tasks {
		w.Land(w.ClaimLanding())
		assert.Equal(t, 1, w.Get(task).Stages[1].Attempt)
	}

	w.Approved(OneStage)
	w.Step(w.ClaimLanding(), workflow.StepBaseFails, "ba5e003")
	assert.Len(t, stalls(w), 2, "a base that breaks again is news")
}

func TestLandingsListsWhatRunnersHaveToWatch(t *testing.T) {
	t.Parallel()
	w := startLanding(t)
	failing := w.Approved(`"branch": "release", ` + OneStage)
	w.Step(w.ClaimLanding(), workflow.StepBaseFails, BaseCommit)
	w.Configure(`"policy": {"landing": "pull_request"}`)
	proposed := w.Approved(OneStage)
	w.Step(w.ClaimLanding(), workflow.StepProposed, WorkCommit)
	w.Approved(OneStage)

	first := Do(w, w.Queue.Landings, w.Worker, `{"limit": 1}`)
	require.Len(t, first.Landings, 1)
	assert.Equal(t, []string{string(failing.Ref), "release", BaseCommit}, []string{string(first.Landings[0].TaskRef), first.Landings[0].Branch, first.Landings[0].FailingBase})
	rest := Do(w, w.Queue.Landings, w.Worker, `{"cursor": %q}`, *first.NextCursor)
	require.Len(t, rest.Landings, 1)
	assert.Equal(t, []string{"main", WorkCommit}, []string{rest.Landings[0].Branch, rest.Landings[0].PullRequest.Head})

	Do(w, w.Queue.CreateProject, w.Person, `{"slug": "other"}`)
	outsider := w.KeyWith(account.CreateKeyArgs{Name: "outsider", Scopes: account.KeyScopes(), Projects: []string{"other"}})
	assert.Empty(t, Do(w, w.Queue.Landings, outsider, `{}`).Landings)

	Do(w, w.Queue.CancelTask, w.Manager, `{"task": %d}`, failing.ID)
	Do(w, w.Queue.CancelTask, w.Manager, `{"task": %d}`, proposed.ID)
	toClose := Do(w, w.Queue.Landings, w.Worker, `{}`).Landings
	require.Len(t, toClose, 1)
	assert.Equal(t, workflow.Cancelled, toClose[0].Status)
	Do(w, w.Queue.Land, w.Worker, `{"stage": %d, "step": "settled"}`, toClose[0].StageID)
	assert.Empty(t, Do(w, w.Queue.Landings, w.Worker, `{}`).Landings)
}

func TestSwitchingLandingOffAsksAboutEachTaskUnderWay(t *testing.T) {
	t.Parallel()
	w := startLanding(t)
	checked, waiting := w.Approved(OneStage), w.Approved(OneStage)
	pack := w.ClaimLanding()
	w.Configure(`"policy": {"landing": "none"}`)
	Refused(w, refusal.ClaimLost, w.Queue.Heartbeat, w.Worker, `{"stage": %d, "claim": %q}`, pack.Stage.ID, pack.Claim)
	requireNoLanding(w)

	Do(w, w.Queue.Unblock, w.Person, `{"stage": %d, "answer": %q}`, checked.Stages[1].ID, workflow.AnswerSkip)
	Do(w, w.Queue.Unblock, w.Person, `{"stage": %d, "answer": %q}`, waiting.Stages[1].ID, workflow.AnswerLand)
	w.Land(w.ClaimLanding())
	assert.Equal(t, workflow.TaskDone, w.Get(checked).Status)
	assert.Nil(t, w.Get(checked).Landing)
	assert.Equal(t, workflow.LandingLanded, w.Get(waiting).Landing.Status)
}

func TestARepeatedFollowUpMakesOneTask(t *testing.T) {
	t.Parallel()
	w := startLanding(t)
	task := w.Approved(OneStage)
	w.Land(w.ClaimLanding())
	for range 2 {
		Do(w, w.Queue.FollowUp, w.Manager, `{"task": %d, "remarks": "Also this.", "request_id": "once"}`, task.ID)
	}
	assert.Equal(t, 2, Scalar[int](w, "SELECT count(*) FROM tasks"))
	assert.Equal(t, CandidateCommit, w.Claim().Dependencies[0].Commit.Head)
}

func claimBeside(w *World, as Caller, leader *workflow.Package) *workflow.Package {
	return Do(w, w.Queue.Claim, as, `{"kinds": ["land"], "beside": %q}`, leader.Task.Ref).Claimed
}

func TestOnlyTheHolderOfATurnSharesItAndOnlyWithinTheBaseAndTheCap(t *testing.T) {
	t.Parallel()
	w := startLanding(t)
	w.Configure(`"policy": {"landing_batch": 2}`)
	for _, branch := range []string{"", "release", "main", ""} {
		w.Approved(fmt.Sprintf(`"branch": %q, %s`, branch, OneStage))
	}
	leader := w.ClaimLanding()
	assert.Nil(t, claimBeside(w, w.Key("other", access.ScopeWork, access.ScopeLand), leader))
	assert.Equal(t, workflow.TaskRef("shop#3"), claimBeside(w, w.Worker, leader).Task.Ref)
	assert.Nil(t, claimBeside(w, w.Worker, leader))
	Refused(w, refusal.Invalid, w.Queue.Claim, w.Worker, `{"kinds": ["land"], "beside": "shop#1", "wait_seconds": 1}`)
	Refused(w, refusal.Invalid, w.Queue.UpdateProject, w.Person, `{"project": "shop", "policy": {"landing_batch": 0}}`)
}

func TestATaskWhoseRepairWasOutdatedTwiceGetsTheTurnToItself(t *testing.T) {
	t.Parallel()
	w := startLanding(t)
	w.Approved(OneStage)
	repairAt := func(pack *workflow.Package, base string) workflow.StageResult {
		return w.Step(pack, workflow.StepRepair, strings.Repeat(base, 40))
	}
	accept := func(repair *workflow.Stage) {
		Do(w, w.Queue.Accept, w.Reviewer, `{"stage": %d, "attempt": %d, "checks": [{"name": "test", "passed": true}]}`, repair.ID, repair.Attempt)
	}
	for _, base := range []string{"1", "2"} {
		pack := w.ClaimLanding()
		repairAt(pack, base)
		accept(w.Repair(pack))
	}
	second := w.Approved(OneStage)
	shared := w.ClaimLanding()
	companion := claimBeside(w, w.Worker, shared)
	assert.Equal(t, workflow.Ready, repairAt(shared, "3").Stage.Status, "it is not repaired while another task lands")
	assert.Nil(t, claimBeside(w, w.Worker, companion))
	requireNoLanding(w)
	Do(w, w.Queue.Release, w.Worker, `{"stage": %d, "claim": %q}`, companion.Stage.ID, companion.Claim)
	w.Exec("UPDATE tasks SET turn_until = now() WHERE id = $1", second.ID)

	alone := w.ClaimLanding()
	assert.Nil(t, claimBeside(w, w.Worker, alone))
	repaired := w.Repair(alone)
	requireNoLanding(w)
	accept(repaired)
	w.Land(w.ClaimLanding())
	assert.Equal(t, second.ID, w.ClaimLanding().Task.ID)
}
