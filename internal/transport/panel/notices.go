package panel

import (
	"slices"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/transport/telegrambot"
	"github.com/batonqueue/baton/internal/workflow"
)

const noticesPath = "/settings"

// noticesView has the settings, and whatever the form that was just posted has to show once.
type noticesView struct {
	notify.NoticeSettings
	workflow.ProjectsResult
	Links     telegrambot.Links
	Tests     []notify.NoticeTest
	NewSecret string
}

func noticesPage(req *request) error { return showNotices(req, noticesView{}) }

func showNotices(req *request, view noticesView) (err error) {
	if view.NoticeSettings, err = call(req, req.queue.NoticeSettings, notify.NoticeSettingsArgs{}); err != nil {
		return err
	}
	if view.ProjectsResult, err = call(req, req.queue.Projects, workflow.ListProjectsArgs{Archived: true}); err != nil {
		return err
	}
	req.values["events"] = texts(slices.DeleteFunc(notify.Events(), func(event workflow.NoticeEvent) bool { return !*view.Events.Of(event) }))
	return req.show("notices", "Notices", view)
}

func (req *request) saveNotices(args notify.UpdateNoticeSettingsArgs) error {
	return errorOf(call(req, req.queue.UpdateNoticeSettings, args))
}

func setEvents(req *request) error {
	return req.redirect(noticesPath+"#saved", req.saveNotices(notify.UpdateNoticeSettingsArgs{Events: notify.Switches(ticked[workflow.NoticeEvent](req, "events"))}))
}

func setBotToken(req *request) error {
	token := req.values.Get("telegram.token")
	err := req.saveNotices(notify.UpdateNoticeSettingsArgs{Telegram: notify.TelegramInput{Token: &token}})
	if err == nil && token != "" {
		_, err = req.bot.Username(req.ctx)
	}
	return req.redirect(noticesPath+"#saved", err)
}

func inviteChat(req *request) error {
	links, err := req.bot.Invite(req.ctx, req.actor, auth.InviteChat)
	if err != nil {
		return err
	}
	return showNotices(req, noticesView{Links: links})
}

// editChat sets the projects of one chat, or removes it.
func editChat(req *request) error {
	chat := notify.ChatFields{Projects: req.values["projects"]}
	if err := req.fill(&chat, "id", "thread_id"); err != nil {
		return err
	}
	return req.redirect(noticesPath+"#saved", req.queue.EditDestination(req.ctx, req.actor, notify.EditChat(chat, req.values.Has("remove"))))
}

// editWebhook sets the projects of one webhook, removes it, or adds it with a new secret.
func editWebhook(req *request) error {
	if req.values.Has("known") {
		webhook := notify.WebhookFields{URL: req.values.Get("known"), Projects: req.values["projects"]}
		return req.redirect(noticesPath+"#saved", req.queue.EditDestination(req.ctx, req.actor, notify.EditWebhook(webhook, req.values.Has("remove"))))
	}
	added := notify.WebhookInput{WebhookFields: notify.WebhookFields{URL: req.values.Get("url")}, Secret: notify.NewWebhookSecret()}
	if err := req.queue.EditDestination(req.ctx, req.actor, notify.AddWebhook(added)); err != nil {
		return err
	}
	req.values.Del("url")
	return showNotices(req, noticesView{NewSecret: added.Secret})
}

func testNotices(req *request) error {
	result, err := call(req, req.deliveries.Test, notify.TestNoticesArgs{})
	if err != nil {
		return err
	}
	return showNotices(req, noticesView{Tests: result.Tests})
}

func eventOptions() []option {
	return []option{
		{Value: string(workflow.EventReview), Label: "Reviews", Hint: "A human stage was reported."},
		{Value: string(workflow.EventQuestion), Label: "Questions", Hint: "An agent or a limit blocked a stage."},
		{Value: string(workflow.EventDone), Label: "Finished tasks", Hint: "The last stage was accepted."},
		{Value: string(workflow.EventStale), Label: "Stalls", Hint: "An agent went silent, or nobody takes the work or the review."},
	}
}
