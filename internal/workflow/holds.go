package workflow

import (
	"fmt"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/texts"
)

// HoldReason says what keeps agents from being handed a task that needs no person.
type HoldReason string

// The reasons.
const (
	HoldPaused      HoldReason = "paused"
	HoldArchived    HoldReason = "archived"
	HoldMaxActive   HoldReason = "max_active"
	HoldDependency  HoldReason = "dependency"
	HoldTurn        HoldReason = "landing_turn"
	HoldProfile     HoldReason = "no_profile"
	HoldPlanner     HoldReason = "no_planner"
	HoldDailyBudget HoldReason = "daily_budget"
	HoldPrice       HoldReason = "no_price"
	HoldRepository  HoldReason = "no_repository"
	HoldBase        HoldReason = "base_fails"
)

// Hold is one thing that a task waits for.
type Hold struct {
	Reason HoldReason `json:"reason" doc:"paused, archived, max_active, dependency, landing_turn, no_profile, no_planner, no_repository, daily_budget, no_price or base_fails. Expect more"`
	Detail string     `json:"detail" doc:"A sentence for people"`
	Tasks  []TaskRef  `json:"tasks,omitempty" doc:"The tasks that it waits for, as far as the caller may see them"`
}

// Surroundings is what the other tasks mean for one.
type Surroundings struct {
	// Dependents are the open tasks that depend on it, as far as its reader may see them.
	Dependents []Dependency
	// InProgress counts the stages of its project that are being worked on.
	InProgress int
	// TurnOf is the task whose turn to land keeps it back, or "".
	TurnOf TaskRef
	// ProfileIsOffered is true if a runner offers the profile that it needs.
	ProfileIsOffered bool
	// PlannerIsRunning is true if a runner can plan for its project.
	PlannerIsRunning bool
	// Unreachable names a runner and says why it lacks the project's files, if every runner that would take the task does.
	Unreachable []string
	// Parts are the other tasks of its plan.
	Parts []Part
	// CancelledParts are those that were queued and then cancelled.
	CancelledParts []TaskRef
	DroppedParts   []DroppedPart
	// RevertedBy, Reverted, BuiltOn and Notes are those of [Task].
	RevertedBy TaskRef
	Reverted   bool
	BuiltOn    []BuiltOn
	Notes      []Note
}

// ShowSurroundings tells the actor's copy of the task what waits for it, and why it waits itself.
func (t *Task) ShowSurroundings(actor access.Actor, project Project, around Surroundings) {
	t.OpenDependents = around.Dependents
	t.Parts = around.Parts
	t.CancelledParts = around.CancelledParts
	t.DroppedParts = around.DroppedParts
	t.RevertedBy = around.RevertedBy
	t.Reverted = around.Reverted
	t.BuiltOn = around.BuiltOn
	t.Notes = around.Notes
	for _, dependent := range around.Dependents {
		t.Dependents = append(t.Dependents, dependent.Ref)
	}
	add := func(reason HoldReason, tasks []TaskRef, format string, args ...any) {
		t.Holds = append(t.Holds, Hold{reason, fmt.Sprintf(format, args...), tasks})
	}
	offer := t.Offer()
	switch {
	case offer == OfferNothing && t.Status != TaskWaiting:
	case project.Archived:
		add(HoldArchived, nil, "Project %s is archived, and hands nothing out until it is restored.", project.Slug)
	case project.Paused:
		add(HoldPaused, nil, "Project %s is paused, and hands nothing out until it is resumed.", project.Slug)
	}
	if offer == OfferWork && !project.HasRoom(around.InProgress) {
		add(HoldMaxActive, nil, "Project %s is at its limit of stages in progress at once, which is %d.", project.Slug, project.MaxActive)
	}
	switch {
	case !project.BudgetSpent || !t.IsNewWork():
	case len(project.Unpriced) > 0:
		add(HoldPrice, nil, "%s", t.explainStall(StallNoPrice, project))
	default:
		add(HoldDailyBudget, nil, "%s", t.ExplainWait(StallDailyBudget))
	}
	if len(around.Unreachable) > 0 {
		add(HoldRepository, nil, "No runner has the files of %s. On %s", project.Slug, around.Unreachable[0])
	}
	if offer != OfferNothing && t.Eligibility().Route.Profile != "" && !around.ProfileIsOffered {
		add(HoldProfile, nil, "%s", t.ExplainWait(StallNoProfile))
	}
	if offer != OfferNothing && t.Planning() != nil && !around.PlannerIsRunning {
		add(HoldPlanner, nil, "%s", t.ExplainWait(StallNoPlanner))
	}
	// A landing says so itself.
	if t.waitsForBase() && t.Current().Kind.IsWork() {
		add(HoldBase, nil, "%s", t.Current().BaseWait.Explanation())
	}
	if around.TurnOf != "" {
		add(HoldTurn, []TaskRef{around.TurnOf}, "It is the turn of %s to land on the same base.", around.TurnOf)
	}
	if t.Live() && t.heldByDependencies() {
		refs, names := t.unfinishedDependencies(actor)
		add(HoldDependency, refs, "This starts when the tasks that it depends on are done: %s.", names)
	}
}

// unfinishedDependencies returns those that are not done and that the actor may see, and a short list of all of them for people.
func (t *Task) unfinishedDependencies(actor access.Actor) (refs []TaskRef, names string) {
	const maxNamed = 5
	unfinished := 0
	for _, dependency := range t.Dependencies {
		if dependency.Status == TaskDone {
			continue
		}
		unfinished++
		if actor.Sees(dependency.Project) {
			refs = append(refs, dependency.Ref)
		}
	}
	if len(refs) == 0 {
		return nil, "they are in projects that you may not see"
	}
	named := refs[:min(len(refs), maxNamed)]
	names = texts.Join(named, ", ")
	if len(named) < unfinished {
		names += " and more"
	}
	return refs, names
}
