package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/machine/agent/assistant"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/support/process"
	"github.com/batonqueue/baton/internal/workflow"
)

const codexKeyVariable = "CODEX_API_KEY"

// codex is the backend that runs Codex, OpenAI's command line.
type codex struct{ config.Role }

func (c codex) Ask(ctx context.Context, job Job) (Reply, error) {
	c.Role = preferLogin(c.Role, assistant.CodexHome(job.Environment(programOf(c.Role, codexKeyVariable))).HasLogin())
	schemaFile := filepath.Join(job.RunDir, "schema.json")
	schema, _ := json.Marshal(job.Schema)
	if err := os.WriteFile(schemaFile, schema, 0o600); err != nil {
		return Reply{}, err
	}
	p := programOf(c.Role, codexKeyVariable)
	servers, err := c.serverConfig(job, p)
	if err != nil {
		return Reply{}, err
	}
	p.OwnSandbox, err = c.usesOwnSandbox(ctx, job)
	if err != nil {
		return Reply{}, err
	}
	p.addArgs("exec", "--json", "--ephemeral", "--skip-git-repo-check", "-C", job.Dir, "--output-schema", schemaFile,
		// This keeps the API key out of the environment of the commands that the model runs.
		"-c", "shell_environment_policy.ignore_default_excludes=false",
		// Apps and plugins are further ways to add an MCP server.
		"-c", "mcp_servers="+servers, "-c", "features.apps=false", "-c", "features.plugins=false")
	switch {
	case !p.OwnSandbox:
		p.addArgs("-s", "danger-full-access")
	case runsCommands(c.Role):
		// It installs dependencies and listens on its port.
		p.addArgs("-s", "workspace-write", "-c", "sandbox_workspace_write.network_access=true")
		p.addFlag("--add-dir", job.Cache)
	default:
		p.addArgs("-s", "read-only")
	}
	// The prompt has the base's instructions.
	p.addArgs("-c", "project_doc_max_bytes=0")
	p.addFlag("-m", c.Model)
	if c.BaseURL != "" {
		p.addArgs("-c", `model_provider="baton"`, "-c", "model_providers.baton="+c.providerConfig())
	}
	p.addArgs("-")
	reply, err := askProgram(ctx, job, p, &codexParser{})
	// Codex's events do not name the model.
	reply.Model = cmp.Or(c.Model, assistant.CodexHome(job.Environment(p)).CodexModel())
	return reply, err
}

// usesOwnSandbox reports whether Codex should start its own sandbox for its commands. A worker or a reviewer in a strict one has no use for
// a second, which would only keep it from its home and from git. Any other run tries a command in it first: none can start under
// Landlock, on macOS or in some bubblewraps, and Codex would end its turn with no sign of that.
func (c codex) usesOwnSandbox(ctx context.Context, job Job) (bool, error) {
	if job.Sandbox == config.SandboxStrict && runsCommands(c.Role) {
		return false, nil
	}
	var lastStderr string
	p := programOf(c.Role, codexKeyVariable)
	p.OwnSandbox = true
	p.WithoutLogin = true
	p.Stderr = func(line string) { keepLastNonBlank(&lastStderr, line) }
	p.addArgs("sandbox", "--", "true")
	exit, err := runProgram(ctx, job, p)
	const exitUsage = 2
	switch {
	case err != nil:
		return false, err
	case exit.OK() || exit.ExitCode == exitUsage:
		// A version that does not know this command has not shown that its sandbox fails.
		return true, nil
	case job.Sandbox != config.SandboxOff:
		return false, nil
	case strings.HasPrefix(lastStderr, bwrapErrorPrefix):
		// Nothing else would confine it.
		return false, commandsFail(c.Role, job, lastStderr)
	default:
		return true, nil
	}
}

// serverConfig returns the TOML that turns off each MCP server that the role does not name. Codex has no flag for that but one
// that also drops the user's model and provider. Each entry is whole, since Codex may not have loaded the file that defines it.
func (c codex) serverConfig(job Job, p Program) (string, error) {
	home := assistant.CodexHome(job.Environment(p))
	servers := home.CodexServers(job.Dir)
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		switch {
		case slices.Contains(c.MCPServers, name):
		case servers[name].URL != "":
			entries = append(entries, quoteJSON(name)+`={enabled=false, url="http://off.invalid"}`)
		default:
			entries = append(entries, quoteJSON(name)+`={enabled=false, command="false"}`)
		}
	}
	return "{" + strings.Join(entries, ", ") + "}", requireServers(c.Role, servers, home.Config)
}

// providerConfig returns the TOML that points Codex at the role's base URL. It turns retries off, since the runner waits out an
// outage with a longer back-off.
func (c codex) providerConfig() string {
	key := ""
	if c.APIKey != "" {
		key = fmt.Sprintf(", env_key=%q", codexKeyVariable)
	}
	return fmt.Sprintf(`{name="baton", base_url=%q, wire_api="responses", request_max_retries=0, stream_max_retries=0%s}`, c.BaseURL, key)
}

func (c codex) Probe(ctx context.Context, job Job) (string, error) {
	p := programOf(c.Role, codexKeyVariable)
	if _, err := c.serverConfig(job, p); err != nil {
		return "", err
	}
	return version(ctx, job, p)
}

// codexEvent is one line of the output of codex exec --json, with only the fields that the runner reads.
type codexEvent struct {
	Type    string
	Message string
	Error   struct{ Message string }
	Item    struct {
		Type, Text, Command string
		Changes             []struct{ Path string }
	}
	Usage struct {
		Input  int64 `json:"input_tokens"`
		Cached int64 `json:"cached_input_tokens"`
		Output int64 `json:"output_tokens"`
	}
}

// codexMaxErrors is the number of errors in a row after which the runner stops waiting for Codex. It is above the five that Codex
// needs before it falls back to another transport.
const codexMaxErrors = 8

// codexParser is the outputParser for Codex.
type codexParser struct {
	// latest holds the agent's latest message, and the usage once the turn has completed.
	latest    Reply
	completed bool
	// hasWorked is true once the model has said or done anything.
	hasWorked bool
	// lastError is the latest error, and errorCount is the number of errors. Any progress clears both.
	lastError  string
	errorCount int
}

func (p *codexParser) parseLine(line string) (activity string, finished bool) {
	var event codexEvent
	_ = json.Unmarshal([]byte(line), &event)
	switch event.Type {
	case "item.started", "item.completed":
		if event.Item.Type != "error" {
			p.hasWorked = true
			p.lastError = ""
			p.errorCount = 0
		}
		activity = p.parseItem(event)
	case "error":
		p.lastError = event.Message
		activity = event.Message
		// Codex would wait for the network for ever, so this error ends the run by itself.
		p.errorCount++
		if strings.Contains(event.Message, "waiting for network") {
			p.errorCount = codexMaxErrors
		}
	case "turn.failed":
		p.lastError = event.Error.Message
		p.errorCount = codexMaxErrors
	case "turn.completed":
		p.completed = true
		p.latest.Usage = workflow.Usage{InputTokens: event.Usage.Input - event.Usage.Cached, CachedTokens: event.Usage.Cached, OutputTokens: event.Usage.Output}
	}
	return activity, p.completed || p.errorCount >= codexMaxErrors
}

// parseItem keeps an agent's message as the latest answer, and describes a command or an edit for the screen.
func (p *codexParser) parseItem(event codexEvent) (activity string) {
	item := event.Item
	switch {
	case item.Type == "agent_message":
		p.latest.Answer = item.Text
	case item.Type == "command_execution" && event.Type == "item.started":
		return "$ " + item.Command
	case len(item.Changes) > 0 && event.Type == "item.completed":
		return "edits " + filepath.Base(item.Changes[0].Path)
	}
	return ""
}

func (p *codexParser) reply(process.Result) (Reply, error) {
	// Codex counts its tokens only at the end of its turn.
	if p.hasWorked && !p.completed {
		p.latest.Usage.UnknownCosts = 1
	}
	switch {
	case p.completed:
		return p.latest, nil
	case p.lastError != "":
		return p.latest, providerError{Message: p.lastError}.classify()
	default:
		return p.latest, errNoAnswer
	}
}

func (*codexParser) stderrExtendsGrace() bool { return false }
