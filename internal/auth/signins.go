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

const (
	// SignInLifetime is how long a sign-in lasts. Using it does not extend it.
	SignInLifetime = 30 * 24 * time.Hour
	// SignInTryWindow is the period in which an email address is allowed maxSignInTries wrong passwords, on all replicas together.
	SignInTryWindow   = 15 * time.Minute
	maxSignInTries    = 10
	maxUserAgentChars = 300
)

// SignIn checks a password, records a sign-in and returns the secret for its cookie.
// userAgent is stored so that the person can recognise the sign-in later.
func (a *Auth) SignIn(ctx context.Context, email, password, userAgent string) (string, error) {
	stored, err := a.checkPassword(ctx, account.NormalEmail(email), password)
	if err != nil {
		return "", err
	}
	secret := rand.Text()
	return secret, a.store.Write(ctx, func(tx *store.Tx) error {
		tx.ForgetSignInTries(hash(stored.Email))
		insertSignIn(tx, stored, secret, userAgent)
		return nil
	})
}

func insertSignIn(tx *store.Tx, stored store.Account, secret, userAgent string) {
	tx.InsertSignIn(stored, hash(secret), texts.Excerpt(texts.Clean(userAgent), maxUserAgentChars), SignInLifetime)
}

// checkPassword returns the account if the password is right. A wrong password, a disabled person and an unknown address
// all get the same refusal. Each try is counted before it is checked, so that parallel tries cannot exceed the limit.
func (a *Auth) checkPassword(ctx context.Context, email, password string) (stored store.Account, err error) {
	var tries int
	err = a.store.Write(ctx, func(tx *store.Tx) (err error) {
		if tries, err = tx.CountSignInTry(hash(email), SignInTryWindow); err != nil {
			return err
		}
		stored, err = tx.Account(email)
		if refusal.ReasonOf(err) == refusal.NotFound {
			return nil
		}
		return err
	})
	if err != nil {
		return stored, err
	}
	if tries > maxSignInTries {
		return stored, refusal.New(refusal.RateLimited, "too many wrong passwords for this address; try again in %.0f minutes", SignInTryWindow.Minutes())
	}
	matches := a.PasswordCost.matches(password, stored.PasswordHash)
	if !matches || stored.Disabled || stored.Email != email {
		return stored, refusal.New(refusal.Unauthenticated, "the email address or the password is wrong")
	}
	return stored, nil
}

// AuthenticateCookie authenticates the secret of a cookie, and counts the request against its rate limit.
func (a *Auth) AuthenticateCookie(ctx context.Context, secret string) (access.Actor, error) {
	return a.applyRateLimit(a.RecheckCookie(ctx, secret))
}

// RecheckCookie is [Auth.AuthenticateCookie] for a request that is counted elsewhere.
func (a *Auth) RecheckCookie(ctx context.Context, secret string) (access.Actor, error) {
	actor, err := store.ReadResult(ctx, a.store, func(tx *store.Tx) (access.Actor, error) {
		return tx.SignedIn(hash(secret), errUnknownCredential())
	})
	actor.Channel = access.ChannelPanel
	return actor, err
}
