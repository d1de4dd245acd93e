package batontest

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/testing/telegramtest"
)

// SecretKey is every test server's BATON_SECRET_KEY.
const SecretKey = "dGhpcnR5LXR3byBieXRlcyBmb3IgdGVzdHMgb25seSE="

// Group is the chat that [StartWithBot] sends notices to.
const Group = -100123

// StartWithBot returns a world whose notices go to [Group] in a fake Telegram.
func StartWithBot(t *testing.T) *World {
	t.Helper()
	w := Start(t)
	w.ConfigureNotices(`"telegram": {"token": %q, "chats": [{"id": %d}]}`, telegramtest.Token, Group)
	return w
}

// ConfigureNotices changes the notice settings. format gives members of the JSON arguments.
func (w *World) ConfigureNotices(format string, values ...any) {
	w.T.Helper()
	Do(w, w.Queue.UpdateNoticeSettings, w.Person, "{"+format+"}", values...)
}

// AwaitMessage waits for the bot's nth message in a chat, counted from 1.
func (w *World) AwaitMessage(chat int64, n int) telegramtest.Message {
	w.T.Helper()
	Eventually(w.T, fmt.Sprintf("message %d in chat %d", n, chat), func() bool { return len(w.Telegram.Messages(chat)) >= n })
	return w.Telegram.Messages(chat)[n-1]
}

// AwaitDeliveries waits until no notice is queued or on its way.
func (w *World) AwaitDeliveries() {
	w.T.Helper()
	Eventually(w.T, "every delivery ends", func() bool {
		return Scalar[bool](w, "SELECT NOT EXISTS (SELECT FROM river_job WHERE kind = 'deliver' AND finalized_at IS NULL)")
	})
}

var startLink = regexp.MustCompile(`https://t\.me/` + telegramtest.Username + `\?start=(\w+)`)

// Invitation posts to a path of the panel that offers a link to the bot, and returns the /start command that opening the link sends.
func (w *World) Invitation(as Caller, path string) string {
	w.T.Helper()
	page := w.Submit(as, path, nil).Text()
	match := startLink.FindStringSubmatch(page)
	require.NotNil(w.T, match, page)
	return "/start " + match[1]
}

// TellBot has a user write to the bot, and returns its answer.
func (w *World) TellBot(user int64, message telegramtest.Message) string {
	w.T.Helper()
	before := len(w.Telegram.Messages(message.Chat))
	w.Telegram.Say(user, message)
	return w.AwaitMessage(message.Chat, before+1).Text
}

// LinkTelegram links a user to the person as they would do it themselves.
func (w *World) LinkTelegram(person Caller, user int64) {
	w.T.Helper()
	require.Contains(w.T, w.TellBot(user, telegramtest.Message{Chat: user, Text: w.Invitation(person, "/account/telegram")}), "Linked")
}

// Tap has a user press a message's nth button, counted from 0, and returns the bot's answer.
func (w *World) Tap(user int64, message telegramtest.Message, n int) string {
	w.T.Helper()
	id := w.Telegram.Tap(user, message, message.Buttons[n])
	Eventually(w.T, "the tap is answered", func() bool { return w.Telegram.Toast(id) != "" })
	return w.Telegram.Toast(id)
}
