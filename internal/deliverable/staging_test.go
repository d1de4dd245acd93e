package deliverable_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/deliverable"
	"github.com/batonqueue/baton/internal/inputs"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestABuiltProgramIsDeliveredExecutable(t *testing.T) {
	repo := batontest.NewRepo(t)
	repo.Git("switch", "--quiet", "--create", "work")
	repo.Commit("source", "text")
	c := config.Default()
	c.Roots = []string{repo.Dir}
	c.Builds = map[string]config.Build{"tool": {Command: config.Command{"sh", "-c", "touch tool manual && chmod +x tool"}}}
	m := machine.New(machine.Options{
		Config: c, Env: config.Environment{"PATH": os.Getenv("PATH"), "HOME": t.TempDir()},
		State: machine.StateDir(t.TempDir()), Screen: eventsTo{new(batontest.Log)},
	})
	result, err := deliverable.Write(t.Context(), m, inputs.TaskHistory{
		Project: workflow.Project{Workdir: repo.Dir, DefaultBranch: "main"},
		Task: &workflow.Task{
			TaskHeader: workflow.TaskHeader{Ref: "shop#1", Project: "shop"},
			Stages:     []*workflow.Stage{{Kind: workflow.WorkStage, Status: workflow.Done, ResultRef: repo.Git("rev-parse", "HEAD")}},
		},
	}, t.TempDir())
	require.NoError(t, err)
	require.NoError(t, result.Failure())

	for name, isProgram := range map[string]bool{"tool": true, "manual": false} {
		info, err := os.Stat(filepath.Join(result.Dir, name))
		require.NoError(t, err)
		assert.Equal(t, isProgram, info.Mode()&0o100 != 0, name)
	}
}
