package runner

import (
	"context"
	"embed"
	"strings"

	"github.com/batonqueue/baton/internal/assignment/ingest"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/runner/markdown"
	"github.com/batonqueue/baton/internal/runner/workspace"
	"github.com/batonqueue/baton/internal/workflow"
)

// promptData is all that goes into the prompt for a stage.
type promptData struct {
	*workflow.Package
	Dependencies []*workflow.Task
	Inputs       ingest.Assignment
	Builds       map[string]config.Build
	stageHistory
	// Changes are the stage's so far.
	Changes workspace.Changes
	// Checks are those that failed for a worker, and all for a reviewer.
	Checks []workflow.CheckResult

	// Cache is set for a worker in a checkout, and Commit for a review in one.
	Cache, Commit string
	LastReport    string
	Hidden        []string
	seesFiles     bool
}

func (j *stageJob) newPromptData(ctx context.Context) (*promptData, error) {
	journal, err := callServer(ctx, j, j.role.client.WholeJournal, j.pack.Task.Ref)
	if err != nil {
		return nil, err
	}
	data := &promptData{Package: j.pack, Builds: j.Config.Builds, stageHistory: stageHistoryOf(j.pack, journal), seesFiles: j.role.SeesFiles()}
	if data.Inputs, err = j.Assignment(j.pack.Project, j.pack.Task, journal); err != nil {
		return nil, blockingError{err}
	}
	data.Dependencies, err = j.dependencies(ctx, j.pack.Task)
	return data, err
}

// InCheckout reports an agent that can read the project's files.
func (data *promptData) InCheckout() bool {
	return data.seesFiles && (data.Cache != "" || data.Commit != "")
}

// HasCriteria counts the task's own at its last stage.
func (data *promptData) HasCriteria() bool {
	return strings.TrimSpace(data.Stage.Acceptance) != "" || len(data.Later) == 0 && strings.TrimSpace(data.Task.Acceptance) != ""
}

// Shorten gives each earlier report an equal share of the room for them all.
func (data *promptData) Shorten(report string) string {
	const totalBytes, minBytes = 256 << 10, 1 << 10
	return workflow.CutMiddle(report, max(totalBytes/(len(data.Accepted)+len(data.Dependencies)), minBytes))
}

//go:embed prompts
var promptFiles embed.FS

var prompts = markdown.Parse(promptFiles, "prompts/*")
