package runner_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/batonqueue/baton/internal/testing/batontest"
)

func TestTheModelThatABackendNamesReachesTheJournal(t *testing.T) {
	h := newHarness(t, `echo '{"status": "done", "report": "Done.", "model": "local-7b", "usage": {"input_tokens": 9}}'`, "accept")
	task := h.Task(OneStage)
	h.run()
	h.requireDone(task)
	assert.Equal(t, "local-7b", Scalar[string](h.World, "SELECT meta ->> 'model' FROM journal WHERE kind = 'report'"))
}
