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

const hangsWithWork = `touch half "$RIG/started"; setsid sleep 600`

func TestAnAgentThatAnswersAndThenHangsIsHeard(t *testing.T) {
	r := newRig(t, "touch made; setsid sleep 600 & done_; wait", "accept")
	task := r.Task(OneStage)
	r.run()
	r.requireDone(task)
	assert.Equal(t, 1, r.calls("worker"))
}

func TestTheNextRunStartsWithWhatAFailedOneLeft(t *testing.T) {
	for told, fault := range map[string]string{"exited with code 137": "kill -9 $$", "timed out": "sleep 600", "memory cap": "dd if=/dev/zero bs=300M count=1 | sleep 600"} {
		t.Run(told, func(t *testing.T) {
			settings := map[string]string{"timed out": "timeout: 4s", "memory cap": "max_memory_mb: 200"}[told]
			r := newRig(t, `if [ -e half ] && sees "`+told+`"; then done_; else touch half; `+fault+`; fi`, "accept", settings)
			task := r.Task(OneStage)
			r.run()
			r.requireDone(task)
			assert.Contains(t, r.repo.Files(branch), "half")
			assert.Equal(t, 1, r.stage(task, 1).Attempt)
		})
	}
}

func TestAWorkerThatAlwaysFailsReachesAPerson(t *testing.T) {
	r := newRig(t, "echo ImportError: rate_limit is overloaded | tee /dev/stderr", "accept")
	task := r.Task(OneStage)
	r.run()
	assert.Contains(t, r.question(task), "failed 3 times")
	assert.Equal(t, 3, r.calls("worker"))
}

func TestAUsageLimitPausesAndCostsNothing(t *testing.T) {
	const limited = `if [ "$CALL" = 1 ]; then echo "You've hit your usage limit"; exit; elif [ "$CALL" = 2 ]; then exit 75; fi; `
	r := newRig(t, limited+"done_", limited+"accept")
	r.Configure(`"max_attempts": 1`)
	task := r.Task(OneStage)
	r.run()
	r.requireDone(task)
	assert.Equal(t, 1, strings.Count(r.screen.String(), "Paused until the worker's provider"))
	assert.Zero(t, r.Entries(workflow.KindRelease))
}

func TestTokensPastTheBudgetStopTheTaskThoughTheyCostNothing(t *testing.T) {
	r := newRig(t, `echo '{"status": "done", "report": "Tried.", "usage": {"input_tokens": 500, "output_tokens": 100, "cost_usd": 0}}'`, "accept",
		"checks: {test: [false]}", "retries: 9")
	task := r.Task(checkedStage + `, "budget_tokens": 1000`)
	r.run()
	assert.Contains(t, r.question(task), "used 1200 tokens")
	assert.Equal(t, 2, r.calls("worker"))
}

func TestAMissingProgramStopsTheRunnerAndNotTheQueue(t *testing.T) {
	r := newRig(t, "unused", "", "worker: {backend: codex, command: no-such-codex}")
	r.Configure(`"max_attempts": 1`)
	task := r.Task(OneStage)
	assert.ErrorContains(t, r.try(t.Context()), "no-such-codex")
	assert.Equal(t, workflow.Ready, r.stage(task, 1).Status)
}

func TestALostClaimStopsTheAgent(t *testing.T) {
	r := newRig(t, hangsWithWork, "")
	task := r.Task(OneStage)
	_, wait := r.start()
	Do(r.World, r.Queue.CancelTask, r.Person, `{"task": %d}`, task.ID)
	wait()
	assert.Contains(t, r.repo.Files(branch), "half")
	assert.Zero(t, r.repo.Worktrees())
}

func TestAnInterruptSavesTheWorkAndReleasesTheClaim(t *testing.T) {
	r := newRig(t, hangsWithWork, "")
	r.Configure(`"max_attempts": 1`)
	task := r.Task(OneStage)
	interrupt, wait := r.start()
	interrupt()
	wait()
	assert.Equal(t, workflow.Ready, r.stage(task, 1).Status)
	assert.Contains(t, r.repo.Files(branch), "half")
}

func TestHeartbeatsKeepAClaimPastItsLease(t *testing.T) {
	r := newRig(t, "sleep 8; done_", "accept", "lease: 5s")
	task := r.Task(OneStage)
	r.run()
	r.requireDone(task)
	assert.Zero(t, r.Entries(workflow.KindExpire))
}

func TestAServerOutageAndLostRepliesCostNothing(t *testing.T) {
	r := newRig(t, `touch "$RIG/started"; until [ -e "$RIG/down" ]; do sleep 0.05; done; done_`, "accept")
	var down atomic.Bool
	var requests atomic.Int64
	address, _ := url.Parse(r.URL)
	server := httputil.NewSingleHostReverseProxy(address)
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
	r.options.Server = proxy.URL
	task := r.Task(OneStage)

	_, wait := r.start()
	down.Store(true)
	WriteFiles(t, r.dir, "down", "")
	Eventually(t, "the runner pauses", func() bool { return strings.Contains(r.screen.String(), "Paused until the server") })
	down.Store(false)
	wait()
	r.requireDone(task)
	assert.Equal(t, []int{1, 1, 1}, []int{r.calls("worker"), r.calls("reviewer"), r.Entries(workflow.KindClaim)})
}

func TestAnAgentThatFailsOnEveryTaskStopsTheRunner(t *testing.T) {
	r := newRig(t, "exit 2", "")
	r.Configure(`"max_attempts": 1`)
	for range 10 {
		r.Task(OneStage)
	}
	assert.ErrorContains(t, r.try(t.Context()), "failed on 5 tasks in a row")
	assert.Equal(t, 4, r.Entries(workflow.KindBlock))
}

func TestAServerRestartLongerThanTheLeaseCostsNothing(t *testing.T) {
	r := newRig(t, `touch "$RIG/started"; until [ -e "$RIG/back" ]; do sleep 0.05; done; sleep 5; done_`, "")
	task := r.Task(OneStage)
	_, wait := r.start()
	r.Stop()
	r.Exec("UPDATE tasks SET claim_expires_at = now() - interval '1 hour'")
	restarted := r.Replica(func(c *server.Config) { c.Listen = r.Addr() })
	WriteFiles(t, r.dir, "back", "")
	wait()
	assert.Equal(t, workflow.TaskReview, restarted.Get(task).Status)
	assert.Zero(t, r.Entries(workflow.KindExpire))
}
