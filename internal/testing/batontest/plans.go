package batontest

import (
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/workflow"
)

// ThreePartPlan is the tasks of a plan in which the second and the third each wait for the first.
const ThreePartPlan = `[{"title": "Model the orders", "spec": "Tables.", "acceptance": "They exist.", "stages": [{"title": "Migrate"}]},
	{"title": "List them", "spec": "A page.", "acceptance": "It lists.", "stages": [{"title": "List"}], "after": [1]},
	{"title": "Export them", "spec": "A CSV.", "acceptance": "It opens.", "stages": [{"title": "Export", "review_mode": "human"}], "after": [1]}]`

// Requested makes a draft from a person's request, and offers it to planners.
func (w *World) Requested(prompt string) *workflow.Task {
	draft := Do(w, w.Queue.CreatePlan, w.Person, `{"project": "shop", "prompt": %q}`, prompt).Task
	return Do(w, w.Queue.PlanTask, w.Person, `{"task": %q}`, draft.Ref).Task
}

// ClaimPlan claims the next draft to plan with the worker's key.
func (w *World) ClaimPlan() *workflow.Package {
	pack := Do(w, w.Queue.Claim, w.Worker, `{"kinds": ["plan"]}`).Claimed
	require.NotNil(w.T, pack, "no draft waits for a plan")
	return pack
}

// SubmitPlan hands in a plan, whose tasks are given as JSON.
func (w *World) SubmitPlan(pack *workflow.Package, tasks string) *workflow.Task {
	return Do(w, w.Queue.SubmitPlan, w.Worker, `{"task": %q, "claim": %q, "tasks": %s}`, pack.Task.Ref, pack.Claim, tasks).Task
}
