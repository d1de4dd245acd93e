package runner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

const threeStages = `"stages": [{"title": "a"}, {"title": "b"}, {"title": "c"}]`

func (r *rig) rollBack(task *workflow.Task, position int) {
	Do(r.World, r.Queue.Rollback, r.Person, `{"stage": %d, "remarks": "Another way."}`, r.stage(task, position).ID)
}

func TestARollbackRestartsFromTheCheckpointAndKeepsWhatItDrops(t *testing.T) {
	r := newRig(t, `touch "call$CALL"; test "$CALL" = 4 || done_`, "accept")
	task := r.Task(threeStages)
	r.run()
	dropped := r.repo.Git("rev-parse", branch)

	r.rollBack(task, 2)
	r.run()
	r.requireDone(task)
	assert.Equal(t, []string{"README.md", "call1", "call4", "call5", "call6"}, r.repo.Files(branch), "the failed run's work counts")
	assert.Equal(t, dropped, r.repo.Git("for-each-ref", "--format=%(objectname)", "refs/baton/abandoned"))

	r.rollBack(task, 1)
	r.run()
	assert.Equal(t, []string{"README.md", "call7", "call8", "call9"}, r.repo.Files(branch))
}

func TestACancelledStagesWorkIsLeftOut(t *testing.T) {
	r := newRig(t, `touch "call$CALL"; if [ "$CALL" = 2 ]; then echo '{"status": "question", "question": "Really?"}'; else done_; fi`, "accept")
	task := r.Task(threeStages)
	r.run()
	Do(r.World, r.Queue.CancelStage, r.Person, `{"stage": %d}`, r.stage(task, 2).ID)
	r.run()
	assert.Equal(t, []string{"README.md", "call1", "call3"}, r.repo.Files(branch))
}

func TestATaskStartsFromItsDependencies(t *testing.T) {
	r := newRig(t, `touch "call$CALL"; done_ "Report $CALL."`, "accept")
	r.Task(OneStage)
	r.Task(OneStage)
	task := r.Task(OneStage + `, "depends_on": ["shop#1", "shop#2"]`)
	r.run()
	assert.Equal(t, []string{"README.md", "call1", "call2", "call3"}, r.repo.Files("baton/shop/3"))
	assert.Contains(t, r.runs(task)[0].Prompt, "Report 2.")
	assert.NotContains(t, r.runs(task)[1].Prompt, "call1", "the reviewer's diff is this task's alone")
	assert.Contains(t, r.runs(task)[1].Prompt, "call3")
}

func TestConflictingDependenciesAreAskedAboutAndCanBeMended(t *testing.T) {
	r := newRig(t, `echo "$CALL" >> shared; done_`, "accept")
	r.Task(OneStage)
	r.Task(OneStage)
	task := r.Task(OneStage + `, "depends_on": ["shop#1", "shop#2"]`)
	r.run()
	assert.Regexp(t, `shop#2 .* conflicts .* in shared`, r.question(task))
	assert.Equal(t, 2, r.calls("worker"))

	r.repo.Git("merge", "--quiet", "baton/shop/1")
	r.repo.Git("merge", "--quiet", "--no-edit", "--strategy", "ours", "baton/shop/2")
	r.answer(task, "Merged.")
	r.run()
	assert.Equal(t, "1\n3", r.repo.Git("show", "baton/shop/3:shared"))
}

func TestAWorkdirBelowTheTopOfItsRepository(t *testing.T) {
	r := newRig(t, "test -e marker && touch made && done_", "test -e made && accept")
	r.repo.Commit("web/marker", "")
	r.Configure(fmt.Sprintf(`"workdir": %q`, filepath.Join(r.repo.Dir, "web")))
	task := r.Task(OneStage)
	r.run()
	r.requireDone(task)
	assert.Contains(t, r.repo.Files(branch), "web/made")
}

func TestPushSharesBranchesBetweenMachines(t *testing.T) {
	a := newRig(t, `touch "a$CALL"; done_`, "", "push: true")
	remote, clone := Repo{T: t, Dir: t.TempDir()}, t.TempDir()
	remote.Git("clone", "--quiet", "--bare", a.repo.Dir, ".")
	a.repo.Git("remote", "add", "origin", remote.Dir)
	a.repo.Git("clone", "--quiet", remote.Dir, clone)
	b, judge := a.machine(`touch "b$CALL"; done_`, "", "push: true"), a.machine("", "accept", "push: true")
	// Each machine has its own clone at the project's workdir.
	workdir := filepath.Join(t.TempDir(), "workdir")
	a.Configure(fmt.Sprintf(`"workdir": %q`, workdir))
	on := func(machine *rig, repo string) {
		_ = os.Remove(workdir)
		require.NoError(t, os.Symlink(repo, workdir))
		machine.run()
	}

	task := a.Task(threeStages)
	on(a, a.repo.Dir)
	on(judge, clone)
	on(b, clone)
	on(judge, a.repo.Dir)
	on(a, a.repo.Dir)
	assert.Equal(t, []string{"README.md", "a1", "a2", "b1"}, remote.Files(branch))

	a.rollBack(task, 2)
	on(b, clone)
	on(judge, clone)
	on(a, a.repo.Dir)
	assert.Equal(t, []string{"README.md", "a1", "a3", "b2"}, remote.Files(branch))
	assert.Contains(t, remote.Files(remote.Git("for-each-ref", "--count=1", "--sort=-committerdate", "--format=%(objectname)", "refs/baton/abandoned")), "b1")
}

func TestACancelledLastStageLeavesTheBranchAtItsCheckpoint(t *testing.T) {
	r := newRig(t, `touch "call$CALL"; if [ "$CALL" = 2 ]; then echo '{"status": "question", "question": "Really?"}'; else done_; fi`, "accept")
	task := r.Task(TwoStages)
	r.run()
	Do(r.World, r.Queue.CancelStage, r.Person, `{"stage": %d}`, r.stage(task, 2).ID)
	r.run()
	assert.Equal(t, []string{"README.md", "call1"}, r.repo.Files(branch))
	assert.NotEmpty(t, r.repo.Git("for-each-ref", "refs/baton/abandoned"))
}

func TestAPersonCanAmendTheBranchBetweenClaims(t *testing.T) {
	r := newRig(t, `touch "call$CALL"; done_`, "accept")
	task := r.Task(`"stages": [{"title": "a", "review_mode": "human"}, {"title": "b"}]`)
	r.run()
	r.repo.Git("switch", "--quiet", branch)
	r.repo.Commit("fix", "")
	r.repo.Git("switch", "--quiet", "main")
	Do(r.World, r.Queue.Accept, r.Person, `{"stage": %d, "attempt": 1}`, r.stage(task, 1).ID)
	r.run()
	assert.Equal(t, []string{"README.md", "call1", "call2", "fix"}, r.repo.Files(branch))
}

func TestABranchThatIsMergedEarlyIsStillReviewedWhole(t *testing.T) {
	r := newRig(t, "touch made; done_", "")
	task := r.Task(OneStage)
	r.run()
	r.repo.Git("merge", "--quiet", branch)
	r.machine("", "sees b/made && accept").run()
	r.requireDone(task)
}
