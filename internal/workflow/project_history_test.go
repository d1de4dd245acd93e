package workflow_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/batonqueue/baton/internal/workflow"
)

func TestAProjectsHistoryKeepsNoLogin(t *testing.T) {
	for address, kept := range map[string]string{
		"https://ann:dummy@example.com/shop.git":    "https://hidden@example.com/shop.git",
		"https://ann:dum^my@example.com/shop.git":   "https://hidden@example.com/shop.git",
		"https://ann:dummy%@example.com/shop.git":   "https://hidden@example.com/shop.git",
		"HTTP://ann:dum/m@y@example.com/shop.git":   "HTTP://hidden@example.com/shop.git",
		"https://ann:dummy@example.com/@a/shop.git": "https://hidden@example.com/@a/shop.git",
		"https://example.com/@a/shop.git":           "https://example.com/@a/shop.git",
		"ssh://git@example.com/shop.git":            "ssh://git@example.com/shop.git",
		"git@example.com:shop.git":                  "git@example.com:shop.git",
	} {
		change := Project{RepoURL: address}.ChangeSince(Project{}, person)
		assert.Equal(t, []FieldChange{{Name: "repo_url", New: kept}}, change.Fields, address)
	}
}
