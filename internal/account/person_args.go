package account

import (
	"net/mail"
	"strings"
	"unicode/utf8"

	"github.com/batonqueue/baton/internal/workflow"
)

// Limits on a password, in characters.
const (
	MinPasswordChars = 8
	MaxPasswordChars = 1000
)

// NormalEmail returns an address in the form that it is stored and looked up in.
func NormalEmail(email string) string {
	return strings.ToLower(strings.TrimSpace(workflow.Clean(email)))
}

func validatePassword(v *workflow.Validator, field string, value *string) {
	if value == nil {
		return
	}
	if n := utf8.RuneCountInString(*value); n < MinPasswordChars || n > MaxPasswordChars {
		v.Invalid(field, "must have from %d to %d characters", MinPasswordChars, MaxPasswordChars)
	}
	if !utf8.ValidString(*value) || strings.ContainsAny(*value, "\r\n") {
		v.Invalid(field, "must be one line of UTF-8, or it could not be typed to sign in")
	}
}

// CreatePersonArgs creates an account.
type CreatePersonArgs struct {
	Email       string       `json:"email"`
	Name        string       `json:"name"`
	Password    string       `json:"password"`
	Permissions []Permission `json:"permissions"`
	workflow.NeedsAdmin
}

// Validate implements [workflow.Request].
func (a *CreatePersonArgs) Validate(v *workflow.Validator) {
	a.Email = NormalEmail(a.Email)
	v.RequiredLine("email", &a.Email, workflow.MaxNameChars)
	if parsed, err := mail.ParseAddress(a.Email); err != nil || parsed.Address != a.Email {
		v.Invalid("email", "must be an address such as name@example.com")
	}
	v.RequiredLine("name", &a.Name, workflow.MaxNameChars)
	validatePassword(v, "password", &a.Password)
	a.Permissions = workflow.SomeOf(v, "permissions", a.Permissions, Permissions())
}

// OnPerson is embedded in the arguments of an admin's operations on one person.
type OnPerson struct {
	User    string `json:"user" doc:"The person's id or email address"`
	Version *int   `json:"version,omitempty" doc:"The version that you read; refuses the change if another came between"`
	workflow.NeedsAdmin
}

// DisablePersonArgs ends a person's access.
type DisablePersonArgs struct{ OnPerson }

// Validate implements [workflow.Request].
func (a *OnPerson) Validate(v *workflow.Validator) {
	a.User = NormalEmail(a.User)
	v.RequiredLine("user", &a.User, workflow.MaxNameChars)
}

// UpdatePersonArgs changes a person. Fields left out keep their values.
type UpdatePersonArgs struct {
	OnPerson
	Name        *string      `json:"name,omitempty"`
	Password    *string      `json:"password,omitempty"`
	Permissions []Permission `json:"permissions,omitzero"`
	Disabled    *bool        `json:"disabled,omitempty"`
}

// Validate implements [workflow.Request].
func (a *UpdatePersonArgs) Validate(v *workflow.Validator) {
	a.OnPerson.Validate(v)
	v.RequiredLine("name", a.Name, workflow.MaxNameChars)
	validatePassword(v, "password", a.Password)
	if a.Permissions != nil {
		a.Permissions = workflow.SomeOf(v, "permissions", a.Permissions, Permissions())
	}
}

// ChangePasswordArgs changes the caller's own password.
type ChangePasswordArgs struct {
	CurrentPassword string `json:"current_password"`
	NewPassword     string `json:"new_password"`
	workflow.WriteRequest
}

// Needs implements [workflow.Request].
func (*ChangePasswordArgs) Needs() []workflow.Scope { return []workflow.Scope{workflow.ScopeRead} }

// Validate implements [workflow.Request].
func (a *ChangePasswordArgs) Validate(v *workflow.Validator) {
	validatePassword(v, "new_password", &a.NewPassword)
}

// ListPeopleArgs lists everyone, disabled people too.
type ListPeopleArgs struct{ workflow.ReadRequest }

// Needs implements [workflow.Request].
func (*ListPeopleArgs) Needs() []workflow.Scope { return []workflow.Scope{workflow.ScopeAdmin} }

// PersonResult carries one person.
type PersonResult struct {
	User Person `json:"user"`
}

// PeopleResult carries people, oldest account first.
type PeopleResult struct {
	Users []Person `json:"users"`
}
