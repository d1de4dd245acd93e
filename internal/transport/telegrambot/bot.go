// Package telegrambot is the door through which linked people decide in Telegram.
package telegrambot

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/notify/telegram"
	"github.com/batonqueue/baton/internal/service"
	"github.com/batonqueue/baton/internal/support/retry"
)

const (
	// A replica renews its right to poll each renewal, and another takes over a lease after the last.
	pollLease          = 10 * time.Second
	leaseRenewInterval = time.Second
	// failurePause also keeps a server that ignores long polling from being flooded.
	failurePause = 2 * time.Second
	pollPause    = 100 * time.Millisecond
)

// Bot answers what people tap and write.
type Bot struct {
	queue  *service.Service
	auth   *auth.Auth
	apiURL string
	log    *slog.Logger
}

// New returns a bot that uses the Bot API at apiURL, with whichever token is in the settings.
func New(queue *service.Service, credentials *auth.Auth, apiURL string, log *slog.Logger) *Bot {
	return &Bot{queue: queue, auth: credentials, apiURL: apiURL, log: log}
}

// Run polls whenever this replica holds the lease, until ctx ends.
func (b *Bot) Run(ctx context.Context) {
	var currentToken string
	stop := func() {}
	retry.Every(ctx, leaseRenewInterval, b.log, "hold the Telegram bot", func(ctx context.Context) error {
		token, err := b.queue.LeasePolling(ctx, pollLease)
		if token != currentToken {
			stop()
			currentToken, stop = token, b.startPolling(ctx, token)
		}
		return err
	})
	stop()
	if currentToken != "" {
		// A lease of no length lets another replica take over at once.
		_, _ = b.queue.LeasePolling(context.WithoutCancel(ctx), 0)
	}
}

func (b *Bot) startPolling(ctx context.Context, token string) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var polling sync.WaitGroup
	if token != "" {
		p := &poller{Bot: b, api: telegram.API{URL: b.apiURL, Token: token}}
		polling.Go(func() { retry.Every(ctx, pollPause, b.log, "get updates from Telegram", p.poll) })
	}
	return func() {
		cancel()
		polling.Wait()
	}
}

// poller is the bot under one token.
type poller struct {
	*Bot
	api telegram.API
	// offset confirms to Telegram the updates before it, so it moves only past those that are handled.
	offset int64
}

func (p *poller) poll(ctx context.Context) error {
	err := p.handleUpdates(ctx)
	if err != nil {
		pause := failurePause
		if failure, ok := errors.AsType[*notify.Failure](err); ok {
			pause = max(pause, failure.RetryAfter)
		}
		_ = retry.Sleep(ctx, pause)
	}
	return err
}

func (p *poller) handleUpdates(ctx context.Context) error {
	updates, err := p.api.Updates(ctx, p.offset)
	for _, update := range updates {
		if err := p.queue.HandleOnce(ctx, fmt.Sprint(p.api.BotID(), ":", update.ID), func() error { return p.handle(ctx, update) }); err != nil {
			return err
		}
		p.offset = update.ID + 1
	}
	return err
}
