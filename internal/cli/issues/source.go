package issues

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/forge"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/machine/secrets"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// Source is the repository whose issues baton import reads, as its flags name it.
type Source struct {
	Kind forge.Kind
	// Repository is the repository's address, or empty for the project's repo_url. WebURL is as for [forge.Locate].
	Repository, WebURL string
	// Env and Secrets are where the forge's token is looked for.
	Env     config.Environment
	Secrets secrets.Store
}

// Connect returns the repository's issues.
func (s Source) Connect(ctx context.Context, server *client.Client, project string) (*forge.Tracker, error) {
	read, err := server.BriefProject(ctx, project)
	if err != nil {
		return nil, err
	}
	repository, err := s.locate(read.Project)
	if err != nil {
		return nil, err
	}
	token, err := s.Env.Secret(repository.TokenName(), s.Secrets.Get)
	if err != nil {
		return nil, err
	}
	if token == "" {
		return nil, refusal.New(refusal.Invalid,
			"set %s to a token that can read and write the issues, or run: baton secret set %[1]s", repository.TokenName())
	}
	return forge.ConnectTracker(repository, token)
}

func (s Source) locate(project workflow.Project) (none forge.Repository, _ error) {
	kind := forge.Kind(strings.ToLower(string(s.Kind)))
	address := cmp.Or(s.Repository, project.RepoURL)
	switch {
	case !slices.Contains(forge.Kinds, kind):
		return none, refusal.New(refusal.Invalid, "the forge must be github, gitlab, gitea or forgejo, not %q", s.Kind)
	case address == "":
		return none, refusal.New(refusal.Invalid, "project %s has no repo_url, so name the repository with --repo", project.Slug)
	}
	repository, err := forge.Locate(kind, address, s.WebURL)
	if err != nil {
		return none, refusal.New(refusal.Invalid, "%v", err)
	}
	// Any key that may write can set a repo_url, and must not get the user's token sent to a host of its choice.
	if s.Repository == "" && s.WebURL == "" && !repository.OnOwnHost() {
		return none, refusal.New(refusal.Invalid,
			"the project's repo_url is at %s; to send your %s there, add --url %[1]s", repository.WebURL, repository.TokenName())
	}
	return repository, nil
}
