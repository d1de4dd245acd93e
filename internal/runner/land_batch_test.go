package runner_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

// notedCheck is testCheck, and first notes the commit that it runs on and runs $TESTDIR/during.sh.
const notedCheck = `checks: {test: [sh, -c, "git rev-parse HEAD >> $TESTDIR/checked; sh $TESTDIR/during.sh; test ! -e broken && { test ! -e a || test ! -e b; }"]}`

// acceptedTasks makes an accepted task for each of the files, which its commit adds with the task's number as content. The runner may then land.
func (h *harness) acceptedTasks(policy string, files ...string) (tasks []*workflow.Task) {
	h.Configure(`"policy": {"landing": "merge", "landing_checks": ["test"]` + policy + "}")
	base := h.repo.Git("rev-parse", "main")
	for i, file := range files {
		task := h.Task(OneStage)
		own := fmt.Sprint("baton/shop/", task.Number)
		h.repo.Git("switch", "--quiet", "--create", own, base)
		h.repo.Commit(file, fmt.Sprintln("task", i+1))
		pack := h.Claim()
		h.Accept(Do(h.World, h.Queue.Report, h.Worker, `{"stage": %d, "claim": %q, "report": "Done.", "commit": {"branch": %q, "start": %q, "head": %q, "base": %[4]q}}`,
			pack.Stage.ID, pack.Claim, own, base, h.repo.Git("rev-parse", "HEAD")).Stage)
		tasks = append(tasks, task)
	}
	h.repo.Git("switch", "--quiet", "main")
	WriteFiles(h.T, h.dir, "during.sh", "")
	h.configure(notedCheck, lands)
	return tasks
}

func (h *harness) checked() []string { return strings.Fields(h.read("checked")) }

// landedOn returns the tasks that have a commit on the repository's main, oldest first.
func landedOn(repo Repo) string {
	return strings.Join(strings.Fields(repo.Git("log", "--reverse", "--first-parent", "--format=%(trailers:key=Baton-Task,valueonly)", "main")), " ")
}

// pushesTo has origin note each commit that main is moved to, and returns the function that reads them.
func (h *harness) pushesTo(origin Repo) func() []string {
	WriteFiles(h.T, origin.Dir, "hooks/post-receive", fmt.Sprintf("#!/bin/sh\nawk '$3 == \"refs/heads/main\" {print $2}' >> %s/pushed\n", h.dir))
	h.configure(notedCheck, lands, "push: true")
	return func() []string { return strings.Fields(h.read("pushed")) }
}

func TestABatchHasOneCommitEachOneCheckAndOnePush(t *testing.T) {
	for _, method := range []string{"squash", "merge_commit"} {
		t.Run(method, func(t *testing.T) {
			h := newHarness(t, "exit 1", "exit 1")
			tasks := h.acceptedTasks(fmt.Sprintf(`, "landing_method": %q`, method), "one", "two", "three", "four")
			origin := h.addOrigin()
			pushed := h.pushesTo(origin)
			h.run()
			assert.Equal(t, "shop#1 shop#2 shop#3 shop#4", landedOn(origin))
			tip := origin.Git("rev-parse", "main")
			assert.Equal(t, []string{tip}, h.checked())
			assert.Equal(t, []string{tip}, pushed())
			for i, task := range tasks {
				assert.Equal(t, origin.Git("rev-parse", fmt.Sprint("main~", 3-i)), h.Get(task).Landing.Commit)
			}
			assert.Equal(t, "two", origin.Git("diff", "--name-only", "main~3", "main~2"))
			assert.Equal(t, 3, strings.Count(h.journal(), "is in a batch whose last commit, "+tip[:12]))
		})
	}
}

func TestThePolicyCapsABatch(t *testing.T) {
	for size, runs := range map[int]int{1: 3, 2: 2} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			h := newHarness(t, "exit 1", "exit 1")
			h.acceptedTasks(fmt.Sprint(`, "landing_batch": `, size), "one", "two", "three")
			h.run()
			assert.Equal(t, "shop#1 shop#2 shop#3", landedOn(h.repo))
			assert.Len(t, h.checked(), runs)
		})
	}
}

func TestHalvingFindsTheTaskAtFaultAndEveryPushedTipHasPassed(t *testing.T) {
	for name, test := range map[string]struct {
		files   []string
		culprit int
	}{
		"the first":                 {[]string{"broken", "2", "3", "4", "5"}, 0},
		"the last":                  {[]string{"1", "2", "3", "4", "broken"}, 4},
		"two that break each other": {[]string{"1", "a", "3", "b", "5"}, 3},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, `echo '{"status": "question", "question": "How?"}'`, "accept")
			tasks := h.acceptedTasks("", test.files...)
			origin := h.addOrigin()
			pushed := h.pushesTo(origin)
			h.run()
			for i, task := range tasks {
				assert.Equal(t, i != test.culprit, h.Get(task).Status == workflow.TaskDone, task.Ref)
			}
			assert.Equal(t, workflow.CauseChecks, h.stage(tasks[test.culprit], 2).Landing.Repair.Cause)
			assert.Equal(t, 1, h.calls("worker"), "only the culprit is repaired")
			assert.NotContains(t, origin.Files("main"), test.files[test.culprit])
			assert.Subset(t, h.checked(), pushed())
		})
	}
}

func TestAFailingBaseBlamesNoTaskOfABatch(t *testing.T) {
	h := newHarness(t, "exit 1", "exit 1")
	tasks := h.acceptedTasks("", "1", "2", "3", "4")
	h.repo.Commit("broken", "")
	h.run()
	for _, task := range tasks {
		assert.True(t, h.stage(task, 2).WaitsForBase(), task.Ref)
	}
	assert.Zero(t, h.calls("worker"))
}

func TestAConflictOrAFlagHoldsUpNoOtherTaskAndCostsNoRun(t *testing.T) {
	h := newHarness(t, `echo '{"status": "question", "question": "Which?"}'`, "accept")
	tasks := h.acceptedTasks(`, "protected_paths": ["guarded"]`, "log", "guarded", "log", "four")
	h.run()
	assert.Equal(t, "shop#1 shop#4", landedOn(h.repo))
	assert.Len(t, h.checked(), 1)
	assert.Equal(t, workflow.WaitFlags, h.Get(tasks[1]).WaitingReason)
	assert.Equal(t, workflow.CauseConflict, h.stage(tasks[2], 2).Landing.Repair.Cause)

	h.acceptByHand(tasks[1])
	h.run()
	assert.Equal(t, "shop#1 shop#4 shop#2", landedOn(h.repo))
}

// untilGoOn is a script that stops once, until the test makes the file go-on.
const untilGoOn = `touch %[1]s/started; until test -e %[1]s/go-on; do sleep 0.05; done`

func TestATaskThatIsCancelledDuringTheCheckIsLeftOutAndTheRestIsCheckedAnew(t *testing.T) {
	h := newHarness(t, "exit 1", "exit 1")
	tasks := h.acceptedTasks("", "one", "two", "three")
	WriteFiles(t, h.dir, "during.sh", fmt.Sprintf(untilGoOn, h.dir))
	_, wait := h.start()
	Do(h.World, h.Queue.CancelTask, h.Person, `{"task": %q}`, tasks[1].Ref)
	WriteFiles(t, h.dir, "go-on", "")
	wait()
	assert.Equal(t, "shop#1 shop#3", landedOn(h.repo))
	assert.Equal(t, []string{"README.md", "one", "three"}, h.repo.Files("main"))
	assert.Contains(t, h.checked(), h.repo.Git("rev-parse", "main"))
}

func TestACancelDuringABatchsPushTakesEffectOnlyIfThatFails(t *testing.T) {
	for ending, want := range map[string]string{"true": "shop#1 shop#2 shop#3", `rm "$0"; exit 1`: "shop#1 shop#3"} {
		t.Run(want, func(t *testing.T) {
			h := newHarness(t, "exit 1", "exit 1")
			tasks := h.acceptedTasks("", "one", "two", "three")
			origin := h.addOrigin()
			pushed := h.pushesTo(origin)
			WriteFiles(t, origin.Dir, "hooks/pre-receive", "#!/bin/sh\ngrep -q refs/heads/main || exit 0\n"+fmt.Sprintf(untilGoOn, h.dir)+"\n"+ending)
			_, wait := h.start()
			assert.NotEmpty(t, Do(h.World, h.Queue.CancelTask, h.Person, `{"task": %q}`, tasks[1].Ref).Warnings, "it waits for the outcome")
			WriteFiles(t, h.dir, "go-on", "")
			wait()
			assert.Equal(t, want, landedOn(origin))
			assert.Equal(t, strings.Contains(want, "#2"), h.Get(tasks[1]).Status == workflow.TaskDone)
			assert.Subset(t, h.checked(), pushed())
		})
	}
}

func TestARunnerThatWakesAfterItsTaskWasCancelledPushesNothing(t *testing.T) {
	for _, shared := range []bool{true, false} {
		t.Run(fmt.Sprint("push: ", shared), func(t *testing.T) {
			h := newHarness(t, "exit 1", "exit 1")
			task := h.acceptedTasks("", "one")[0]
			base := h.repo
			if shared {
				base = h.addOrigin()
				h.pushesTo(base)
			}
			// To the runner, an answer that comes late is the same as a freeze after the answer.
			woken := make(chan struct{})
			address, _ := url.Parse(h.URL)
			forward := httputil.NewSingleHostReverseProxy(address)
			forward.ModifyResponse = func(answer *http.Response) error {
				if strings.HasSuffix(answer.Request.URL.Path, "/landing") {
					WriteFiles(t, h.dir, "started", "")
					<-woken
				}
				return nil
			}
			proxy := httptest.NewServer(FullDuplex(forward))
			defer proxy.Close()
			h.options.Server = proxy.URL

			_, wait := h.start()
			Do(h.World, h.Queue.CancelTask, h.Person, `{"task": %q}`, task.Ref)
			h.ExpireLeases()
			next := h.ClaimLanding()
			h.Step(next, workflow.StepNotPushed, next.Landing.Candidates[0].Commit)
			time.AfterFunc(2500*time.Millisecond, func() { close(woken) })
			wait()
			assert.Equal(t, workflow.TaskCancelled, h.Get(task).Status)
			assert.Empty(t, landedOn(base))
		})
	}
}

func TestABaseThatMovesUnderABatchMeansAnotherTryForAll(t *testing.T) {
	h := newHarness(t, "exit 1", "exit 1")
	h.acceptedTasks("", "one", "two")
	origin, colleague := h.addOriginAndClone()
	h.pushesTo(origin)
	colleague.Commit("meanwhile", "")
	WriteFiles(t, h.dir, "during.sh", fmt.Sprintf("git -C %s push -q origin main", colleague.Dir))
	h.run()
	assert.Equal(t, "shop#1 shop#2", landedOn(origin))
	assert.Equal(t, []string{"README.md", "meanwhile", "one", "two"}, origin.Files("main"))
	assert.Equal(t, origin.Git("rev-parse", "main"), h.checked()[1])
}

func TestAPushThatOriginRefusesForOneTaskLandsTheOthers(t *testing.T) {
	h := newHarness(t, "exit 1", "exit 1")
	tasks := h.acceptedTasks("", "one", "banned", "three")
	origin := h.addOrigin()
	h.pushesTo(origin)
	WriteFiles(t, origin.Dir, "hooks/update", "#!/bin/sh\nif test $1 = refs/heads/main && git cat-file -e $3:banned; then echo that file is banned >&2; exit 1; fi\n")
	h.run()
	assert.Equal(t, "shop#1 shop#3", landedOn(origin))
	assert.Contains(t, h.question(tasks[1]), "that file is banned")
}

func TestAfterACrashAtAnyStepEachTaskOfABatchLandsOnce(t *testing.T) {
	// The steps are three candidates, the push, and three times landed.
	for steps := range 7 {
		t.Run(fmt.Sprint(steps, " steps"), func(t *testing.T) {
			h := newHarness(t, "exit 1", "exit 1")
			tasks := h.acceptedTasks("", "one", "two", "three")
			var before, after []func()
			tip := "main"
			for _, task := range tasks {
				beside := map[bool]workflow.TaskRef{true: tasks[0].Ref}[task != tasks[0]]
				pack := Do(h.World, h.Queue.Claim, h.Worker, `{"kinds": ["land"], "lease_seconds": 60, "beside": %q}`, beside).Claimed
				tree := h.repo.Git("merge-tree", "--write-tree", tip, pack.Landing.Approved.Head)
				commit := h.repo.Git("commit-tree", "-p", tip, "-m", "Work\n\nBaton-Task: "+string(task.Ref), tree)
				before = append(before, func() { h.Step(pack, workflow.StepCandidate, commit) })
				after = append(after, func() { h.Step(pack, workflow.StepLanded, commit) })
				tip = commit
			}
			push := func() { h.repo.Git("merge", "--quiet", "--ff-only", tip) }
			for _, step := range slices.Concat(before, []func(){push}, after)[:steps] {
				step()
			}
			h.ExpireLeases()
			h.run()
			assert.Equal(t, "shop#1 shop#2 shop#3", landedOn(h.repo))
			for i, task := range tasks {
				assert.Equal(t, h.repo.Git("rev-parse", fmt.Sprint("main~", 2-i)), h.Get(task).Landing.Commit)
			}
		})
	}
}

func TestTwoLandersLandEachTaskOnce(t *testing.T) {
	h := newHarness(t, "exit 1", "exit 1")
	h.acceptedTasks(`, "landing_batch": 2`, "1", "2", "3", "4", "5", "6")
	origin := h.addOrigin()
	h.pushesTo(origin)
	other := h.newMachine("exit 1", "exit 1", "name: other", testCheck, lands, "push: true")
	otherRuns := Background(func() (struct{}, error) { return struct{}{}, other.work(t.Context()) })
	h.run()
	_, err := otherRuns()
	require.NoError(t, err)
	// Landers that ask at the same moment each pass over the task that the other has locked, so either can come first.
	assert.ElementsMatch(t, strings.Fields("shop#1 shop#2 shop#3 shop#4 shop#5 shop#6"), strings.Fields(landedOn(origin)))
}

func TestALandingTakesNoWorkersPlace(t *testing.T) {
	h := newHarness(t, `touch "$TESTDIR/started" made; until test -e "$TESTDIR/go-on"; do sleep 0.05; done; done_`, "accept")
	first := h.acceptedTasks(`, "protected_paths": ["guarded"]`, "guarded")[0]
	h.run()
	h.Task(OneStage)
	_, wait := h.start()
	h.acceptByHand(first)
	Eventually(t, "it lands while the only worker is busy", func() bool { return h.Get(first).Status == workflow.TaskDone })
	WriteFiles(t, h.dir, "go-on", "")
	wait()
}
