package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/runner/process"
	"github.com/batonqueue/baton/internal/workflow"
)

const codexKey = "CODEX_API_KEY"

// codex is OpenAI's command line.
type codex struct{ config.Role }

func (c codex) Ask(ctx context.Context, job Job) (Reply, error) {
	schemaFile := filepath.Join(job.RunDir, "schema.json")
	schema, _ := json.Marshal(job.Schema)
	if err := os.WriteFile(schemaFile, schema, 0o600); err != nil {
		return Reply{}, err
	}
	p := programOf(c.Role, codexKey)
	p.add("exec", "--json", "--ephemeral", "--skip-git-repo-check", "-C", job.Dir, "--output-schema", schemaFile,
		// Keeps the key from the model's shell.
		"-c", "shell_environment_policy.ignore_default_excludes=false")
	if c.Name == config.Worker {
		p.add("-s", "workspace-write", "-c", fmt.Sprint("sandbox_workspace_write.network_access=", c.Network))
		p.option("--add-dir", job.Cache)
	} else {
		p.add("-s", "read-only", "-c", "project_doc_max_bytes=0")
	}
	p.option("-m", c.Model)
	if c.BaseURL != "" {
		p.add("-c", `model_provider="baton"`, "-c", "model_providers.baton="+c.provider())
	}
	p.add("-")
	return converse(ctx, job, p, &codexEvents{})
}

// provider retries nothing, since the runner waits out an outage with a longer back-off.
func (c codex) provider() string {
	key := ""
	if c.APIKey != "" {
		key = fmt.Sprintf(", env_key=%q", codexKey)
	}
	return fmt.Sprintf(`{name="baton", base_url=%q, wire_api="responses", request_max_retries=0, stream_max_retries=0%s}`, c.BaseURL, key)
}

func (c codex) Probe(ctx context.Context, job Job) (string, error) {
	return version(ctx, job, programOf(c.Role, codexKey))
}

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

// codexRetries is how many errors in a row count as an outage. Codex needs five before it falls back to another transport.
const codexRetries = 8

type codexEvents struct {
	said      Reply
	completed bool
	// failure is the latest error, and retries counts those since the last progress.
	failure string
	retries int
}

func (e *codexEvents) hear(line string) (activity string, finished bool) {
	var event codexEvent
	_ = json.Unmarshal([]byte(line), &event)
	switch event.Type {
	case "item.started", "item.completed":
		if event.Item.Type != "error" {
			e.failure, e.retries = "", 0
		}
		activity = e.item(event)
	case "error":
		e.failure, activity = event.Message, event.Message
		// That wait has no end.
		if e.retries++; strings.Contains(event.Message, "waiting for network") {
			e.retries = codexRetries
		}
	case "turn.failed":
		e.failure, e.retries = event.Error.Message, codexRetries
	case "turn.completed":
		e.completed = true
		e.said.Usage = workflow.Usage{InputTokens: event.Usage.Input - event.Usage.Cached, OutputTokens: event.Usage.Output}
	}
	return activity, e.completed || e.retries >= codexRetries
}

func (e *codexEvents) item(event codexEvent) (activity string) {
	switch item := event.Item; {
	case item.Type == "agent_message":
		e.said.Answer = item.Text
	case item.Type == "command_execution" && event.Type == "item.started":
		return "$ " + item.Command
	case len(item.Changes) > 0 && event.Type == "item.completed":
		return "edits " + filepath.Base(item.Changes[0].Path)
	}
	return ""
}

func (e *codexEvents) reply(process.Result) (Reply, error) {
	switch {
	case e.completed:
		return e.said, nil
	case e.failure != "":
		return e.said, providerFault(0, e.failure)
	default:
		return e.said, errSilent
	}
}

func (*codexEvents) wary() bool { return false }
