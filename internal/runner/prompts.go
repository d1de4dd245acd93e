package runner

import (
	"context"
	"embed"
	"regexp"
	"strings"
	"text/template"

	"github.com/batonqueue/baton/internal/runner/workspace"
	"github.com/batonqueue/baton/internal/workflow"
)

// briefing is all that goes into the prompt for a stage.
type briefing struct {
	*workflow.Package
	Dependencies []*workflow.Task
	// Changes are the stage's so far.
	Changes workspace.Changes
	// Checks are those that failed for a worker, and all for a reviewer.
	Checks []workflow.CheckResult

	// Cache is set for a worker in a checkout, and Commit for a review in one.
	Cache, Commit           string
	LastReport, LastFailure string
	Hidden                  []string
	seesFiles               bool
}

func (h *hold) newBriefing(ctx context.Context) (*briefing, error) {
	dependencies, err := h.dependencies(ctx, h.pack.Task)
	return &briefing{Package: h.pack, Dependencies: dependencies, seesFiles: h.seat.SeesFiles()}, err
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

var prompts = template.Must(template.New("").Funcs(template.FuncMap{"fence": fence, "names": names}).ParseFS(promptFiles, "prompts/*"))

func render(name string, data any) string {
	var text strings.Builder
	if err := prompts.ExecuteTemplate(&text, name, data); err != nil {
		panic(err)
	}
	return text.String()
}

var backticks = regexp.MustCompile("`{3,}")

// fence sets off a text so that nothing in it can pass for the prompt's own words.
func fence(text string) string {
	marker := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(marker) {
			marker = run + "`"
		}
	}
	return marker + "\n" + strings.TrimRight(text, "\n") + "\n" + marker
}

func names(paths []string) string {
	const room = 16 << 10
	return fence(workflow.CutMiddle(strings.Join(paths, "\n"), room))
}
