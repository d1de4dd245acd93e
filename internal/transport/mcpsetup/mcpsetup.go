// Package mcpsetup says how to add a Baton server to each MCP client. No snippet holds a key.
package mcpsetup

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Snippet is the set-up for one MCP client: a command to run, or the content of a config file.
type Snippet struct {
	Client string `json:"client"`
	Name   string `json:"name"`
	// Instructions say what to do with Text.
	Instructions string `json:"instructions"`
	Text         string `json:"text"`
}

const cursorConfig = `{
  "mcpServers": {
    "baton": {
      "url": %s,
      "headers": {"Authorization": "Bearer ${env:BATON_TOKEN}"}
    }
  }
}`

const vscodeConfig = `{
  "inputs": [{"type": "promptString", "id": "baton-key", "description": "Baton key", "password": true}],
  "servers": {
    "baton": {
      "type": "http",
      "url": %s,
      "headers": {"Authorization": "Bearer ${input:baton-key}"}
    }
  }
}`

const openCodeConfig = `{
  "mcp": {
    "baton": {
      "type": "remote",
      "url": %s,
      "oauth": false,
      "headers": {"Authorization": "Bearer {env:BATON_TOKEN}"}
    }
  }
}`

const geminiConfig = `{
  "mcpServers": {
    "baton": {
      "httpUrl": %s,
      "headers": {"Authorization": "Bearer ${BATON_TOKEN}"}
    }
  }
}`

// Snippets returns a snippet for each known client, for the server at baseURL.
func Snippets(baseURL string) []Snippet {
	endpoint := baseURL + "/mcp"
	inShell := "'" + strings.ReplaceAll(endpoint, "'", `'\''`) + "'"
	inJSON, _ := json.Marshal(endpoint)
	return []Snippet{
		{"claude", "Claude Code", "Run this in the project's folder, and start Claude Code with the agent's key in BATON_TOKEN.",
			"claude mcp add --transport http baton " + inShell + " --header 'Authorization: Bearer ${BATON_TOKEN}'"},
		{"codex", "Codex", "Run this, and start Codex with the agent's key in BATON_TOKEN.",
			"codex mcp add baton --url " + inShell + " --bearer-token-env-var BATON_TOKEN"},
		{"opencode", "OpenCode", "Put this in opencode.json, and start OpenCode with the agent's key in BATON_TOKEN.", fmt.Sprintf(openCodeConfig, inJSON)},
		{"gemini", "Gemini CLI", "Put this in .gemini/settings.json, and start Gemini CLI with the agent's key in BATON_TOKEN.", fmt.Sprintf(geminiConfig, inJSON)},
		{"cursor", "Cursor", "Put this in .cursor/mcp.json, and start Cursor with the agent's key in BATON_TOKEN.", fmt.Sprintf(cursorConfig, inJSON)},
		{"vscode", "VS Code", "Put this in .vscode/mcp.json. VS Code asks for the agent's key once.", fmt.Sprintf(vscodeConfig, inJSON)},
	}
}
