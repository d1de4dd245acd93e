package account_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestEachPermissionGivesOneScope(t *testing.T) {
	assert.Equal(t, workflow.Scopes(), account.Person{Permissions: account.Permissions()}.Actor(workflow.BySignIn, "sign_in:1").Scopes)
}

func TestAGrantAllowsNoMoreThanItsPersonMayDo(t *testing.T) {
	type scopes = []workflow.Scope
	for name, test := range map[string]struct{ held, granted, want scopes }{
		"what both have":               {scopes{workflow.ScopeWrite, workflow.ScopeWork}, scopes{workflow.ScopeWork, workflow.ScopeReview}, scopes{workflow.ScopeWork}},
		"reading, if no other":         {scopes{workflow.ScopeWrite}, scopes{workflow.ScopeReview}, scopes{workflow.ScopeRead}},
		"nothing without a permission": {nil, scopes{workflow.ScopeReview}, scopes{}},
	} {
		assert.Equal(t, test.want, account.LimitScopes(workflow.Actor{Scopes: test.held}, test.granted).Scopes, name)
	}
}

func TestEditsOfAPerson(t *testing.T) {
	admin := account.Person{ID: 1, Permissions: account.Permissions()}
	second, disabled := admin, admin
	second.ID, disabled.ID, disabled.Disabled = 2, 3, true
	panel, token := admin.Actor(workflow.BySignIn, "sign_in:1"), admin.Actor(workflow.ByOAuth, "grant:1")
	disable, demote := account.UpdatePersonArgs{Disabled: new(true)}, account.UpdatePersonArgs{Permissions: []account.Permission{account.MayView}}

	for name, test := range map[string]struct {
		by            workflow.Actor
		person, other account.Person
		args          account.UpdatePersonArgs
		refused       workflow.Reason
	}{
		"one of two admins is demoted":      {panel, admin, second, demote, ""},
		"the last admin is not demoted":     {panel, admin, disabled, demote, workflow.WrongState},
		"the last admin is not disabled":    {workflow.Host(), admin, disabled, disable, workflow.WrongState},
		"a token disables a person":         {token, second, admin, disable, ""},
		"a token enables nobody":            {token, disabled, admin, account.UpdatePersonArgs{Disabled: new(false)}, workflow.PersonOnly},
		"a token sets no password":          {token, second, admin, account.UpdatePersonArgs{Password: new("a new password")}, workflow.PersonOnly},
		"a token sets nobody's permissions": {token, second, admin, demote, workflow.PersonOnly},
	} {
		_, err := test.person.Edited(test.by, &test.args, []account.Person{test.person, test.other})
		assert.Equal(t, test.refused, workflow.ReasonOf(err), name)
	}
}
