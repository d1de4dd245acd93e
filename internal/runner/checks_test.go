package runner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	landsWithTest = `"policy": {"landing": "merge", "landing_checks": ["test"]}`
	makesAFile    = `echo made > "file-$(echo "$AGENT_TASK" | tr -dc 0-9)"; done_ "Made it."`
	// needsService fails while the service is down.
	needsService = `test ! -e "$TESTDIR/down" || { echo connection refused; exit 1; }`
)

// checkScript returns the config's line for a check named test. Its script has the number of the run in $RUN.
func checkScript(script string) string {
	return fmt.Sprintf("checks: {test: [sh, -c, %q]}", `echo >> "$TESTDIR/check.calls"; RUN=$(wc -l < "$TESTDIR/check.calls"); `+script)
}

func (h *harness) takeServiceDown() (bringUp func()) {
	WriteFiles(h.T, h.dir, "down", "")
	return func() { require.NoError(h.T, os.Remove(filepath.Join(h.dir, "down"))) }
}

func (h *harness) tryAgain(task *workflow.Task, remarks string) {
	Do(h.World, h.Queue.Retry, h.Person, `{"stage": %d, "remarks": %q}`, h.Get(task).Current().ID, remarks)
}

func (h *harness) requireWaitsForBase(task *workflow.Task) {
	h.T.Helper()
	stage := h.Get(task).Current()
	require.True(h.T, stage.WaitsForBase())
	require.Nil(h.T, stage.OpenQuestion())
}

func TestOneRunOfACheckServesTheWorkerTheReviewerAndTheLander(t *testing.T) {
	h := newHarness(t, makesAFile, "accept", checkScript(`test "$CI" = true`), lands)
	h.Configure(landsWithTest)
	task := h.Task(OneStage)
	h.run()
	h.requireDone(task)
	assert.Equal(t, 1, h.calls("check"))
	assert.True(t, h.stage(task, 1).CheckResults[0].Passed, "the last stage runs the landing checks")
}

func TestAnotherMachineRunsItsOwnChecks(t *testing.T) {
	h := newHarness(t, makesAFile, "", checkScript("true"))
	task := h.Task(checkedStage)
	h.run()
	other := h.newMachine("", "accept", checkScript("true"))
	other.run()
	h.requireDone(task)
	assert.Equal(t, []int{1, 1}, []int{h.calls("check"), other.calls("check")})
}

func TestAPassIsNotReusedWithAnotherSetUp(t *testing.T) {
	for name, change := range map[string]func(h *harness, settings []string){
		"command":     func(h *harness, settings []string) { h.configure(checkScript("true;"), settings[1]) },
		"setup":       func(h *harness, settings []string) { h.configure(append(settings, "setup: [true]")...) },
		"variable":    func(h *harness, settings []string) { h.configure(append(settings, "env: [TESTDIR, MODE=fast]")...) },
		"toolchain":   func(h *harness, _ []string) { WriteFiles(h.T, h.dir, ".pyenv/versions/3.14/bin/python", "") },
		"copied file": func(h *harness, _ []string) { WriteFiles(h.T, h.repo.Dir, "local/settings", "changed") },
	} {
		t.Run(name, func(t *testing.T) {
			settings := []string{checkScript("true"), "copy: [local]"}
			h := newHarness(t, makesAFile, "", settings...)
			WriteFiles(t, h.repo.Dir, "local/settings", "")
			task := h.Task(checkedStage)
			h.run()
			change(h, settings)
			h.env["BATON_REVIEWER_KEY"] = h.Reviewer.Secret
			WriteFiles(t, h.dir, "reviewer.sh", preamble+"accept")
			h.run()
			h.requireDone(task)
			assert.Equal(t, 2, h.calls("check"))
		})
	}
}

func TestACheckSeesNothingThatOnlyTheWorkerHas(t *testing.T) {
	const uses = `test ! -e uses || sh uses`
	for name, worker := range map[string]string{
		"an ignored file":    `echo helper > .gitignore; touch helper; echo 'test -e helper' > uses`,
		"a file in its home": `touch "$HOME/helper"; echo 'test -e "$HOME/helper"' > uses`,
		"a file in a cache":  `mkdir -p "$GOCACHE"; touch "$GOCACHE/helper"; echo 'test -e "$GOCACHE/helper"' > uses`,
		"a shared package":   `mkdir -p "$SHARED_VENV/bin"; cp /bin/true "$SHARED_VENV/bin/helper"; echo helper > uses`,
		"an input":           `echo 'test -e baton-inputs/orders.csv' > uses`,
		"its own first run":  `echo 'test -e left || { touch left; exit 1; }' > uses`,
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, worker+"; done_", "accept", checkScript(uses), lands, "retries: 0")
			h.Configure(landsWithTest + `, "max_attempts": 1`)
			task := h.Task(OneStage)
			h.PutInput(task, "orders.csv", "1,2")
			h.run()
			assert.Contains(t, h.stage(task, 1).ReworkRemarks, "The check test failed.")
			assert.Contains(t, h.lastPrompt(task, "worker"), "Checks do not get `baton-inputs/`")
			assert.Equal(t, []string{"README.md"}, h.repo.Files("main"))
		})
	}
}

func TestWithoutLandingACheckHasTheInputsAndTheSharedPython(t *testing.T) {
	h := newHarness(t, `mkdir -p "$SHARED_VENV/bin"; cp /bin/true "$SHARED_VENV/bin/helper"; touch made; done_`, "accept",
		checkScript("helper && test -e baton-inputs/orders.csv"))
	task := h.Task(checkedStage)
	h.PutInput(task, "orders.csv", "1,2")
	h.run()
	h.requireDone(task)
}

func TestAFlakyCheckCostsNoAgentAndIsNotReused(t *testing.T) {
	h := newHarness(t, makesAFile, "accept", checkScript(`test $((RUN % 2)) = 0 || { echo FAIL: at random; exit 1; }`))
	task := h.Task(checkedStage)
	h.run()
	h.requireDone(task)
	assert.Equal(t, []int{1, 1, 4}, []int{h.calls("worker"), h.calls("reviewer"), h.calls("check")})
	assert.True(t, h.stage(task, 1).CheckResults[0].Flaky)
	assert.Regexp(t, `(?s)is flaky.*FAIL: at random`, h.lastPrompt(task, "reviewer"))
}

func TestACheckThatTimesOutIsNotRunAgain(t *testing.T) {
	h := newHarness(t, makesAFile, "", checkScript(`test ! -e file-1 || { echo >> "$TESTDIR/slow.calls"; sleep 60; }`), "timeout: 5s", "retries: 0")
	task := h.Task(checkedStage)
	h.run()
	assert.Contains(t, h.stage(task, 1).CheckResults[0].Output, "timed out")
	assert.Equal(t, 1, h.calls("slow"))
}

func TestAWorkerGetsTheLinesThatFailedAndTheWholeLog(t *testing.T) {
	h := newHarness(t, `if sees "$(printf '\nFAIL: totals')"; then cp baton-logs/Test.log "$TESTDIR/log"; mv bad good; else touch bad; fi; done_`, "accept",
		checkScript(`seq 300000; test ! -e bad || echo "FAIL: totals"; seq 300000; test ! -e bad`))
	task := h.Task(checkedStage)
	h.run()
	h.requireDone(task)
	assert.Equal(t, 2*300000+2, strings.Count(h.read("log"), "\n"))
	assert.Equal(t, []string{"README.md", "good"}, h.repo.Files(branch))
}

func TestAServiceThatIsDownCostsNoAttemptAndNoFurtherRun(t *testing.T) {
	h := newHarness(t, makesAFile, "accept", checkScript(needsService), lands)
	h.Configure(landsWithTest)
	bringUp := h.takeServiceDown()
	tasks := []*workflow.Task{h.Task(OneStage), h.Task(OneStage), h.Task(OneStage), h.Task(OneStage)}
	h.run()
	assert.Equal(t, 5, h.calls("worker"), "only the first task's worker has to be run again to be told")
	assert.Less(t, h.calls("check"), 5*(2+2), "the tasks share the two tries on the base")
	assert.Contains(t, h.lastPrompt(tasks[3], "worker"), `"mends_base": true`)
	for _, task := range tasks {
		h.requireWaitsForBase(task)
	}

	h.tryAgain(tasks[0], "")
	h.run()
	h.requireWaitsForBase(tasks[0])

	bringUp()
	h.tryAgain(tasks[0], "")
	h.run()
	for _, task := range tasks {
		h.requireDone(task)
		assert.Equal(t, 1, h.stage(task, 1).Attempt)
		assert.Equal(t, "Made it.", h.stage(task, 1).Report)
	}
	assert.Equal(t, 5, h.calls("worker"))
}

func TestAPassOfTheBaseFromBeforeAFailureBlamesNobody(t *testing.T) {
	h := newHarness(t, makesAFile, "accept", checkScript(needsService), lands)
	h.Configure(landsWithTest)
	h.Task(OneStage)
	h.run()
	h.takeServiceDown()
	task := h.Task(OneStage)
	h.run()
	h.requireWaitsForBase(task)
}

func TestWorkThatWaitsForTheBaseGoesOnWhenThatMoves(t *testing.T) {
	h := newHarness(t, makesAFile, "accept", testCheck, lands)
	h.Configure(landsWithTest)
	h.repo.Commit("broken", "")
	task := h.Task(OneStage)
	h.run()
	h.requireWaitsForBase(task)

	h.repo.Git("rm", "--quiet", "broken")
	h.repo.Commit()
	h.run()
	h.requireDone(task)
	assert.Equal(t, 2, h.calls("worker"))
}

func TestAWorkerThatMendsTheBaseGetsTheUsualRetries(t *testing.T) {
	h := newHarness(t, `if [ "$CALL" = 4 ]; then rm broken; else echo $CALL > try; fi
		if sees '"mends_base": true'; then echo '{"status": "done", "report": "Mended.", "mends_base": true}'; else done_; fi`, "accept", testCheck, lands)
	h.Configure(landsWithTest)
	h.repo.Commit("broken", "")
	task := h.Task(OneStage)
	h.run()
	h.requireDone(task)
	assert.Equal(t, 1, h.stage(task, 1).Attempt)
	assert.Equal(t, []string{"README.md", "try"}, h.repo.Files("main"))
}

func TestRemarksHandAFailureOfTheBaseToTheWorker(t *testing.T) {
	const worker = `if sees "Delete the file"; then rm broken; fi; touch made; done_`
	for name, arrange := range map[string]func(*harness) *workflow.Task{
		"in work": func(h *harness) *workflow.Task {
			h.repo.Commit("broken", "")
			return h.Task(OneStage)
		},
		"in review": func(h *harness) *workflow.Task {
			h.repo.Commit("broken", "")
			return h.reportFromOutside(OneStage)
		},
		"in landing": func(h *harness) *workflow.Task {
			task := h.readyToLand("", OneStage)
			h.repo.Commit("broken", "")
			return task
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, worker, "accept", testCheck, lands)
			h.Configure(landsWithTest)
			task := arrange(h)
			h.run()
			h.requireWaitsForBase(task)
			h.tryAgain(task, "Delete the file.")
			h.run()
			h.requireDone(task)
			assert.Equal(t, []string{"README.md", "made"}, h.repo.Files("main"))
		})
	}
}

// reportFromOutside makes a task, and reports a commit that adds the file made, as an agent over MCP would. It claims that the check passed.
func (h *harness) reportFromOutside(fields string) *workflow.Task {
	task := h.Task(fields)
	pack := h.Claim()
	h.repo.Git("switch", "--quiet", "--create", "agent/own")
	h.repo.Commit("made", "")
	h.repo.Git("switch", "--quiet", "main")
	Do(h.World, h.Queue.Report, h.Worker, `{"stage": %d, "claim": %q, "report": "Done.", "commit": {"branch": "agent/own", "head": %q}, "checks": [{"name": "test", "passed": true}]}`,
		pack.Stage.ID, pack.Claim, h.repo.Git("rev-parse", "agent/own"))
	return task
}

func TestAReviewThatWaitsForTheBaseGoesOnWhenThatMoves(t *testing.T) {
	h := newHarness(t, "done_", "accept", testCheck, lands)
	h.Configure(landsWithTest)
	h.repo.Commit("broken", "")
	task := h.reportFromOutside(OneStage)
	h.run()
	h.requireWaitsForBase(task)

	h.repo.Git("rm", "--quiet", "broken")
	h.repo.Commit()
	h.run()
	h.requireDone(task)
	assert.Equal(t, []int{0, 1}, []int{h.calls("worker"), h.calls("reviewer")})
}

func TestNoReportsWordReplacesARun(t *testing.T) {
	h := newHarness(t, "", "accept", checkScript("test ! -e made"))
	task := h.reportFromOutside(checkedStage)
	h.run()
	assert.Contains(t, h.stage(task, 1).ReworkRemarks, "The check Test failed.")
	assert.Zero(t, h.calls("reviewer"))
}

func TestAnotherCheckThatTheBaseFailsTooGetsItsRetriesAndThenAPerson(t *testing.T) {
	h := newHarness(t, `echo $CALL > try; done_`, "accept", checkScript(needsService))
	bringUp := h.takeServiceDown()
	task := h.Task(checkedStage)
	h.run()
	assert.Contains(t, h.question(task), "connection refused")
	assert.Contains(t, h.lastPrompt(task, "worker"), "It fails on the base branch too")

	bringUp()
	h.tryAgain(task, "")
	h.run()
	h.requireDone(task)
	assert.Equal(t, 3, h.calls("worker"))
}

func TestAStageThatBreaksWhatAnEarlierOneMendedIsBlamed(t *testing.T) {
	h := newHarness(t, `if sees "stage, 1 of 2"; then touch mended; elif sees "The check test failed."; then mv moved mended; touch more; else mv mended moved; fi; done_`,
		"accept", checkScript("test -e mended"), lands)
	h.Configure(landsWithTest)
	task := h.Task(TwoStages)
	h.run()
	h.requireDone(task)
	assert.NotContains(t, h.lastPrompt(task, "worker"), "mends_base")
}

func TestTheReviewerDoesNotRepeatAFailureThatItsMachineHasSeen(t *testing.T) {
	h := newHarness(t, makesAFile, "accept", checkScript("test ! -e file-1"), "retries: 0")
	h.Configure(`"max_attempts": 1`)
	task := h.Task(checkedStage)
	h.run()
	assert.Contains(t, h.stage(task, 1).ReworkRemarks, "The check Test failed.")
	var kinds []string
	for _, run := range h.runs(task) {
		kinds = append(kinds, run.Kind)
	}
	assert.Equal(t, []string{"worker", "check Test", "check Test, second try", "check Test on the base"}, kinds)
}
