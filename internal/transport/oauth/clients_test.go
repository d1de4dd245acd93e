package oauth_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	sdkauth "github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/auth"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func register(w *World, format string, values ...any) Reply {
	return w.Request(Caller{}, http.MethodPost, "/oauth/register", fmt.Sprintf(format, values...))
}

func clientFor(w *World, redirect string) string {
	w.T.Helper()
	reply := register(w, `{"client_name": "Helper", "redirect_uris": [%q]}`, redirect)
	require.Equal(w.T, http.StatusCreated, reply.Status, "%s", reply.Body)
	return Decode[auth.ClientMetadata](w.T, reply.Body).ClientID
}

func errorOf(t *testing.T, reply Reply) string { return Decode[auth.OAuthError](t, reply.Body).Code }

func TestTheGoSDKConnectsAndAcceptsAHumanStageAsThePerson(t *testing.T) {
	t.Parallel()
	w := Start(t)
	task := w.Task(HumanStage)
	stage := w.Work()

	handler, err := sdkauth.NewAuthorizationCodeHandler(&sdkauth.AuthorizationCodeHandlerConfig{
		RedirectURL: Callback,
		DynamicClientRegistrationConfig: &sdkauth.DynamicClientRegistrationConfig{
			Metadata: &oauthex.ClientRegistrationMetadata{ClientName: "Go SDK", RedirectURIs: []string{Callback}},
		},
		AuthorizationCodeFetcher: func(_ context.Context, args *sdkauth.AuthorizationArgs) (*sdkauth.AuthorizationResult, error) {
			answer := w.Allow(w.Person, args.URL).Query()
			return &sdkauth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
		},
	})
	require.NoError(t, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).
		Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: w.URL + "/mcp", OAuthHandler: handler}, nil)
	require.NoError(t, err)
	defer session.Close()

	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{
		Name: "tasks_stage_accept", Arguments: json.RawMessage(fmt.Sprintf(`{"stage": %d, "attempt": 1}`, stage.ID)),
	})
	require.NoError(t, err)
	require.False(t, result.IsError)
	assert.Equal(t, workflow.TaskDone, w.Get(task).Status)
	assert.Equal(t, "person owner mcp grant:1",
		Scalar[string](w, "SELECT concat_ws(' ', actor_type, actor_name, channel, credential) FROM journal WHERE kind = 'accept'"))
}

func TestDiscovery(t *testing.T) {
	t.Parallel()
	w := Start(t)
	for path, resource := range map[string]string{"/mcp": "mcp", "/api/v1/tasks": "api"} {
		challenge := w.Request(Caller{}, http.MethodPost, path, "{}").Header.Get("WWW-Authenticate")
		metadataPath := "/.well-known/oauth-protected-resource/" + resource
		assert.Equal(t, `Bearer resource_metadata="`+w.URL+metadataPath+`", scope="tasks:read tasks:write tasks:work tasks:review"`, challenge)
		metadata := Decode[oauthex.ProtectedResourceMetadata](t, w.Page(Caller{}, metadataPath).Body)
		assert.Equal(t, w.URL+"/"+resource, metadata.Resource)
		assert.Equal(t, resource == "api", strings.Contains(fmt.Sprint(metadata.ScopesSupported), "admin"))
	}
	server := Decode[oauthex.AuthServerMeta](t, w.Page(Caller{}, "/.well-known/oauth-authorization-server").Body)
	assert.Equal(t, w.URL, server.Issuer)
	assert.Equal(t, []string{"authorization_code", "refresh_token"}, server.GrantTypesSupported)
	assert.False(t, server.ClientIDMetadataDocumentSupported)
}

func TestRedirects(t *testing.T) {
	t.Parallel()
	w := Start(t)
	for _, c := range []struct {
		registered, used string
		allowed          bool
	}{
		// Claude Code and VS Code register one port and use another.
		{"http://127.0.0.1:33418/", "http://127.0.0.1:50000/", true},
		{"http://localhost/callback", "http://localhost:50000/callback", true},
		{"http://[::1]:1/callback", "http://[::1]:2/callback", true},
		{"cursor://anysphere.cursor-mcp/oauth/callback", "cursor://anysphere.cursor-mcp/oauth/callback", true},
		{"https://app.example/back?tenant=7", "https://app.example/back?tenant=7", true},
		{"http://127.0.0.1/callback", "http://127.0.0.1/other", false},
		{"http://localhost/callback", "http://localhost.example/callback", false},
		{"http://localhost/callback", "http://localhost:1@evil.example/callback", false},
		{"https://app.example/back", "https://app.example:8443/back", false},
		{"https://app.example/back", "https://app.example/back/../away", false},
	} {
		path := AuthorizePath("client_id", clientFor(w, c.registered), "redirect_uri", c.used)
		if c.allowed {
			assert.Regexp(t, `^\Q`+c.used+`\E[?&]code=`, w.Allow(w.Person, path).String())
		} else {
			assert.Equal(t, "invalid", w.Post(w.Person, path, Form("decision", "allow")).Outcome(), c.used)
		}
	}
	for _, unsafe := range []string{"javascript:alert(1)", "JavaScript://x/%0aalert(1)", "data:text/html,x", "file:///x", "http://app.example/",
		"https://app.example/#x", "https://user@app.example/", `https://a.example\.b.example/`, "/relative", "https:///x"} {
		assert.Equal(t, "invalid_redirect_uri", errorOf(t, register(w, `{"redirect_uris": [%q]}`, unsafe)), unsafe)
	}
}

func TestWhatRealClientsLeaveOutOrAdd(t *testing.T) {
	t.Parallel()
	w := Start(t)

	t.Log("claude.ai lists grant types that Baton lacks, and ChatGPT names private_key_jwt")
	registered := Decode[oauthex.ClientRegistrationResponse](t, register(w, `{"redirect_uris": [%q], "token_endpoint_auth_method": "private_key_jwt",
		"grant_types": ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:jwt-bearer"]}`, Callback).Body)
	assert.Equal(t, "none", registered.TokenEndpointAuthMethod)
	assert.Equal(t, []string{"authorization_code", "refresh_token"}, registered.GrantTypes)

	t.Log("the TypeScript SDK sends no state, and Codex no resource; Allow insists on the 303 that claude.ai needs")
	answer := w.Allow(w.Person, AuthorizePath("client_id", registered.ClientID, "state", "", "scope", "openid offline_access")).Query()
	assert.Equal(t, url.Values{"code": answer["code"], "iss": {w.URL}}, answer)
	tokens := Decode[auth.Tokens](t, w.Redeem(answer.Get("code"), "client_id", registered.ClientID).Body)
	assert.Equal(t, "tasks:read tasks:write tasks:work tasks:review", tokens.Scope)
	assert.True(t, worksAt(w, tokens.AccessToken, account.ResourceMCP))

	t.Log("the Go SDK's library refreshes with no resource, and with its id as Basic authentication")
	config := oauth2.Config{ClientID: "baton-cli", Endpoint: oauth2.Endpoint{TokenURL: w.URL + "/oauth/token", AuthStyle: oauth2.AuthStyleInHeader}}
	renewed, err := config.TokenSource(t.Context(), &oauth2.Token{RefreshToken: w.Tokens(w.Person, "resource", w.URL+"/api").RefreshToken}).Token()
	require.NoError(t, err)
	assert.True(t, worksAt(w, renewed.AccessToken, account.ResourceAPI))

	t.Log("Chrome applies form-action to the redirect after consent")
	assert.NotContains(t, w.Page(w.Person, AuthorizePath()).Header.Get("Content-Security-Policy"), "form-action")
}

func TestRegistrationIsBounded(t *testing.T) {
	t.Parallel()
	w := Start(t)
	assert.Equal(t, "invalid_client_metadata", errorOf(t, register(w, `{"redirect_uris": [%q], "x": %q}`, Callback, strings.Repeat("x", 20_000))))
	assert.Equal(t, "invalid_redirect_uri", errorOf(t, register(w, `{"redirect_uris": [%s"app:a"]}`, strings.Repeat(`"app:a",`, 10))))
	named := register(w, `{"client_name": "a\u202e\nb%s", "redirect_uris": ["app:a"]}`, strings.Repeat("c", 500))
	assert.Regexp(t, `^a bc{76}…$`, Decode[auth.ClientMetadata](t, named.Body).ClientName)

	approved := clientFor(w, Callback)
	w.Allow(w.Person, AuthorizePath("client_id", approved))
	w.Exec("INSERT INTO oauth_clients (id, name, redirect_uris) SELECT n, 'flood', '{}' FROM generate_series(1, 1500) n")
	clientFor(w, Callback)
	assert.Equal(t, 1001, Scalar[int](w, "SELECT count(*) FROM oauth_clients"))
	assert.Equal(t, "ok", w.Page(w.Person, AuthorizePath("client_id", approved)).Outcome(), "a flood does not push out a client in use")

	Eventually(t, "registration is limited", func() bool { return register(w, "{}").Status == http.StatusTooManyRequests })
}
