package panel

import (
	"net/url"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/workflow"
)

func keysPage(req *request) error {
	keys, err := call(req, req.auth.Keys, account.ListKeysArgs{})
	if err != nil {
		return err
	}
	projects, err := call(req, req.queue.Projects, workflow.ListProjectsArgs{})
	if err != nil {
		return err
	}
	req.setDefaults(url.Values{"scopes": {string(workflow.ScopeWork)}})
	return req.show("keys", "Keys", struct {
		account.KeysResult
		workflow.ProjectsResult
	}{keys, projects})
}

// createKey creates a key and answers with the page that shows its secret. A redirect would have to store that somewhere.
func createKey(req *request) error {
	args := account.CreateKeyArgs{Scopes: ticked[workflow.Scope](req, "scopes"), Projects: req.values["projects"]}
	created, err := call(req, req.auth.CreateKey, args, "name", "expires_in_seconds")
	if err != nil {
		return err
	}
	return req.show("key_created", "Your new key", created)
}

func revokeKey(req *request) error {
	return req.redirect("/keys", errorOf(call(req, req.auth.RevokeKey, account.RevokeKeyArgs{}, "key")))
}
