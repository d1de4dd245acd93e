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

func noticesPage(v *visit) error { return showNotices(v, noticesView{}) }

func showNotices(v *visit, view noticesView) (err error) {
	if view.NoticeSettings, err = call(v, v.queue.NoticeSettings, notify.NoticeSettingsArgs{}); err != nil {
		return err
	}
	if view.ProjectsResult, err = call(v, v.queue.Projects, workflow.ListProjectsArgs{Archived: true}); err != nil {
		return err
	}
	v.values["events"] = texts(slices.DeleteFunc(notify.Events(), func(event workflow.NoticeEvent) bool { return !*view.Events.Of(event) }))
	return v.show("notices", "Notices", view)
}

func (v *visit) saveNotices(args notify.UpdateNoticeSettingsArgs) error {
	return errorOf(call(v, v.queue.UpdateNoticeSettings, args))
}

func setEvents(v *visit) error {
	return v.then(noticesPath+"#saved", v.saveNotices(notify.UpdateNoticeSettingsArgs{Events: notify.Switches(ticked[workflow.NoticeEvent](v, "events"))}))
}

func setBotToken(v *visit) error {
	token := v.values.Get("telegram.token")
	err := v.saveNotices(notify.UpdateNoticeSettingsArgs{Telegram: notify.TelegramInput{Token: &token}})
	if err == nil && token != "" {
		_, err = v.bot.Name(v.ctx)
	}
	return v.then(noticesPath+"#saved", err)
}

func inviteChat(v *visit) error {
	links, err := v.bot.Invite(v.ctx, v.actor, auth.InviteChat)
	if err != nil {
		return err
	}
	return showNotices(v, noticesView{Links: links})
}

// editChat sets the projects of one chat, or removes it.
func editChat(v *visit) error {
	settings, err := call(v, v.queue.NoticeSettings, notify.NoticeSettingsArgs{})
	if err != nil {
		return err
	}
	var edited notify.ChatFields
	if err := v.fill(&edited, "id", "thread_id"); err != nil {
		return err
	}
	chats := []notify.ChatInput{}
	for _, chat := range settings.Telegram.Chats {
		if chat.ID == edited.ID && chat.ThreadID == edited.ThreadID {
			if v.values.Has("remove") {
				continue
			}
			chat.Projects = v.values["projects"]
		}
		chats = append(chats, notify.ChatInput{ChatFields: chat.ChatFields})
	}
	return v.then(noticesPath+"#saved", v.saveNotices(notify.UpdateNoticeSettingsArgs{Telegram: notify.TelegramInput{Chats: chats}}))
}

// editWebhook sets the projects of one webhook, removes it, or adds it with a new secret.
func editWebhook(v *visit) error {
	settings, err := call(v, v.queue.NoticeSettings, notify.NoticeSettingsArgs{})
	if err != nil {
		return err
	}
	webhooks := []notify.WebhookInput{}
	for _, webhook := range settings.Webhooks {
		if webhook.URL == v.values.Get("known") {
			if v.values.Has("remove") {
				continue
			}
			webhook.Projects = v.values["projects"]
		}
		webhooks = append(webhooks, notify.WebhookInput{WebhookFields: webhook.WebhookFields})
	}
	if v.values.Has("known") {
		return v.then(noticesPath+"#saved", v.saveNotices(notify.UpdateNoticeSettingsArgs{Webhooks: webhooks}))
	}

	added := notify.WebhookInput{WebhookFields: notify.WebhookFields{URL: v.values.Get("url")}, Secret: notify.NewWebhookSecret()}
	if err := v.saveNotices(notify.UpdateNoticeSettingsArgs{Webhooks: append(webhooks, added)}); err != nil {
		return err
	}
	v.values.Del("url")
	return showNotices(v, noticesView{NewSecret: added.Secret})
}

func testNotices(v *visit) error {
	result, err := call(v, v.courier.Test, notify.TestNoticesArgs{})
	if err != nil {
		return err
	}
	return showNotices(v, noticesView{Tests: result.Tests})
}

func eventOptions() []option {
	return []option{
		{Value: string(workflow.EventReview), Label: "Reviews", Hint: "A human stage was reported."},
		{Value: string(workflow.EventQuestion), Label: "Questions", Hint: "An agent or a limit blocked a stage."},
		{Value: string(workflow.EventDone), Label: "Finished tasks", Hint: "The last stage was accepted."},
		{Value: string(workflow.EventStale), Label: "Stalls", Hint: "An agent went silent, or nobody takes the work or the review."},
	}
}
