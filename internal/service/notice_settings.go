package service

import (
	"context"
	"time"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
)

// NoticeSettings returns where notices go, with no secret.
func (s *Service) NoticeSettings(ctx context.Context, actor access.Actor, args *notify.NoticeSettingsArgs) (notify.NoticeSettings, error) {
	config, err := s.noticeConfig(ctx, actor, args)
	return config.Settings(), err
}

// NoticeState returns where notices go and how that is working, with no secret.
func (s *Service) NoticeState(ctx context.Context, actor access.Actor, args *notify.NoticeSettingsArgs) (notify.NoticeState, error) {
	config, err := s.noticeConfig(ctx, actor, args)
	if config.BotToken != nil {
		// Nobody polls with a token that cannot be read, so nobody has recorded this.
		if _, err := s.Secrets.Open(config.BotToken); err != nil {
			config.Bot.Error = err.Error()
		}
	}
	return config.State(), err
}

func (s *Service) noticeConfig(ctx context.Context, actor access.Actor, args access.Request) (notify.Config, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, _ access.Actor) (notify.Config, error) { return tx.NoticeConfig() })
}

// UpdateNoticeSettings runs [notify.Config.Edited].
func (s *Service) UpdateNoticeSettings(ctx context.Context, actor access.Actor, args *notify.UpdateNoticeSettingsArgs) (notify.NoticeSettings, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, _ access.Actor) (notify.NoticeSettings, error) {
		return s.editNoticeConfig(tx, func(notify.NoticeSettings) (*notify.UpdateNoticeSettingsArgs, error) { return args, nil })
	})
}

// EditDestination changes one chat or webhook, and leaves the others as they are stored.
func (s *Service) EditDestination(ctx context.Context, actor access.Actor, edit notify.DestinationEdit) error {
	_, err := store.Admitted(ctx, s.store, actor, &notify.UpdateNoticeSettingsArgs{}, func(tx *store.Tx, actor access.Actor) (notify.NoticeSettings, error) {
		return s.editNoticeConfig(tx, func(stored notify.NoticeSettings) (*notify.UpdateNoticeSettingsArgs, error) {
			args := edit(stored)
			_, err := access.Admit(actor, args)
			return args, err
		})
	})
	return err
}

// editNoticeConfig locks the config, and applies the admitted arguments that argsFor makes of its settings.
func (s *Service) editNoticeConfig(tx *store.Tx, argsFor func(notify.NoticeSettings) (*notify.UpdateNoticeSettingsArgs, error)) (notify.NoticeSettings, error) {
	tx.LockLimits()
	projects, err := tx.Projects(nil, true)
	if err != nil {
		return notify.NoticeSettings{}, err
	}
	now, err := tx.Now()
	if err != nil {
		return notify.NoticeSettings{}, err
	}
	config, err := tx.EditNoticeConfig(func(old notify.Config) (notify.Config, error) {
		args, err := argsFor(old.Settings())
		if err != nil {
			return old, err
		}
		return old.Edited(args, projects, now, s.Secrets.Seal)
	})
	return config.Settings(), err
}

// AddChat runs [notify.Config.WithChat].
func (s *Service) AddChat(ctx context.Context, actor access.Actor, chat notify.Destination) error {
	_, err := store.Admitted(ctx, s.store, actor, &notify.UpdateNoticeSettingsArgs{}, func(tx *store.Tx, _ access.Actor) (notify.Config, error) {
		return tx.EditNoticeConfig(func(old notify.Config) (notify.Config, error) { return old.WithChat(chat) })
	})
	return err
}

// TestEnvelope is a test message for one destination. Err is set if its secret is missing or cannot be read.
type TestEnvelope struct {
	notify.Envelope
	Err error
}

// TestEnvelopes returns a test message for each destination.
func (s *Service) TestEnvelopes(ctx context.Context, actor access.Actor, args *notify.TestNoticesArgs) ([]TestEnvelope, error) {
	config, err := s.noticeConfig(ctx, actor, args)
	if err != nil {
		return nil, err
	}
	if len(config.Destinations) == 0 {
		return nil, refusal.New(refusal.WrongState, "there is nowhere to send a test; add a chat or a webhook first")
	}
	var envelopes []TestEnvelope
	for _, destination := range config.Destinations {
		test := TestEnvelope{Envelope: notify.Envelope{To: destination, Message: notify.TestMessage(actor, time.Now().UnixMicro(), s.PublicURL)}}
		test.Secret, test.Err = s.openSecret(config.SecretOf(destination))
		envelopes = append(envelopes, test)
	}
	return envelopes, nil
}

// BotToken returns the bot's token in the clear. It is for the code that speaks to Telegram, and must go no further.
func (s *Service) BotToken(ctx context.Context) (string, error) {
	config, err := s.noticeConfig(ctx, access.Host(), &notify.NoticeSettingsArgs{})
	if err != nil {
		return "", err
	}
	if config.BotToken == nil {
		return "", refusal.New(refusal.WrongState, "Telegram is not set up; an admin has to enter a bot's token under Notices")
	}
	return s.Secrets.Open(config.BotToken)
}
