package mcpserver_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestManyProjectsComeInPagesThatFit(t *testing.T) {
	t.Parallel()
	w := Start(t)
	for i := range 500 {
		Do(w, w.Queue.CreateProject, w.Manager, `{"slug": "p%d", "rules": %q, "workdir": %q}`, i, strings.Repeat("<rule>\n", i%3*500), strings.Repeat("/é", i%7*100))
	}
	assert.Len(t, Do(w, w.Queue.Projects, w.Worker, `{}`).Projects, 501, "other callers still get all of them")

	agent, seen := w.MCP(w.Worker), map[string]bool{}
	for cursor, more := "", true; more; more = cursor != "" {
		encoded := Call[json.RawMessage](agent, "tasks_projects_list", fmt.Sprintf(`{"cursor": %q}`, cursor))
		require.LessOrEqual(t, len(encoded), 45_000)
		page := Decode[workflow.ProjectsResult](t, encoded)
		for _, project := range page.Projects {
			require.False(t, seen[project.Slug])
			seen[project.Slug] = true
		}
		cursor = page.NextCursor
	}
	assert.Len(t, seen, 501)
}
