package runner_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/runner/doctor"
	"github.com/batonqueue/baton/internal/runs"
	. "github.com/batonqueue/baton/internal/testing/batontest"
)

// diagnose returns the step of this name from what baton doctor says.
func (h *harness) diagnose(name string) runs.DoctorStep {
	c, err := config.Read(filepath.Join(h.dir, "runner.yaml"), strings.NewReader(h.read("runner.yaml")))
	require.NoError(h.T, err)
	diagnosis := doctor.NewDiagnosis()
	doctor.Diagnose(h.T.Context(), h.machine(c), doctor.Options{Server: h.options.Server}, diagnosis)
	steps := map[string]runs.DoctorStep{}
	for _, step := range diagnosis.Steps {
		steps[step.Name] = step
	}
	require.True(h.T, steps["git"].OK, steps["git"].Detail)
	return steps[name]
}

func TestAMergeOfTheBaseMovesASubmodule(t *testing.T) {
	h := newHarness(t, `cp lib/version "saw$CALL" && done_`, "")
	h.Configure(`"policy": {"landing": "merge"}`)
	h.repo.Git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", NewRepo(t, "version", "1\n").Dir, "lib")
	h.repo.Commit()
	task := h.Task(humanThenAgent)
	h.run()
	Repo{T: t, Dir: filepath.Join(h.repo.Dir, "lib")}.Commit("version", "2\n")
	h.repo.Commit()
	h.acceptByHand(task)
	h.run()
	assert.Equal(t, "2", h.repo.Git("show", branch+":saw2"))
	assert.Equal(t, []string{"saw2"}, h.changed(task, 2))
	assert.Equal(t, "Done.", h.stage(task, 2).Report)
}

func TestWhatKeepsGitFromWorkingIsDiagnosedAndAskedAbout(t *testing.T) {
	h := newHarness(t, touchAFile, "accept")
	h.repo.Commit(".gitattributes", "*.bin filter=lfs\n")
	h.repo.Git("branch", "--move", "master")
	h.repo.Git("branch", "baton")
	for name, value := range map[string]string{"commit.gpgsign": "true", "gpg.format": "ssh", "user.signingkey": filepath.Join(h.dir, "no-key")} {
		h.repo.Git("config", name, value)
	}
	step := h.diagnose("project shop")
	assert.False(t, step.OK)
	for _, advice := range []string{"git branch -m baton baton-old", "git lfs install", "cannot sign"} {
		assert.Contains(t, step.Detail, advice)
	}
	task := h.Task(OneStage)
	h.run()
	assert.Contains(t, h.question(task), "git branch -m baton baton-old")

	h.repo.Git("branch", "--move", "baton", "baton-old")
	h.answer(task, "Try again")
	h.run()
	assert.Contains(t, h.question(task), "cannot sign")

	h.repo.Git("config", "commit.gpgsign", "false")
	h.answer(task, "Try again")
	h.run()
	h.requireDone(task)
	assert.Equal(t, []string{".gitattributes", "README.md", "call1", "call2"}, h.repo.Files(branch))
	assert.Equal(t, h.repo.Git("rev-parse", "master"), h.stage(task, 1).Commit.Base)
}

func TestEachCheckoutHasTheWorkdirTheBaseAndTheCopiedFiles(t *testing.T) {
	const check = "test -e marker && test -e app/.env && test ! -e notes && git diff --quiet main -- marker && "
	h := newHarness(t, check+"touch made && done_", check+"test -e made && accept", `copy: ["**/.env", "none*"]`)
	h.repo.Commit("web/marker", "")
	WriteFiles(t, h.repo.Dir, "web/app/.env", "", "web/notes", "")
	h.Configure(fmt.Sprintf(`"workdir": %q`, filepath.Join(h.repo.Dir, "web")))
	task := h.Task(OneStage)
	h.run()
	h.requireDone(task)
	assert.Equal(t, []string{"README.md", "web/made", "web/marker"}, h.repo.Files(branch))
}

func TestProgramsThatRunAtOnceHaveTheirOwnPorts(t *testing.T) {
	h := newHarness(t, touchAFile, "", `checks: {test: [sh, -c, 'echo "$PORT" >> "$TESTDIR/ports"; until test "$(wc -l < "$TESTDIR/ports")" -ge 2; do sleep 0.1; done']}`)
	h.options.Parallel = 2
	h.Task(checkedStage)
	h.Task(checkedStage)
	h.run()
	ports := strings.Fields(h.read("ports"))
	require.Len(t, ports, 2)
	assert.NotEqual(t, ports[0], ports[1])
}
