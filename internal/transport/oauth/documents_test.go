package oauth_test

import (
	"context"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/server"
	. "github.com/batonqueue/baton/internal/testing/batontest"
)

// publisher is a world whose client metadata documents come from a fake site. Whatever a name resolves to,
// only that site's loopback server is ever dialled.
type publisher struct {
	*World
	resolvesTo atomic.Pointer[string]
	dials      atomic.Int32
}

func newPublisher(t *testing.T) *publisher {
	site := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id, name := "https://example.com"+r.URL.Path, "Published Helper"
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/client.json", http.StatusFound)
			return
		case "/impostor":
			id = "https://example.com/client.json"
		case "/huge":
			name = strings.Repeat("x", 20_000)
		}
		fmt.Fprintf(w, `{"client_id": %q, "client_name": %q, "redirect_uris": [%q], "token_endpoint_auth_method": "private_key_jwt"}`, id, name, Callback)
	}))
	t.Cleanup(site.Close)

	p, roots := &publisher{}, x509.NewCertPool()
	roots.AddCert(site.Certificate())
	p.resolvesTo.Store(new("93.184.215.14"))
	p.World = Start(t, func(c *server.Config) {
		c.Documents = &auth.DocumentFetcher{
			RootCAs: roots,
			Resolve: func(context.Context, string, string) (addresses []netip.Addr, _ error) {
				for text := range strings.FieldsSeq(*p.resolvesTo.Load()) {
					addresses = append(addresses, netip.MustParseAddr(text))
				}
				return addresses, nil
			},
			Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
				p.dials.Add(1)
				assert.Equal(t, "93.184.215.14:443", address, "the address that was checked, not the name")
				return new(net.Dialer).DialContext(ctx, network, site.Listener.Addr().String())
			},
		}
	})
	return p
}

func TestAClientKnownByItsMetadataDocument(t *testing.T) {
	t.Parallel()
	p := newPublisher(t)
	const id = "https://example.com/client.json"
	path := AuthorizePath("client_id", id)
	p.Page(Caller{}, path)
	assert.Zero(t, p.dials.Load(), "nobody makes Baton fetch before signing in")

	consent := p.Page(p.Person, path).Text()
	assert.Contains(t, consent, "Published Helper")
	assert.Contains(t, consent, "comes from <strong>example.com</strong>")
	assert.Equal(t, http.StatusOK, p.Redeem(p.Allow(p.Person, path).Query().Get("code"), "client_id", id).Status)

	for bad, cause := range map[string]string{
		"/moved": "answered 302", "/impostor": "client_id is not the address", "/huge": "at most 16 KiB", "/": "with a path",
	} {
		assert.Contains(t, p.Page(p.Person, AuthorizePath("client_id", "https://example.com"+bad)).Text(), cause)
	}
	assert.Equal(t, "invalid", p.Page(p.Person, AuthorizePath("client_id", id, "redirect_uri", "https://other.example/")).Outcome())

	off := p.Replica(func(c *server.Config) { c.PublicURL = p.URL })
	assert.Contains(t, off.Page(p.Person, path).Text(), "takes no client metadata documents")
}

func TestADocumentIsNeverFetchedFromANonPublicAddress(t *testing.T) {
	t.Parallel()
	p := newPublisher(t)
	for _, addresses := range []string{
		"127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "0.1.2.3", "198.18.0.1", "224.0.0.1", "255.255.255.255",
		"::1", "::", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "2001::1", "93.184.215.14 10.0.0.1", "",
	} {
		p.resolvesTo.Store(&addresses)
		assert.Contains(t, p.Page(p.Person, AuthorizePath("client_id", "https://example.com/client.json")).Text(), "no public address", addresses)
	}
	assert.Zero(t, p.dials.Load())
}
