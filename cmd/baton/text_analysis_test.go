package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	model "github.com/batonqueue/baton/internal/testing/modeltest"
)

func TestTheTextAnalysisExampleEndsWithAResult(t *testing.T) {
	t.Parallel()
	m := newMachine(t, nil)
	const analysis = "Delivery: answers 1, 3 and 6. The manual: answers 2 and 5."
	address := model.Start(t, func(turn model.Turn) model.Step {
		assert.Contains(t, turn.Prompt, "The manual skips the step with the cable.")
		switch {
		case turn.Sees("You are the planner"):
			return model.Step{Answer: `{"title": "Themes", "spec": "Group the answers.", "acceptance": "All are grouped",
				"stages": [{"title": "Group them", "brief": "By theme", "acceptance": "Each theme cites answers"}]}`}
		case turn.Sees(analysis):
			return model.Accept()
		default:
			return model.Done(analysis)
		}
	})
	m.env = append(m.env, "OPENAI_BASE_URL="+address+"/v1", "OPENAI_API_KEY="+model.Key)
	example, err := os.ReadFile("../../docs/examples/text-analysis/runner.yaml")
	require.NoError(t, err)
	WriteFiles(t, m.home, "runner.yaml", strings.ReplaceAll(string(example), "MODEL", model.Name))
	m.run("run --dir themes --prompt Themes? --input examples/text-analysis/feedback.txt --config runner.yaml")
	result, err := os.ReadFile(filepath.Join(m.home, "themes/artifacts/result.md"))
	require.NoError(t, err)
	assert.Contains(t, string(result), analysis)
}
