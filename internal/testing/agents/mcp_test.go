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

var claimShown = regexp.MustCompile(`"claim": ?"([^"]+)"`)

func TestEachProgramWorksAndReviewsOverMCP(t *testing.T) {
	w := Start(t)
	task := w.Task(TwoStages)
	for i, programs := range [][2]string{{"codex", "claude"}, {"claude", "codex"}} {
		stage := task.Stages[i].ID
		connect(t, programs[0], w.URL, w.Worker.Secret, "tasks_claim_next", func(claim string) model.Step {
			return model.Step{Tool: "tasks_stage_report", Arguments: fmt.Sprintf(`{"agent": "w", "stage": %d, "claim": %q, "report": "Größe ✓"}`, stage, claim)}
		})
		connect(t, programs[1], w.URL, w.Reviewer.Secret, "tasks_review_next", func(string) model.Step {
			return model.Step{Tool: "tasks_stage_accept", Arguments: fmt.Sprintf(`{"agent": "r", "stage": %d, "attempt": 1}`, stage)}
		})
		assert.Equal(t, "Größe ✓", w.Get(task).Stages[i].Report)
	}
	assert.Equal(t, workflow.TaskDone, w.Get(task).Status)
}

// connect has a program call take, and then make a move with the claim that the model was shown.
func connect(t *testing.T, program, server, key, take string, move func(claim string) model.Step) {
	address := model.Start(t, func(turn model.Turn) model.Step {
		if len(turn.Results) == 0 {
			return model.Step{Tool: take, Arguments: `{"agent": "a"}`}
		}
		if claim := claimShown.FindStringSubmatch(turn.Results[0]); len(turn.Results) == 1 && assert.NotNil(t, claim, turn.Results[0]) {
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
