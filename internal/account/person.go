// Package account holds the rules for people, keys and OAuth grants. Like workflow, it does no I/O:
// package auth checks credentials and stores what these rules decide.
package account

import (
	"fmt"
	"slices"
	"time"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/validate"
)

// Permission is an [access.Scope] that a person holds, under the name that the panel shows.
type Permission string

// The permissions.
const (
	MayView   Permission = "tasks.view"
	MayManage Permission = "tasks.manage"
	MayWork   Permission = "tasks.work"
	MayReview Permission = "tasks.review"
	MayAdmin  Permission = "admin"
)

// Permissions returns every permission.
func Permissions() []Permission {
	return []Permission{MayView, MayManage, MayWork, MayReview, MayAdmin}
}

// Scope returns the scope that the permission gives, or "" for an unknown permission.
func (p Permission) Scope() access.Scope {
	for _, scope := range access.Scopes() {
		if p != "" && scope.PermissionName() == string(p) {
			return scope
		}
	}
	return ""
}

// Person is someone with an account, without their password.
type Person struct {
	ID          int64        `json:"id"`
	Email       string       `json:"email"`
	Name        string       `json:"name"`
	Permissions []Permission `json:"permissions"`
	Projects    []string     `json:"projects" doc:"Empty when the person is not limited to projects"`
	Disabled    bool         `json:"disabled"`
	Version     int          `json:"version" doc:"Counts changes"`
	CreatedAt   time.Time    `json:"created_at"`
}

// Actor returns the person as they act through one of their credentials.
func (p Person) Actor(kind access.CredentialKind, credential string) access.Actor {
	actor := access.Actor{Kind: kind, Credential: credential, Owner: fmt.Sprintf("person:%d", p.ID), PersonID: p.ID, Name: p.Name}
	actor.Projects = p.Projects
	for _, permission := range p.Permissions {
		actor.Scopes = append(actor.Scopes, permission.Scope())
	}
	return actor
}

// LimitScopes returns the actor with only those of the granted scopes that they hold themselves,
// so that a grant never allows more than its person may do now.
func LimitScopes(a access.Actor, granted []access.Scope) access.Actor {
	shared := slices.DeleteFunc(slices.Clone(granted), func(scope access.Scope) bool { return !a.Has(scope) })
	if len(shared) == 0 && len(granted) > 0 && a.Has(access.ScopeRead) {
		// Every scope includes reading, so both sides have that.
		shared = []access.Scope{access.ScopeRead}
	}
	a.Scopes = shared
	return a
}

// RequirePanelOrHost refuses every caller but a browser that is signed in and a command on the server's host,
// so that no token can create a person or take one over. action completes the sentence "to ...".
func RequirePanelOrHost(a access.Actor, action string) error {
	if a.Kind == access.BySignIn || a.Kind == access.ByHost {
		return nil
	}
	return refusal.New(refusal.PersonOnly, "to %s, use the panel or a command on the server's host", action)
}

// IsAdmin reports whether the person can manage the whole server: they have the admin permission, see all projects and are not disabled.
func (p Person) IsAdmin() bool {
	return !p.Disabled && len(p.Projects) == 0 && slices.Contains(p.Permissions, MayAdmin)
}

// Edited returns the person with the given fields changed. everyone lists all people, this one included,
// so that the last admin is never removed.
func (p Person) Edited(actor access.Actor, args *UpdatePersonArgs, everyone []Person) (Person, error) {
	if args.Version != nil && *args.Version != p.Version {
		return p, refusal.New(refusal.Conflict, "the account of %s is at version %d, not %d: someone changed it meanwhile", p.Name, p.Version, *args.Version)
	}
	edited := p
	validate.Assign(&edited.Name, args.Name)
	validate.Assign(&edited.Disabled, args.Disabled)
	if args.Permissions != nil {
		edited.Permissions = args.Permissions
	}
	if args.Projects != nil {
		edited.Projects = args.Projects
	}
	enables := p.Disabled && !edited.Disabled
	if args.Name != nil || args.Permissions != nil || args.Password != nil || enables {
		if err := RequirePanelOrHost(actor, "change or enable a person"); err != nil {
			return p, err
		}
	}
	anotherAdmin := slices.ContainsFunc(everyone, func(other Person) bool { return other.ID != p.ID && other.IsAdmin() })
	if p.IsAdmin() && !edited.IsAdmin() && !anotherAdmin {
		return p, refusal.New(refusal.WrongState, "%s is the last admin of all projects; make someone else an admin first", p.Name)
	}
	sameRights := slices.Equal(edited.Permissions, p.Permissions) && slices.Equal(edited.Projects, p.Projects)
	if edited.Name != p.Name || edited.Disabled != p.Disabled || !sameRights || args.Password != nil {
		edited.Version++
	}
	return edited, nil
}

// SignIn is one browser's session in the panel.
type SignIn struct {
	ID        int64
	Browser   string
	CreatedAt time.Time
}

// Credential returns the sign-in's name in the journal.
func (s SignIn) Credential() string { return fmt.Sprintf("sign_in:%d", s.ID) }
