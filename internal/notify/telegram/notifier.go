package telegram

import (
	"context"
	"encoding/json"
	"fmt"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"github.com/batonqueue/baton/internal/notify"
)

// Notifier sends notices through the Bot API at URL.
type Notifier struct{ URL string }

// Send posts a letter's message with its buttons, or rewrites an earlier one without them.
func (n Notifier) Send(ctx context.Context, letter notify.Envelope) (string, error) {
	api := API{URL: n.URL, Token: letter.Secret}
	if letter.Rewrites != "" {
		return "", api.rewrite(ctx, letter.Rewrites, letter.Message)
	}
	params := textIn(letter.To.ChatID(), layOut(letter.Message))
	params.AddNonZero64("message_thread_id", letter.To.Thread)
	if rows := keyboard(letter.Message); rows != nil {
		_ = params.AddInterface("reply_markup", tgbotapi.NewInlineKeyboardMarkup(rows...))
	}
	sent, err := call[Message](ctx, api, "sendMessage", params)
	return api.ref(letter.To.ChatID(), sent.ID), err
}

func (a API) rewrite(ctx context.Context, ref string, message notify.Message) error {
	var botID, chatID, messageID int64
	if _, err := fmt.Sscanf(ref, refFormat, &botID, &chatID, &messageID); err != nil || botID != a.BotID() {
		// Only the bot that sent a message can change it.
		return err
	}
	// An edit that names no buttons removes them.
	params := textIn(chatID, layOut(message))
	params.AddNonZero64("message_id", messageID)
	_, err := call[json.RawMessage](ctx, a, "editMessageText", params)
	return err
}
