package workflow

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"
)

// NoticeSettingsArgs reads where notices go.
type NoticeSettingsArgs struct{ Reading }

// Needs implements [Request].
func (*NoticeSettingsArgs) Needs() []Scope { return []Scope{ScopeAdmin} }

// UpdateNoticeSettingsArgs changes where notices go. Parts left out keep their values; a list is replaced whole.
type UpdateNoticeSettingsArgs struct {
	Events   EventSwitches  `json:"events,omitzero" required:"false"`
	Telegram TelegramInput  `json:"telegram,omitzero" required:"false"`
	Webhooks []WebhookInput `json:"webhooks,omitzero" required:"false"`
	Administering
}

// TelegramInput sets the bot and its chats.
type TelegramInput struct {
	Token    *string     `json:"token,omitempty" doc:"From BotFather; an empty text removes it"`
	Chats    []ChatInput `json:"chats,omitzero" required:"false"`
	TokenSet bool        `json:"token_set,omitempty" hidden:"true"`
}

// ChatPlace is what an admin says about a chat.
type ChatPlace struct {
	ID       int64    `json:"id"`
	ThreadID int64    `json:"thread_id,omitempty" doc:"A topic in a forum"`
	Title    string   `json:"title,omitempty"`
	Projects []string `json:"projects,omitempty" doc:"Only these; all when absent"`
}

// ChatInput is one chat.
type ChatInput struct {
	ChatPlace
	echoedHealth
}

// WebhookPlace is what an admin says about a webhook, apart from its secret.
type WebhookPlace struct {
	URL      string   `json:"url"`
	Projects []string `json:"projects,omitempty" doc:"Only these; all when absent"`
}

// WebhookInput is one webhook.
type WebhookInput struct {
	WebhookPlace
	Secret string `json:"secret,omitempty" doc:"whsec_ and base64. Left out, a known URL keeps its secret"`
	echoedHealth
}

// echoedHealth is ignored. It lets a program send back the settings that it read.
type echoedHealth struct {
	LastError string `json:"last_error,omitempty" hidden:"true"`
	FailedAt  string `json:"failed_at,omitempty" hidden:"true"`
	GaveUp    bool   `json:"gave_up,omitempty" hidden:"true"`
}

// A token becomes part of a URL's path.
var botToken = regexp.MustCompile(`^[\w:-]*$`)

func (a *UpdateNoticeSettingsArgs) check(c *checker) {
	token := a.Telegram.Token
	if c.line("telegram.token", token, maxNameChars); token != nil && !botToken.MatchString(*token) {
		c.invalid("telegram.token", "is not a bot token; BotFather gives one as digits, a colon and letters")
	}
	c.count("telegram.chats", len(a.Telegram.Chats), MaxDestinations)
	for i := range a.Telegram.Chats {
		a.Telegram.Chats[i].check(c, item("telegram.chats", i))
	}
	c.count("webhooks", len(a.Webhooks), MaxDestinations)
	for i := range a.Webhooks {
		a.Webhooks[i].check(c, item("webhooks", i))
	}
}

func (p *ChatPlace) check(c *checker, field string) {
	if p.ID == 0 {
		c.invalid(field+".id", "is required")
	}
	between(c, field+".thread_id", &p.ThreadID, 0, maxAmount)
	c.line(field+".title", &p.Title, maxNameChars)
	c.projects(field+".projects", p.Projects)
}

func (w *WebhookInput) check(c *checker, field string) {
	c.requiredLine(field+".url", &w.URL, maxLocationChars)
	if address, err := url.Parse(w.URL); err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" {
		c.invalid(field+".url", "must be an http or https address")
	} else if address.User != nil {
		c.invalid(field+".url", "cannot hold a password, since it is stored in the clear; the signature proves the sender")
	}
	c.line(field+".secret", &w.Secret, maxNameChars)
	if key, encoded := WebhookKey(w.Secret); strings.HasPrefix(w.Secret, webhookSecretPrefix) && (!encoded || len(key) == 0) {
		c.invalid(field+".secret", "must have base64 after %s", webhookSecretPrefix)
	}
	c.projects(field+".projects", w.Projects)
}

const webhookSecretPrefix = "whsec_"

// NewWebhookSecret returns a random one.
func NewWebhookSecret() string {
	key := make([]byte, sha256.Size)
	_, _ = rand.Read(key)
	return webhookSecretPrefix + base64.StdEncoding.EncodeToString(key)
}

// WebhookKey returns the key that signs: decoded as Standard Webhooks has it, or for any other text its own bytes.
func WebhookKey(secret string) (key []byte, encoded bool) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, webhookSecretPrefix))
	if err != nil {
		return []byte(secret), false
	}
	return key, true
}

// TestNoticesArgs sends a test to every destination.
type TestNoticesArgs struct{ Administering }

func (*TestNoticesArgs) check(*checker) {}

// TestNoticesResult has what each destination answered.
type TestNoticesResult struct {
	Tests []NoticeTest `json:"tests"`
}

// NoticeTest is the fate of one test message.
type NoticeTest struct {
	Destination string `json:"destination"`
	Delivered   bool   `json:"delivered"`
	Error       string `json:"error,omitempty" doc:"The channel's own answer"`
}
