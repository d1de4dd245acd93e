package auth

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/account"
)

// FuzzRedirect compares mayRedirect with a regular expression, which shares no URL parser with it.
func FuzzRedirect(f *testing.F) {
	client := account.Client{RedirectURIs: []string{"https://app.example/cb", "http://127.0.0.1:1/cb", "http://[::1]/cb", "cursor://app/cb"}}
	allowed := regexp.MustCompile(`^(https://app\.example/cb|cursor://app/cb|(?i:http)://(127\.0\.0\.1|\[::1\])(:\d*)?/cb)$`)
	for _, seed := range append(client.RedirectURIs,
		"http://127.0.0.1:8080/cb", "http://127.0.0.1:80@evil.example/cb", "http://127.0.0.1.evil.example/cb", `http://127.0.0.1\@evil.example/cb`,
		"https://app.example:444/cb", "https://app.example/cb/../x", "http://127.0.0.1/cb?", "http://127.0.0.1/cb#", "http://127.0.0.1/%63b", "http://[::1%25x]/cb") {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, uri string) {
		require.Equal(t, allowed.MatchString(uri), mayRedirect(client, uri), "%q", uri)
	})
}
