package auth

import (
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
)

const accessLifetime = 15 * time.Minute

// accessClaims are the JWT claims of an access token (RFC 9068). The grant is looked up when the token is used,
// so revoking the grant ends the token before it expires.
type accessClaims struct {
	jwt.RegisteredClaims
	ClientID string `json:"client_id"`
	Scope    string `json:"scope"`
	GrantID  int64  `json:"grant"`
}

func (a *Auth) signAccessToken(grant store.Consent) (string, error) {
	now := time.Now()
	token := jwt.NewWithClaims(jwt.SigningMethodHS256, accessClaims{
		RegisteredClaims: jwt.RegisteredClaims{
			Issuer:    a.Issuer,
			Audience:  jwt.ClaimStrings{a.ResourceURL(grant.Resource)},
			Subject:   strconv.FormatInt(grant.PersonID, 10),
			IssuedAt:  jwt.NewNumericDate(now),
			ExpiresAt: jwt.NewNumericDate(now.Add(accessLifetime)),
			ID:        rand.Text(),
		},
		ClientID: grant.ClientID,
		Scope:    ScopeText(grant.Scopes),
		GrantID:  grant.ID,
	})
	token.Header["typ"] = "at+jwt"
	return token.SignedString(a.signingKey)
}

// readAccessToken verifies a token's signature, issuer, audience and expiry, and returns its claims. It does not check the grant.
func (a *Auth) readAccessToken(token string, resource account.Resource) (claims accessClaims, err error) {
	_, err = jwt.ParseWithClaims(token, &claims, func(*jwt.Token) (any, error) { return a.signingKey, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithStrictDecoding(),
		jwt.WithIssuer(a.Issuer), jwt.WithAudience(a.ResourceURL(resource)), jwt.WithExpirationRequired())
	return claims, err
}

// tokenActor authenticates an access token. The actor has only those of the token's scopes that the person still has.
func (a *Auth) tokenActor(ctx context.Context, token string, resource account.Resource) (access.Actor, error) {
	claims, err := a.readAccessToken(token, resource)
	if errors.Is(err, jwt.ErrTokenInvalidAudience) {
		return access.Actor{}, refusal.New(refusal.Unauthenticated, "the token is for another resource; ask for one for %s", a.ResourceURL(resource))
	}
	if err != nil {
		return access.Actor{}, errUnknownCredential()
	}
	person, err := store.ReadResult(ctx, a.store, func(tx *store.Tx) (account.Person, error) {
		return tx.PersonOfGrant(claims.GrantID, errUnknownCredential())
	})
	if err != nil {
		return access.Actor{}, err
	}
	actor := person.Actor(access.ByOAuth, account.Grant{ID: claims.GrantID}.Credential())
	return account.LimitScopes(actor, scopesIn(claims.Scope, resource.Scopes())), nil
}
