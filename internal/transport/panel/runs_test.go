package panel_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
)

func TestATasksPageHasItsTranscriptAndPollsItApart(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(OneStage)
	run := w.StartRun(w.Claim(), `"role": "worker", "backend": "codex", "runner": "attic"`).Add("message", "I **looked**.", "output", "<script>x</script>")
	page := string(w.Page(w.Person, "/tasks/1").Body)
	assert.Contains(t, page, "I <strong>looked</strong>.")
	assert.Contains(t, page, "&lt;script&gt;x")
	assert.Contains(t, page, "Stop and redirect")

	poll := func(path, tag string) Reply {
		return w.Request(w.Person, "GET", path, "", "Baton-Showing", "a", "If-None-Match", tag)
	}
	pageTag, partTag := poll("/tasks/1", "").Header.Get("ETag"), poll("/tasks/1/activity", "").Header.Get("ETag")
	assert.Equal(t, http.StatusNotModified, poll("/tasks/1/activity", partTag).Status)
	run.Add("tool", "$ make test")
	assert.Contains(t, poll("/tasks/1/activity", partTag).Text(), "$ make test")
	assert.Equal(t, http.StatusNotModified, poll("/tasks/1", pageTag).Status)
	for _, path := range []string{"/tasks/1/activity", "/tasks/1/runs", "/runs/1"} {
		assert.NotContains(t, w.Page(Caller{}, path).Text(), "Worker", "signed out")
		assert.Contains(t, w.Page(w.Person, path).Text(), "Worker")
	}
}

func TestAFinishedRunsPageHasItsPromptTranscriptChecksTimeAndCost(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(OneStage)
	pack := w.Claim()
	w.StartRun(pack, `"role": "worker", "prompt": "You are the worker."`).Add("output", strings.Repeat("line\n", 30)+"last").
		Finish(`"status": "succeeded", "exit_code": 0, "usage": {"seconds": 75, "cost_usd": 0.42}`)
	w.StartRun(pack, `"role": "check", "name": "lint"`).Finish(`"status": "failed"`)
	w.StartRun(pack, `"role": "worker", "withheld": true`)

	page := w.Page(w.Person, "/runs/1")
	require.Equal(t, http.StatusOK, page.Status)
	assert.Regexp(t, `(?s)You are the worker\..*23 earlier lines.*last.*Check lint.*Failed.*1 min 15 s.*\$0\.42.*Exit code</dt><dd>0<`, page.Text())
	assert.Contains(t, w.Page(w.Person, "/runs/3").Text(), "keeps this run’s prompt and transcript on its machine")
	assert.Equal(t, http.StatusNotFound, w.Page(w.Person, "/runs/4").Status)
}

func TestTheAgentsPageListsRunners(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(OneStage)
	w.Claim()
	Do(w, w.Queue.AnnounceRunner, w.Worker, `{"name": "attic", "role": "worker", "backend": "codex", "kinds": ["work", "land"], "paused": "Over its limit."}`)
	assert.Regexp(t, `(?s)attic.*Paused.*Over its limit.*Worker</dt><dd>codex, and lands tasks.*shop#1 only`, w.Page(w.Person, "/agents").Text())
}
