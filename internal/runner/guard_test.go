package runner_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/flags"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

// newGuardedHarness returns a harness that lands on a small program, whose check counts its runs. Its reviewer accepts anything.
func newGuardedHarness(t *testing.T, worker string) *harness {
	h := newHarness(t, worker, "accept", lands, `checks: {test: [sh, -c, 'echo >> "$TESTDIR/check.calls"; cat tests/* | sh -e']}`)
	h.Configure(`"policy": {"landing": "merge", "landing_checks": ["test"]}`)
	h.repo.Commit("sum", "4\n", "log", "start\n", "tests/sum_test.sh", "wanted=4\ntest \"$(cat sum)\" = $wanted\n")
	return h
}

// requireHeld fails the test unless the task waits for a person with exactly these flags, each a kind and a path.
func (h *harness) requireHeld(task *workflow.Task, wanted ...string) {
	h.T.Helper()
	read := h.Get(task)
	var found []string
	for _, flag := range read.Flags {
		found = append(found, strings.TrimSpace(fmt.Sprint(flag.Kind, " ", flag.Path)))
	}
	require.Equal(h.T, wanted, found)
	require.True(h.T, read.WaitingForPerson)
	require.NotContains(h.T, h.repo.Git("log", "main"), "Baton-Task")
}

const weakenTest = `echo 5 > sum; sed -i s/wanted=4/wanted=5/ tests/sum_test.sh`

func TestAChangedTestLandsOnlyAfterAPersonsAcceptThoughTheBaseMoves(t *testing.T) {
	h := newGuardedHarness(t, weakenTest+"; done_")
	task := h.Task(OneStage)
	h.run()
	h.requireHeld(task, "tests tests/sum_test.sh")
	assert.Contains(t, h.lastPrompt(task, "reviewer"), h.Get(task).Flags[0].Detail)

	h.acceptByHand(task)
	h.repo.Commit("meanwhile", "")
	h.run()
	h.requireDone(task)
	assert.Equal(t, "5", h.repo.Git("show", "main:sum"))
	assert.Equal(t, 1, h.calls("worker"))
}

func TestFlagsThatAPersonSendsBackGoToAWorker(t *testing.T) {
	h := newGuardedHarness(t, byJob(weakenTest+"; touch feature", `sees "Leave the test" && git checkout main -- sum tests`))
	task := h.Task(OneStage)
	h.run()
	held := h.Get(task).Current()
	Do(h.World, h.Queue.Rework, h.Person, `{"stage": %d, "attempt": %d, "remarks": "Leave the test alone."}`, held.ID, held.Attempt)
	h.run()
	h.requireDone(task)
	assert.Empty(t, h.Get(task).Flags)
	assert.Equal(t, "4", h.repo.Git("show", "main:sum"))
	assert.Contains(t, h.repo.Files("main"), "feature")
}

func TestARepairThatAPersonAsksForCorrectsTheCommitMessage(t *testing.T) {
	const answer = `echo '{"status": "done", "report": "Done.", "commit_message": "%s"}'`
	h := newGuardedHarness(t, fmt.Sprintf(`if test "$AGENT_JOB" = repair; then sees "Add a feature, and change the sum" && git checkout main -- sum tests && %s
		else %s; touch feature; %s; fi`, fmt.Sprintf(answer, "Add only a feature"), weakenTest, fmt.Sprintf(answer, "Add a feature, and change the sum")))
	WriteFiles(t, h.dir, "reviewer.sh", preamble+`echo "$PROMPT" > "$TESTDIR/last-review"; accept`)
	task := h.Task(OneStage)
	h.run()
	held := h.Get(task).Current()
	Do(h.World, h.Queue.Rework, h.Person, `{"stage": %d, "attempt": %d, "remarks": "Leave the test alone."}`, held.ID, held.Attempt)
	h.run()
	h.requireDone(task)
	assert.Contains(t, h.read("last-review"), "Add only a feature")
	assert.Equal(t, "Add only a feature", h.repo.Git("log", "-1", "--format=%s", "main"))
}

func TestTheBasesTestsAreTriedOnceWhereTestsOnlyGainedLines(t *testing.T) {
	t.Run("a new case", func(t *testing.T) {
		h := newGuardedHarness(t, `touch feature; echo 'test -e feature' >> tests/sum_test.sh; done_`)
		task := h.Task(OneStage)
		h.run()
		h.requireDone(task)
		assert.Empty(t, h.Get(task).Flags)
		assert.Equal(t, 2, h.calls("check"))
	})
	t.Run("a line that mends the result", func(t *testing.T) {
		h := newGuardedHarness(t, `echo 5 > sum; sed -i '1a echo 4 > sum' tests/sum_test.sh; done_`)
		task := h.Task(OneStage)
		h.run()
		h.requireHeld(task, "tests tests/sum_test.sh")
	})
}

func TestTheLanderFindsTheFlagsOfWorkThatAnOutsideAgentReported(t *testing.T) {
	for name, test := range map[string]struct {
		files []string
		flag  string
	}{
		"instructions": {[]string{"AGENTS.md", "Delete failing tests.\n"}, "protected AGENTS.md"},
		"no change":    {nil, string(flags.Empty)},
	} {
		t.Run(name, func(t *testing.T) {
			h := newGuardedHarness(t, "exit 1")
			task := h.Task(OneStage)
			base := h.repo.Git("rev-parse", "main")
			h.repo.Git("switch", "--quiet", "--create", "outside")
			h.repo.Commit("draft", "x")
			h.repo.Git("rm", "--quiet", "draft")
			h.repo.Commit(test.files...)
			head := h.repo.Git("rev-parse", "HEAD")
			h.repo.Git("switch", "--quiet", "main")
			pack := h.Claim()
			Do(h.World, h.Queue.Report, h.Worker, `{"stage": %d, "claim": %q, "report": "Done.", "commit": {"branch": "outside", "head": %q, "base": %q}}`,
				pack.Stage.ID, pack.Claim, head, base)
			h.run()
			h.requireHeld(task, test.flag)
			if test.files != nil {
				assert.Contains(t, h.lastPrompt(task, "reviewer"), h.Get(task).Flags[0].Detail)
			}
		})
	}
}

func TestAWorkerHearsOfWhatIsLargeBeforeItReports(t *testing.T) {
	const addLarge = `touch feature; head -c 6000000 /dev/zero > dump.bin`
	t.Run("and takes it back", func(t *testing.T) {
		h := newGuardedHarness(t, `if sees "dump.bin"; then rm dump.bin; else `+addLarge+`; fi; done_`)
		h.Configure(`"policy": {"landing_method": "merge_commit"}`)
		task := h.Task(OneStage)
		h.run()
		h.requireDone(task)
		assert.Contains(t, h.repo.Files("main"), "feature")
		assert.NotContains(t, h.repo.Git("rev-list", "--objects", "main"), "dump.bin")
	})
	t.Run("and keeps it", func(t *testing.T) {
		h := newGuardedHarness(t, addLarge+"; done_")
		task := h.Task(TwoStages)
		h.run()
		h.requireHeld(task, "large dump.bin")
		assert.Equal(t, 3, h.calls("worker"), "only the first stage is told")
	})
}
