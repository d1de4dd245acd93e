// Package panel is the transport for people: pages and forms that work without JavaScript and load nothing from elsewhere.
package panel

import (
	"log/slog"
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/notify/jobs"
	"github.com/batonqueue/baton/internal/service"
	"github.com/batonqueue/baton/internal/transport/telegrambot"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	// SetupPath creates the first admin, with the query parameter token.
	SetupPath = "/setup"
	// EntryPath signs in with a one-time token, and goes on to next.
	EntryPath = "/enter"

	// contentPolicy is the content security policy of the pages that lead back to an OAuth client. It leaves out
	// form-action, which Chrome also applies to the redirect after a form. All other pages get strictPolicy.
	contentPolicy    = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"
	strictPolicy     = contentPolicy + "; form-action 'self'"
	signInsPerMinute = 120
)

type panel struct {
	queue      *service.Service
	auth       *auth.Auth
	deliveries *jobs.DeliveryWorker
	bot        *telegrambot.Bot
	log        *slog.Logger
	public     *url.URL
	origins    *http.CrossOriginProtection
}

// Handler serves every page.
func Handler(queue *service.Service, credentials *auth.Auth, deliveries *jobs.DeliveryWorker, bot *telegrambot.Bot, log *slog.Logger) http.Handler {
	p := &panel{queue: queue, auth: credentials, deliveries: deliveries, bot: bot, log: log, origins: http.NewCrossOriginProtection()}
	// The server has checked its public URL. Behind a proxy that rewrites Host, older browsers are known by it alone.
	p.public, _ = url.Parse(credentials.Issuer)
	_ = p.origins.AddTrustedOrigin(credentials.Issuer)

	router := chi.NewRouter()
	router.Use(middleware.GetHead, middleware.SetHeader("Content-Security-Policy", strictPolicy), middleware.SetHeader("Referrer-Policy", "same-origin"))
	router.Get("/static/*", serveStatic)
	router.NotFound(p.handle(func(*request) error { return workflow.Refuse(workflow.NotFound, "there is no such page") }))

	limit := auth.LimitByAddress(signInsPerMinute, p.handle(func(*request) error {
		return workflow.Refuse(workflow.RateLimited, "too many tries from your address; wait a minute")
	}))
	router.Get("/login", p.handle(signInPage))
	router.With(limit).Post("/login", p.handle(form(signIn, signInPage)))
	router.With(limit).Get(EntryPath, p.handle(enter))
	router.Get(SetupPath, p.handle(setupPage))
	router.With(limit).Post(SetupPath, p.handle(form(setUp, setupPage)))
	p.mountPages(router)
	return router
}

// mountPages adds the pages that need a sign-in. Each form names the page that is shown again if it is refused.
func (p *panel) mountPages(router chi.Router) {
	get := func(path string, page handler) { router.Get(path, p.handle(signedIn(page))) }
	post := func(path string, do, page handler) { router.Post(path, p.handle(signedIn(form(do, page)))) }
	both := func(path string, do, page handler) {
		get(path, page)
		post(path, do, page)
	}

	get("/", homePage)
	get("/tasks", tasksPage)
	both("/tasks/new", createTask, newTaskPage)
	get("/tasks/{task}", taskPage)
	get("/tasks/{task}/journal", journalPage)
	both("/tasks/{task}/edit", editTask, editTaskPage)
	post("/tasks/{task}/{move}", moveTask, taskPage)
	post("/tasks/{task}/stages/{stage}/{move}", moveStage, taskPage)

	get("/projects", projectsPage)
	both("/projects/new", createProject, newProjectPage)
	both("/projects/{project}/settings", editProject, projectPage)
	post("/projects/{project}/state", setProjectState, projectsPage)

	get("/agents", agentsPage)
	both("/keys", createKey, keysPage)
	post("/keys/{key}/revoke", revokeKey, keysPage)
	both("/people", createPerson, peoplePage)
	both("/people/{user}", editPerson, personPage)

	get("/settings", noticesPage)
	post("/settings/events", setEvents, noticesPage)
	post("/settings/bot", setBotToken, noticesPage)
	post("/settings/chats/invite", inviteChat, noticesPage)
	post("/settings/chats", editChat, noticesPage)
	post("/settings/webhooks", editWebhook, noticesPage)
	post("/settings/test", testNotices, noticesPage)

	get("/account", accountPage)
	post("/account/password", changePassword, accountPage)
	post("/account/end", endCredential, accountPage)
	post("/account/telegram", linkTelegram, accountPage)
	post("/account/telegram/unlink", unlinkTelegram, accountPage)
	post("/logout", signOut, accountPage)
	both(auth.AuthorizePath, decideConsent, consentPage)
}
