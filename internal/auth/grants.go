package auth

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"golang.org/x/oauth2"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/store"
)

const (
	// DefaultRefreshGrace is the default of [Options.RefreshGrace]. It allows for several processes of one client
	// that share a refresh token and use it minutes apart.
	DefaultRefreshGrace = 30 * time.Minute
	// grantLifetime is how long a grant lasts after its latest refresh.
	grantLifetime = 30 * 24 * time.Hour
	refreshPrefix = keyPrefix + "refresh_"
)

// TokenRequest is the form of a request to the token endpoint.
type TokenRequest struct {
	ClientID, Resource string
	// These are set for the grant type authorization_code.
	Code, CodeVerifier, RedirectURI string
	// These are set for the grant type refresh_token.
	RefreshToken, Scope string
}

// Tokens is the token endpoint's answer.
type Tokens struct {
	AccessToken  string `json:"access_token"`
	TokenType    string `json:"token_type"`
	ExpiresIn    int    `json:"expires_in"`
	RefreshToken string `json:"refresh_token"`
	Scope        string `json:"scope"`
}

// errReplayed reports a code or refresh token that was used before. Two parties then hold it, and since nobody can tell
// which is the thief, the grant is revoked.
var errReplayed = oauthError("invalid_grant", "this was used before, so the grant is revoked; connect again")

func errUnknownGrant() error {
	return oauthError("invalid_grant", "the code or token is unknown, expired or revoked, or is another client's")
}

// RedeemCode exchanges an authorization code for tokens. A code works once: using it again revokes its grant.
func (a *Auth) RedeemCode(ctx context.Context, request TokenRequest) (Tokens, error) {
	return a.issueTokens(ctx, request, func(tx *store.Tx) (store.Consent, error) {
		grant, err := tx.LockGrantByCode(hash(request.Code), errUnknownGrant())
		switch {
		case err != nil:
			return grant, err
		case request.ClientID != grant.ClientID:
			return grant, errUnknownGrant()
		case oauth2.S256ChallengeFromVerifier(request.CodeVerifier) != grant.CodeChallenge:
			return grant, oauthError("invalid_grant", "code_verifier does not match the code_challenge")
		case request.RedirectURI != "" && grant.RedirectURI != "" && request.RedirectURI != grant.RedirectURI:
			return grant, oauthError("invalid_grant", "redirect_uri is not the one that the code was sent to")
		case grant.RenewedAt != nil:
			return grant, errReplayed
		default:
			return grant, nil
		}
	})
}

// Refresh exchanges a refresh token for new tokens. A scope in the request narrows the new access token, but not the grant.
func (a *Auth) Refresh(ctx context.Context, request TokenRequest) (Tokens, error) {
	return a.issueTokens(ctx, request, func(tx *store.Tx) (store.Consent, error) {
		grant, err := tx.LockGrantByRefreshToken(hash(request.RefreshToken), errUnknownGrant())
		if err != nil {
			return grant, err
		}
		if request.ClientID != "" && request.ClientID != grant.ClientID {
			return grant, errUnknownGrant()
		}
		// Clients ask again for scopes that the person left unticked; they get what was granted.
		if narrowed := scopesIn(request.Scope, grant.Scopes); len(narrowed) > 0 {
			grant.Scopes = narrowed
		}
		replayed, err := tx.UseRefreshToken(hash(request.RefreshToken), a.RefreshGrace)
		if replayed {
			err = errReplayed
		}
		return grant, err
	})
}

// issueTokens makes tokens for the grant that find locks and returns. If find returns [errReplayed], it revokes the grant instead.
func (a *Auth) issueTokens(ctx context.Context, request TokenRequest, find func(*store.Tx) (store.Consent, error)) (tokens Tokens, err error) {
	var grant store.Consent
	err = a.store.Write(ctx, func(tx *store.Tx) (err error) {
		if grant, err = find(tx); err != nil {
			return err
		}
		if resource, _ := a.parseResource(request.Resource, grant.Resource); resource != grant.Resource {
			return oauthError("invalid_target", "the grant is for %s alone", a.ResourceURL(grant.Resource))
		}
		tokens = Tokens{
			TokenType:    "Bearer",
			ExpiresIn:    int(accessLifetime.Seconds()),
			RefreshToken: refreshPrefix + rand.Text(),
			Scope:        ScopeText(grant.Scopes),
		}
		tx.RenewGrant(grant.ID, hash(tokens.RefreshToken), grantLifetime)
		tokens.AccessToken, err = a.signAccessToken(grant)
		return err
	})
	if errors.Is(err, errReplayed) {
		if failure := a.revokeGrant(ctx, grant.ID); failure != nil {
			err = failure
		}
	}
	return tokens, err
}

// Revoke ends the grant of an access or refresh token. A token that it does not know is no error (RFC 7009).
func (a *Auth) Revoke(ctx context.Context, token string) error {
	for _, resource := range account.OAuthResources() {
		if claims, err := a.readAccessToken(token, resource); err == nil {
			return a.revokeGrant(ctx, claims.GrantID)
		}
	}
	grant, err := store.WriteResult(ctx, a.store, func(tx *store.Tx) (store.Consent, error) { return tx.LockGrantByRefreshToken(hash(token), nil) })
	if err != nil || grant.ID == 0 {
		return err
	}
	return a.revokeGrant(ctx, grant.ID)
}

func (a *Auth) revokeGrant(ctx context.Context, id int64) error {
	// A thief must not keep a grant alive by hanging up.
	ctx = context.WithoutCancel(ctx)
	err := a.store.Write(ctx, func(tx *store.Tx) error {
		tx.DeleteGrant(id)
		return nil
	})
	if err != nil {
		return err
	}
	return a.afterRevocation(ctx)
}
