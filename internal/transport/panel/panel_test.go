package panel_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/support/access"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestWhoSeesWhichPage(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(HumanStage)
	w.Work()
	reader := w.SignIn(w.Account("reader", account.MayView))
	for path, forReader := range map[string]string{
		"/": "ok", "/tasks": "ok", "/tasks/1": "ok", "/tasks/shop%231": "ok", "/tasks/1/journal": "ok", "/projects": "ok", "/projects/shop/settings": "ok",
		"/projects/shop/history": "ok", "/agents": "ok", "/account": "ok", "/usage": "ok", "/tasks/new": "forbidden", "/tasks/1/edit": "forbidden", "/projects/new": "forbidden",
		"/keys": "forbidden", "/people": "forbidden", "/people/1": "forbidden",
	} {
		page := w.Page(w.Person, path)
		assert.Equal(t, "ok", page.Outcome(), path)
		assert.Contains(t, page.Text(), "<title>(1) ", path)
		assert.Contains(t, page.Header.Get("Content-Security-Policy"), "default-src 'none'")
		assert.Equal(t, forReader, w.Page(reader, path).Outcome(), path)
		assert.Equal(t, "/login?next="+url.QueryEscape(path), w.Page(w.Manager, path).Header.Get("Location"))
	}
	assert.NotContains(t, w.Page(reader, "/tasks/1").Text(), "<form")
	for _, path := range []string{"/keys", "/keys/1/revoke", "/people", "/people/2", "/settings/digest", "/projects/shop/state", "/projects/shop/delete"} {
		assert.Equal(t, "forbidden", w.Post(reader, path, Form("permissions", "admin")).Outcome(), path)
	}
}

func TestPostsFromAnotherOriginAreRefused(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(OneStage)
	before := w.Fingerprint()
	for _, header := range [][]string{{"Origin", "https://other.example"}, {"Origin", "null"}, {"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}} {
		for _, path := range []string{"/tasks/1/cancel", "/login", AuthorizePath()} {
			assert.Equal(t, "forbidden", w.Post(w.Person, path, Form("decision", "allow"), header...).Outcome(), "%s with %s", path, header)
		}
	}
	assert.Equal(t, before, w.Fingerprint())
}

func TestSigningInLeadsOnlyToThisServer(t *testing.T) {
	t.Parallel()
	w := Start(t)
	for next, wanted := range map[string]string{"/tasks?project=shop": "/tasks?project=shop", "//other.example": "/", `/\other.example`: "/", "/\t/other.example": "/", "https://other.example": "/"} {
		assert.Equal(t, wanted, w.Post(Caller{}, "/login", Form("email", "owner@example.com", "password", Password, "next", next)).Header.Get("Location"))
	}
}

func TestHomeListsEachKindOfWaitLongestFirst(t *testing.T) {
	t.Parallel()
	w := Start(t)
	reasons := func() (found []workflow.Wait) {
		for _, wait := range Do(w, w.Queue.Waits, w.Person, `{}`).Waits {
			found = append(found, wait.Reason)
		}
		return found
	}
	passTime := func() {
		w.Exec("UPDATE tasks SET active_at = active_at - interval '2 hours', held_at = held_at - interval '2 hours'")
		w.Exec("UPDATE closed_tasks SET held_at = held_at - interval '2 hours'")
	}

	w.Task(HumanStage)
	w.Work()
	w.Task(OneStage)
	w.Ask(w.Claim(), "Which colour?")
	w.Task(OneStage)
	w.Work()
	w.Task(OneStage)
	held := w.Claim()
	w.Task(OneStage)
	w.Task(OneStage)
	assert.Equal(t, []workflow.Wait{"review", "question"}, reasons())

	passTime()
	assert.Equal(t, []workflow.Wait{"review", "question", "no_reviewer", "silent_claim"}, reasons())
	assert.Regexp(t, `(?s)<title>\(4\) .*2 hours ago.*Which colour\?.*No agent has come to review.*worker holds`, w.Page(w.Person, "/").Text())

	w.Accept(w.Report(held, "Done.").Stage)
	assert.Len(t, reasons(), 3, "a project between two claims is not idle")
	passTime()
	assert.Equal(t, []workflow.Wait{"review", "question", "no_reviewer", "no_worker"}, reasons(), "once for the project")
	w.Configure(`"paused": true`)
	assert.Equal(t, []workflow.Wait{"review", "question"}, reasons())
}

func TestTasksAreSearchedFilteredAndPaged(t *testing.T) {
	t.Parallel()
	w := Start(t)
	for range 52 {
		w.Task(OneStage + `, "spec": "100% wool"`)
	}
	w.Task(HumanStage + `, "priority": "high"`)
	w.Work()
	rows := func(page Reply) int { return strings.Count(page.Text(), `<td class="title">`) }

	first := w.Page(w.Person, "/tasks?query=100%25&project=shop&status=&waiting_for_person=")
	assert.Equal(t, 50, rows(first))
	assert.Equal(t, 2, rows(w.Page(w.Person, "/tasks"+regexp.MustCompile(`href="(\S+)" rel="next"`).FindStringSubmatch(first.Text())[1])))
	assert.Equal(t, 1, rows(w.Page(w.Person, "/tasks?waiting_for_person=true")))
	assert.Contains(t, w.Page(w.Person, "/tasks?status=done").Text(), "No task matches")
}

func TestAPollCostsNoPageUntilSomethingChanges(t *testing.T) {
	t.Parallel()
	w := Start(t)
	tag := w.Page(w.Person, "/tasks").Header.Get("ETag")
	assert.Equal(t, http.StatusNotModified, w.Request(w.Person, http.MethodGet, "/tasks", "", "If-None-Match", tag).Status)
	w.Task(OneStage)
	assert.Equal(t, http.StatusOK, w.Request(w.Person, http.MethodGet, "/tasks", "", "If-None-Match", tag).Status)
}

func TestProjectsAndKeysAreManaged(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Post(w.Person, "/projects/shop/state", Form("paused", "true"))
	refused := w.Post(w.Person, "/projects/shop/settings", Form("rules", "Be brief.", "max_attempts", "0"))
	assert.Regexp(t, `(?s)“Attempts” must be from 1.*Be brief\.`, refused.Text())
	w.Post(w.Person, "/projects/shop/settings", Form("rules", "Be brief.", "max_attempts", "5", "human_review", "direct", "last_stage_human", "true"))
	project := Do(w, w.Queue.Project, w.Person, `{"project": "shop"}`).Project
	assert.Equal(t, workflow.Policy{
		LandingBatch: 16,
		Independence: "credential", HumanReview: "direct", LastStageHuman: true, Landing: "none", LandingMethod: "squash", LandingChecks: []string{}, Repairs: "agent",
		Guard: "on", ProtectedPaths: []string{},
	}, project.Policy)
	assert.True(t, project.Paused && project.MaxAttempts == 5 && project.Rules == "Be brief.")

	created := w.Submit(w.Person, "/keys", Form("name", "night", "scopes", "tasks:work", "projects", "shop", "expires_in_seconds", "86400"))
	assert.Equal(t, "no-store", created.Header.Get("Cache-Control"))
	key := Caller{Secret: regexp.MustCompile(`baton_\w{30}`).FindString(created.Text())}
	assert.Equal(t, []string{"shop"}, Decode[access.Me](t, w.Page(key, "/api/v1/me").Body).Projects)
	assert.NotContains(t, w.Page(w.Person, "/keys").Text(), key.Secret)
	w.Post(w.Person, "/keys/4/revoke", nil)
	assert.Equal(t, http.StatusUnauthorized, w.Page(key, "/api/v1/me").Status)
}
