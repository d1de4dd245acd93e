package runner_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/runs"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestAProjectChoosesAmongTheRunnersAgentsFromTheNextRun(t *testing.T) {
	h := newHarness(t, `touch "own$CALL"; done_`, "accept",
		`profiles: {strong: {backend: command, command: [sh, strong.sh], models: [large]}}`)
	WriteFiles(t, h.dir, "strong.sh", preamble+`touch "strong-$AGENT_MODEL"; done_`)
	work := func(agents string) []string {
		h.Configure(`"agents": ` + agents)
		task := h.Task(OneStage)
		h.run()
		h.requireDone(task)
		return h.changed(task, 1)
	}
	assert.Equal(t, []string{"strong-large"}, work(`{"worker": {"profile": "strong", "model": "large"}}`))
	assert.Equal(t, []string{"own2"}, work(`{"unset": ["worker"]}`))
	work(`{"dry_run": true}`)
	assert.Equal(t, [2]int{2, 2}, [2]int{h.calls("worker"), h.calls("reviewer")}, "a dry run starts no agent")

	h.Configure(`"agents": {"dry_run": false, "worker": {"profile": "strong", "model": "unlisted"}}`)
	task := h.Task(OneStage)
	h.run()
	assert.Equal(t, workflow.TaskReady, h.Get(task).Status, "a program of the user's own gets no name that its config lacks")
}

func TestTheConfigCapsWhatAProjectChooses(t *testing.T) {
	h := newHarness(t, `echo "$CALL" > broken; done_`, "", testCheck, "retries: 0", "caps: {retries: 2}")
	h.Configure(`"agents": {"retries": 9}`)
	h.Task(`"stages": [{"title": "a", "checks": ["test"]}]`)
	h.run()
	assert.Equal(t, 3, h.calls("worker"))
}

// machineShown returns what people are told of the only runner's machine, once that meets a condition.
func (h *harness) machineShown(what string, condition func(*runs.Machine) bool) (shown *runs.Machine) {
	Eventually(h.T, what, func() bool {
		runners := Do(h.World, h.Queue.Runners, h.Person, `{}`).Runners
		if len(runners) == 1 {
			shown = runners[0].Machine
		}
		return shown != nil && condition(shown)
	})
	return shown
}

func TestARunnerCarriesOutOrdersAndNamesTheStepThatFailed(t *testing.T) {
	h := newHarness(t, `touch made "$TESTDIR/started"; done_`, "accept", "name: attic")
	h.identify()
	h.options.UntilIdle = false
	h.Task(OneStage)
	interrupt, wait := h.start()
	shown := h.machineShown("the repository is shown", func(m *runs.Machine) bool { return m.Repository("shop") != nil })
	assert.Equal(t, []string{"main"}, shown.Repository("shop").Branches)
	order := func(kind runs.OrderKind) *runs.Sync {
		asked := time.Now()
		Do(h.World, h.Queue.Order, h.Person, `{"runner": "attic", "kind": %q, "project": "shop"}`, kind)
		return h.machineShown("the order ends", func(m *runs.Machine) bool {
			last := m.Repository("shop").Sync
			return last != nil && !last.Running && last.At.After(asked)
		}).Repository("shop").Sync
	}

	assert.Empty(t, order(runs.OrderSync).FailedStep)
	assert.DirExists(t, filepath.Join(shown.Repository("shop").Context.Path, ".git"))
	assert.Equal(t, "find the remote", order(runs.OrderPushBase).FailedStep)
	origin := h.addOrigin()
	h.repo.Commit("later", "")
	assert.Empty(t, order(runs.OrderPushBase).FailedStep)
	assert.Contains(t, origin.Files("main"), "later")

	Do(h.World, h.Queue.Order, h.Person, `{"runner": "attic", "kind": "doctor"}`)
	assert.NotEmpty(t, h.machineShown("doctor ends", func(m *runs.Machine) bool { return m.Diagnosis.At != nil }).Diagnosis.Steps)
	interrupt()
	wait()
}

func TestDeletingAProjectRemovesWhatItsRunnerKeeps(t *testing.T) {
	h := newHarness(t, "touch made; done_", "accept")
	task := h.Task(OneStage)
	h.run()
	require.NotEmpty(t, h.runs(task))
	h.Configure(`"archived": true`)
	h.run()
	require.Equal(t, []string{"shop"}, h.state().KeptProjects(), "archiving removes nothing")

	Do(h.World, h.Queue.DeleteProject, h.Person, `{"project": "shop"}`)
	h.run()
	assert.Empty(t, h.state().KeptProjects())
	assert.Empty(t, h.runs(task))
	assert.Contains(t, h.repo.Files(branch), "made", "the user's own repository is left alone")
}

func TestAFileThatAReportHadToCutCanBeReadWhole(t *testing.T) {
	h := newHarness(t, "seq -f 'line %g of the data' 40000 > data.txt; done_", "accept")
	h.Task(HumanStage)
	h.run()
	assert.Contains(t, h.Page(h.Person, "/tasks/1/diff?file=0&from=39000").Text(), "line 40000 of the data")
}
