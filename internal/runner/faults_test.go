package runner_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonqueue/baton/internal/server"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

const hangsWithWork = `touch half "$TESTDIR/started"; setsid sleep 600`

func TestAnAgentThatAnswersAndThenHangsIsHeard(t *testing.T) {
	h := newHarness(t, "touch made; setsid sleep 600 & done_; wait", "accept")
	task := h.Task(OneStage)
	h.run()
	h.requireDone(task)
	assert.Equal(t, 1, h.calls("worker"))
}

func TestTheNextRunStartsWithWhatAFailedOneLeft(t *testing.T) {
	for message, fault := range map[string]string{"exited with code 137": "kill -9 $$", "timed out": "sleep 600", "memory cap": "dd if=/dev/zero bs=300M count=1 | sleep 600"} {
		t.Run(message, func(t *testing.T) {
			settings := map[string]string{"timed out": "timeout: 4s", "memory cap": "max_memory_mb: 200"}[message]
			h := newHarness(t, `if [ -e half ] && sees "`+message+`"; then done_; else touch half; `+fault+`; fi`, "accept", settings)
			task := h.Task(OneStage)
			h.run()
			h.requireDone(task)
			assert.Contains(t, h.repo.Files(branch), "half")
			assert.Equal(t, 1, h.stage(task, 1).Attempt)
		})
	}
}

func TestAWorkerThatAlwaysFailsReachesAPerson(t *testing.T) {
	h := newHarness(t, "echo ImportError: rate_limit is overloaded | tee /dev/stderr", "accept")
	task := h.Task(OneStage)
	h.run()
	assert.Contains(t, h.question(task), "failed 3 times")
	assert.Equal(t, 3, h.calls("worker"))
}

func TestAUsageLimitPausesAndCostsNothing(t *testing.T) {
	const limited = `if [ "$CALL" = 1 ]; then echo "You've hit your usage limit"; exit; elif [ "$CALL" = 2 ]; then exit 75; fi; `
	h := newHarness(t, limited+"done_", limited+"accept")
	h.Configure(`"max_attempts": 1`)
	task := h.Task(OneStage)
	h.run()
	h.requireDone(task)
	assert.Equal(t, 1, strings.Count(h.screen.String(), "Paused until the worker's provider"))
	assert.Zero(t, h.Entries(workflow.KindRelease))
}

func TestTokensPastTheBudgetStopTheTaskThoughTheyCostNothing(t *testing.T) {
	h := newHarness(t, `echo $CALL > file; echo '{"status": "done", "report": "Tried.", "usage": {"input_tokens": 500, "output_tokens": 100, "cost_usd": 0}}'`, "accept",
		"checks: {test: [false]}", "retries: 9")
	task := h.Task(checkedStage + `, "budget_tokens": 1000`)
	h.run()
	assert.Contains(t, h.question(task), "used 1200 tokens")
	assert.Equal(t, 2, h.calls("worker"))
}

func TestAMissingProgramStopsTheRunnerAndNotTheQueue(t *testing.T) {
	h := newHarness(t, "unused", "", "worker: {backend: codex, command: no-such-codex}")
	h.Configure(`"max_attempts": 1`)
	task := h.Task(OneStage)
	assert.ErrorContains(t, h.work(t.Context()), "no-such-codex")
	assert.Equal(t, workflow.Ready, h.stage(task, 1).Status)
}

func TestALostClaimStopsTheAgent(t *testing.T) {
	h := newHarness(t, hangsWithWork, "")
	task := h.Task(OneStage)
	_, wait := h.start()
	Do(h.World, h.Queue.CancelTask, h.Person, `{"task": %d}`, task.ID)
	wait()
	assert.Contains(t, h.repo.Files(branch), "half")
	assert.Zero(t, h.repo.Worktrees())
}

func TestAnInterruptSavesTheWorkAndReleasesTheClaim(t *testing.T) {
	h := newHarness(t, hangsWithWork, "")
	h.Configure(`"max_attempts": 1`)
	task := h.Task(OneStage)
	interrupt, wait := h.start()
	interrupt()
	wait()
	assert.Equal(t, workflow.Ready, h.stage(task, 1).Status)
	assert.Contains(t, h.repo.Files(branch), "half")
}

func TestHeartbeatsKeepAClaimPastItsLease(t *testing.T) {
	h := newHarness(t, "sleep 8; done_", "accept", "lease: 5s")
	task := h.Task(OneStage)
	h.run()
	h.requireDone(task)
	assert.Zero(t, h.Entries(workflow.KindExpire))
}

func TestAServerOutageAndLostRepliesCostNothing(t *testing.T) {
	h := newHarness(t, `touch "$TESTDIR/started"; until [ -e "$TESTDIR/down" ]; do sleep 0.05; done; done_`, "accept")
	var down atomic.Bool
	var requests atomic.Int64
	address, _ := url.Parse(h.URL)
	server := FullDuplex(httputil.NewSingleHostReverseProxy(address))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if !down.Load() && (request.Method == http.MethodGet || requests.Add(1)%2 == 0) {
			server.ServeHTTP(w, request)
			return
		}
		if !down.Load() {
			server.ServeHTTP(httptest.NewRecorder(), request)
		}
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer proxy.Close()
	h.options.Server = proxy.URL
	task := h.Task(OneStage)

	_, wait := h.start()
	down.Store(true)
	WriteFiles(t, h.dir, "down", "")
	Eventually(t, "the runner pauses", func() bool { return strings.Contains(h.screen.String(), "Paused until the server") })
	down.Store(false)
	wait()
	h.requireDone(task)
	assert.Equal(t, []int{1, 1, 1}, []int{h.calls("worker"), h.calls("reviewer"), h.Entries(workflow.KindClaim)})
}

func TestAnAgentThatFailsOnEveryTaskStopsTheRunner(t *testing.T) {
	h := newHarness(t, "exit 2", "")
	h.Configure(`"max_attempts": 1`)
	for range 10 {
		h.Task(OneStage)
	}
	assert.ErrorContains(t, h.work(t.Context()), "failed on 5 tasks in a row")
	assert.Equal(t, 4, h.Entries(workflow.KindBlock))
}

func TestAServerRestartLongerThanTheLeaseCostsNothing(t *testing.T) {
	h := newHarness(t, `touch "$TESTDIR/started"; until [ -e "$TESTDIR/back" ]; do sleep 0.05; done; sleep 5; done_`, "")
	task := h.Task(OneStage)
	_, wait := h.start()
	h.Stop()
	h.Exec("UPDATE tasks SET claim_expires_at = now() - interval '1 hour'")
	restarted := h.Replica(func(c *server.Config) { c.Listen = h.Addr() })
	WriteFiles(t, h.dir, "back", "")
	wait()
	assert.Equal(t, workflow.TaskReview, restarted.Get(task).Status)
	assert.Zero(t, h.Entries(workflow.KindExpire))
}
