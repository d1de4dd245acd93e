package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
)

// Bounds on what anyone may register without a credential.
const (
	MaxClientMetadataBytes = 16 << 10
	maxRedirectURIs        = 10
	maxClientNameChars     = 80
	maxUnapprovedClients   = 1000
)

// ClientMetadata is what Baton reads of a registration (RFC 7591) or a metadata document.
// Every client is public, so its grant types and way of authenticating are ignored.
type ClientMetadata struct {
	ClientID     string   `json:"client_id"`
	ClientName   string   `json:"client_name"`
	RedirectURIs []string `json:"redirect_uris"`
}

// toClient validates the metadata and returns the client that it describes.
func (m ClientMetadata) toClient() (account.Client, error) {
	if len(m.RedirectURIs) == 0 || len(m.RedirectURIs) > maxRedirectURIs {
		return account.Client{}, oauthError("invalid_redirect_uri", "redirect_uris must list from 1 to %d addresses", maxRedirectURIs)
	}
	if i := slices.IndexFunc(m.RedirectURIs, func(uri string) bool { return !safeRedirect(uri) }); i >= 0 {
		return account.Client{}, oauthError("invalid_redirect_uri",
			"redirect_uris[%d] must be https, http on loopback, or an app's own scheme, with no fragment or user", i)
	}
	// Unprintable characters are removed, because they could reverse or hide the consent page's text around the name.
	words := strings.FieldsFunc(texts.Clean(m.ClientName), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	name := cmp.Or(strings.Join(words, " "), "An unnamed program")
	return account.Client{ID: m.ClientID, Name: texts.Excerpt(name, maxClientNameChars), RedirectURIs: m.RedirectURIs}, nil
}

// Register validates a dynamic client registration, and stores the client under a new random id.
func (a *Auth) Register(ctx context.Context, metadata ClientMetadata) (account.Client, error) {
	metadata.ClientID = rand.Text()
	client, err := metadata.toClient()
	if err != nil {
		return client, err
	}
	return client, a.store.Write(ctx, func(tx *store.Tx) error {
		tx.InsertClient(client, maxUnapprovedClients)
		return nil
	})
}

// findClient returns the OAuth client with this id: the built-in command line, a registered client, or, for an https id,
// the client that its metadata document describes.
func (a *Auth) findClient(ctx context.Context, id string) (account.Client, error) {
	switch {
	case id == account.CommandLine().ID:
		return account.CommandLine(), nil
	case !strings.HasPrefix(id, "https://"):
		return store.ReadResult(ctx, a.store, func(tx *store.Tx) (account.Client, error) {
			return tx.Client(texts.Clean(id), refusal.New(refusal.Invalid, "this program is not registered here; remove Baton from it and add it again"))
		})
	case a.Documents == nil:
		return account.Client{}, refusal.New(refusal.Invalid, "this server takes no client metadata documents; the program has to register")
	default:
		return a.Documents.fetchClient(ctx, id)
	}
}

// browserSchemes are the URL schemes that a redirect may not use. They run or read something in the browser itself,
// or belong to no app.
var browserSchemes = []string{"", "javascript", "vbscript", "data", "file", "blob", "about", "filesystem", "view-source", "ftp", "ws", "wss"}

// safeRedirect reports whether uri may be a redirect URI at all: https, http on loopback, or an app's own scheme,
// in ASCII and with no user or fragment.
func safeRedirect(uri string) bool {
	parsed, err := url.Parse(uri)
	isASCII := !strings.ContainsFunc(uri, func(r rune) bool { return r > unicode.MaxASCII })
	if err != nil || parsed.User != nil || strings.ContainsAny(uri, `#\ `) || !isASCII {
		return false
	}
	switch parsed.Scheme {
	case "https":
		return parsed.Hostname() != ""
	case "http":
		return isLoopback(parsed)
	default:
		return !slices.Contains(browserSchemes, parsed.Scheme)
	}
}

func isLoopback(uri *url.URL) bool {
	address, err := netip.ParseAddr(uri.Hostname())
	return uri.Hostname() == "localhost" || err == nil && address.IsLoopback()
}

// mayRedirect reports whether uri is one of the client's redirect URIs. The match is exact, except for the port of an
// http loopback address, because a local program listens on whichever port is free.
func mayRedirect(client account.Client, uri string) bool {
	withoutPort := func(uri string) string {
		parsed, _ := url.Parse(uri)
		if parsed.Scheme == "http" {
			parsed.Host = strings.TrimSuffix(parsed.Host, ":"+parsed.Port())
			return parsed.String()
		}
		return uri
	}
	if !safeRedirect(uri) {
		return false
	}
	return slices.ContainsFunc(client.RedirectURIs, func(known string) bool { return withoutPort(known) == withoutPort(uri) })
}
