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

// briefing is all that goes into the prompt for a stage.
type briefing struct {
	*workflow.Package
	Dependencies []*workflow.Task
	Inputs       ingest.Assignment
	Builds       map[string]config.Build
	past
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

func (h *hold) newBriefing(ctx context.Context) (*briefing, error) {
	journal, err := call(ctx, h, h.seat.client.WholeJournal, h.pack.Task.Ref)
	if err != nil {
		return nil, err
	}
	b := &briefing{Package: h.pack, Builds: h.Config.Builds, past: pastOf(h.pack, journal), seesFiles: h.seat.SeesFiles()}
	if b.Inputs, err = h.Assignment(h.pack.Project, h.pack.Task, journal); err != nil {
		return nil, obstacle{err}
	}
	b.Dependencies, err = h.dependencies(ctx, h.pack.Task)
	return b, err
}

// InCheckout reports an agent that can read the project's files.
func (b *briefing) InCheckout() bool { return b.seesFiles && (b.Cache != "" || b.Commit != "") }

// HasCriteria counts the task's own at its last stage.
func (b *briefing) HasCriteria() bool {
	return strings.TrimSpace(b.Stage.Acceptance) != "" || len(b.Later) == 0 && strings.TrimSpace(b.Task.Acceptance) != ""
}

// Shorten gives each earlier report an equal share of the room for them all.
func (b *briefing) Shorten(report string) string {
	const room, least = 256 << 10, 1 << 10
	return workflow.CutMiddle(report, max(room/(len(b.Accepted)+len(b.Dependencies)), least))
}

//go:embed prompts
var promptFiles embed.FS

var prompts = markdown.Parse(promptFiles, "prompts/*")
