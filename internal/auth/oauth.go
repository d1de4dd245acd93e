package auth

import (
	"fmt"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/workflow"
)

// Paths that more than one door has to know.
const (
	// ResourceMetadataPath is followed by a slash and the resource (RFC 9728).
	ResourceMetadataPath = "/.well-known/oauth-protected-resource"
	AuthorizePath        = "/oauth/authorize"
)

// OAuthError is a refusal in the words of RFC 6749.
type OAuthError struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func (e *OAuthError) Error() string { return e.Description }

func oauthError(code, format string, args ...any) *OAuthError {
	return &OAuthError{Code: code, Description: fmt.Sprintf(format, args...)}
}

// ResourceURL is the resource's identifier, and the audience of its tokens.
func (a *Auth) ResourceURL(resource account.Resource) string {
	return a.Issuer + "/" + string(resource)
}

// parseResource reads a resource parameter (RFC 8707), which some clients leave out.
func (a *Auth) parseResource(given string, fallback account.Resource) (account.Resource, *OAuthError) {
	if given == "" {
		return fallback, nil
	}
	for _, resource := range account.OAuthResources() {
		if strings.EqualFold(strings.TrimSuffix(given, "/"), a.ResourceURL(resource)) {
			return resource, nil
		}
	}
	return "", oauthError("invalid_target", "resource must be %s or %s", a.ResourceURL(account.ResourceMCP), a.ResourceURL(account.ResourceAPI))
}

// ScopeText writes scopes as OAuth does.
func ScopeText(scopes []workflow.Scope) string { return strings.Trim(fmt.Sprint(scopes), "[]") }

// scopesIn returns those of among that the text names.
func scopesIn(text string, among []workflow.Scope) []workflow.Scope {
	named := strings.Fields(text)
	return slices.DeleteFunc(slices.Clone(among), func(scope workflow.Scope) bool { return !slices.Contains(named, string(scope)) })
}
