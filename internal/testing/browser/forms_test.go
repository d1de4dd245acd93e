//go:build browser

package browser

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/account"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/telegramtest"
	"github.com/batonqueue/baton/internal/workflow"
)

// formCase is one form of the panel, filled in once.
type formCase struct {
	name  string
	given func(*World)
	// The person opens path and these folds, types texts and secrets (labels and values in turn), and presses the button.
	path                  string
	folds, texts, secrets []string
	tick, button          string
	// file is the path of a file to choose.
	file string
	// changesCookie marks a form whose answer begins or ends a sign-in.
	changesCookie bool
	// shows is a pattern for the page that follows, and once a condition in SQL that holds if the form had its effect exactly once.
	shows, once string
	// meanwhile is what a second person does before the button is pressed. Then the form is refused with refusal,
	// or if that is empty has its effect. Either way undisturbed holds.
	meanwhile            func(*World)
	refusal, undisturbed string
}

func entries(kind, count string) string {
	return "(SELECT count(*) = " + count + " FROM journal WHERE kind = '" + kind + "')"
}

func list(texts ...string) []string { return texts }

func draft(w *World) {
	Do(w, w.Queue.CreateTask, w.Manager, `{"project": "shop", "title": "Draft", "stages": [{"title": "first"}]}`)
}
func claimed(w *World) {
	w.Task(`"stages": [{"title": "first", "review_mode": "human"}, {"title": "second"}]`)
	w.Claim()
}
func reported(w *World) {
	w.Task(`"stages": [{"title": "first", "review_mode": "human"}, {"title": "second"}]`)
	w.Work()
}
func asked(w *World)    { w.Task(OneStage); w.Ask(w.Claim(), "Which?", "This", "That") }
func archive(w *World)  { w.Configure(`"archived": true`) }
func withBot(w *World)  { w.ConfigureNotices(`"telegram": {"token": %q}`, telegramtest.Token) }
func withChat(w *World) { withBot(w); w.ConfigureNotices(`"telegram": {"chats": [{"id": %d}]}`, Group) }
func withHook(w *World) {
	w.ConfigureNotices(`"webhooks": [{"url": "http://127.0.0.1:1/a", "secret": "s"}]`)
}

func landingTask(scene LandingScene) func(*World) { return func(w *World) { w.TaskThatIs(scene) } }

// colleague signs in a second person, who has every permission.
func colleague(w *World) Caller { return w.SignIn(w.Account("colleague", account.Permissions()...)) }

func sendBack(w *World) {
	Do(w, w.Queue.Rework, colleague(w), `{"stage": 1, "attempt": 1, "remarks": "Again."}`)
}

func answerAndAskAgain(w *World) {
	Do(w, w.Queue.Unblock, colleague(w), `{"stage": 1, "answer": "Neither."}`)
	w.Ask(w.Claim(), "What then?", "This")
}

var formCases = slices.Concat(planFormCases, guardFormCases, []formCase{
	{name: "new task", path: "/tasks/new?project=shop", texts: list("Title", "Export", "Spec", "As CSV.", "Stage title", "Build"), button: "Save and queue",
		shows: "created the task", once: entries("create", "1"),
		meanwhile: archive, refusal: "Project shop is archived", undisturbed: entries("create", "0")},
	{name: "edit a task", given: draft, path: "/tasks/1/edit", texts: list("Title", "Mine", "Brief", "My brief."), button: "Save",
		shows: "Mine", once: "(SELECT count(*) = 1 FROM journal WHERE kind = 'edit' AND actor_name = 'owner')",
		meanwhile: func(w *World) {
			Do(w, w.Queue.UpdateTask, colleague(w), `{"task": 1, "spec": "Theirs.", "stages": [{"id": 1}, {"title": "added"}]}`)
		}, undisturbed: "(SELECT spec = 'Theirs.' FROM tasks) AND (SELECT count(*) = 2 FROM stages)"},
	{name: "queue", given: draft, path: "/tasks/1", button: "Queue it", shows: "queued the task", once: entries("ready", "1")},
	{name: "upload a file", given: func(w *World) { w.Task(OneStage) }, path: "/tasks/1", file: "doc.go", button: "Upload",
		shows: "Added the input .doc.go", once: entries("edit", "1"),
		meanwhile: func(w *World) { w.Claim() }, refusal: "inputs cannot change while stage 1 is in progress", undisturbed: "NOT EXISTS (SELECT FROM files)"},
	{name: "remove a file", given: func(w *World) { w.PutInput(w.Task(OneStage), "notes.md", "Old.") }, path: "/tasks/1", button: "Remove",
		shows: "Deleted the input .notes.md", once: "NOT EXISTS (SELECT FROM files)",
		meanwhile: func(w *World) {
			w.PutInput(&workflow.Task{TaskHeader: workflow.TaskHeader{ID: 1}}, "notes.md", "Newer.")
		},
		refusal: "no file 1", undisturbed: "EXISTS (SELECT FROM files)"},
	{name: "comment", given: draft, path: "/tasks/1", texts: list("Add a comment", "A thought."), button: "Comment", shows: "A thought", once: entries("comment", "1")},
	{name: "cancel a task", given: claimed, path: "/tasks/1", folds: list("Cancel task"), texts: list("Reason", "Not needed."), button: "Cancel this task",
		shows: "cancelled the task", once: "(SELECT count(*) = 1 FROM journal WHERE kind = 'cancel' AND stage_id IS NULL)",
		meanwhile: func(w *World) { Do(w, w.Queue.CancelTask, colleague(w), `{"task": 1}`) }, refusal: "cancelled", undisturbed: "true"},
	{name: "accept", given: reported, path: "/tasks/1", texts: list("Remarks", "Fine."), button: "Accept", shows: "accepted stage 1", once: entries("accept", "1"),
		meanwhile: func(w *World) { sendBack(w); w.Ask(w.Claim(), "How?") }, refusal: "meanwhile colleague sent a stage back", undisturbed: entries("accept", "0")},
	{name: "accept as it is", given: func(w *World) {
		reported(w)
		Do(w, w.Queue.Rework, w.Person, `{"stage": 1, "attempt": 1, "remarks": "No."}`)
		w.Ask(w.Claim(), "How?")
	},
		path: "/tasks/1", texts: list("Remarks", "It will do."), button: "Accept as it is", shows: "accepted stage 1", once: entries("accept", "1"),
		meanwhile: answerAndAskAgain, refusal: "meanwhile colleague answered", undisturbed: entries("accept", "0")},
	{name: "send back", given: reported, path: "/tasks/1", texts: list("Remarks", "Quote it."), button: "Send back", shows: "sent back stage 1", once: entries("rework", "1"),
		meanwhile: func(w *World) { Do(w, w.Queue.Accept, colleague(w), `{"stage": 1, "attempt": 1}`) }, refusal: "meanwhile colleague accepted a stage", undisturbed: entries("rework", "0")},
	{name: "answer", given: asked, path: "/tasks/1", texts: list("Your answer", "Both."), button: "Answer", shows: "answered for stage 1", once: entries("unblock", "1"),
		meanwhile: answerAndAskAgain, refusal: "meanwhile colleague answered", undisturbed: entries("unblock", "1")},
	{name: "pick an option", given: asked, path: "/tasks/1", texts: list("Your answer", "It is safer."), button: "That", shows: `That\s+It is safer`, once: entries("unblock", "1")},
	{name: "release", given: claimed, path: "/tasks/1", folds: list("Release"), button: "Release the stage", shows: "released stage 1", once: entries("release", "1"),
		meanwhile: func(w *World) { Do(w, w.Queue.Release, colleague(w), `{"stage": 1}`); w.Claim() }, refusal: "claimed again", undisturbed: entries("release", "1")},
	{name: "stop and redirect", given: claimed, path: "/tasks/1", folds: list("Stop and redirect"), texts: list("What to do instead", "Keep the old API."),
		button: "Stop the agent and send this", shows: "Keep the old API", once: entries("release", "1"),
		meanwhile: func(w *World) { Do(w, w.Queue.Release, colleague(w), `{"stage": 1}`); w.Claim() }, refusal: "claimed again", undisturbed: entries("release", "1")},
	{name: "cancel a stage", given: reported, path: "/tasks/1", folds: list("1. first", "Cancel stage"), texts: list("Reason", "Skip it."), button: "Cancel this stage",
		shows: "cancelled stage 1", once: entries("cancel", "1"),
		meanwhile: sendBack, refusal: "meanwhile colleague sent a stage back", undisturbed: entries("cancel", "0")},
	{name: "roll back", given: func(w *World) { w.Task(`"stages": [{"title": "first"}]`); w.Accept(w.Work()) },
		path: "/tasks/1", folds: list("1. first", "Roll back"), texts: list("What has to change", "Use tabs."), button: "Roll back to this stage",
		shows: "rolled back stage 1", once: entries("rollback", "1"),
		meanwhile: func(w *World) {
			Do(w, w.Queue.Rollback, colleague(w), `{"stage": 1, "remarks": "Redo."}`)
			w.Accept(w.Work())
		},
		refusal: "meanwhile colleague rolled it back", undisturbed: entries("rollback", "1")},
	{name: "follow up", given: landingTask(OnTheBase), path: "/tasks/1", folds: list("Follow up"), texts: list("What to change", "Add a header row."),
		button: "Queue the follow-up", shows: "Follow-up: Export", once: entries("create", "2"),
		meanwhile: archive, refusal: "Project shop is archived", undisturbed: entries("create", "1")},
	{name: "accept a repair", given: landingTask(RepairInReview), path: "/tasks/1", texts: list("Remarks", "Fine."), button: "Accept",
		shows: "accepted the repair", once: entries("accept", "2"),
		meanwhile: func(w *World) { Do(w, w.Queue.Rework, colleague(w), `{"stage": 2, "attempt": 1, "remarks": "No."}`) },
		refusal:   "meanwhile colleague sent a stage back", undisturbed: entries("accept", "1")},
	{name: "land after all", given: landingTask(ProposalClosed), path: "/tasks/1", button: "Land it", shows: "answered for the landing", once: entries("unblock", "1")},
	{name: "finish without landing", given: landingTask(WaitingToLand), path: "/tasks/1", folds: list("2. Land", "Finish without landing"),
		texts: list("Reason", "I merged it."), button: "Finish this task without landing", shows: "which Baton has not landed", once: entries("cancel", "1")},

	{name: "new project", path: "/projects/new", texts: list("Short name", "docs", "Rules", "Be brief."), button: "Create project",
		shows: "No tasks yet", once: "(SELECT count(*) = 2 FROM projects)",
		meanwhile: func(w *World) { Do(w, w.Queue.CreateProject, colleague(w), `{"slug": "docs"}`) }, refusal: "docs", undisturbed: "(SELECT bool_and(rules = '') FROM projects)"},
	{name: "project settings", path: "/projects/shop/settings", texts: list("Title", "The shop"), button: "Save", shows: "The shop", once: "(SELECT title = 'The shop' FROM projects)",
		meanwhile: func(w *World) {
			Do(w, w.Queue.UpdateProject, colleague(w), `{"project": "shop", "rules": "Theirs.", "max_active": 2, "policy": {"human_review": "direct"}}`)
		}, undisturbed: "(SELECT rules = 'Theirs.' AND max_active = 2 AND p::text LIKE '%direct%' FROM projects p)"},
	{name: "landing policy", path: "/projects/shop/settings", texts: list("Landing checks", "test, lint"), button: "Save",
		shows: "Pause", once: "(SELECT landing_checks = '{test,lint}' FROM projects)",
		meanwhile: func(w *World) {
			Do(w, w.Queue.UpdateProject, colleague(w), `{"project": "shop", "policy": {"landing": "merge", "landing_method": "merge_commit", "repairs": "person"}}`)
		}, undisturbed: "(SELECT landing = 'merge' AND landing_method = 'merge_commit' AND repairs = 'person' FROM projects)"},
	{name: "pause", path: "/projects", button: "Pause", shows: "Resume", once: "(SELECT paused FROM projects)"},
	{name: "archive", path: "/projects/shop/settings", folds: list("Archive"), button: "Archive this project", shows: "Restore", once: "(SELECT archived FROM projects)"},
	{name: "delete a project", given: func(w *World) { draft(w); archive(w) }, path: "/projects/shop/settings", folds: list("Delete"), button: "Delete shop for good",
		shows: "The project is deleted", once: "NOT EXISTS (SELECT FROM projects)",
		meanwhile: func(w *World) { w.Configure(`"archived": false`); draft(w); archive(w) }, refusal: "changed this project after you opened it", undisturbed: "EXISTS (SELECT FROM tasks)"},

	{name: "create a key", path: "/keys", texts: list("Name", "night"), button: "Create key", shows: `baton_\w{30}`, once: "(SELECT count(*) = 1 FROM keys WHERE name = 'night')"},
	{name: "revoke a key", path: "/keys", folds: list("Revoke"), button: "Revoke reviewer", shows: "Revoked", once: "(SELECT count(revoked_at) = 1 FROM keys)"},
	{name: "add a person", path: "/people", texts: list("Name", "Member", "Email", "colleague@example.com"), secrets: list("First password", Password), button: "Add person",
		shows: "Member", once: "(SELECT count(*) = 2 FROM people)",
		meanwhile: func(w *World) { colleague(w) }, refusal: "“Email” colleague@example.com already has an account", undisturbed: "true"},
	{name: "edit a person", given: func(w *World) { w.Account("member", account.MayAdmin) }, path: "/people/2", texts: list("Name", "Corrected"), button: "Save",
		shows: "Corrected", once: "(SELECT name = 'Corrected' FROM people WHERE id = 2)",
		meanwhile: func(w *World) {
			Do(w, w.Auth.UpdatePerson, colleague(w), `{"user": 2, "disabled": true, "permissions": ["tasks.view"]}`)
		},
		undisturbed: "(SELECT disabled AND permissions = '{tasks.view}' FROM people WHERE id = 2)"},

	{name: "bot token", path: "/settings", secrets: list("Bot token", telegramtest.Token), button: "Save the token",
		shows: "@" + telegramtest.Username, once: "(SELECT bot_token IS NOT NULL FROM notice_settings)"},
	{name: "remove the token", given: withBot, path: "/settings", folds: list("Change the bot", "Remove"), button: "Remove the token",
		shows: "BotFather", once: "(SELECT bot_token IS NULL FROM notice_settings)"},
	{name: "add a chat", given: withBot, path: "/settings", button: "Add a chat", shows: "/start@", once: "(SELECT count(*) = 1 FROM one_time_links WHERE purpose = 'telegram_chat')"},
	{name: "a chat's projects", given: withChat, path: "/settings", folds: list("All projects"), tick: "shop", button: "Save projects",
		shows: "Only shop", once: "(SELECT projects = '{shop}' FROM destinations)",
		meanwhile: func(w *World) { w.ConfigureNotices(`"telegram": {"chats": []}`) }, refusal: "removed that chat", undisturbed: "NOT EXISTS (SELECT FROM destinations)"},
	{name: "remove a chat", given: withChat, path: "/settings", folds: list("Remove"), button: "Remove this chat", shows: "Now add the chat", once: "NOT EXISTS (SELECT FROM destinations)"},
	{name: "add a webhook", path: "/settings", secrets: list("Address", "http://127.0.0.1:1/b"), button: "Add a webhook",
		shows: "whsec_", once: "(SELECT count(*) = 1 FROM destinations WHERE address LIKE '%/b')",
		meanwhile: withHook, undisturbed: "(SELECT count(*) = 2 FROM destinations)"},
	{name: "remove a webhook", given: withHook, path: "/settings", folds: list("Remove"), button: "Remove this webhook", shows: "Saved", once: "NOT EXISTS (SELECT FROM destinations)"},
	{name: "events", path: "/settings", tick: "done", button: "Save events", shows: "Saved", once: "(SELECT 'done' = ANY (muted) FROM notice_settings)",
		meanwhile: func(w *World) { w.ConfigureNotices(`"events": {"stale": false}`) }, undisturbed: "(SELECT 'stale' = ANY (muted) FROM notice_settings)"},
	{name: "the digest's schedule", path: "/settings", texts: list("Time zone", "Europe/Berlin"), button: "Save the schedule", shows: "Saved",
		once:        "(SELECT time_zone = 'Europe/Berlin' FROM notice_settings)",
		meanwhile:   func(w *World) { w.ConfigureNotices(`"digest": {"enabled": true, "hour": 6}`) },
		undisturbed: "(SELECT digest_hour = 6 AND digest_due_at IS NOT NULL FROM notice_settings)"},
	{name: "send a test", given: withHook, path: "/settings", button: "Send a test", shows: "did not reach", once: "(SELECT failed_at IS NOT NULL FROM destinations)"},

	{name: "change password", changesCookie: true, path: "/account", secrets: list("Current password", Password, "New password", "another password"), button: "Change password",
		shows: "Your password is changed", once: "(SELECT count(*) = 1 FROM live_sign_ins)"},
	{name: "end a sign-in", path: "/account", button: "End", shows: "This one", once: "(SELECT count(*) = 1 FROM sign_ins)"},
	{name: "disconnect", given: func(w *World) { w.Assistant(w.Person, account.ResourceMCP) }, path: "/account", button: "Disconnect",
		shows: "Connected assistants", once: "NOT EXISTS (SELECT FROM grants)"},
	{name: "link Telegram", given: withBot, path: "/account", button: "Link Telegram",
		shows: "Open Telegram", once: "(SELECT count(*) = 1 FROM one_time_links WHERE purpose = 'telegram_account')"},
	{name: "unlink Telegram", given: func(w *World) { withBot(w); w.LinkTelegram(w.Person, 7) }, path: "/account", button: "Unlink",
		shows: "Link Telegram", once: "NOT EXISTS (SELECT FROM telegram_accounts)"},
	{name: "sign out", changesCookie: true, path: "/account", button: "Sign out", shows: "Forgot it", once: "(SELECT count(*) = 1 FROM sign_ins)"},
	{name: "sign in", changesCookie: true, path: "/login", secrets: list("Email", "owner@example.com", "Password", Password), button: "Sign in",
		shows: "Waiting for you", once: "(SELECT count(*) = 3 FROM sign_ins)"},
})

// formTrial is one try of a form, in a world of its own.
type formTrial struct {
	formCase
	tab
	w       *World
	network *slowNetwork
}

// tryForms runs try for each of the cases, with its form filled in. They share one browser, which is slow to start.
func tryForms(t *testing.T, browser tab, cases []formCase, try func(formTrial)) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			w := Start(t)
			if c.given != nil {
				c.given(w)
			}
			f := formTrial{c, tab{t, browser.ctx}, w, startSlowNetwork(w)}
			name, secret, _ := strings.Cut(w.SignIn("owner@example.com").Cookie, "=")
			_, err := chromedp.Call(f.ctx, network.SetCookie, network.SetCookieParams{Name: name, Value: secret, URL: w.URL})
			require.NoError(t, err)
			f.open(f.network.URL + c.path)
			f.unfold(c.folds...)
			for pair := range slices.Chunk(slices.Concat(c.texts, c.secrets), 2) {
				f.fill(pair[0], pair[1])
			}
			if c.tick != "" {
				f.do(chromedp.Click(chromedp.CSS(`[type=checkbox][value="` + c.tick + `"]`)))
			}
			if c.file != "" {
				f.choose(c.file)
			}
			try(f)
		})
	}
}

func (f formTrial) requireHolds(condition string) {
	f.t.Helper()
	require.True(f.t, Scalar[bool](f.w, "SELECT "+condition), condition)
}

// requireDoneOnce checks the form's effect and the page that says so.
func (f formTrial) requireDoneOnce() {
	f.t.Helper()
	require.Empty(f.t, f.refusalShown())
	require.Regexp(f.t, f.shows, f.text())
	f.requireHolds(f.once)
}

func (f formTrial) requireTextsKept() {
	f.t.Helper()
	for pair := range slices.Chunk(f.texts, 2) {
		require.Contains(f.t, f.typed(), pair[1])
	}
}

// reopen opens the address in the bar anew, as a bookmark would.
func (b tab) reopen() {
	b.open(evaluate[string](b, "location.origin + location.pathname + location.search"))
}

func (b tab) storage() string {
	return evaluate[string](b, "JSON.stringify([localStorage, sessionStorage])")
}

func TestEveryFormActsOnceOnADoubleClick(t *testing.T) {
	t.Parallel()
	// Each form meets one of the delays, and a form that changes the cookie meets all.
	browser, delays := openTab(t, "about:blank"), []delay{slowRequest, slowReply, slowNextPage}
	for turn, delay := range delays {
		var cases []formCase
		for i, c := range formCases {
			if c.changesCookie || i%len(delays) == turn {
				cases = append(cases, c)
			}
		}
		t.Run(string(delay), func(t *testing.T) {
			tryForms(t, browser, cases, func(f formTrial) {
				f.network.doubleClick(f.tab, f.button, delay)
				f.requireDoneOnce()
				assert.NotContains(f.t, f.storage(), "draft", "what was saved is no draft")
				f.do(chromedp.Reload())
				f.requireDoneOnce()
			})
		})
	}
}

func TestEveryFormWorksWithoutJavaScript(t *testing.T) {
	t.Parallel()
	browser := openTab(t, "about:blank")
	_, err := chromedp.Call(browser.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	require.NoError(t, err)
	tryForms(t, browser, formCases, func(f formTrial) {
		f.press(f.button)
		f.requireDoneOnce()
		assert.Equal(f.t, "[{},{}]", f.storage(), "no script ran")
	})
}

func TestEveryFormRespectsASecondPerson(t *testing.T) {
	t.Parallel()
	cases := slices.DeleteFunc(slices.Clone(formCases), func(c formCase) bool { return c.meanwhile == nil })
	tryForms(t, openTab(t, "about:blank"), cases, func(f formTrial) {
		f.meanwhile(f.w)
		f.press(f.button)
		f.requireHolds(f.undisturbed)
		if f.refusal == "" {
			f.requireDoneOnce()
			return
		}
		require.Contains(f.t, f.refusalShown(), f.refusal)
		f.requireTextsKept()
		f.reopen()
		require.Equal(f.t, f.path, evaluate[string](f.tab, "location.pathname + location.search"))
		f.requireTextsKept()
	})
}

func TestEveryFormKeepsItsTextButNoSecretUntilSigningOut(t *testing.T) {
	t.Parallel()
	cases := slices.DeleteFunc(slices.Clone(formCases), func(c formCase) bool { return len(c.texts)+len(c.secrets) == 0 || c.path == "/login" })
	tryForms(t, openTab(t, "about:blank"), cases, func(f formTrial) {
		for pair := range slices.Chunk(f.secrets, 2) {
			assert.NotContains(f.t, f.storage(), pair[1])
		}
		f.w.Exec("DELETE FROM sign_ins")
		f.press(f.button)
		require.Contains(f.t, f.refusalShown(), "not signed in")
		f.requireTextsKept()

		f.open(f.network.URL + f.path)
		f.signIn()
		f.requireTextsKept()

		f.open(f.network.URL + "/account")
		f.press("Sign out")
		assert.Equal(f.t, "[{},{}]", f.storage())
	})
}

func TestAClashShowsBothValuesAndSavingAgainKeepsOnlyMyChange(t *testing.T) {
	w := Start(t)
	draft(w)
	b := signedInTab(w, "/tasks/1/edit")
	b.fill("Title", "My title")
	Do(w, w.Queue.UpdateTask, colleague(w), `{"task": 1, "title": "Their title", "spec": "Their spec."}`)
	b.reopen()
	b.requireText("You typed this earlier")
	b.checkAccessibility("draft")

	b.press("Save")
	b.requireText("Their title")
	assert.Equal(t, "My title", b.valueOf("Title"))
	b.checkAccessibility("clash")
	b.press("Save")
	assert.Equal(t, "My title, Their spec.", Scalar[string](w, "SELECT title || ', ' || spec FROM tasks"))
}

func TestRemarksSurviveOtherFormsAndLinks(t *testing.T) {
	w := Start(t)
	reported(w)
	b := signedInTab(w, "/tasks/1")
	const remarks = "Line one\nLine two"
	b.fill("Remarks", remarks)
	b.fill("Add a comment", "Looking now.")
	b.press("Comment")
	assert.Equal(t, []string{remarks, ""}, b.typed())

	sendBack(w)
	w.Ask(w.Claim(), "Which?", "This")
	b.waitForText("This stage has moved on")
	b.press("Show it as it is now")
	assert.Equal(t, remarks, b.valueOf("Remarks"))
	b.press("This")
	assert.Equal(t, remarks, b.valueOf("Remarks, which was not saved"))
	b.checkAccessibility("unsaved")
	b.click("button", "Discard")
	b.reopen()
	assert.Equal(t, []string{"", ""}, b.typed(), "only the fields for files and for a comment")
}

func TestNoCardWithADecisionIsSwapped(t *testing.T) {
	w := Start(t)
	w.Task(`"stages": [{"title": "first"}, {"title": "gate", "review_mode": "human"}]`)
	stage := w.Work()
	b := signedInTab(w, "/tasks/1")
	b.click("h2", "An agent will review stage 1: first")
	w.Accept(stage)
	w.Work()
	b.waitForText("reported on stage 2")
	b.requireText("An agent will review stage 1")
	b.press("Accept")
	assert.Contains(t, b.refusalShown(), "meanwhile reviewer accepted a stage")
	assert.Equal(t, "review", Scalar[string](w, "SELECT status FROM tasks"))

	w.Task(OneStage)
	w.Claim()
	b.open(w.URL + "/tasks/2")
	b.unfold("Release")
	Do(w, w.Queue.Release, colleague(w), `{"stage": 3}`)
	Do(w, w.Queue.Claim, w.Worker, `{"agent": "healthy"}`)
	b.waitForText("healthy claimed")
	b.requireText("This stage has moved on")
	b.press("Release the stage")
	assert.Contains(t, b.refusalShown(), "claimed again")
}

func TestBackAfterSigningOutShowsTheSignInPage(t *testing.T) {
	w := Start(t)
	b := signedInTab(w, "/keys")
	b.fill("Name", "night")
	b.press("Create key")
	b.press("owner")
	b.press("Sign out")
	for _, page := range []string{"%2Faccount", "%2Fkeys%3Fresult"} {
		evaluate[bool](b, "setTimeout(() => history.back()); true")
		Eventually(t, "Back leads to the sign-in page", func() bool {
			address, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("location.href"))
			return strings.Contains(address, "/login?next="+page)
		})
	}
}

func TestTheFirstAccountIsCreatedOnADoubleClick(t *testing.T) {
	w := Empty(t)
	network := startSlowNetwork(w)
	b := openTab(t, strings.Replace(w.SetupURL, w.URL, network.URL, 1))
	b.fill("Name", "Owner")
	b.fill("Email", "owner@example.com")
	b.fill("Password", Password)
	network.doubleClick(b, "Create account", slowReply)
	b.requireText("Waiting for you")
}
