package jobs_test

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/server"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/telegramtest"
	"github.com/batonqueue/baton/internal/workflow"
)

const settingsPath = "/api/v1/settings/notifications"

func TestPartsLeftOutKeepTheirValues(t *testing.T) {
	t.Parallel()
	w := Start(t)
	admin := w.Assistant(w.Person, account.ResourceAPI)
	put := func(body string) string {
		reply := w.Request(admin, http.MethodPut, settingsPath, body)
		require.Equal(t, http.StatusOK, reply.Status, "%s", reply.Body)
		assert.JSONEq(t, string(reply.Body), string(w.Page(admin, settingsPath).Body))
		return string(reply.Body)
	}
	assert.JSONEq(t, `{"events": {"review": true, "question": true, "done": true, "stale": true}, "telegram": {"token_set": false, "chats": []}, "webhooks": []}`, put(`{}`))
	put(`{"telegram": {"token": " 1:abc\n", "chats": [{"id": -100123, "thread_id": 7, "projects": ["shop"]}]}, "events": {"done": false}}`)
	put(`{"webhooks": [{"url": "http://127.0.0.1:1/hook", "secret": "hush"}], "events": {"stale": false}}`)
	const whole = `{"events": {"review": true, "question": true, "done": false, "stale": false},
		"telegram": {"token_set": true, "chats": [{"id": -100123, "thread_id": 7, "projects": ["shop"]}]}, "webhooks": [{"url": "http://127.0.0.1:1/hook"}]}`
	assert.JSONEq(t, whole, put(`{"telegram": {}}`))
	assert.JSONEq(t, whole, put(whole), "what was read can be sent back")
	assert.Contains(t, put(`{"telegram": {"token": "", "chats": []}, "webhooks": []}`), `"telegram":{"token_set":false,"chats":[]},"webhooks":[]`)

	everything := w.Key("all", account.KeyScopes()...)
	for _, method := range []string{http.MethodGet, http.MethodPut} {
		assert.Equal(t, http.StatusForbidden, w.Request(everything, method, settingsPath, "").Status)
	}
	assert.Equal(t, http.StatusForbidden, w.Request(everything, http.MethodPost, settingsPath+"/test", "").Status)
}

func TestBadSettingsAreRefusedByNameWithoutQuotingASecret(t *testing.T) {
	t.Parallel()
	w := StartWithBot(t)
	admin := w.Assistant(w.Person, account.ResourceAPI)
	before := w.Page(admin, settingsPath).Body
	for body, field := range map[string]string{
		`{"telegram": {"token": "1:hush/../x"}}`:                                 "telegram.token",
		`{"telegram": "1:hush"}`:                                                 "telegram",
		`{"telegram": {"chats": [{"thread_id": 7}]}}`:                            "telegram.chats[0].id",
		`{"telegram": {"chats": [{"id": 1}, {"id": 1}]}}`:                        "telegram.chats[1]",
		`{"telegram": {"chats": [{"id": 1, "projects": ["shpo"]}]}}`:             "telegram.chats[0].projects",
		`{"webhooks": {"secret": "hush"}}`:                                       "webhooks",
		`{"webhooks": [{"url": "file:///x", "secret": "hush"}]}`:                 "webhooks[0].url",
		`{"webhooks": [{"url": "http://a:hush@127.0.0.1:1", "secret": "s"}]}`:    "webhooks[0].url",
		`{"webhooks": [{"url": "http://127.0.0.1:1"}]}`:                          "webhooks[0].secret",
		`{"webhooks": [{"url": "http://127.0.0.1:1", "secret": "whsec_hush!"}]}`: "webhooks[0].secret",
		`{"events": {"finished": true}}`:                                         "events.finished",
	} {
		reply := w.Request(admin, http.MethodPut, settingsPath, body)
		assert.Equal(t, http.StatusUnprocessableEntity, reply.Status, body)
		assert.Contains(t, string(reply.Body), fmt.Sprintf(`"field":%q`, field))
		assert.NotContains(t, string(reply.Body), "hush")
	}
	assert.Equal(t, before, w.Page(admin, settingsPath).Body)
}

func TestSecretsAreNowhereInTheClear(t *testing.T) {
	t.Parallel()
	closed := httptest.NewServer(nil)
	closed.Close()
	w := Start(t, func(c *server.Config) { c.TelegramAPIURL = closed.URL })
	const hookSecret = "the-webhook's-secret"
	w.ConfigureNotices(`"telegram": {"token": %q, "chats": [{"id": 1}]}, "webhooks": [{"url": %q, "secret": %q}]`, telegramtest.Token, closed.URL, hookSecret)
	w.Task(HumanStage)
	w.Work()
	Eventually(t, "both are given up, and polling fails", func() bool {
		w.Exec("UPDATE river_job SET attempt = 299 WHERE kind = 'deliver' AND state IN ('available', 'retryable')")
		return w.Entries(workflow.KindUndelivered) == 2 && strings.Contains(w.Log.String(), "get updates")
	})
	w.AwaitDeliveries()

	seen := w.Log.String() + w.Post(w.Person, "/settings/test", nil).Text() + w.Post(w.Person, "/account/telegram", nil).Text() +
		Scalar[string](w, `SELECT string_agg(line, ' ') FROM (SELECT r::text FROM river_job r UNION ALL SELECT r::text FROM journal r UNION ALL
			SELECT r::text FROM destinations r UNION ALL SELECT r::text FROM notice_settings r) AS everything (line)`)
	assert.Contains(t, seen, "connection refused")
	for _, secret := range []string{telegramtest.Token, hookSecret} {
		assert.NotContains(t, seen, secret[5:])
		assert.NotContains(t, seen, hex.EncodeToString([]byte(secret)))
	}
}

func TestAMissingOrWrongSecretKeyIsNamedAndLosesNoNotice(t *testing.T) {
	t.Parallel()
	w := StartWithBot(t)
	w.Stop()
	keyless := w.Replica(func(c *server.Config) { c.SecretKey = "" })
	assert.Contains(t, Refused(keyless, workflow.Invalid, keyless.Queue.UpdateNoticeSettings, w.Person, `{"telegram": {"token": "1:a"}}`), "BATON_SECRET_KEY")
	keyless.Stop()

	wrong := w.Replica(func(c *server.Config) { c.SecretKey = base64.StdEncoding.EncodeToString(make([]byte, 32)) })
	wrong.Task(HumanStage)
	wrong.Work()
	Eventually(t, "the cause is shown", func() bool { return strings.Contains(chatHealth(wrong).LastError, "another BATON_SECRET_KEY") })
	wrong.ConfigureNotices(`"telegram": {"token": %q}`, telegramtest.Token)
	assert.Equal(t, []string{"Review needed"}, headlines(wrong, Group))
}

func TestThePanelSetsUpNoticesAndShowsTelegramsAnswer(t *testing.T) {
	t.Parallel()
	w := Start(t)
	post := func(path string, pairs ...string) string { return w.Post(w.Person, path, Form(pairs...)).Text() }
	settings := func() notify.NoticeSettings { return Do(w, w.Queue.NoticeSettings, w.Person, `{}`) }
	assert.Contains(t, post("/settings/test"), "nowhere to send a test")
	post("/settings/bot", "telegram.token", "1:wrong")
	assert.Contains(t, post("/settings/chats/invite"), "401 Unauthorized")
	post("/settings/bot", "telegram.token", telegramtest.Token)

	start := strings.Replace(w.Invitation(w.Person, "/settings/chats/invite"), " ", "@"+telegramtest.Username+" ", 1)
	assert.Contains(t, w.TellBot(7, telegramtest.Message{Chat: Group, Thread: 9, Text: start}), "notices now come here")
	assert.Contains(t, w.TellBot(7, telegramtest.Message{Chat: -5, Text: start}), "has been used")
	post("/settings/chats", "id", fmt.Sprint(Group), "thread_id", "9", "projects", "shop")
	assert.Equal(t, []notify.ChatSettings{{ChatFields: notify.ChatFields{ID: Group, ThreadID: 9, Title: "The <team>", Projects: []string{"shop"}}}}, settings().Telegram.Chats)

	assert.Contains(t, post("/settings/test"), "The test reached the chat The <team>, topic 9")
	assert.Contains(t, w.AwaitMessage(Group, 2).Text, "Test from Baton")
	w.Telegram.Break(Group, telegramtest.Blocked)
	assert.Contains(t, post("/settings/test"), "403 Forbidden: bot was blocked by the user")

	assert.Contains(t, post("/settings/webhooks", "url", "http://127.0.0.1:1/a"), "whsec_")
	assert.NotContains(t, w.Page(w.Person, "/settings").Text(), "whsec_")
	assert.Len(t, settings().Webhooks, 1)
	post("/settings/webhooks", "known", "http://127.0.0.1:1/a", "remove", "yes")
	post("/settings/chats", "id", fmt.Sprint(Group), "thread_id", "9", "remove", "yes")
	w.Post(w.Person, "/settings/events", url.Values{"events": {"review", "stale"}})
	assert.Equal(t, notify.Config{BotToken: []byte{}, Muted: []workflow.NoticeEvent{"question", "done"}}.Settings(), settings())

	reviewer := w.SignIn(w.Account("reviewer", account.MayReview))
	for _, path := range []string{"events", "bot", "chats", "chats/invite", "webhooks", "test"} {
		assert.Equal(t, "forbidden", w.Post(reviewer, "/settings/"+path, nil).Outcome(), path)
	}
}

func TestReplacingTheTokenLosesNoNoticeAndAWrongOneIsSaid(t *testing.T) {
	t.Parallel()
	w := StartWithBot(t)
	page := w.Post(w.Person, "/settings/bot", Form("telegram.token", "123:mistyped")).Text()
	assert.Contains(t, page, "Unauthorized")
	assert.NotContains(t, page, "mistyped")
	w.Task(HumanStage)
	w.Work()
	w.ConfigureNotices(`"telegram": {"token": ""}`)
	Eventually(t, "the cause is shown", func() bool { return strings.Contains(chatHealth(w).LastError, "no token") })
	w.ConfigureNotices(`"telegram": {"token": %q}`, telegramtest.Token)
	assert.Equal(t, []string{"Review needed"}, headlines(w, Group))
}
