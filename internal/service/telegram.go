package service

import (
	"context"
	"time"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/workflow"
)

// SentMessage is a message that people can reply to.
type SentMessage = store.SentMessage

// CurrentMessage returns the message for the verdict or answer that the task has wanted since moment.
// If that wait is over, the message has only its Outcome.
func (s *Service) CurrentMessage(ctx context.Context, actor access.Actor, taskID, moment int64) (notify.Message, error) {
	args := &workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: workflow.TaskRefOfID(taskID)}}
	return readTask(ctx, s, actor, args, &args.OnTask, func(tx *store.Tx, loaded *store.Loaded) (notify.Message, error) {
		notice := loaded.Task.Notice()
		if notice.Decidable() && notice.Moment == moment {
			return notify.NewMessage(loaded.Task, notice, s.PublicURL), nil
		}
		entry, err := tx.EndOfWait(workflow.Notice{TaskID: taskID, Moment: moment})
		return notify.Message{Outcome: new(notify.OutcomeOf(entry))}, err
	})
}

// SentMessage finds a message by its channel's ref.
func (s *Service) SentMessage(ctx context.Context, ref string) (SentMessage, error) {
	return store.ReadResult(ctx, s.store, func(tx *store.Tx) (SentMessage, error) { return tx.SentMessage(ref) })
}

// AwaitRemarks makes the actor's reply to the message, or to the prompt that followed it, count as remarks.
func (s *Service) AwaitRemarks(ctx context.Context, actor access.Actor, message notify.Message, messageRef, promptRef string) error {
	return s.store.Write(ctx, func(tx *store.Tx) error {
		tx.InsertSentMessage(promptRef, 0, SentMessage{Message: message, RemarksFrom: actor.PersonID})
		tx.AwaitRemarks(messageRef, actor.PersonID)
		return nil
	})
}

// NotifyAgain has a notice sent once more to one chat, worded from the task's present state. It does nothing if the chat is no destination.
func (s *Service) NotifyAgain(ctx context.Context, notice workflow.Notice, chat notify.Destination) error {
	return s.store.Write(ctx, func(tx *store.Tx) error {
		config, err := tx.NoticeConfig()
		if err != nil {
			return err
		}
		if destination, ok := config.Find(chat.SameAddress); ok {
			tx.QueueDelivery(store.Delivery{Destination: destination.ID, Notice: notice})
		}
		return nil
	})
}

// LeasePolling takes or renews the right to poll Telegram, which one replica has at a time.
// It returns the bot's token to that replica, and "" to the others.
func (s *Service) LeasePolling(ctx context.Context, lease time.Duration) (string, error) {
	token, err := store.WriteResult(ctx, s.store, func(tx *store.Tx) (notify.Sealed, error) { return tx.LeasePolling(s.replica, lease) })
	if err != nil || token == nil {
		return "", err
	}
	return s.Secrets.Open(token)
}

// RecordBotState keeps what Telegram last said about the bot, for the Notices page of every replica.
func (s *Service) RecordBotState(ctx context.Context, state notify.BotState) error {
	return s.store.Write(ctx, func(tx *store.Tx) error {
		tx.SetBotState(state)
		return nil
	})
}

// HandleOnce runs handle for a Telegram update, unless any replica has handled that in the last day.
// After a crash in the middle it is handled again.
func (s *Service) HandleOnce(ctx context.Context, update string, handle func() error) error {
	request := store.Request{Credential: string(access.ByTelegram), Operation: "update", RequestID: update}
	handled, err := store.WriteResult(ctx, s.store, func(tx *store.Tx) ([]byte, error) { return tx.FirstResult(request) })
	if err != nil || handled != nil {
		return err
	}
	if err := handle(); err != nil {
		return err
	}
	return s.store.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		tx.SaveResult(request, []byte("handled"))
		return nil
	})
}
