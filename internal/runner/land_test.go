package runner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	// testCheck fails while a file named broken exists, or while both a and b do.
	testCheck = `checks: {test: [sh, -c, "test ! -e broken && { test ! -e a || test ! -e b; }"]}`
	lands     = "land: true"
	// resolveConflicts is a repair that keeps both sides of each conflict in the file log.
	resolveConflicts = `sed -i -e '/^<<<<<<< /d' -e '/^=======$/d' -e '/^>>>>>>> /d' log`
)

// byJob returns a worker's script that runs work for a stage, and repair for a repair.
func byJob(work, repair string) string {
	return fmt.Sprintf("if [ \"$AGENT_JOB\" = repair ]; then %s; else %s; fi && done_", repair, work)
}

// readyToLand makes a task and takes it to its land stage, with a runner that may not land. The runner may land afterwards.
// policy has more members of the project's policy.
func (h *harness) readyToLand(policy, fields string, settings ...string) *workflow.Task {
	h.Configure(`"policy": {"landing": "merge", "landing_checks": ["test"]` + policy + "}")
	h.configure(append(settings, testCheck)...)
	task := h.Task(fields)
	h.run()
	if h.Get(task).WaitingForPerson {
		h.acceptByHand(task)
	}
	require.Equal(h.T, workflow.LandingWaiting, h.Get(task).Landing.Status)
	h.configure(append(settings, testCheck, lands)...)
	return task
}

// prompts returns what the role's agents were asked for the task, oldest first.
func (h *harness) prompts(task *workflow.Task, role string) (prompts []string) {
	for _, run := range h.runs(task) {
		if run.Kind == role {
			prompts = append(prompts, run.Prompt)
		}
	}
	return prompts
}

func (h *harness) lastPrompt(task *workflow.Task, role string) string {
	prompts := h.prompts(task, role)
	return prompts[len(prompts)-1]
}

func TestACleanMergeLandsAsOneCommitWithNoModel(t *testing.T) {
	h := newHarness(t, `touch "call$CALL"; done_ 'Made it.\\n\\nBaton-Task: shop#9'`, "accept")
	task := h.readyToLand("", TwoStages)
	dependent := h.Task(OneStage + `, "depends_on": ["shop#1"]`)
	h.repo.Commit("meanwhile", "")
	before := h.repo.Git("rev-parse", "main")
	require.Equal(t, workflow.TaskWaiting, h.Get(dependent).Status)

	h.run()
	h.requireDone(dependent)
	landing := h.Get(task).Landing
	assert.Equal(t, workflow.LandingLanded, landing.Status)
	assert.Equal(t, "main@"+landing.Commit, h.stage(task, 3).ResultRef)
	assert.Equal(t, before, h.repo.Git("log", "-1", "--format=%P", landing.Commit))
	assert.Equal(t, task.Title, h.repo.Git("log", "-1", "--format=%s", landing.Commit))
	assert.Equal(t, "shop#2\nshop#1", strings.Join(strings.Fields(h.repo.Git("log", "--format=%(trailers:key=Baton-Task,valueonly)", "main")), "\n"))
	assert.Equal(t, []string{"README.md", "call1", "call2", "call3", "meanwhile"}, h.repo.Files("main"))
	assert.FileExists(t, filepath.Join(h.repo.Dir, "call3"))
	assert.Empty(t, h.repo.Git("status", "--porcelain"))
	assert.Equal(t, [2]int{3, 3}, [2]int{h.calls("worker"), h.calls("reviewer")})
}

func TestAMergeCommitKeepsTheTasksCommitsAndLeavesAnotherCheckoutAlone(t *testing.T) {
	h := newHarness(t, "touch made; done_", "accept")
	task := h.readyToLand(`, "landing_method": "merge_commit"`, OneStage)
	h.repo.Git("switch", "--quiet", "--create", "mine")
	h.run()
	assert.Equal(t, h.stage(task, 1).Commit.Head, h.repo.Git("rev-parse", "main^2"))
	assert.NoFileExists(t, filepath.Join(h.repo.Dir, "made"))
}

func TestAnUncommittedChangeInTheWayIsAskedAbout(t *testing.T) {
	h := newHarness(t, "echo theirs >> README.md; done_", "accept", lands)
	h.Configure(`"policy": {"landing": "merge"}`)
	task := h.Task(OneStage)
	WriteFiles(t, h.repo.Dir, "README.md", "Mine.\n")
	h.run()
	assert.Contains(t, h.question(task), "commit or stash")

	h.repo.Git("checkout", "README.md")
	h.answer(task, "Try again")
	h.run()
	h.requireDone(task)
}

func TestAConflictIsRepairedAndOnlyTheRepairIsReviewed(t *testing.T) {
	h := newHarness(t, byJob("echo task >> log; echo x > feature", resolveConflicts), "accept")
	h.repo.Commit("log", "start\n")
	task := h.readyToLand("", OneStage)
	h.repo.Commit("log", "start\nowner\n", "unrelated", "x\n")
	h.run()
	h.requireDone(task)
	assert.Equal(t, "start\ntask\nowner", h.repo.Git("show", "main:log"))
	assert.Contains(t, h.lastPrompt(task, "worker"), "By the owner", "it is told what landed meanwhile")
	assert.Len(t, regexp.MustCompile(`(?m)^\W*log\W*$`).FindAllString(h.lastPrompt(task, "worker"), -1), 1, "the conflicting file is listed once")
	review := h.lastPrompt(task, "reviewer")
	assert.Contains(t, review, "-<<<<<<<")
	assert.NotContains(t, review, "b/feature")
	assert.NotContains(t, review, "b/unrelated")
}

func TestARepairGoesBackToThePersonWhoAcceptedTheWork(t *testing.T) {
	for name, test := range map[string]struct {
		policy, repair string
		toPerson       bool
	}{
		"within the conflict":   {"", resolveConflicts, false},
		"under repairs: person": {`, "repairs": "person"`, resolveConflicts, true},
		"in another file":       {"", resolveConflicts + "; echo more >> feature", true},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, byJob("echo task >> log; echo x > feature", test.repair), "accept")
			h.repo.Commit("log", "start\n")
			task := h.readyToLand(test.policy, HumanStage)
			h.repo.Commit("log", "start\nowner\n")
			h.run()
			require.Equal(t, test.toPerson, h.Get(task).WaitingReason == workflow.WaitReview)
			if test.toPerson {
				assert.NotContains(t, h.repo.Files("main"), "feature")
				h.acceptByHand(task)
				h.run()
			}
			h.requireDone(task)
		})
	}
}

func TestTwoGreenTasksThatBreakEachOtherAreRepaired(t *testing.T) {
	h := newHarness(t, byJob("touch a", `sees "test failed" && mv a c && touch a_test.sh`), "accept")
	task := h.readyToLand("", OneStage)
	h.repo.Commit("b", "")
	h.run()
	h.requireDone(task)
	assert.Equal(t, []string{"README.md", "a_test.sh", "b", "c"}, h.repo.Files("main"))
	assert.Equal(t, 1, strings.Count(h.lastPrompt(task, "worker"), "The check test failed"))
	assert.Regexp(t, `(?s)The check test failed.*a_test\.sh`, h.lastPrompt(task, "reviewer"))
}

func TestARepairThatNeverPassesEndsWithAQuestion(t *testing.T) {
	h := newHarness(t, byJob("touch a", "true"), "accept")
	task := h.readyToLand("", OneStage, "retries: 0")
	h.repo.Commit("b", "")
	h.run()
	assert.Contains(t, h.question(task), "3 times")
	assert.Equal(t, 4, h.calls("worker"))
	assert.NotContains(t, h.repo.Files("main"), "a")
}

func TestABaseThatFailsByItselfBlamesNoTask(t *testing.T) {
	h := newHarness(t, `if [ "$AGENT_TASK" = shop#2 ]; then rm broken; else touch made; fi; done_`, "accept")
	task := h.readyToLand("", OneStage)
	h.repo.Commit("broken", "")
	h.run()
	assert.Contains(t, h.Get(task).Landing.Detail, "fails by itself")
	assert.Equal(t, 1, h.calls("worker"))
	assert.Equal(t, 1, h.Sweep())

	h.Task(OneStage)
	h.run()
	h.requireDone(task)
	assert.Equal(t, []string{"README.md", "made"}, h.repo.Files("main"))
	assert.Equal(t, 2, h.calls("worker"))
}

func TestACheckThatTheTaskIntroducesSaysNothingAboutTheBase(t *testing.T) {
	for name, check := range map[string]string{"its script": "[sh, new.sh]", "its subject": `[sh, -c, ". ./new.sh"]`} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, byJob("echo 'test ! -e b' > new.sh", "rm b"), "accept", "checks: {new: "+check+"}")
			h.Configure(`"policy": {"landing": "merge"}`)
			task := h.Task(`"stages": [{"title": "a", "checks": ["new"]}]`)
			h.run()
			h.repo.Commit("b", "")
			h.configure(lands, "checks: {new: "+check+"}")
			h.run()

			// The check's script is new, so a person has to see it.
			h.acceptByHand(task)
			h.run()
			assert.Equal(t, 2, h.calls("worker"), "the failure is the task's to repair")
			h.requireDone(task)
		})
	}
}

func TestCommitsAddedAfterTheAcceptGoBackToReview(t *testing.T) {
	h := newHarness(t, "touch made; done_", "accept")
	task := h.readyToLand("", HumanStage)
	h.repo.Git("switch", "--quiet", branch)
	h.repo.Commit("added", "")
	h.repo.Git("switch", "--quiet", "main")
	h.run()
	require.Equal(t, workflow.WaitReview, h.Get(task).WaitingReason)
	assert.Equal(t, []string{"README.md"}, h.repo.Files("main"))

	h.acceptByHand(task)
	h.run()
	assert.Equal(t, []string{"README.md", "added", "made"}, h.repo.Files("main"))
	assert.Equal(t, 1, h.calls("worker"))
}

func TestWorkThatWasMergedByHandIsNotLandedAgain(t *testing.T) {
	h := newHarness(t, "touch made; done_", "accept")
	task := h.readyToLand("", OneStage)
	h.repo.Git("merge", "--quiet", "--squash", branch)
	h.repo.Commit()
	before := h.repo.Git("rev-parse", "main")
	h.run()
	assert.Equal(t, before, h.Get(task).Landing.Commit)
	assert.Equal(t, before, h.repo.Git("rev-parse", "main"))
}

func TestABaseThatMovesDuringTheChecksMeansAnotherTry(t *testing.T) {
	h := newHarness(t, "touch made; done_", "accept")
	origin, colleague := h.addOriginAndClone()
	task := h.readyToLand("", OneStage, "push: true")
	colleague.Commit("meanwhile", "")
	// The first run of the check pushes a colleague's commit, and each run notes the tree that it saw.
	h.configure(lands, "push: true", fmt.Sprintf(`checks: {test: [sh, -c, "git rev-parse HEAD >> $TESTDIR/checked; git -C %s push -q origin main || true"]}`, colleague.Dir))
	h.run()
	h.requireDone(task)
	assert.Equal(t, []string{"README.md", "made", "meanwhile"}, origin.Files("main"))
	checked := strings.Fields(h.read("checked"))
	require.Len(t, checked, 2)
	assert.Equal(t, checked[1], origin.Git("rev-parse", "main"))
	assert.Equal(t, 1, h.stage(task, 2).Attempt)
}

func TestAPushThatOriginRefusesIsAskedAbout(t *testing.T) {
	h := newHarness(t, "touch made; done_", "accept")
	origin := h.addOrigin()
	task := h.readyToLand("", OneStage, "push: true")
	WriteFiles(t, origin.Dir, "hooks/pre-receive", "#!/bin/sh\necho main is protected >&2; exit 1\n")
	h.run()
	assert.Contains(t, h.question(task), "main is protected")

	require.NoError(t, os.Remove(filepath.Join(origin.Dir, "hooks/pre-receive")))
	h.answer(task, "Try again")
	h.run()
	assert.Contains(t, origin.Files("main"), "made")
}

// recordCandidate claims the land stage and records a candidate, as a runner does just before it pushes.
func (h *harness) recordCandidate() string {
	candidate := h.repo.Git("commit-tree", "-p", "main", "-m", "The candidate", branch+"^{tree}")
	pack := Do(h.World, h.Queue.Claim, h.Worker, `{"kinds": ["land"], "lease_seconds": 60}`).Claimed
	Do(h.World, h.Queue.Land, h.Worker, `{"stage": %d, "claim": %q, "step": "candidate", "commit": %q, "branch": "main", "checks": [{"name": "test", "passed": true}]}`,
		pack.Stage.ID, pack.Claim, candidate)
	return candidate
}

func TestALandedCommitIsNotTakenForUnpushedWhileGitCannotTell(t *testing.T) {
	h := newHarness(t, "touch made; done_", "accept")
	task := h.readyToLand("", OneStage)
	candidate := h.recordCandidate()
	h.repo.Git("merge", "--quiet", candidate)
	h.repo.Commit("between", "")
	between := h.repo.Git("rev-parse", "main")
	h.repo.Commit("later", "")
	h.ExpireLeases()

	object := filepath.Join(h.repo.Dir, ".git/objects", between[:2], between[2:])
	require.NoError(t, os.Rename(object, object+".away"))
	h.run()
	assert.Contains(t, h.question(task), "it is not known whether commit "+candidate[:12]+" has landed")

	require.NoError(t, os.Rename(object+".away", object))
	h.answer(task, "Try again")
	h.run()
	assert.Equal(t, candidate, h.Get(task).Landing.Commit)
}

func TestAfterACrashTheBaseDecides(t *testing.T) {
	for _, pushed := range []bool{true, false} {
		t.Run(fmt.Sprint("pushed: ", pushed), func(t *testing.T) {
			h := newHarness(t, "touch made; done_", "accept")
			task := h.readyToLand("", OneStage)
			candidate := h.recordCandidate()
			if pushed {
				h.repo.Git("merge", "--quiet", candidate)
				h.repo.Commit("later", "")
			}
			before := h.repo.Git("rev-parse", "main")
			h.ExpireLeases()
			Do(h.World, h.Queue.CancelTask, h.Person, `{"task": %q}`, task.Ref)

			h.run()
			assert.Equal(t, before, h.repo.Git("rev-parse", "main"))
			if pushed {
				assert.Equal(t, candidate, h.Get(task).Landing.Commit)
			} else {
				assert.Equal(t, workflow.TaskCancelled, h.Get(task).Status)
			}
		})
	}
}

func TestWorkOfAnAgentOverMCPLandsAndTakesAFollowUp(t *testing.T) {
	h := newHarness(t, `test -e made && sees "In blue." && touch blue && done_`, "accept", testCheck, lands)
	h.Configure(`"policy": {"landing": "merge", "landing_checks": ["test"]}`)
	task := h.Task(OneStage)
	pack := h.Claim()
	h.repo.Git("switch", "--quiet", "--create", "agent/own")
	h.repo.Commit("made", "")
	h.repo.Git("switch", "--quiet", "main")
	Call[workflow.StageResult](h.MCP(h.Worker), "tasks_stage_report", fmt.Sprintf(`{"agent": "a", "stage": %d, "claim": %q, "report": "Done.", "commit": {"branch": "agent/own", "head": %q}}`,
		pack.Stage.ID, pack.Claim, h.repo.Git("rev-parse", "--short", "agent/own")))
	h.run()
	h.requireDone(task)

	followUp := Do(h.World, h.Queue.FollowUp, h.Person, `{"task": %q, "remarks": "In blue."}`, task.Ref).Task
	h.run()
	h.requireDone(followUp)
	assert.Equal(t, []string{"README.md", "blue", "made"}, h.repo.Files("main"))
}

func TestACommitThatWasTakenOffTheBaseDoesNotLandWithATask(t *testing.T) {
	h := newHarness(t, "touch made; done_", "accept")
	h.repo.Commit("secret", "x")
	task := h.readyToLand("", OneStage)
	dropped := h.repo.Git("rev-parse", "main")
	h.repo.Git("reset", "--quiet", "--hard", "main~")
	h.run()
	assert.Contains(t, h.question(task), "were in no review")

	h.repo.Git("rebase", "--quiet", "--onto", "main", dropped, branch)
	h.repo.Git("switch", "--quiet", "main")
	h.answer(task, "Rebased.")
	h.run()
	h.requireDone(task)
	assert.Equal(t, []string{"README.md", "made"}, h.repo.Files("main"))
}
