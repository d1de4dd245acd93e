package plan

import (
	"context"
	"embed"
	"strings"

	"github.com/batonqueue/baton/internal/assignment/ingest"
	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/runner/markdown"
	"github.com/batonqueue/baton/internal/workflow"
)

//go:embed prompt.md
var promptFile embed.FS

var promptTemplate = markdown.Parse(promptFile, "*")

// promptData is the data of the template prompt.md, which refers to its fields and methods by name.
type promptData struct {
	Planner
	ingest.Assignment
	// InCheckout is true if the planner starts in a checkout of the project.
	InCheckout bool
	// Fault says what was wrong with the previous plan, and is empty on the first try.
	Fault string
}

// TextOnly reports whether the workers are chat models, which have no files.
func (data promptData) TextOnly() bool { return data.Config.Worker.Backend == config.Chat }

// title returns a short name for the assignment: the prompt's first line, or else the first input's name.
func (data promptData) title() string {
	const chars = 60
	if line, _, _ := strings.Cut(data.Prompt, "\n"); line != "" {
		return workflow.Excerpt(line, chars)
	}
	return workflow.Excerpt(data.Files()[0].Name, chars)
}

// openCheckout makes a temporary checkout with the inputs and points target at it, so that the planner can read the project.
// If that fails, as it does for a project with no repository, the planner runs without one.
func (data *promptData) openCheckout(ctx context.Context, target *runner.RunTarget) (cleanup func()) {
	cleanup = func() {}
	repo, err := data.Repository(data.Project)
	if err != nil {
		return cleanup
	}
	bases, err := repo.BaseCommits(runner.BaseBranch(repo, data.Project.DefaultBranch))
	if err != nil {
		return cleanup
	}
	checkout, err := repo.TemporaryCheckout(ctx, workflow.NewTaskRef(data.Project.Slug, 1), "plan", bases[0])
	if err != nil {
		return cleanup
	}
	if data.InCheckout = runner.CopyInputs(ctx, checkout, data.Assignment) == nil; data.InCheckout {
		target.Dir = checkout.Dir
	}
	return func() { _ = checkout.Close() }
}
