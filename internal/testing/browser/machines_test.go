//go:build browser

package browser

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestAgentsAndTheirMachineAreRunFromThePanel(t *testing.T) {
	w := Start(t)
	repo := NewRepo(t, "total.sh", "echo 42\n", "tests/total_test.sh", "test \"$(sh total.sh)\" = 42\n")
	repo.Git("config", "user.name", "Owner")
	repo.Git("config", "user.email", "owner@example.com")
	origin := Repo{T: t, Dir: filepath.Join(t.TempDir(), "origin.git")}
	repo.Git("clone", "--quiet", "--bare", ".", origin.Dir)
	repo.Git("remote", "add", "origin", origin.Dir)
	w.Configure(fmt.Sprintf(`"workdir": %q`, repo.Dir))
	startScriptedRunner(t, w, repo)

	b := signedInTab(w, "/agents")
	b.waitForText("Run doctor again")
	assert.Regexp(t, `(?s)Stages at once.*Sandbox.*DOCTOR.*SHARED CACHES`, b.text())
	const examined = "SELECT max(machine -> 'diagnosis' ->> 'at') FROM runner_roles"
	before := Scalar[string](w, examined)
	b.press("Run doctor again")
	Eventually(t, "doctor has run again", func() bool { return Scalar[string](w, examined) != before })
	b.checkAccessibility("machine")

	b.open(w.URL + "/projects/shop")
	b.fill("Time limit of a run", "45m")
	b.pick("Who does the work", "true")
	b.press("Save agents")
	assert.Regexp(t, `In force: .*45`, b.text())
	task := w.Task(OneStage)
	Eventually(t, "the task is done", func() bool { return w.Get(task).Status == workflow.TaskDone })
	assert.True(t, w.Get(task).DryRun)

	b.press("Sync and push it")
	b.waitForText("” failed")
	b.checkAccessibility("project-home")
	repo.Commit("later", "")
	b.press("Push main")
	b.waitForText("Pushed main")
	assert.Contains(t, origin.Files("main"), "later")
}
