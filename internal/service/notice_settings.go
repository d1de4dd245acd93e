package service

import (
	"context"
	"time"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/workflow"
)

// NoticeSettings returns where notices go, with no secret.
func (s *Service) NoticeSettings(ctx context.Context, actor workflow.Actor, args *notify.NoticeSettingsArgs) (notify.NoticeSettings, error) {
	setup, err := s.noticeSetup(ctx, actor, args)
	return setup.Settings(), err
}

func (s *Service) noticeSetup(ctx context.Context, actor workflow.Actor, args workflow.Request) (notify.Config, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, _ workflow.Actor) (notify.Config, error) { return tx.NoticeConfig() })
}

// UpdateNoticeSettings runs [notify.Config.Edited].
func (s *Service) UpdateNoticeSettings(ctx context.Context, actor workflow.Actor, args *notify.UpdateNoticeSettingsArgs) (notify.NoticeSettings, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, _ workflow.Actor) (notify.NoticeSettings, error) {
		projects, err := tx.Projects(nil, true)
		if err != nil {
			return notify.NoticeSettings{}, err
		}
		setup, err := tx.EditNoticeConfig(func(old notify.Config) (notify.Config, error) {
			return old.Edited(args, projects, s.Secrets.Seal)
		})
		return setup.Settings(), err
	})
}

// AddChat runs [notify.Config.WithChat].
func (s *Service) AddChat(ctx context.Context, actor workflow.Actor, chat notify.Destination) error {
	_, err := store.Admitted(ctx, s.store, actor, &notify.UpdateNoticeSettingsArgs{}, func(tx *store.Tx, _ workflow.Actor) (notify.Config, error) {
		return tx.EditNoticeConfig(func(old notify.Config) (notify.Config, error) { return old.WithChat(chat) })
	})
	return err
}

// TestEnvelopes returns a test for each destination.
func (s *Service) TestEnvelopes(ctx context.Context, actor workflow.Actor, args *notify.TestNoticesArgs) ([]notify.Envelope, error) {
	setup, err := s.noticeSetup(ctx, actor, args)
	if err != nil {
		return nil, err
	}
	if len(setup.Destinations) == 0 {
		return nil, workflow.Refuse(workflow.WrongState, "there is nowhere to send a test; add a chat or a webhook first")
	}
	var letters []notify.Envelope
	for _, destination := range setup.Destinations {
		secret, err := s.reveal(setup.SecretOf(destination))
		if err != nil {
			return nil, err
		}
		letters = append(letters, notify.Envelope{To: destination, Secret: secret, Message: notify.TestMessage(actor, time.Now().UnixMicro(), s.PublicURL)})
	}
	return letters, nil
}

// BotToken is for the doors that speak to Telegram, and must go no further.
func (s *Service) BotToken(ctx context.Context) (string, error) {
	setup, err := s.noticeSetup(ctx, workflow.Host(), &notify.NoticeSettingsArgs{})
	if err != nil {
		return "", err
	}
	return s.reveal(setup.BotToken)
}

func (s *Service) reveal(secret notify.Sealed) (string, error) {
	if secret == nil {
		return "", workflow.Refuse(workflow.WrongState, "Telegram is not set up; an admin has to enter a bot's token under Notices")
	}
	return s.Secrets.Open(secret)
}
