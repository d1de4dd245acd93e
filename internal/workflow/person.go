package workflow

import (
	"fmt"
	"slices"
	"time"
)

// Permission is to a person what a [Scope] is to a credential.
type Permission string

// The permissions.
const (
	MayView   Permission = "tasks.view"
	MayManage Permission = "tasks.manage"
	MayWork   Permission = "tasks.work"
	MayReview Permission = "tasks.review"
	MayAdmin  Permission = "admin"
)

// Permissions are all that a person can have.
func Permissions() []Permission {
	return []Permission{MayView, MayManage, MayWork, MayReview, MayAdmin}
}

var scopeOf = map[Permission]Scope{MayView: ScopeRead, MayManage: ScopeWrite, MayWork: ScopeWork, MayReview: ScopeReview, MayAdmin: ScopeAdmin}

// Scope returns what the permission opens.
func (p Permission) Scope() Scope { return scopeOf[p] }

// Person is someone with an account, without their password.
type Person struct {
	ID          int64        `json:"id"`
	Email       string       `json:"email"`
	Name        string       `json:"name"`
	Permissions []Permission `json:"permissions"`
	Disabled    bool         `json:"disabled"`
	CreatedAt   time.Time    `json:"created_at"`
}

// Actor returns the person as they act through one of their credentials.
func (p Person) Actor(kind CredentialKind, credential string) Actor {
	actor := Actor{Kind: kind, Credential: credential, Owner: fmt.Sprintf("person:%d", p.ID), PersonID: p.ID, Name: p.Name}
	for _, permission := range p.Permissions {
		actor.Scopes = append(actor.Scopes, permission.Scope())
	}
	return actor
}

// Within returns the actor with only those of the granted scopes that they have themselves.
func (a Actor) Within(granted []Scope) Actor {
	shared := slices.DeleteFunc(slices.Clone(granted), func(scope Scope) bool { return !a.Has(scope) })
	if len(shared) == 0 && len(granted) > 0 && a.Has(ScopeRead) {
		// Every scope includes reading, so both sides have that.
		shared = []Scope{ScopeRead}
	}
	a.Scopes = shared
	return a
}

// RequireOwnHands keeps every token from minting a person or taking one over.
func (a Actor) RequireOwnHands(deed string) error {
	if a.Kind == BySignIn || a.Kind == ByHost {
		return nil
	}
	return Refuse(PersonOnly, "to %s, use the panel or a command on the server's host", deed)
}

// IsAdmin is false for a disabled person.
func (p Person) IsAdmin() bool { return !p.Disabled && slices.Contains(p.Permissions, MayAdmin) }

// Edited returns the person with the given fields changed. everyone includes this person.
func (p Person) Edited(actor Actor, args *UpdatePersonArgs, everyone []Person) (Person, error) {
	edited := p
	assign(&edited.Name, args.Name)
	assign(&edited.Disabled, args.Disabled)
	if args.Permissions != nil {
		edited.Permissions = args.Permissions
	}
	if args.Name != nil || args.Permissions != nil || args.Password != nil || p.Disabled && !edited.Disabled {
		if err := actor.RequireOwnHands("change or enable a person"); err != nil {
			return p, err
		}
	}
	anotherAdmin := slices.ContainsFunc(everyone, func(other Person) bool { return other.ID != p.ID && other.IsAdmin() })
	if p.IsAdmin() && !edited.IsAdmin() && !anotherAdmin {
		return p, Refuse(WrongState, "%s is the last admin; make someone else an admin first", p.Name)
	}
	return edited, nil
}

// SignIn is one browser's session in the panel.
type SignIn struct {
	ID        int64
	Browser   string
	CreatedAt time.Time
}

// Credential is the sign-in's name in the journal.
func (s SignIn) Credential() string { return fmt.Sprintf("sign_in:%d", s.ID) }
