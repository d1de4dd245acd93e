package assistant

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/jsonc"

	"github.com/batonqueue/baton/internal/machine/config"
)

// filter returns the content of one of a home's files without what belongs to MCP servers, except those in allowed.
func (h Home) filter(name string, content []byte, allowed []string) ([]byte, error) {
	decode := json.Unmarshal
	encode := json.Marshal
	isTOML := filepath.Ext(name) == ".toml"
	switch {
	case isTOML:
		decode = toml.Unmarshal
		encode = toml.Marshal
	case h.Backend == config.ACP && slices.Contains([]string{filepath.Base(h.Config), "opencode.jsonc", "config.json"}, name):
		// These programs allow comments in their settings, and OpenCode reads them under three names.
		content = jsonc.ToJSON(content)
	case name != mcpLoginsFile && name != filepath.Base(h.Config) && !slices.Contains(mcpOnlyFiles, name):
		return content, nil
	}
	// The document has no type, because all that the runner does not know has to pass through.
	document := map[string]any{}
	if err := decode(content, &document); err != nil {
		return nil, err
	}
	keepAllowed := func(byServer map[string]any) {
		maps.DeleteFunc(byServer, func(key string, _ any) bool { return !slices.Contains(allowed, serverOf(key)) })
	}
	if h.Backend == config.Codex && !isTOML || slices.Contains(mcpOnlyFiles, name) {
		keepAllowed(document)
		return encode(document)
	}
	// Claude Code lists more servers under each project.
	if !isTOML {
		delete(document, "projects")
	}
	for key, value := range document {
		if byServer, ok := value.(map[string]any); ok && (key == "mcp" || key == "mcp_servers" || key == "mcpServers" || strings.HasPrefix(key, "mcpOAuth")) {
			keepAllowed(byServer)
			if len(byServer) == 0 {
				delete(document, key)
			}
		}
	}
	return encode(document)
}
