package batontest

import (
	"cmp"

	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/workflow"
)

// Stage lists for [World.Task].
const (
	OneStage   = `"stages": [{"title": "only"}]`
	TwoStages  = `"stages": [{"title": "first"}, {"title": "second"}]`
	HumanStage = `"stages": [{"title": "gate", "review_mode": "human"}]`
)

// In returns the same world, whose moves act on another project than "shop".
func (w *World) In(project string) *World {
	other := *w
	other.project = project
	return &other
}

// Slug returns the project that the world's helpers act in.
func (w *World) Slug() string { return cmp.Or(w.project, "shop") }

// Task creates a ready task in "shop". fields are more members of the JSON arguments.
func (w *World) Task(fields string) *workflow.Task {
	w.T.Helper()
	return Do(w, w.Queue.CreateTask, w.Manager, `{"project": %q, "title": "A task", "ready": true, %s}`, w.Slug(), fields).Task
}

// Configure updates the project "shop" as a person. fields are members of the JSON arguments.
func (w *World) Configure(fields string) {
	w.T.Helper()
	Do(w, w.Queue.UpdateProject, w.Person, `{"project": %q, %s}`, w.Slug(), fields)
}

// Get reads a task as it is now.
func (w *World) Get(task *workflow.Task) *workflow.Task {
	w.T.Helper()
	return Do(w, w.Queue.Task, w.Person, `{"task": %d}`, task.ID).Task
}

// Claim claims the next stage as the worker; there must be one.
func (w *World) Claim() *workflow.Package {
	w.T.Helper()
	pack := Do(w, w.Queue.Claim, w.Worker, `{"project": %q}`, w.project).Claimed
	require.NotNil(w.T, pack, "nothing to claim")
	return pack
}

// Report hands in the worker's claimed stage for review.
func (w *World) Report(pack *workflow.Package, report string) workflow.StageResult {
	w.T.Helper()
	return Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": %q}`, pack.Stage.ID, pack.Claim, report)
}

// Work claims and reports the next stage.
func (w *World) Work() *workflow.Stage {
	w.T.Helper()
	return w.Report(w.Claim(), "Done.").Stage
}

// Accept accepts a reported stage as the reviewer.
func (w *World) Accept(stage *workflow.Stage) workflow.StageResult {
	w.T.Helper()
	return Do(w, w.Queue.Accept, w.Reviewer, `{"stage": %d, "attempt": %d}`, stage.ID, stage.Attempt)
}

// SendBack sends a reported stage back as the reviewer.
func (w *World) SendBack(stage *workflow.Stage) workflow.StageResult {
	w.T.Helper()
	return Do(w, w.Queue.Rework, w.Reviewer, `{"stage": %d, "attempt": %d, "remarks": "Fix it."}`, stage.ID, stage.Attempt)
}

// Ask blocks the worker's claimed stage with a question.
func (w *World) Ask(pack *workflow.Package, question string, options ...string) workflow.StageResult {
	w.T.Helper()
	args := workflow.BlockArgs{Question: question, Options: options}
	args.Stage = workflow.StageRefOfID(pack.Stage.ID)
	args.Claim = pack.Claim
	result, err := w.Queue.Block(w.T.Context(), w.Worker.Actor, &args)
	require.NoError(w.T, err)
	return result
}

// ExpireLeases moves every lease into the past and ends it.
func (w *World) ExpireLeases() {
	w.T.Helper()
	w.Exec("UPDATE tasks SET claim_expires_at = now() - interval '1 second' WHERE claim_expires_at IS NOT NULL")
	require.NoError(w.T, w.Queue.EndExpiredClaims(w.T.Context()))
}

// Entries counts the journal's entries of one kind.
func (w *World) Entries(kind workflow.EntryKind) int {
	w.T.Helper()
	return Scalar[int](w, "SELECT count(*) FROM journal WHERE kind = $1", kind)
}

// SumUsage waits until every journal entry is in the feed, and adds them all to the sums of usage.
func (w *World) SumUsage() {
	w.T.Helper()
	Eventually(w.T, "every entry is in the feed", func() bool { return Scalar[bool](w, "SELECT NOT EXISTS (SELECT FROM feed_inbox)") })
	require.NoError(w.T, w.Queue.SumUsage(w.T.Context()))
}

// Sweep runs the sweep now, and returns how many stalls it announced.
func (w *World) Sweep() int {
	w.T.Helper()
	swept, err := w.Queue.Sweep(w.T.Context())
	require.NoError(w.T, err)
	return swept.Stalls
}
