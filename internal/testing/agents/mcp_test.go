//go:build agents

package agents

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	model "github.com/batonqueue/baton/internal/testing/modeltest"
	"github.com/batonqueue/baton/internal/workflow"
)

// claimInResult finds the claim in the result of a tool, as the model sees it.
var claimInResult = regexp.MustCompile(`"claim": ?"([^"]+)"`)

func TestEachProgramWorksAndReviewsOverMCP(t *testing.T) {
	w := Start(t)
	task := w.Task(TwoStages)
	for i, programs := range [][2]string{{"codex", "claude"}, {"claude", "codex"}} {
		stage := task.Stages[i].ID
		claimAndMove(t, programs[0], w.URL, w.Worker.Secret, "tasks_claim_next", func(claim string) model.Step {
			return model.Step{Tool: "tasks_stage_report", Arguments: fmt.Sprintf(`{"agent": "w", "stage": %d, "claim": %q, "report": "Größe ✓"}`, stage, claim)}
		})
		claimAndMove(t, programs[1], w.URL, w.Reviewer.Secret, "tasks_review_next", func(string) model.Step {
			return model.Step{Tool: "tasks_stage_accept", Arguments: fmt.Sprintf(`{"agent": "r", "stage": %d, "attempt": 1}`, stage)}
		})
		assert.Equal(t, "Größe ✓", w.Get(task).Stages[i].Report)
	}
	assert.Equal(t, workflow.TaskDone, w.Get(task).Status)
}

// claimAndMove connects a program to the server over MCP. Its model calls claimTool, and then makes a move with the claim that it got.
func claimAndMove(t *testing.T, program, server, key, claimTool string, move func(claim string) model.Step) {
	address := model.Start(t, func(turn model.Turn) model.Step {
		if len(turn.Results) == 0 {
			return model.Step{Tool: claimTool, Arguments: `{"agent": "a"}`}
		}
		if claim := claimInResult.FindStringSubmatch(turn.Results[0]); len(turn.Results) == 1 && assert.NotNil(t, claim, turn.Results[0]) {
			return move(claim[1])
		}
		return model.Step{Text: "Finished."}
	})
	u := newUser(t)
	if program == "codex" {
		u.run("codex", "mcp", "add", "baton", "--url", server+"/mcp", "--bearer-token-env-var", "BATON_KEY")
		u.run("BATON_KEY="+key, "codex", "exec", "--skip-git-repo-check", "-c", `model_provider="scripted"`, "-c",
			fmt.Sprintf(`model_providers.scripted={name="scripted", base_url="%s/v1", env_key="OPENAI_API_KEY", wire_api="responses"}`, address), "Do the next Baton stage.")
		return
	}
	u.run("ANTHROPIC_BASE_URL="+address, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "claude", "-p", "Do the next Baton stage.", "--allowedTools", "mcp__baton",
		"--mcp-config", fmt.Sprintf(`{"mcpServers": {"baton": {"type": "http", "url": "%s/mcp", "headers": {"Authorization": "Bearer %s"}}}}`, server, key))
}
