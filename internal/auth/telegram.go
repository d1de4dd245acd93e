package auth

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
)

// Invitation is the purpose of a one-time link to the bot: to link a person's Telegram account, or to add a chat for notices.
type Invitation string

// The kinds of invitation. They are separate so that an admin can give someone a chat's link without giving away their account.
const (
	InviteAccount Invitation = "telegram_account"
	InviteChat    Invitation = "telegram_chat"
)

// InvitationLifetime is how long an invitation's link works.
const InvitationLifetime = 15 * time.Minute

// Invite returns the secret of a one-time link in the actor's name.
func (a *Auth) Invite(ctx context.Context, actor access.Actor, to Invitation) (string, error) {
	if err := account.RequirePanelOrHost(actor, "link Telegram"); err != nil {
		return "", err
	}
	if to == InviteChat {
		if err := actor.RequireServerAdmin(); err != nil {
			return "", err
		}
	}
	secret := rand.Text()
	return secret, a.store.Write(ctx, func(tx *store.Tx) error {
		tx.InsertLink(store.Link{Purpose: string(to), PersonID: actor.PersonID}, hash(secret), InvitationLifetime)
		return nil
	})
}

// TelegramUser is who wrote to the bot, as Telegram names them.
type TelegramUser struct {
	ID   int64
	Name string
	// InPrivate is true in a private chat with the bot. In a group, every member sees the secret and the
	// sender may be the group itself.
	InPrivate bool
}

// AcceptInvitation uses up a one-time link, and returns its purpose and who made it. An [InviteAccount] link also links the
// Telegram user to the inviter; outside a private chat it is used up and refused.
func (a *Auth) AcceptInvitation(ctx context.Context, secret string, user TelegramUser) (to Invitation, inviter access.Actor, err error) {
	err = a.store.Write(ctx, func(tx *store.Tx) error {
		errUsed := refusal.New(refusal.NotFound, "this link has been used or has expired; get a new one in Baton's panel")
		purpose, stored, err := tx.UseLink(hash(secret), errUsed)
		if err != nil {
			return err
		}
		to = Invitation(purpose)
		inviter = stored.Actor(access.ByTelegram, "")
		if to != InviteAccount && to != InviteChat {
			return refusal.New(refusal.NotFound, "this is no link for Telegram")
		}
		if to == InviteAccount && user.InPrivate {
			tx.LinkTelegram(stored, user.ID, texts.Clean(user.Name))
		}
		return nil
	})
	if err == nil && to == InviteAccount && !user.InPrivate {
		err = refusal.New(refusal.Forbidden, "a link for an account works only in a private chat with me, and this one is now void")
	}
	return to, inviter, err
}

// AuthenticateTelegram returns the actor of the person who linked this Telegram user. The id is trusted, so it must come from Telegram itself.
func (a *Auth) AuthenticateTelegram(ctx context.Context, userID int64) (access.Actor, error) {
	actor, err := store.ReadResult(ctx, a.store, func(tx *store.Tx) (access.Actor, error) {
		return tx.TelegramUser(userID, refusal.New(refusal.Unauthenticated,
			"only people who have linked their Telegram account can decide here. If you use Baton, link yours on your account's page"))
	})
	actor.Channel = access.ChannelTelegram
	return actor, err
}

// UnlinkTelegram removes the link between the actor and their Telegram account.
func (a *Auth) UnlinkTelegram(ctx context.Context, actor access.Actor) error {
	return a.store.Write(ctx, func(tx *store.Tx) error {
		tx.UnlinkTelegram(actor.PersonID)
		return nil
	})
}
