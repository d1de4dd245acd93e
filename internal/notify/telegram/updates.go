package telegram

import (
	"cmp"
	"strings"
)

// Update is one event from Telegram: a message or a tap. Baton defines these types itself because the library's lack forum topics.
type Update struct {
	ID      int64    `json:"update_id"`
	Message *Message `json:"message"`
	Tap     *Tap     `json:"callback_query"`
}

// Tap is a press on a [Button].
type Tap struct {
	ID      string   `json:"id"`
	From    User     `json:"from"`
	Message *Message `json:"message"`
	Data    string   `json:"data"`
}

// Message is a message in a Telegram chat.
type Message struct {
	ID      int64    `json:"message_id"`
	From    User     `json:"from"`
	Chat    Chat     `json:"chat"`
	Text    string   `json:"text"`
	ReplyTo *Message `json:"reply_to_message"`
	Thread  int64    `json:"message_thread_id"`
	InTopic bool     `json:"is_topic_message"`
}

// Topic returns the id of the message's forum topic. It is 0 outside a forum, where a thread is only a chain of replies.
func (m *Message) Topic() int64 {
	if m.InTopic {
		return m.Thread
	}
	return 0
}

// User is a Telegram account.
type User struct {
	ID        int64  `json:"id"`
	FirstName string `json:"first_name"`
	Username  string `json:"username"`
}

// Name returns the user's first name, followed by their @username if they have one.
func (u User) Name() string {
	if u.Username == "" {
		return u.FirstName
	}
	return strings.TrimSpace(u.FirstName + " @" + u.Username)
}

// Chat is a group, or a person's private chat with the bot.
type Chat struct {
	ID        int64  `json:"id"`
	Type      string `json:"type"`
	Title     string `json:"title"`
	FirstName string `json:"first_name"`
}

const privateChatType = "private"

// Private reports whether the chat is between one person and the bot.
func (c Chat) Private() bool { return c.Type == privateChatType }

// Name returns the group's title, or the person's first name for a private chat.
func (c Chat) Name() string { return cmp.Or(c.Title, c.FirstName) }
