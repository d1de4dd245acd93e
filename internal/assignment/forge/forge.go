// Package forge creates a private repository on Forgejo, Gitea or GitLab.
package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/workflow"
)

// Forge is the API of a git hosting server, and the repository to create on it.
type Forge struct {
	gitLab      bool
	api         string
	owner, name string
	// TokenName is the name of the variable or stored secret that holds the API token.
	TokenName string
}

// scpLike matches the start of a remote such as git@host:owner/name.git.
var scpLike = regexp.MustCompile(`^([^/@]+@[^/:]+):/?`)

// New returns the forge of this kind, and takes the repository's owner and name from its git remote.
// webURL is the forge's web address. If it is empty, the remote's host is used.
func New(kind, remote, webURL string) (*Forge, error) {
	kind = strings.ToLower(kind)
	version := map[string]string{"forgejo": "v1", "gitea": "v1", "gitlab": "v4"}[kind]
	if version == "" {
		return nil, workflow.Refuse(workflow.Invalid, "--create must be forgejo, gitea or gitlab")
	}
	address, err := url.Parse(scpLike.ReplaceAllString(remote, "ssh://$1/"))
	if err != nil || address.Host == "" || !strings.Contains(strings.Trim(address.Path, "/"), "/") {
		return nil, workflow.Refuse(workflow.Invalid, "--create needs a remote such as https://host/owner/name.git or git@host:owner/name.git")
	}
	fromRemote := "https://" + address.Hostname()
	if strings.HasPrefix(address.Scheme, "http") {
		fromRemote = address.Scheme + "://" + address.Host
	}
	web, err := url.Parse(strings.TrimRight(cmp.Or(webURL, fromRemote), "/"))
	if err != nil || !strings.HasPrefix(web.Scheme, "http") || web.User != nil {
		return nil, workflow.Refuse(workflow.Invalid, "--forge-url must be an http or https address")
	}
	owner, name := path.Split(strings.TrimSuffix(strings.Trim(strings.TrimPrefix(address.Path, web.Path+"/"), "/"), ".git"))
	return &Forge{gitLab: kind == "gitlab", api: web.String() + "/api/" + version, owner: strings.Trim(owner, "/"), name: name, TokenName: strings.ToUpper(kind) + "_TOKEN"}, nil
}

var errNotFound = errors.New("not found")

// Create creates the repository as a private one, and reports whether it did. One that exists is left as it is.
func (f *Forge) Create(ctx context.Context, token string) (created bool, err error) {
	const timeout = time.Minute
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	call := func(method, route string, body, result any) error {
		return f.call(ctx, token, method, route, body, result)
	}
	existing, create := "/repos/"+url.PathEscape(f.owner)+"/"+url.PathEscape(f.name), f.createOnGitea
	if f.gitLab {
		existing, create = "/projects/"+url.PathEscape(f.owner+"/"+f.name), f.createOnGitLab
	}
	if err := call(http.MethodGet, existing, nil, new(struct{})); !errors.Is(err, errNotFound) {
		return false, err
	}
	err = create(call)
	return err == nil, err
}

// apiCall is [Forge.call] with the context and the token filled in.
type apiCall func(method, route string, body, result any) error

func (f *Forge) createOnGitea(call apiCall) error {
	var user struct{ Login string }
	if err := call(http.MethodGet, "/user", nil, &user); err != nil {
		return err
	}
	route := "/orgs/" + url.PathEscape(f.owner) + "/repos"
	if strings.EqualFold(user.Login, f.owner) {
		route = "/user/repos"
	}
	return call(http.MethodPost, route, struct {
		Name    string `json:"name"`
		Private bool   `json:"private"`
	}{f.name, true}, new(struct{}))
}

func (f *Forge) createOnGitLab(call apiCall) error {
	var namespace struct{ ID int64 }
	if err := call(http.MethodGet, "/namespaces/"+url.PathEscape(f.owner), nil, &namespace); err != nil {
		return err
	}
	return call(http.MethodPost, "/projects", struct {
		Name       string `json:"name"`
		Path       string `json:"path"`
		Namespace  int64  `json:"namespace_id"`
		Visibility string `json:"visibility"`
	}{f.name, f.name, namespace.ID, "private"}, new(struct{}))
}

// httpClient follows no redirect, which would turn a POST into a GET and take the token along.
var httpClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// call makes one API request and decodes its response into result. A 404 is errNotFound.
// Any other failure quotes the response, with the token removed.
func (f *Forge) call(ctx context.Context, token, method, route string, body, result any) error {
	const maxAnswer, shownChars = 1 << 20, 200
	var content []byte
	if body != nil {
		content, _ = json.Marshal(body)
	}
	request, err := http.NewRequestWithContext(ctx, method, f.api+route, bytes.NewReader(content))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	response, err := httpClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	switch {
	case response.StatusCode == http.StatusNotFound:
		return fmt.Errorf("%s %s: %w", method, request.URL, errNotFound)
	case response.StatusCode >= http.StatusMultipleChoices || json.Unmarshal(answer, result) != nil:
		message := strings.ReplaceAll(strings.TrimSpace(string(answer)), token, "[secret]")
		return fmt.Errorf("%s %s: %s: %s", method, request.URL, response.Status, workflow.Excerpt(message, shownChars))
	}
	return nil
}
