// Package auth manages people and credentials, and turns a credential into an [access.Actor].
package auth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
)

// Options configure authentication for a server. A command that runs on the host can leave them all zero.
type Options struct {
	// Issuer is the server's public URL.
	Issuer string
	// RefreshGrace is how long a refresh token goes on working after its first use.
	RefreshGrace time.Duration
	// Documents fetches client metadata documents. It is nil when they are switched off.
	Documents *DocumentFetcher
	// RateLimit is the requests per second allowed to one credential. Zero means [DefaultRateLimit].
	RateLimit int
	// PasswordCost is the cost of new password hashes. Zero means what OWASP recommends.
	PasswordCost PasswordCost
}

// Auth creates, checks and revokes every kind of credential: keys, sign-ins, OAuth grants and Telegram links.
type Auth struct {
	Options
	store      *store.Store
	cache      actorCache
	limiter    rateLimiter
	signingKey []byte
	// releaseClaims ends the claims that revoked credentials hold.
	releaseClaims func(context.Context) error
}

// New returns an Auth that calls releaseClaims after it has revoked a credential.
func New(ctx context.Context, st *store.Store, releaseClaims func(context.Context) error, options Options) (*Auth, error) {
	key, err := store.ReadResult(ctx, st, (*store.Tx).SigningKey)
	if err != nil {
		return nil, err
	}
	options.RateLimit = cmp.Or(options.RateLimit, DefaultRateLimit)
	options.PasswordCost = cmp.Or(options.PasswordCost, recommendedCost)
	return &Auth{
		Options:       options,
		store:         st,
		limiter:       rateLimiter{buckets: map[string]*rate.Limiter{}},
		signingKey:    key,
		releaseClaims: releaseClaims,
	}, nil
}

// AuthenticateBearer authenticates the value of an Authorization header: a key, or an access token for the channel's resource.
func (a *Auth) AuthenticateBearer(ctx context.Context, header string, channel access.Channel) (access.Actor, error) {
	return a.applyRateLimit(a.Recheck(ctx, header, channel))
}

// Recheck is [Auth.AuthenticateBearer] for a stream that is already open, and does not count as a request.
func (a *Auth) Recheck(ctx context.Context, header string, channel access.Channel) (access.Actor, error) {
	scheme, secret, _ := strings.Cut(header, " ")
	secret = strings.TrimSpace(secret)
	if !strings.EqualFold(scheme, "Bearer") || secret == "" {
		return access.Actor{}, refusal.New(refusal.Unauthenticated, `send a credential as "Authorization: Bearer <key>"`)
	}
	actor, err := a.cache.getOrLoad(hash(string(channel)+" "+secret), func() (access.Actor, error) {
		if strings.HasPrefix(secret, keyPrefix) {
			return a.keyActor(ctx, secret)
		}
		return a.tokenActor(ctx, secret, resourceOf(channel))
	})
	actor.Channel = channel
	return actor, err
}

// Challenge returns the WWW-Authenticate header that tells a refused client where to get a token.
// header is the Authorization header that the client sent, if any.
func (a *Auth) Challenge(header string, channel access.Channel) string {
	resource := resourceOf(channel)
	challenge := fmt.Sprintf(`Bearer resource_metadata="%s%s/%s", scope="%s"`, a.Issuer, ResourceMetadataPath, resource, ScopeText(account.TaskScopes()))
	if header != "" {
		challenge += `, error="invalid_token"`
	}
	return challenge
}

func resourceOf(channel access.Channel) account.Resource {
	if channel == access.ChannelMCP {
		return account.ResourceMCP
	}
	return account.ResourceAPI
}

// afterRevocation makes a revocation or a change of permissions take effect on this replica at once:
// it empties the actor cache, and releases the claims of revoked credentials.
func (a *Auth) afterRevocation(ctx context.Context) error {
	a.cache.clear()
	return a.releaseClaims(ctx)
}

// ForgetActors makes this replica read each credential anew, so that a change to its limit counts at once.
func (a *Auth) ForgetActors() { a.cache.clear() }

// hash returns the SHA-256 under which a secret is stored. A fast, unsalted hash is enough, because every secret is random and
// at least 128 bits long. It also turns an email address into the key of its sign-in counter. Passwords use [PasswordCost.hash].
func hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

func errUnknownCredential() error {
	return refusal.New(refusal.Unauthenticated, "the credential is unknown, expired or revoked")
}
