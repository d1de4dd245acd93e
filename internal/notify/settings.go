package notify

import (
	"slices"

	"github.com/batonqueue/baton/internal/workflow"
)

// NoticeSettings is a [Config] as an admin reads it, with no secret.
type NoticeSettings struct {
	Events   EventSwitches     `json:"events"`
	Telegram TelegramSettings  `json:"telegram"`
	Webhooks []WebhookSettings `json:"webhooks"`
}

// EventSwitches says which events are sent. A result has all four.
type EventSwitches struct {
	Review   *bool `json:"review,omitempty" doc:"A human stage was reported"`
	Question *bool `json:"question,omitempty" doc:"An agent or a limit blocked a stage"`
	Done     *bool `json:"done,omitempty" doc:"A task finished"`
	Stale    *bool `json:"stale,omitempty" doc:"Work has stalled"`
}

// Events are those that have a switch.
func Events() []workflow.NoticeEvent {
	return []workflow.NoticeEvent{workflow.EventReview, workflow.EventQuestion, workflow.EventDone, workflow.EventStale}
}

// Switches returns the switches with exactly these events on.
func Switches(on []workflow.NoticeEvent) EventSwitches {
	is := func(event workflow.NoticeEvent) *bool { return new(slices.Contains(on, event)) }
	return EventSwitches{is(workflow.EventReview), is(workflow.EventQuestion), is(workflow.EventDone), is(workflow.EventStale)}
}

// Of is nil for a switch that was left out.
func (s EventSwitches) Of(event workflow.NoticeEvent) *bool {
	return map[workflow.NoticeEvent]*bool{workflow.EventReview: s.Review, workflow.EventQuestion: s.Question, workflow.EventDone: s.Done, workflow.EventStale: s.Stale}[event]
}

// TelegramSettings says whether there is a bot, and where it writes.
type TelegramSettings struct {
	TokenSet bool           `json:"token_set"`
	Chats    []ChatSettings `json:"chats"`
}

// ChatSettings is one chat, or one topic in it.
type ChatSettings struct {
	ChatFields
	Health
}

// WebhookSettings is one webhook.
type WebhookSettings struct {
	WebhookFields
	Health
}

// Settings returns the setup without its secrets.
func (s Config) Settings() NoticeSettings {
	settings := NoticeSettings{
		Events:   Switches(slices.DeleteFunc(Events(), func(event workflow.NoticeEvent) bool { return slices.Contains(s.Muted, event) })),
		Telegram: TelegramSettings{TokenSet: s.BotToken != nil, Chats: []ChatSettings{}}, Webhooks: []WebhookSettings{},
	}
	for _, d := range s.On(workflow.ChannelTelegram) {
		settings.Telegram.Chats = append(settings.Telegram.Chats, ChatSettings{ChatFields{d.ChatID(), d.Thread, d.Title, d.Projects}, d.Health})
	}
	for _, d := range s.On(ChannelWebhook) {
		settings.Webhooks = append(settings.Webhooks, WebhookSettings{WebhookFields{d.Address, d.Projects}, d.Health})
	}
	return settings
}

// Edited returns the setup with the given parts replaced. A destination that stays keeps its id, and so its queued notices.
func (s Config) Edited(args *UpdateNoticeSettingsArgs, projects []workflow.Project, seal func(string) (Sealed, error)) (Config, error) {
	e := setupEdit{old: s, projects: projects, sealer: seal}
	edited := Config{BotToken: s.BotToken, Muted: []workflow.NoticeEvent{}}
	for _, event := range Events() {
		on := !slices.Contains(s.Muted, event)
		if workflow.Assign(&on, args.Events.Of(event)); !on {
			edited.Muted = append(edited.Muted, event)
		}
	}
	if token := args.Telegram.Token; token != nil {
		edited.BotToken = e.seal(*token)
	}

	if args.Telegram.Chats == nil {
		e.placed = s.On(workflow.ChannelTelegram)
	}
	for i, given := range args.Telegram.Chats {
		chat := e.place(workflow.ItemField("telegram.chats", i), Chat(given.ID, given.ThreadID), given.Projects)
		if given.Title != "" {
			chat.Title = given.Title
		}
	}

	if args.Webhooks == nil {
		e.placed = append(e.placed, s.On(ChannelWebhook)...)
	}
	for i, given := range args.Webhooks {
		webhook := e.place(workflow.ItemField("webhooks", i), Destination{Channel: ChannelWebhook, Address: given.URL}, given.Projects)
		if given.Secret != "" {
			webhook.Secret = e.seal(given.Secret)
		} else if webhook.Secret == nil {
			e.Invalid(workflow.ItemField("webhooks", i)+".secret", "is required for a new webhook")
		}
	}
	edited.Destinations = e.placed
	return edited, e.Err
}

type setupEdit struct {
	workflow.Validator
	old      Config
	projects []workflow.Project
	sealer   func(string) (Sealed, error)
	placed   []Destination
}

func (e *setupEdit) seal(secret string) Sealed {
	if secret == "" || e.Err != nil {
		return nil
	}
	var sealed Sealed
	sealed, e.Err = e.sealer(secret)
	return sealed
}

// place adds a destination, with all that is stored about it. A slug that it has already may outlive its project.
func (e *setupEdit) place(field string, d Destination, slugs []string) *Destination {
	if slices.ContainsFunc(e.placed, d.SameAddress) {
		e.Invalid(field, "is listed twice")
	}
	if stored, found := e.old.Find(d.SameAddress); found {
		d = stored
	}
	for _, slug := range slugs {
		if !slices.Contains(d.Projects, slug) && !slices.ContainsFunc(e.projects, func(p workflow.Project) bool { return p.Slug == slug }) {
			e.Invalid(field+".projects", "names %q, which is not a project", slug)
		}
	}
	d.Projects = slugs
	e.placed = append(e.placed, d)
	return &e.placed[len(e.placed)-1]
}
