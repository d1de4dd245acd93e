package runner_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestAnIdleRunnerWaitsAtTheServerAndTakesNewWork(t *testing.T) {
	h := newHarness(t, "done_", "accept")
	h.options.UntilIdle = false
	ctx, interrupt := context.WithCancel(t.Context())
	ended := Background(func() (struct{}, error) { return struct{}{}, h.work(ctx) })
	bothRolesWait := func() bool { return strings.Contains(h.Page(Caller{}, "/metrics").Text(), "\nbaton_waiting_callers 2\n") }
	Eventually(t, "both roles wait", bothRolesWait)
	task := h.Task(OneStage)
	Eventually(t, "the task is done", func() bool { return h.Get(task).Status == workflow.TaskDone })
	Eventually(t, "both roles wait again", bothRolesWait)
	interrupt()
	_, err := ended()
	require.NoError(t, err)
	assert.Equal(t, 1, Scalar[int](h.World, "SELECT count(*) FROM journal WHERE kind = 'claim'"))
}
