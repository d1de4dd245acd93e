package account

import (
	"fmt"
	"time"

	"github.com/batonqueue/baton/internal/workflow"
)

// Client is a program that may ask a person for a grant. Its name is its own claim.
type Client struct {
	ID           string
	Name         string
	RedirectURIs []string
}

// CommandLine is the client that baton login uses. Every server knows it.
func CommandLine() Client {
	return Client{ID: "baton-cli", Name: "The baton command", RedirectURIs: []string{"http://127.0.0.1/callback"}}
}

// Resource is the part of the server that an OAuth token is good for.
type Resource string

// The resources, each named as its path.
const (
	ResourceMCP Resource = "mcp"
	ResourceAPI Resource = "api"
)

// OAuthResources are all that there are.
func OAuthResources() []Resource { return []Resource{ResourceMCP, ResourceAPI} }

// Scopes are those that exist at the resource.
func (r Resource) Scopes() []workflow.Scope {
	if r == ResourceAPI {
		return append(KeyScopes(), workflow.ScopeAdmin)
	}
	return KeyScopes()
}

// Grant is a person's consent that a program acts as them.
type Grant struct {
	ID         int64
	ClientID   string
	ClientName string
	Resource   Resource
	Scopes     []workflow.Scope
	CreatedAt  time.Time
	// RenewedAt is when it last got tokens, and nil until its code is redeemed.
	RenewedAt *time.Time
}

// Credential is the grant's name in the journal. Claims are bound to it, and so outlive a token.
func (g Grant) Credential() string { return fmt.Sprintf("grant:%d", g.ID) }
