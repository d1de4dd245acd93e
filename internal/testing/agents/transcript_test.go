//go:build agents

package agents

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	model "github.com/batonqueue/baton/internal/testing/modeltest"
)

func TestEachProgramLeavesAReadableTranscript(t *testing.T) {
	eachProgram(t, func(t *testing.T, program string) {
		f := newFixture(t)
		task := f.Task(OneStage)
		f.finish(task, roleConfig(t, "reviewer", program, alwaysAccept), roleConfig(t, "worker", program, func(turn model.Turn) model.Step {
			return turn.After("expr 40 + 2 | tee answer", model.Done("It is **42**."))
		}))
		runs := f.Runs(task)
		require.Len(t, runs, 2)
		worker := strings.Join(f.Transcript(runs[0].ID), "\n")
		assert.Regexp(t, `(?m)^tool: \$ .*expr 40 \+ 2.*\noutput: 42(?s:.*)\nmessage: It is \*\*42\*\*\.`, worker)
		assert.NotContains(t, worker, `{"`)
		assert.Contains(t, strings.Join(f.Transcript(runs[1].ID), "\n"), "message: **Accept.**")
		assert.Positive(t, runs[0].Usage.Tokens())
		t.Log(worker)
	})
}
