package panel

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/transport/telegrambot"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	noticesPath  = "/settings"
	noticesSaved = noticesPath + "#saved"
)

// noticesResult is what a form on the Notices page has to show afterwards.
type noticesResult struct {
	Links     telegrambot.Links
	Tests     []notify.NoticeTest
	NewSecret string
}

// noticesView is the data of the Notices page.
type noticesView struct {
	notify.NoticeState
	noticesResult
	EventsForm, ScheduleForm form
	ChatCards, WebhookCards  []destinationView
}

// destinationView is the data of one chat's or webhook's card.
type destinationView struct {
	notify.Destination
	// Form sets the destination's projects, from among Options.
	Form    form
	Options []option
	// NoToken marks a chat while there is no bot to write to it.
	NoToken bool
}

// IsChat tells a chat from a webhook.
func (d destinationView) IsChat() bool { return d.Channel == access.ChannelTelegram }

// Paused reports a destination that has asked to be sent nothing for now.
func (d destinationView) Paused() bool { return time.Now().Before(d.NotBefore) }

func (req *request) noticeState() (notify.NoticeState, error) {
	return call(req, req.queue.NoticeState, notify.NoticeSettingsArgs{})
}

func noticesPage(req *request) (err error) {
	var view noticesView
	if view.NoticeState, err = req.noticeState(); err != nil {
		return err
	}
	projects, err := call(req, req.queue.Projects, workflow.ListProjectsArgs{Archived: true})
	if err != nil {
		return err
	}
	if err := req.readResult(&view.noticesResult); err != nil {
		return err
	}
	cards := func(destinations []notify.Destination) (views []destinationView) {
		for _, d := range destinations {
			card := destinationView{
				Destination: d,
				Form:        req.form(fmt.Sprint("destination-", d.ID), ticksRecord("projects", d.Projects).formValues()),
			}
			card.Options = withLimit(projectOptions(projects.Projects), d.Projects)
			card.NoToken = card.IsChat() && !view.TokenSet
			views = append(views, card)
		}
		return views
	}
	view.ChatCards = cards(view.Chats)
	view.WebhookCards = cards(view.Webhooks)
	view.EventsForm = req.form("events", ticksRecord("events", asStrings(view.Events)).formValues())
	view.ScheduleForm = req.form("digest", scheduleRecord(view.Schedule).formValues())
	return req.show("notices", "Notices", view)
}

// ticksRecord returns the record of a form that is one group of tick boxes.
func ticksRecord(name string, ticks []string) record {
	return record{values: url.Values{name: ticks}, ticks: []string{name}}
}

func setEvents(req *request) error {
	state, err := req.noticeState()
	if err != nil {
		return err
	}
	if _, err := req.merge(ticksRecord("events", asStrings(state.Events))); err != nil {
		return err
	}
	args := notify.UpdateNoticeSettingsArgs{Events: notify.Switches(ticked[workflow.NoticeEvent](req, "events"))}
	_, err = call(req, req.queue.UpdateNoticeSettings, args)
	return req.redirect(noticesSaved, err)
}

func setBotToken(req *request) error {
	return req.redirect(noticesSaved, req.bot.SetToken(req.ctx, req.actor, req.values.Get("telegram.token")))
}

func inviteChat(req *request) error {
	links, err := req.bot.Invite(req.ctx, req.actor, auth.InviteChat)
	if err != nil {
		return err
	}
	return req.redirectWith(noticesPath, noticesResult{Links: links})
}

func editChat(req *request) error {
	var chat notify.ChatFields
	if err := req.fill(&chat, "id", "thread_id"); err != nil {
		return err
	}
	return req.editDestination(notify.Chat(chat.ID, chat.ThreadID), func(projects []string, remove bool) notify.DestinationEdit {
		chat.Projects = projects
		return notify.EditChat(chat, remove)
	})
}

// editWebhook edits a known webhook, or adds one with a new secret.
func editWebhook(req *request) error {
	if known := req.values.Get("known"); known != "" {
		webhook := notify.Destination{Channel: notify.ChannelWebhook, Address: known}
		return req.editDestination(webhook, func(projects []string, remove bool) notify.DestinationEdit {
			return notify.EditWebhook(notify.WebhookFields{URL: known, Projects: projects}, remove)
		})
	}
	added := notify.WebhookInput{WebhookFields: notify.WebhookFields{URL: req.values.Get("url")}, Secret: notify.NewWebhookSecret()}
	if err := req.queue.EditDestination(req.ctx, req.actor, notify.AddWebhook(added)); err != nil {
		return err
	}
	return req.redirectWith(noticesPath, noticesResult{NewSecret: added.Secret})
}

// editDestination removes the destination that has named's address, or saves its projects.
func (req *request) editDestination(named notify.Destination, edit func(projects []string, remove bool) notify.DestinationEdit) error {
	state, err := req.noticeState()
	if err != nil {
		return err
	}
	destinations := slices.Concat(state.Chats, state.Webhooks)
	i := slices.IndexFunc(destinations, named.SameAddress)
	if i < 0 {
		return refusal.New(refusal.NotFound, "someone has removed that chat or webhook meanwhile")
	}
	if err := req.mergeLimited(ticksRecord("projects", destinations[i].Projects)); err != nil {
		return err
	}
	return req.redirect(noticesSaved, req.queue.EditDestination(req.ctx, req.actor, edit(req.values["projects"], req.values.Has("remove"))))
}

func testNotices(req *request) error {
	result, err := call(req, req.deliveries.Test, notify.TestNoticesArgs{})
	if err != nil {
		return err
	}
	return req.redirectWith(noticesPath, noticesResult{Tests: result.Tests})
}

func eventOptions() []option {
	return []option{
		{Value: string(workflow.EventReview), Label: "Reviews", Hint: "A human stage was reported."},
		{Value: string(workflow.EventQuestion), Label: "Questions", Hint: "An agent or a limit blocked a stage."},
		{Value: string(workflow.EventDone), Label: "Finished tasks", Hint: "A task finished, or has landed."},
		{Value: string(workflow.EventStale), Label: "Stalls", Hint: "An agent went silent, or nobody takes the work or the review."},
	}
}

// scheduleRecord returns the record of the daily digest's form. Its hour is "off" while the digest is.
func scheduleRecord(schedule notify.Schedule) record {
	hour := strconv.Itoa(schedule.Hour)
	if schedule.DueAt == nil {
		hour = "off"
	}
	return record{values: url.Values{"digest.hour": {hour}, "digest.time_zone": {schedule.TimeZone}}}
}

func setDigestSchedule(req *request) error {
	state, err := req.noticeState()
	if err != nil {
		return err
	}
	if _, err := req.merge(scheduleRecord(state.Schedule)); err != nil {
		return err
	}
	hour := req.values.Get("digest.hour")
	digest := notify.DigestSettings{Enabled: new(hour != "off"), TimeZone: new(req.values.Get("digest.time_zone"))}
	if *digest.Enabled {
		number, err := strconv.Atoi(hour)
		if err != nil {
			return refusal.OfField(refusal.Invalid, "digest.hour", "must be an hour from 0 to 23")
		}
		digest.Hour = &number
	}
	_, err = call(req, req.queue.UpdateNoticeSettings, notify.UpdateNoticeSettingsArgs{Digest: digest})
	return req.redirect(noticesSaved, err)
}

func hourOptions() []option {
	options := choices("off", "Never")
	for hour := range 24 {
		options = append(options, option{Value: strconv.Itoa(hour), Label: time.Date(0, 1, 1, hour, 0, 0, 0, time.UTC).Format("At 15:04")})
	}
	return options
}
