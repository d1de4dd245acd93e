package panel

import (
	"net/url"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/workflow"
)

func keysPage(v *visit) error {
	keys, err := call(v, v.auth.Keys, account.ListKeysArgs{})
	if err != nil {
		return err
	}
	projects, err := call(v, v.queue.Projects, workflow.ListProjectsArgs{})
	if err != nil {
		return err
	}
	v.startWith(url.Values{"scopes": {string(workflow.ScopeWork)}})
	return v.show("keys", "Keys", struct {
		account.KeysResult
		workflow.ProjectsResult
	}{keys, projects})
}

// createKey answers with the secret itself, which a redirect would have to store somewhere.
func createKey(v *visit) error {
	args := account.CreateKeyArgs{Scopes: ticked[workflow.Scope](v, "scopes"), Projects: v.values["projects"]}
	created, err := call(v, v.auth.CreateKey, args, "name", "expires_in_seconds")
	if err != nil {
		return err
	}
	return v.show("key_created", "Your new key", created)
}

func revokeKey(v *visit) error {
	return v.then("/keys", errorOf(call(v, v.auth.RevokeKey, account.RevokeKeyArgs{}, "key")))
}
