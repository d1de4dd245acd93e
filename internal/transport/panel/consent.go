package panel

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/workflow"
)

var consentHints = map[workflow.Scope]string{
	workflow.ScopeWrite:  "Create, edit and cancel projects and tasks, answer questions and remove human stages, all in your name.",
	workflow.ScopeReview: "Approve work in your name, including stages that are meant for a person. Baton cannot tell whether you looked.",
	workflow.ScopeAdmin:  "Create and revoke keys, disable people and change settings. A key that it creates outlives this connection.",
}

func (v *visit) allowRedirectToClient() { v.w.Header().Set("Content-Security-Policy", contentPolicy) }

// consentView is the request as the person has to judge it.
type consentView struct {
	*auth.Authorization
	// Action posts the same request back.
	Action string
	// Publisher is the host that vouches for the client's name, if any does.
	Publisher string
	Options   []option
}

func consentPage(v *visit) error {
	z, err := v.auth.ReadAuthorization(v.ctx, v.r.URL.Query())
	if err != nil {
		return err
	}
	if z.Fault != nil {
		return v.then(z.Refuse(), nil)
	}
	view := consentView{Authorization: z, Action: v.r.URL.RequestURI()}
	if address, isDocument := strings.CutPrefix(z.Client.ID, "https://"); isDocument {
		view.Publisher, _, _ = strings.Cut(address, "/")
	}
	for _, scope := range z.Offered(v.actor) {
		choice := scopeOption(string(scope), scope)
		choice.Hint, choice.Always = cmp.Or(consentHints[scope], choice.Hint), scope == workflow.ScopeRead
		view.Options = append(view.Options, choice)
	}
	v.startWith(url.Values{"scope": texts(z.Scopes)})
	v.allowRedirectToClient()
	return v.show("consent", "Connect a program", view)
}

func decideConsent(v *visit) error {
	z, err := v.auth.ReadAuthorization(v.ctx, v.r.URL.Query())
	if err != nil {
		return err
	}
	if v.values.Get("decision") != "allow" {
		return v.then(z.Refuse(), nil)
	}
	return v.then(v.auth.Approve(v.ctx, v.actor, z, v.values["scope"]))
}
