// Package panel is the transport for people: pages and forms that work without JavaScript and load nothing from elsewhere.
package panel

import (
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/jobs"
	"github.com/batonqueue/baton/internal/service"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/transport/telegrambot"
)

const (
	// SetupPath creates the first admin, with the query parameter token.
	SetupPath = "/setup"
	// EntryPath signs in with a one-time token, and goes on to next.
	EntryPath = "/enter"

	// contentPolicy is the content security policy of the pages that lead back to an OAuth client. It leaves out
	// form-action, which Chrome also applies to the redirect after a form. All other pages get strictPolicy.
	contentPolicy    = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; frame-src 'self'; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"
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
	router.NotFound(p.handle(func(*request) error { return refusal.New(refusal.NotFound, "there is no such page") }))

	limit := auth.LimitByAddress(signInsPerMinute, p.handle(func(*request) error {
		return refusal.New(refusal.RateLimited, "too many tries from your address; wait a minute")
	}))
	router.Get("/login", p.handle(signInPage))
	router.With(limit).Post("/login", p.handle(submit(signIn, signInPage)))
	router.With(limit).Get(EntryPath, p.handle(enter))
	router.Get(SetupPath, p.handle(setupPage))
	router.With(limit).Post(SetupPath, p.handle(submit(setUp, setupPage)))
	p.mountPages(router)
	return router
}

var pathParam = regexp.MustCompile(`{\w+}`)

// mountPages adds the pages that need a sign-in, each with its forms. A form's page is shown again if the form is refused,
// and is where its address leads when it is opened.
func (p *panel) mountPages(router chi.Router) {
	type forms map[string]handler
	mount := func(pattern string, page handler, posts forms) {
		address := func(req *request) string {
			return pathParam.ReplaceAllStringFunc(pattern, func(name string) string { return url.PathEscape(req.param(strings.Trim(name, "{}"))) })
		}
		router.Get(pattern, p.handle(signedIn(page)))
		for path, do := range posts {
			serve := signedIn(submit(do, page))
			if path == "" {
				router.Post(pattern, p.handle(serve))
				continue
			}
			router.Get(path, p.handle(func(req *request) error { return req.redirect(address(req), nil) }))
			router.Post(path, p.handle(func(req *request) error {
				req.address = address(req)
				return serve(req)
			}))
		}
	}

	mount("/", unlessUnchanged(queueStamp, homePage), forms{"/notes/{note}/draft": draftNote, "/seen": markSeen, "/pause": pauseAll})
	mount("/tasks", unlessUnchanged(queueStamp, tasksPage), forms{"": actOnSelection})
	mount(newPlanPath, newPlanPage, forms{"": createPlan})
	mount("/tasks/new", newTaskPage, forms{"": createTask})
	mount("/tasks/{task}", unlessUnchanged(taskStamp, taskPage), forms{
		"/tasks/{task}/{move}":                moveTask,
		"/tasks/{task}/stages/{stage}/{move}": moveStage,
		"/tasks/{task}/parts/{part}/{move}":   movePart,
		"/tasks/{task}/notes/{note}/draft":    draftNote,
		uploadPath:                            addFiles,
		uploadPath + "/{file}/delete":         deleteFile,
	})
	mount("/tasks/{task}/journal", journalPage, nil)
	mount("/tasks/{task}/journal/{entry}/rule", newRulePage, forms{"": addRule})
	mount("/tasks/{task}/report", downloadReport, nil)
	mount("/tasks/{task}/diff", diffPage, nil)
	mount("/tasks/{task}/edit", editTaskPage, forms{"": editTask})
	mount("/stages/*", stagePage, nil)
	mount("/files/{file}", serveFile, nil)

	mount("/projects", projectsPage, forms{"/projects/{project}/state": merging(setProjectState)})
	mount("/projects/new", newProjectPage, forms{"": createProject})
	mount("/projects/{project}", projectHomePage, forms{"": merging(chooseAgents), "/projects/{project}/orders": giveOrder})
	mount("/projects/{project}/settings", projectPage, forms{"": merging(editProject), "/projects/{project}/delete": deleteProject})
	mount("/projects/{project}/history", projectHistoryPage, nil)

	mount("/tasks/{task}/activity", activityPart, nil)
	mount("/tasks/{task}/runs", runsPage, nil)
	mount("/runs/{run}", runPage, nil)

	mount("/usage", usagePage, nil)
	mount("/agents", agentsPage, forms{"/agents/orders": giveOrder})
	mount("/keys", keysPage, forms{"": createKey, "/keys/{key}/revoke": revokeKey})
	mount("/people", peoplePage, forms{"": createPerson})
	mount("/people/{user}", personPage, forms{"": merging(editPerson)})

	mount(noticesPath, noticesPage, forms{
		"/settings/events":       setEvents,
		"/settings/bot":          setBotToken,
		"/settings/chats/invite": inviteChat,
		"/settings/chats":        editChat,
		"/settings/webhooks":     editWebhook,
		"/settings/test":         testNotices,
		"/settings/digest":       setDigestSchedule,
	})
	mount("/account", accountPage, forms{
		"/account/password":        changePassword,
		"/account/end":             endCredential,
		"/account/telegram":        linkTelegram,
		"/account/telegram/unlink": unlinkTelegram,
		"/logout":                  signOut,
	})
	mount(auth.AuthorizePath, consentPage, forms{"": decideConsent})
}
