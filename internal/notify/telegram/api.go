// Package telegram speaks the Bot API, and lays out notices as Telegram messages.
package telegram

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	// DefaultURL is Telegram's own Bot API.
	DefaultURL = "https://api.telegram.org"

	callTimeout    = 15 * time.Second
	pollSeconds    = 25
	maxAnswerChars = 300
	// maxToastUnits is Telegram's limit for the answer to a tap.
	maxToastUnits = 200
)

// API is one bot. Its errors never hold the token.
type API struct {
	URL   string
	Token string
}

// BotID stays the same when a bot gets a new token.
func (a API) BotID() int64 {
	digits, _, _ := strings.Cut(a.Token, ":")
	id, _ := strconv.ParseInt(digits, 10, 64)
	return id
}

// contextClient gives one call of the library a context, and keeps the status that it would lose.
type contextClient struct {
	ctx    context.Context
	status int
}

func (c *contextClient) Do(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultClient.Do(request.WithContext(c.ctx))
	if err == nil {
		c.status = response.StatusCode
	}
	return response, err
}

func call[R any](ctx context.Context, a API, method string, params tgbotapi.Params) (result R, err error) {
	longPollSeconds, _ := strconv.Atoi(params["timeout"])
	ctx, cancel := context.WithTimeout(ctx, callTimeout+time.Duration(longPollSeconds)*time.Second)
	defer cancel()
	// The library's constructor would call getMe each time.
	client := &contextClient{ctx: ctx}
	bot := &tgbotapi.BotAPI{Token: a.Token, Client: client}
	bot.SetAPIEndpoint(strings.ReplaceAll(a.URL, "%", "%%") + "/bot%s/%s")
	response, err := bot.MakeRequest(method, params)
	if err != nil {
		return result, a.toFailure(err, client.status)
	}
	return result, json.Unmarshal(response.Result, &result)
}

func (a API) toFailure(err error, status int) *notify.Failure {
	failure := &notify.Failure{Answer: notify.WithoutURL(err).Error()}
	if refusal, ok := errors.AsType[*tgbotapi.Error](err); ok {
		failure.Answer = fmt.Sprint(refusal.Code, " ", refusal.Message)
		failure.Final = refusal.Code == http.StatusBadRequest || refusal.Code == http.StatusForbidden
		failure.RetryAfter = time.Duration(refusal.RetryAfter) * time.Second
		if refusal.MigrateToChatID != 0 {
			failure.MovedTo = strconv.FormatInt(refusal.MigrateToChatID, 10)
		}
	} else if status != 0 {
		failure.Answer = fmt.Sprintf("%d %s, with a body that is not the Bot API's", status, http.StatusText(status))
	}
	failure.Answer = workflow.Excerpt(workflow.Clean(strings.ReplaceAll(failure.Answer, a.Token, "[token]")), maxAnswerChars)
	return failure
}

// Username returns the bot's, without the @.
func (a API) Username(ctx context.Context) (string, error) {
	bot, err := call[tgbotapi.User](ctx, a, "getMe", nil)
	return bot.UserName, err
}

// Updates waits for what people send or tap, and confirms the updates before offset.
func (a API) Updates(ctx context.Context, offset int64) ([]Update, error) {
	params := tgbotapi.Params{"allowed_updates": `["message","callback_query"]`}
	params.AddNonZero64("offset", offset)
	params.AddNonZero("timeout", pollSeconds)
	return call[[]Update](ctx, a, "getUpdates", params)
}

// Toast answers a tap, for the one who tapped alone. An alert has to be dismissed.
func (a API) Toast(ctx context.Context, tap *Tap, text string, alert bool) error {
	params := tgbotapi.Params{"callback_query_id": tap.ID, "text": truncate(text, maxToastUnits)}
	params.AddBool("show_alert", alert)
	_, err := call[json.RawMessage](ctx, a, "answerCallbackQuery", params)
	return err
}

// Reply sends plain text in answer to a message.
func (a API) Reply(ctx context.Context, to *Message, text string) error {
	_, err := call[Message](ctx, a, "sendMessage", replyParams(to, escape(text, maxReplyUnits)))
	return err
}

// Prompt asks one person for a reply, and opens their keyboard on it. It returns the prompt's ref.
func (a API) Prompt(ctx context.Context, about *Message, who User, text string) (string, error) {
	params := replyParams(about, fmt.Sprintf(`<a href="tg://user?id=%d">%s</a>, %s`, who.ID, escape(who.FirstName, maxLabelUnits), escape(text, maxReplyUnits)))
	_ = params.AddInterface("reply_markup", tgbotapi.ForceReply{ForceReply: true, Selective: about.Chat.Type != privateChatType})
	prompt, err := call[Message](ctx, a, "sendMessage", params)
	return a.ref(about.Chat.ID, prompt.ID), err
}

func replyParams(message *Message, html string) tgbotapi.Params {
	params := textParams(message.Chat.ID, html)
	params.AddNonZero64("message_thread_id", message.Topic())
	params.AddNonZero64("reply_to_message_id", message.ID)
	params.AddBool("allow_sending_without_reply", true)
	return params
}

func textParams(chatID int64, html string) tgbotapi.Params {
	return tgbotapi.Params{"chat_id": strconv.FormatInt(chatID, 10), "text": html, "parse_mode": tgbotapi.ModeHTML, "disable_web_page_preview": "true"}
}

// A ref names its bot, since each bot's private chats number their messages on their own.
const refFormat = "telegram:%d:%d:%d"

func (a API) ref(chatID, messageID int64) string {
	return fmt.Sprintf(refFormat, a.BotID(), chatID, messageID)
}

// Ref returns what [Notifier.Send] returned for this message.
func (a API) Ref(message *Message) string { return a.ref(message.Chat.ID, message.ID) }
