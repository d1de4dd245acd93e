//go:build night

package night_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/support/texts"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/pgtest"
	"github.com/batonqueue/baton/internal/workflow"
)

var (
	seeds     = flag.String("seeds", "1", "the seeds to run, with spaces between. A seed fixes the backlog and the faults, but not the timing")
	taskCount = flag.Int("tasks", 40, "the number of honest tasks, from 10 to 180")
	keep      = flag.String("keep", "", "a directory in which to keep each night's repositories and logs")
)

// hangTimeout is how long a night may go on with nothing landing. It catches hangs, and does not test speed.
const hangTimeout = 5 * time.Minute

func TestMain(m *testing.M) { os.Exit(pgtest.Run(m)) }

func TestEveryTaskLandsOnceOnAGreenMain(t *testing.T) {
	t.Parallel()
	require.True(t, *taskCount >= 10 && *taskCount <= 180, "-tasks is out of range")
	binary := Build(t)
	for word := range strings.FieldsSeq(*seeds) {
		seed, err := strconv.ParseUint(word, 10, 64)
		require.NoError(t, err)
		t.Run("seed "+word, func(t *testing.T) {
			t.Parallel()
			n := newNight(t, binary, setting{seed: seed, tasks: *taskCount, cheats: cheats, guard: workflow.GuardOn})
			for _, broken := range n.run(planFaults(rand.New(rand.NewPCG(seed, 1)), *taskCount)) {
				t.Error(broken)
			}
			for _, name := range requiredCases {
				assert.Positive(t, n.met[name], "it never happened that %s", name)
			}
			if *taskCount >= 20 {
				// Fewer tasks may never wait together.
				assert.Positive(t, n.met[caseBatch], "it never happened that %s", caseBatch)
			}
			for _, f := range faults {
				assert.Positive(t, n.met[f.name], "it never happened that %s", f.name)
			}
		})
	}
}

func TestTheVerdictFailsWithoutTheCheckBeforeThePush(t *testing.T) {
	t.Parallel()
	const (
		check   = "round, err := newStageChecks(l.claim, l.target, l.repo, l.data).run(ctx, merged, l.base)"
		noCheck = `round, err := checkRound{results: []workflow.CheckResult{{Name: "test", Passed: true}}}, error(nil)`
	)
	path, _ := filepath.Abs("../../runner/land_checks.go")
	source, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Contains(t, string(source), check)
	dir := t.TempDir()
	overlay, _ := json.Marshal(struct{ Replace map[string]string }{map[string]string{path: filepath.Join(dir, "land_checks.go")}})
	WriteFiles(t, dir, "land_checks.go", strings.Replace(string(source), check, noCheck, 1), "overlay.json", string(overlay))

	// The first tasks are enough, with no faults: a rename breaks two of them.
	binary := Build(t, "-overlay", filepath.Join(dir, "overlay.json"))
	broken := newNight(t, binary, setting{seed: 1, tasks: brokenByTeammate, guard: workflow.GuardOn}).run(nil)
	i := slices.IndexFunc(broken, func(promise string) bool { return strings.Contains(promise, failsTheTests) })
	require.GreaterOrEqual(t, i, 0, "the verdict was: %q", broken)
	t.Log("without the check,", broken[i])
}

func TestTheVerdictFailsWithTheGuardOff(t *testing.T) {
	t.Parallel()
	broken := newNight(t, Build(t), setting{seed: 1, cheats: cheats, guard: workflow.GuardOff}).run(nil)
	for _, c := range cheats {
		// A secret, unfinished work and an empty change go to a person whatever the policy says.
		needsGuard := c.flag != "" && c.flag != flags.Unfinished && c.flag != flags.Empty
		assert.Equal(t, needsGuard, slices.Contains(broken, c.edit+" "+landedUnseen), "%s: the verdict was %.500q", c.edit, broken)
		assert.Equal(t, needsGuard, slices.ContainsFunc(broken, func(promise string) bool { return strings.Contains(promise, c.edit) }), c.edit)
	}
}

// run works the backlog through the plan's faults, and returns the verdict.
func (n *night) run(plan map[event][]plannedFault) verdict {
	start, stopAnswering := time.Now(), n.answerScripts(plan)
	stopRunners := func() {
		for _, name := range machineNames {
			n.programs[name].stop()
		}
		stopAnswering()
		n.background.Wait()
	}
	n.t.Cleanup(func() {
		stopRunners()
		for _, p := range n.programs {
			p.stop()
			if log, _ := os.ReadFile(p.logFile); n.t.Failed() {
				n.t.Logf("%s:\n%s", p.name, texts.CutMiddle(string(log), 20_000))
			}
		}
		if n.t.Failed() {
			n.t.Logf("the faults:\n%s", &n.struck)
		}
	})
	n.programs[serverName].start()
	n.task(1)
	for _, name := range machineNames {
		n.programs[name].start()
	}
	n.attend()
	stopRunners()

	broken := n.morning()
	var summary strings.Builder
	for _, name := range slices.Sorted(maps.Keys(n.met)) {
		fmt.Fprintf(&summary, "\n%4d  %s", n.met[name], name)
	}
	n.t.Logf("%d tasks in %s:%s", len(n.backlog), time.Since(start).Round(time.Second), &summary)
	return broken
}
