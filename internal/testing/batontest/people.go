package batontest

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/workflow"
)

// What every account and authorization request of the kit uses.
const (
	Password = "correct horse"
	Verifier = "a-verifier-that-is-longer-than-forty-three-characters"
	Callback = "http://127.0.0.1:1/callback"
)

// Account creates a person, and returns their email address.
func (w *World) Account(name string, permissions ...account.Permission) string {
	w.T.Helper()
	args := account.CreatePersonArgs{Email: name + "@example.com", Name: name, Password: Password, Permissions: permissions}
	_, err := w.Auth.CreatePerson(w.T.Context(), workflow.Host(), &args)
	require.NoError(w.T, err)
	return args.Email
}

// Post submits a form as a browser would, and follows no redirect.
func (w *World) Post(as Caller, path string, form url.Values, headers ...string) Reply {
	w.T.Helper()
	return w.Request(as, http.MethodPost, path, form.Encode(), append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
}

// Text is a page's content as it reads, apart from its tags.
func (r Reply) Text() string { return html.UnescapeString(string(r.Body)) }

// Page gets a path.
func (w *World) Page(as Caller, path string) Reply {
	w.T.Helper()
	return w.Request(as, http.MethodGet, path, "")
}

// SignIn signs in to the panel.
func (w *World) SignIn(email string) Caller {
	w.T.Helper()
	reply := w.Post(Caller{}, "/login", url.Values{"email": {email}, "password": {Password}})
	cookie, err := http.ParseSetCookie(reply.Header.Get("Set-Cookie"))
	require.NoError(w.T, err, "%s", reply.Body)
	actor, err := w.Auth.SignedIn(w.T.Context(), cookie.Value)
	require.NoError(w.T, err)
	return Caller{Actor: actor, Cookie: cookie.Name + "=" + cookie.Value}
}

// AuthorizePath is a valid request by the command line's client. changes are names and values in turn; an empty value leaves the name out.
func AuthorizePath(changes ...string) string {
	return auth.AuthorizePath + "?" + Form(append([]string{
		"client_id", account.CommandLine().ID, "redirect_uri", Callback, "response_type", "code", "state", "xyz",
		"code_challenge", oauth2.S256ChallengeFromVerifier(Verifier), "code_challenge_method", "S256",
	}, changes...)...).Encode()
}

// Form takes names and values in turn. A later value replaces an earlier one, and an empty one removes it.
func Form(pairs ...string) url.Values {
	form := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if form.Set(pairs[i], pairs[i+1]); pairs[i+1] == "" {
			form.Del(pairs[i])
		}
	}
	return form
}

// Allow consents with every box ticked, and returns where the browser is sent. address may be a path or a whole URL.
func (w *World) Allow(person Caller, address string) *url.URL {
	w.T.Helper()
	form := url.Values{"decision": {"allow"}, "scope": strings.Fields(auth.ScopeText(account.ResourceAPI.Scopes()))}
	reply := w.Post(person, strings.TrimPrefix(address, w.URL), form)
	require.Equal(w.T, http.StatusSeeOther, reply.Status, "%s", reply.Body)
	location, err := url.Parse(reply.Header.Get("Location"))
	require.NoError(w.T, err)
	return location
}

// Redeem trades a code of [AuthorizePath] at the token endpoint. changes are as for [Form].
func (w *World) Redeem(code string, changes ...string) Reply {
	w.T.Helper()
	return w.Post(Caller{}, "/oauth/token", Form(append([]string{
		"grant_type", "authorization_code", "client_id", account.CommandLine().ID, "redirect_uri", Callback, "code", code, "code_verifier", Verifier,
	}, changes...)...))
}

// Tokens runs the whole OAuth flow. changes are those of [AuthorizePath].
func (w *World) Tokens(person Caller, changes ...string) auth.Tokens {
	w.T.Helper()
	reply := w.Redeem(w.Allow(person, AuthorizePath(changes...)).Query().Get("code"))
	require.Equal(w.T, http.StatusOK, reply.Status, "%s", reply.Body)
	return Decode[auth.Tokens](w.T, reply.Body)
}

// Assistant is a program that the person has connected to a resource, with all its scopes.
func (w *World) Assistant(person Caller, resource account.Resource) Caller {
	w.T.Helper()
	token := w.Tokens(person, "resource", w.Auth.ResourceURL(resource), "scope", auth.ScopeText(resource.Scopes())).AccessToken
	channel := workflow.ChannelREST
	if resource == account.ResourceMCP {
		channel = workflow.ChannelMCP
	}
	actor, err := w.Auth.Bearer(w.T.Context(), "Bearer "+token, channel)
	require.NoError(w.T, err)
	return Caller{Actor: actor, Secret: token}
}

var shownRefusal = regexp.MustCompile(`role="alert" data-reason="(\w+)"`)

// Outcome is "ok" for a page or a redirect, and otherwise the reason of the refusal that the page shows.
func (r Reply) Outcome() string {
	if match := shownRefusal.FindSubmatch(r.Body); match != nil && r.Status >= http.StatusBadRequest {
		return string(match[1])
	}
	if r.Status >= http.StatusBadRequest {
		return http.StatusText(r.Status)
	}
	return "ok"
}
