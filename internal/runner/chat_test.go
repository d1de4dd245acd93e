package runner_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	model "github.com/batonqueue/baton/internal/testing/modeltest"
	"github.com/batonqueue/baton/internal/workflow"
)

// chat is a line of the config. more adds to the role.
func (r *rig) chat(role, more string, script model.Script) string {
	r.env["CHAT_KEY"] = model.Key
	return fmt.Sprintf("%s: {backend: chat, model: %s, base_url: '%s/v1/', api_key_secret: CHAT_KEY, %s}", role, model.Name, model.Start(r.T, script), more)
}

func inTurn(calls *atomic.Int64, steps ...model.Step) model.Script {
	return func(model.Turn) model.Step { return steps[min(int(calls.Add(1)), len(steps))-1] }
}

func TestChatDoesATextStageWithNoRepository(t *testing.T) {
	r := newRig(t, "unused", "unused")
	r.Configure(`"workdir": "", "max_attempts": 1`)
	r.configure(
		r.chat("worker", "", inTurn(new(atomic.Int64), model.Step{Status: http.StatusTooManyRequests}, model.Step{Text: " "},
			model.Step{Text: "```json\n" + model.Done("Die Größe: 数据").Answer + "\n```"})),
		r.chat("reviewer", "temperature: 0, max_tokens: 500", func(turn model.Turn) model.Step {
			assert.Contains(t, turn.Prompt, "Die Größe: 数据")
			assert.Contains(t, turn.Request, `"temperature":`)
			return model.Accept()
		}))
	task := r.Task(OneStage)
	r.run()
	r.requireDone(task)
	assert.Empty(t, r.stage(task, 1).ResultRef)
	assert.Equal(t, int64(3*(model.InputTokens+model.OutputTokens)), r.Get(task).Usage.Tokens())
}

func TestChatReviewsADiffOnlyIfItSeesAllOfIt(t *testing.T) {
	r := newRig(t, `if [ "$CALL" = 1 ]; then echo small; else seq 100000; fi > file; done_`, "unused")
	r.configure(r.chat("reviewer", "", func(turn model.Turn) model.Step {
		assert.Contains(t, turn.Prompt, "+small")
		return model.Accept()
	}))
	small, large := r.Task(OneStage), r.Task(OneStage)
	r.run()
	r.requireDone(small)
	assert.Equal(t, workflow.WaitReviewFailed, r.Get(large).WaitingReason)
}

func TestChatRetriesOnlyWhatCanGetBetter(t *testing.T) {
	for told, c := range map[string]struct {
		step  model.Step
		calls int64
	}{
		"too long":    {model.Step{Status: http.StatusBadRequest, Text: "too long"}, 1},
		"nothing":     {model.Step{}, 3},
		"token limit": {model.Done("A report of some length."), 1},
	} {
		t.Run(told, func(t *testing.T) {
			r := newRig(t, "unused", "")
			r.Configure(`"max_attempts": 1`)
			var calls atomic.Int64
			r.configure(r.chat("worker", "max_tokens: 5", inTurn(&calls, c.step)))
			task := r.Task(OneStage)
			r.run()
			assert.Contains(t, r.question(task), "failed once")
			assert.Contains(t, r.journal(), told)
			assert.Equal(t, c.calls, calls.Load())
		})
	}
}

func TestAKeyThatTheProviderRefusesStopsTheRunner(t *testing.T) {
	r := newRig(t, "unused", "")
	r.configure(r.chat("worker", "", nil))
	r.env["CHAT_KEY"] = "mistyped-key"
	task := r.Task(OneStage)
	err := r.try(t.Context())
	assert.ErrorContains(t, err, "Incorrect API key")
	assert.NotContains(t, fmt.Sprint(err, r.journal(), r.screen, r.runs(task)), "mistyped-key")
	assert.Equal(t, workflow.TaskReady, r.Get(task).Status)
}
