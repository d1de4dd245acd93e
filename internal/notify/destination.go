package notify

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/batonqueue/baton/internal/workflow"
)

// ChannelWebhook only carries notices out; no request comes through it.
const ChannelWebhook workflow.Channel = "webhook"

// Sealed is a bot's token or a webhook's secret as it is stored: encrypted.
type Sealed = []byte

// MaxDestinations is how many destinations each channel can have.
const MaxDestinations = 50

// Destination is one place that notices go to.
type Destination struct {
	ID      int64
	Channel workflow.Channel
	// Address is a chat's id or a webhook's URL.
	Address string
	// Thread is a topic in a chat, or 0.
	Thread int64
	Title  string
	// Projects limits the destination to these slugs. Empty means all.
	Projects []string
	// Secret is nil for a chat, which is reached with the bot's token.
	Secret Sealed
	Health
	// NotBefore is when the channel has said that it takes messages again.
	NotBefore time.Time
}

// Health is empty while a destination's latest delivery succeeded.
type Health struct {
	LastError string     `json:"last_error,omitempty" doc:"Why the latest delivery failed; absent once one succeeds"`
	FailedAt  *time.Time `json:"failed_at,omitempty"`
	GaveUp    bool       `json:"gave_up,omitempty" doc:"That notice is not tried again"`
}

// Chat returns the destination for a Telegram chat, or for one topic in it.
func Chat(id, thread int64) Destination {
	return Destination{Channel: workflow.ChannelTelegram, Address: strconv.FormatInt(id, 10), Thread: thread}
}

// ChatID is 0 for a destination that is no chat.
func (d Destination) ChatID() int64 {
	id, _ := strconv.ParseInt(d.Address, 10, 64)
	return id
}

// Name is fit for the journal: it leaves out a URL's path, which is often a secret.
func (d Destination) Name() string {
	if address, err := url.Parse(d.Address); err == nil && address.Host != "" {
		return fmt.Sprintf("the %s at %s", d.Channel, address.Host)
	}
	name := "the chat " + cmp.Or(d.Title, d.Address)
	if d.Thread != 0 {
		name += fmt.Sprint(", topic ", d.Thread)
	}
	return name
}

// SameAddress reports whether both name the same chat and topic, or the same URL.
func (d Destination) SameAddress(other Destination) bool {
	return d.Channel == other.Channel && d.Address == other.Address && d.Thread == other.Thread
}

// Config is all that is stored about where notices go.
type Config struct {
	Muted []workflow.NoticeEvent
	// BotToken is nil while Telegram is off.
	BotToken     Sealed
	Destinations []Destination
}

// SecretOf returns what the channel needs to reach the destination, or nil if it cannot.
func (s Config) SecretOf(d Destination) Sealed {
	if d.Channel == workflow.ChannelTelegram {
		return s.BotToken
	}
	return d.Secret
}

// Find returns the first destination that matches.
func (s Config) Find(match func(Destination) bool) (Destination, bool) {
	if i := slices.IndexFunc(s.Destinations, match); i >= 0 {
		return s.Destinations[i], true
	}
	return Destination{}, false
}

// On returns the destinations of one channel.
func (s Config) On(channel workflow.Channel) []Destination {
	return slices.DeleteFunc(slices.Clone(s.Destinations), func(d Destination) bool { return d.Channel != channel })
}

// WithChat returns the setup with the chat added, or retitled if it is there.
func (s Config) WithChat(chat Destination) (Config, error) {
	var v workflow.Validator
	chat.Title = workflow.Excerpt(workflow.Clean(chat.Title), workflow.MaxNameChars)
	s.Destinations = slices.Clone(s.Destinations)
	if i := slices.IndexFunc(s.Destinations, chat.SameAddress); i >= 0 {
		s.Destinations[i].Title = chat.Title
	} else {
		s.Destinations = append(s.Destinations, chat)
	}
	v.Count("telegram.chats", len(s.On(workflow.ChannelTelegram)), MaxDestinations)
	return s, v.Err
}

// Moved returns the setup with the destination at its new address, or without it if another is there already.
func (s Config) Moved(d Destination, address string) Config {
	d.Address = address
	s.Destinations = slices.Clone(s.Destinations)
	i := slices.IndexFunc(s.Destinations, func(other Destination) bool { return other.ID == d.ID })
	switch there, taken := s.Find(d.SameAddress); {
	case i < 0:
	case taken && there.ID != d.ID:
		s.Destinations = slices.Delete(s.Destinations, i, i+1)
	default:
		s.Destinations[i].Address = address
	}
	return s
}
