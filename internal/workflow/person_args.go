package workflow

import (
	"net/mail"
	"strings"
	"unicode/utf8"
)

// Limits on a password, in characters.
const (
	MinPasswordChars = 8
	MaxPasswordChars = 1000
)

// NormalEmail returns an address in the form that it is stored and looked up in.
func NormalEmail(email string) string { return strings.ToLower(strings.TrimSpace(Clean(email))) }

func (c *checker) password(field string, value *string) {
	if value == nil {
		return
	}
	if n := utf8.RuneCountInString(*value); n < MinPasswordChars || n > MaxPasswordChars {
		c.invalid(field, "must have from %d to %d characters", MinPasswordChars, MaxPasswordChars)
	}
	if !utf8.ValidString(*value) || strings.ContainsAny(*value, "\r\n") {
		c.invalid(field, "must be one line of UTF-8, or it could not be typed to sign in")
	}
}

// CreatePersonArgs creates an account.
type CreatePersonArgs struct {
	Email       string       `json:"email"`
	Name        string       `json:"name"`
	Password    string       `json:"password"`
	Permissions []Permission `json:"permissions"`
	Administering
}

func (a *CreatePersonArgs) check(c *checker) {
	a.Email = NormalEmail(a.Email)
	c.requiredLine("email", &a.Email, maxNameChars)
	if parsed, err := mail.ParseAddress(a.Email); err != nil || parsed.Address != a.Email {
		c.invalid("email", "must be an address such as name@example.com")
	}
	c.requiredLine("name", &a.Name, maxNameChars)
	c.password("password", &a.Password)
	a.Permissions = someOf(c, "permissions", a.Permissions, Permissions())
}

// OnPerson is embedded in the arguments of an admin's operations on one person.
type OnPerson struct {
	User string `json:"user" doc:"The person's id or email address"`
	Administering
}

// DisablePersonArgs ends a person's access.
type DisablePersonArgs struct{ OnPerson }

func (a *OnPerson) check(c *checker) {
	a.User = NormalEmail(a.User)
	c.requiredLine("user", &a.User, maxNameChars)
}

// UpdatePersonArgs changes a person. Fields left out keep their values.
type UpdatePersonArgs struct {
	OnPerson
	Name        *string      `json:"name,omitempty"`
	Password    *string      `json:"password,omitempty"`
	Permissions []Permission `json:"permissions,omitzero"`
	Disabled    *bool        `json:"disabled,omitempty"`
}

func (a *UpdatePersonArgs) check(c *checker) {
	a.OnPerson.check(c)
	c.requiredLine("name", a.Name, maxNameChars)
	c.password("password", a.Password)
	if a.Permissions != nil {
		a.Permissions = someOf(c, "permissions", a.Permissions, Permissions())
	}
}

// ChangePasswordArgs changes the caller's own password.
type ChangePasswordArgs struct {
	CurrentPassword string `json:"current_password"`
	NewPassword     string `json:"new_password"`
	Writing
}

// Needs implements [Request].
func (*ChangePasswordArgs) Needs() []Scope { return []Scope{ScopeRead} }

func (a *ChangePasswordArgs) check(c *checker) { c.password("new_password", &a.NewPassword) }

// ListPeopleArgs lists everyone, disabled people too.
type ListPeopleArgs struct{ Reading }

// Needs implements [Request].
func (*ListPeopleArgs) Needs() []Scope { return []Scope{ScopeAdmin} }

// PersonResult carries one person.
type PersonResult struct {
	User Person `json:"user"`
}

// PeopleResult carries people, oldest account first.
type PeopleResult struct {
	Users []Person `json:"users"`
}
