package mcpserver_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/server"
	"github.com/batonqueue/baton/internal/support/access"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/pgtest"
	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Run(m)) }

// post sends one JSON-RPC message with no session, as a client of an older revision does.
func post(w *World, as Caller, message string, headers ...string) Reply {
	return w.Request(as, "POST", "/mcp", `{"jsonrpc": "2.0", `+message+`}`, headers...)
}

const listTools = `"id": 1, "method": "tools/list"`

// tools returns the tools that are listed for the caller, by their names without the prefix "tasks_".
func tools(w *World, as Caller) map[string]*mcp.Tool {
	listed, err := w.MCP(as).ListTools(w.T.Context(), nil)
	require.NoError(w.T, err)
	byName := map[string]*mcp.Tool{}
	for _, tool := range listed.Tools {
		byName[strings.TrimPrefix(tool.Name, "tasks_")] = tool
	}
	return byName
}

func TestACallerListsOnlyItsToolsWithinTheBudget(t *testing.T) {
	t.Parallel()
	w := Start(t)
	const reads, overviews = "get list queue files projects_list ", "diff digest "
	for names, as := range map[string]Caller{
		reads + overviews: w.Key("reader", access.ScopeRead),
		reads + "comment claim_next stage_heartbeat stage_report stage_block stage_release":                                                                                                        w.Worker,
		reads + overviews + "comment review_next stage_heartbeat stage_accept stage_rework stage_release stage_unblock stage_retry":                                                                w.Reviewer,
		reads + overviews + "comment plan create update ready cancel follow_up revert reopen note_draft projects_add_rule projects_create projects_update stage_release stage_unblock stage_retry": w.Manager,
	} {
		assert.ElementsMatch(t, strings.Fields(names), slices.Collect(maps.Keys(tools(w, as))))
	}

	size := len(post(w, w.Worker, listTools).Body)
	t.Log("a worker's tools/list has", size, "bytes")
	assert.LessOrEqual(t, size, 6500)

	_, err := w.MCP(w.Worker).Try("tasks_stage_accept", `{"nonsense": 1}`)
	require.ErrorContains(t, err, "forbidden: this needs the scope tasks:review")
}

func TestToolsAreDescribedTruthfullyInPlainSchemas(t *testing.T) {
	t.Parallel()
	w := Start(t)
	all := tools(w, w.Key("all", account.KeyScopes()...))
	require.Len(t, all, 30)
	for name, tool := range all {
		readOnly := slices.Contains([]string{"get", "list", "queue", "files", "projects_list", "diff", "digest"}, name)
		assert.Equal(t, readOnly, tool.Annotations.ReadOnlyHint, name)
		assert.Equal(t, slices.Contains([]string{"cancel", "update", "projects_update", "revert", "reopen"}, name), *tool.Annotations.DestructiveHint, name)
		assert.False(t, *tool.Annotations.OpenWorldHint, name)

		encoded, err := json.Marshal(tool.InputSchema)
		require.NoError(t, err)
		// Decoding fails on a list of types.
		schema := Decode[arguments.Schema](t, encoded)
		assert.Equal(t, !readOnly, slices.Contains(schema.Required, "agent"), name)
	}
}

func TestPricesAreDescribedAsAnObjectOfPrices(t *testing.T) {
	t.Parallel()
	w := Start(t)
	for _, name := range []string{"projects_create", "projects_update"} {
		encoded, err := json.Marshal(tools(w, w.Manager)[name].InputSchema)
		require.NoError(t, err)
		prices := Decode[arguments.Schema](t, encoded).Properties["prices"]
		assert.Equal(t, "object", prices.Type, name)
		each, err := json.Marshal(prices.AdditionalProperties)
		require.NoError(t, err)
		assert.Contains(t, string(each), `"input":{"type":"number"}`, name)
	}
}

func TestArgumentsAsModelsSendThem(t *testing.T) {
	t.Parallel()
	w := Start(t)
	agent := w.MCP(w.Key("all", account.KeyScopes()...))
	created := Call[workflow.TaskResult](agent, "tasks_create", `{"agent": "a", "project": "Shop", "title": "T", "ready": "true", "priority": "HIGH",
		"branch": null, "stages": "[{\"title\": \"s\", \"review_mode\": \"Human\"}]"}`).Task
	assert.Equal(t, workflow.PriorityHigh, created.Priority)
	assert.Equal(t, workflow.Human, created.Stages[0].ReviewMode)

	pack := Call[workflow.ClaimResult](agent, "tasks_claim_next", `{"agent": "a"}`).Claimed
	Call[workflow.StageResult](agent, "tasks_stage_report", fmt.Sprintf(`{"agent": "a", "stage": "1", "claim": %q, "report": "[1, 2]"}`, pack.Claim))
	task := Call[workflow.TaskResult](agent, "tasks_get", `{"task": 1, "agent": "ignored"}`).Task
	assert.Equal(t, "[1, 2]", task.Stages[0].Report)
	last := task.Journal[len(task.Journal)-1]
	assert.Equal(t, []string{"a", "all", "mcp"}, []string{last.ActorName, last.CredentialName, string(last.Channel)})

	_, err := agent.Try("tasks_comment", `{"task": 1, "body": "Hi."}`)
	require.ErrorContains(t, err, "invalid: agent is required")
	_, err = agent.Try("tasks_comment", `{"agent": "a", "task": 1, "text": "Hi."}`)
	require.ErrorContains(t, err, "invalid: text is not a known argument")
	_, err = agent.Try("tasks_stage_accept", `{"agent": "b", "stage": 1, "attempt": 1}`)
	assert.Regexp(t, `^person_only: .* Leave this to a person`, err.Error())
}

func TestOneEndpointServesEveryRevision(t *testing.T) {
	t.Parallel()
	w := Start(t)
	for _, version := range []string{"2025-03-26", "2025-06-18", "2025-11-25"} {
		reply := post(w, w.Worker, fmt.Sprintf(`"id": 1, "method": "initialize",
			"params": {"protocolVersion": %q, "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}`, version))
		result := Decode[struct{ Result mcp.InitializeResult }](t, reply.Body).Result
		assert.Equal(t, version, result.ProtocolVersion)
		assert.Less(t, len(result.Instructions), 4096)
		assert.Empty(t, reply.Header.Get("Mcp-Session-Id"))

		called := post(w.Replica(), w.Worker, `"id": 2, "method": "tools/call", "params": {"name": "tasks_projects_list"}`, "MCP-Protocol-Version", version)
		assert.Contains(t, string(called.Body), `"slug":"shop"`)
	}
	assert.Equal(t, "2026-07-28", w.MCP(w.Worker).InitializeResult().ProtocolVersion)
}

func TestOneCallersCancellationDoesNotEndAnothersCall(t *testing.T) {
	t.Parallel()
	w := Start(t)
	waiting := Background(func() (Reply, error) {
		return w.RequestContext(t.Context(), w.Worker, "POST", "/mcp",
			`{"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": {"name": "tasks_claim_next", "arguments": {"agent": "a", "wait_seconds": 50}}}`)
	})
	for range 10 {
		time.Sleep(20 * time.Millisecond)
		post(w, w.Reviewer, `"method": "notifications/cancelled", "params": {"requestId": 7}`)
	}
	w.Task(OneStage)
	reply, err := waiting()
	require.NoError(t, err)
	assert.Contains(t, string(reply.Body), `"status":"in_progress"`)
}

func TestWhoIsLetIn(t *testing.T) {
	t.Parallel()
	w := Start(t, func(c *server.Config) { c.PublicURL = "https://baton.example" })
	assert.Equal(t, 401, post(w, Caller{}, listTools).Status)
	assert.Equal(t, 403, post(w, w.Worker, listTools, "Origin", "https://other.example").Status)
	assert.Equal(t, 403, post(w, w.Worker, listTools, "Host", "other.example").Status)
	assert.Equal(t, 200, post(w, w.Worker, listTools, "Host", "baton.example", "Origin", "https://baton.example").Status)
}

func TestAServerFaultStaysInTheLog(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(OneStage)
	agent := w.MCP(w.Worker)
	const hidden = "internal: the server failed; its log says why. Try once more, then tell your person."
	// A live task with no open stage makes the rules panic.
	w.Exec("UPDATE stages SET status = 'done'")
	_, err := agent.Try("tasks_comment", `{"agent": "a", "task": 1, "body": "Hi."}`)
	require.EqualError(t, err, hidden)

	w.Exec("ALTER TABLE stages RENAME TO secret_name")
	_, err = agent.Try("tasks_get", `{"task": 1}`)
	require.EqualError(t, err, hidden)
}

func TestResourcesAndPrompts(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Configure(`"rules": "Be kind."`)
	Do(w, w.Queue.CreateProject, w.Manager, `{"slug": "hidden"}`)
	agent := w.MCP(w.KeyWith(account.CreateKeyArgs{Name: "k", Scopes: account.KeyScopes(), Projects: []string{"shop"}}))
	for uri, want := range map[string]string{"tasks://rules": "tasks_claim_next", "tasks://projects/shop": `"rules":"Be kind."`} {
		read, err := agent.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		require.NoError(t, err)
		assert.Contains(t, read.Contents[0].Text, want)
	}
	_, err := agent.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "tasks://projects/hidden"})
	require.ErrorContains(t, err, "not_found")

	for name, want := range map[string]string{"work": "tasks_stage_report", "review": "tasks_stage_accept", "plan": "tasks_create"} {
		prompt, err := agent.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name, Arguments: map[string]string{"project": "shop"}})
		require.NoError(t, err)
		assert.Regexp(t, `(?s)`+want+`.*The project: shop`, prompt.Messages[0].Content.(*mcp.TextContent).Text)
	}
}
