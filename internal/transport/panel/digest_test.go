package panel_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
)

func finishTask(w *World, title string) {
	Do(w, w.Queue.CreateTask, w.Manager, `{"project": "shop", "title": %q, "ready": true, %s}`, title, OneStage)
	pack := w.Claim()
	w.Accept(Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": "Done.", "model": "<i>large",
		"usage": {"input_tokens": 1500, "output_tokens": 20, "cost_usd": 1.25}}`, pack.Stage.ID, pack.Claim).Stage)
}

func TestTheHomePageSaysWhatHappenedUntilItIsMarkedAsSeen(t *testing.T) {
	t.Parallel()
	w := Start(t)
	finishTask(w, "Yesterday's work")
	w.Exec("UPDATE closed_tasks SET closed_at = now() - interval '10 hours'")
	first := w.Page(w.Person, "/").Text()
	assert.Less(t, strings.Index(first, "Since you last looked"), strings.Index(first, "<h2>Waiting for you"), "the totals come first")
	assert.Contains(t, first, "Yesterday's work")

	finishTask(w, "The night's work")
	until := regexp.MustCompile(`name="until" value="(.*?)"`).FindStringSubmatch(first)[1]
	assert.Contains(t, w.Page(w.Person, "/").Text(), "Yesterday's work", "opening the page marks nothing")
	require.Equal(t, "ok", w.Post(w.Person, "/seen", Form("until", until)).Outcome())
	morning := w.Page(w.Person, "/").Text()
	assert.Contains(t, morning, "The night's work", "what came after the page was shown has not been seen")
	assert.NotContains(t, morning, "Yesterday's work")

	week := w.Page(w.Person, "/?since=7d").Text()
	for _, want := range []string{"In the last 7 days", "Yesterday's work", "$2.50", `data-poll="/?since=7d"`} {
		assert.Contains(t, week, want)
	}
	assert.Equal(t, "invalid", w.Page(w.Person, "/?since=soon").Outcome())
}

func TestTheUsagePageDrawsWhatWasUsed(t *testing.T) {
	t.Parallel()
	w := Start(t)
	assert.Contains(t, w.Page(w.Person, "/usage").Text(), "Nothing was used")
	finishTask(w, "Export")
	for _, path := range []string{"/usage", "/usage?since=1h&project=shop", "/usage?since=1970-01-01&time_zone=Asia/Tokyo"} {
		page := string(w.Page(w.Person, path).Body)
		assert.Regexp(t, `<title>\d+ \w+: \$1.25</title><rect [^>]* y="21.87%" [^>]* height="78.13%"/>`, page, "the scale ends at $1.60")
		for _, want := range []string{"1,500 input, 20 output", "1 of 1 stages", "<td>shop</td>", "<td>worker</td>", "<td>&lt;i&gt;large</td>"} {
			assert.Contains(t, page, want, path)
		}
	}
	assert.Contains(t, w.Page(w.Person, "/tasks").Text(), "$1.25")
	assert.Contains(t, w.Page(w.Person, "/projects").Text(), "$1.25")
}

func TestATasksPageSaysWhyItWaitsAndWhatWaitsForIt(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(OneStage)
	w.Task(OneStage + `, "depends_on": [1]`)
	tag := w.Page(w.Person, "/tasks/1").Header.Get("ETag")
	w.Configure(`"paused": true`)
	page := w.Request(w.Person, http.MethodGet, "/tasks/1", "", "If-None-Match", tag).Text()
	assert.Contains(t, page, "Project shop is paused")
	assert.Regexp(t, `Needed by</dt><dd><a href="/tasks/2">shop#2`, page)
	assert.Contains(t, w.Page(w.Person, "/tasks/2").Text(), "are done: shop#1.")
}

func TestTheDigestsScheduleIsSetOnTheNoticesPage(t *testing.T) {
	t.Parallel()
	w := Start(t)
	save := func(hour, zone string) Reply {
		return w.Submit(w.Person, "/settings/digest", Form("form", "digest", "digest.hour", hour, "digest.time_zone", zone))
	}
	assert.Contains(t, save("7", "Berlin").Text(), "“Time zone” must be the name of a time zone")
	assert.Contains(t, save("7", "Europe/Berlin").Text(), "The next is due")
	assert.NotContains(t, save("off", "Europe/Berlin").Text(), "The next is due")
}
