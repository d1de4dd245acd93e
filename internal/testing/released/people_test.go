//go:build released

package released

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"
)

const (
	ownerEmail = "owner@example.com"
	password   = "correct horse"
)

// addOwner creates a person with every permission.
func (h *host) addOwner(program binary) {
	h.t.Helper()
	h.pipe(password, program, "user", "add", "--email", ownerEmail, "--name", "Owner", "--permissions", "admin,tasks.manage,tasks.review", "--password-stdin")
}

// signIn signs in to the panel, and returns a browser that holds the cookie and follows no redirect.
func (h *host) signIn(email string) *http.Client {
	h.t.Helper()
	jar, err := cookiejar.New(nil)
	require.NoError(h.t, err)
	browser := &http.Client{Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	h.submit(browser, h.url+"/login", url.Values{"email": {email}, "password": {password}})
	return browser
}

// submit posts a form of the panel, and returns where the browser is sent next.
func (h *host) submit(browser *http.Client, address string, form url.Values) *url.URL {
	h.t.Helper()
	response, err := browser.PostForm(address, form)
	require.NoError(h.t, err)
	defer response.Body.Close()
	next, err := response.Location()
	require.NoError(h.t, err, "%s answered %s", address, response.Status)
	return next
}

// consent allows an OAuth request with every scope, and returns the client's callback with the code.
func (h *host) consent(browser *http.Client, address string) *url.URL {
	h.t.Helper()
	return h.submit(browser, address, url.Values{"decision": {"allow"}, "scope": {"tasks:write", "tasks:review", "admin"}})
}

// login runs baton login, and consents in the browser.
func (h *host) login(program binary, browser *http.Client) {
	h.t.Helper()
	login := h.start(program, "login", "--no-browser")
	callback := h.consent(browser, login.await(`(http\S+/oauth/authorize\S+)\s`)[1])
	response, err := browser.Get(callback.String())
	require.NoError(h.t, err)
	require.NoError(h.t, response.Body.Close())
	require.Zero(h.t, login.wait())
}

// grant is a program that a person has connected over OAuth.
type grant struct {
	*oauth2.Token
	client *oauth2.Config
}

// connect registers an OAuth client, and has the browser's person grant it a resource, which is "api" or "mcp".
func (h *host) connect(browser *http.Client, resource string) grant {
	h.t.Helper()
	const callback = "http://127.0.0.1/callback"
	registration, err := http.NewRequest(http.MethodPost, h.url+"/oauth/register",
		strings.NewReader(`{"client_name": "Assistant", "token_endpoint_auth_method": "none", "redirect_uris": ["`+callback+`"]}`))
	require.NoError(h.t, err)
	registration.Header.Set("Content-Type", "application/json")
	registered := decode[struct {
		ID string `json:"client_id"`
	}](h.t, h.exchange(http.DefaultClient, registration).body)
	metadata := decode[struct {
		Resource string   `json:"resource"`
		Scopes   []string `json:"scopes_supported"`
	}](h.t, h.fetch(http.DefaultClient, "/.well-known/oauth-protected-resource/"+resource))

	client := &oauth2.Config{
		ClientID: registered.ID, RedirectURL: callback, Scopes: metadata.Scopes,
		Endpoint: oauth2.Endpoint{AuthURL: h.url + "/oauth/authorize", TokenURL: h.url + "/oauth/token", AuthStyle: oauth2.AuthStyleInParams},
	}
	verifier := oauth2.GenerateVerifier()
	answer := h.consent(browser, client.AuthCodeURL("state", oauth2.S256ChallengeOption(verifier), oauth2.SetAuthURLParam("resource", metadata.Resource)))
	token, err := client.Exchange(h.t.Context(), answer.Query().Get("code"), oauth2.VerifierOption(verifier))
	require.NoError(h.t, err, "%s", answer)
	return grant{token, client}
}
