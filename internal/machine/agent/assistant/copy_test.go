package assistant_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/machine/agent/assistant"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/testing/batontest"
)

func read(t *testing.T, dir, name string) string {
	content, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return string(content)
}

func TestACopyHasTheModelAndOnlyTheAllowedServers(t *testing.T) {
	home, dir := t.TempDir(), t.TempDir()
	batontest.WriteFiles(t, home, ".codex/auth.json", `{"token": "mine"}`, ".codex/history.jsonl", "secret", ".codex/config.toml.bak", "secret",
		".codex/config.toml", "model = 'm'\n[mcp_servers.baton]\nbearer_token = 'secret'\n[mcp_servers.docs]\nurl = 'u'\n",
		".codex/.credentials.json", `{"baton|1": {"access_token": "secret"}, "docs|2": {"access_token": "d"}}`)
	copied, err := assistant.CodexHome(config.Environment{"HOME": home}).CopyTo(dir, assistant.Terms{Servers: []string{"docs"}})
	require.NoError(t, err)
	require.NoError(t, copied.Close())

	entries, _ := os.ReadDir(dir)
	assert.Len(t, entries, 3)
	assert.JSONEq(t, `{"token": "mine"}`, read(t, dir, "auth.json"))
	assert.JSONEq(t, `{"docs|2": {"access_token": "d"}}`, read(t, dir, ".credentials.json"))
	assert.Equal(t, "model = 'm'\n\n[mcp_servers]\n[mcp_servers.docs]\nurl = 'u'\n", read(t, dir, "config.toml"))
}

func TestSettingsWithCommentsLoseTheirServersToo(t *testing.T) {
	const settings = "{\n// Mine.\n\"model\": \"m\", \"mcp\": {\"baton\": {\"headers\": {\"Authorization\": \"secret\"}},},\n}"
	role := config.Role{Backend: config.ACP, Command: config.Command{"opencode", "acp"}}
	for _, home := range assistant.HomesOf(role, config.Environment{"HOME": t.TempDir()}) {
		dir := t.TempDir()
		batontest.WriteFiles(t, home.Dir, "opencode.json", settings, "opencode.jsonc", settings)
		copied, err := home.CopyTo(dir, assistant.Terms{})
		require.NoError(t, err)
		require.NoError(t, copied.Close())
		assert.JSONEq(t, `{"model": "m"}`, read(t, dir, "opencode.json"))
		assert.JSONEq(t, `{"model": "m"}`, read(t, dir, "opencode.jsonc"))
	}
}

func TestACopyLinksToWhatTheUserHasTaughtTheAgent(t *testing.T) {
	home, dir := assistant.ClaudeHome(config.Environment{"HOME": t.TempDir()}), t.TempDir()
	batontest.WriteFiles(t, home.Dir, "skills/x/SKILL.md", "skill", "key.sh", "helper", "projects/a.jsonl", "transcript", claudeLogins, claudeLogin("1", 0))
	copied, err := home.CopyTo(dir, assistant.Terms{WithoutLogin: true})
	require.NoError(t, err)
	require.NoError(t, copied.Close())

	assert.Equal(t, []string{filepath.Join(home.Dir, "key.sh"), filepath.Join(home.Dir, "skills")}, copied.Linked)
	assert.Equal(t, "skill", read(t, dir, "skills/x/SKILL.md"))
	entries, _ := os.ReadDir(dir)
	assert.Len(t, entries, 2)
}
