package workflow

import (
	"cmp"
	"slices"
	"time"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
)

// TaskStatus is the state of a task. Draft and cancelled are set by moves; the first open stage decides the others.
type TaskStatus string

// The statuses of a task.
const (
	TaskDraft      TaskStatus = "draft"
	TaskWaiting    TaskStatus = "waiting"
	TaskReady      TaskStatus = "ready"
	TaskInProgress TaskStatus = "in_progress"
	TaskReview     TaskStatus = "review"
	TaskDone       TaskStatus = "done"
	TaskCancelled  TaskStatus = "cancelled"
)

// TaskStatuses returns every status, in the order of a task's life.
func TaskStatuses() []TaskStatus {
	return []TaskStatus{TaskDraft, TaskWaiting, TaskReady, TaskInProgress, TaskReview, TaskDone, TaskCancelled}
}

// Closed reports a task that takes no more work.
func (s TaskStatus) Closed() bool { return s == TaskDone || s == TaskCancelled }

// ForPeople returns the status as it completes "the task is ...".
func (s TaskStatus) ForPeople() string {
	return cmp.Or(map[TaskStatus]string{TaskDraft: "a draft", TaskInProgress: "in progress", TaskReview: "in review"}[s], string(s))
}

// Priority orders tasks in the queue.
type Priority string

// The priorities.
const (
	PriorityLow    Priority = "low"
	PriorityNormal Priority = "normal"
	PriorityHigh   Priority = "high"
)

// TaskHeader is the part of a task that lists show.
type TaskHeader struct {
	ID               int64      `json:"id"`
	Number           int64      `json:"number"`
	Ref              TaskRef    `json:"ref"`
	Project          string     `json:"project"`
	Title            string     `json:"title"`
	Priority         Priority   `json:"priority" enum:"low,normal,high"`
	Status           TaskStatus `json:"status" enum:"draft,waiting,ready,in_progress,review,done,cancelled"`
	WaitingForPerson bool       `json:"waiting_for_person"`
	WaitingReason    Wait       `json:"waiting_reason,omitempty"`
	DryRun           bool       `json:"dry_run,omitempty" doc:"Some of its work is a dry run's, so it never lands"`
	CreatedAt        time.Time  `json:"created_at"`
	UpdatedAt        time.Time  `json:"updated_at"`
}

// Task is a spec with acceptance criteria and ordered stages.
type Task struct {
	TaskHeader
	Spec         string    `json:"spec"`
	Acceptance   string    `json:"acceptance"`
	Branch       string    `json:"branch"`
	DependsOn    []TaskRef `json:"depends_on"`
	BudgetTokens int64     `json:"budget_tokens"`
	BudgetUSD    float64   `json:"budget_usd"`
	ExternalRef  string    `json:"external_ref,omitempty"`
	Assignment   *string   `json:"assignment,omitempty" doc:"The request that it was planned from, as it was given. Empty if that was only files"`
	PartOf       int64     `json:"part_of,omitempty" doc:"The id of the first task of the plan that made this one"`
	Profiles
	Usage             Usage        `json:"usage"`
	Version           int          `json:"version" doc:"Counts edits"`
	Revision          int          `json:"revision" doc:"Counts the moves that have changed its state or its texts"`
	Flags             []flags.Flag `json:"flags,omitempty" doc:"The parts of its work that a person has to see"`
	MayChange         []string     `json:"may_change,omitempty" doc:"Patterns of the paths that raise no flag"`
	MayChangeProposed bool         `json:"may_change_proposed,omitempty" doc:"may_change is a planner's proposal, which counts once a person queues the draft with it in view"`
	Landing           *Landing     `json:"landing,omitempty" doc:"Present from the last accept on, where landing is on"`
	Stages            []*Stage     `json:"stages,omitzero"`
	Journal           []Entry      `json:"journal,omitzero"`

	Holds      []Hold    `json:"holds,omitempty" doc:"What keeps agents from being handed the task. Only when one task is read"`
	Dependents []TaskRef `json:"dependents,omitempty" doc:"The first 200 open tasks that depend on this one. Only when one task is read"`
	Parts      []Part    `json:"parts,omitempty" doc:"The other tasks of its plan, if it is the first. Only when one task is read"`

	CancelledParts []TaskRef `json:"cancelled_parts,omitempty" doc:"The tasks of its plan that were cancelled after they had been queued. Only when one task is read"`

	DroppedParts []DroppedPart `json:"dropped_parts,omitempty" doc:"The drafts of its plan that someone has cancelled. Only when one task is read"`

	Reverts    TaskRef   `json:"reverts,omitempty" doc:"The task that this one takes off the base"`
	RevertedBy TaskRef   `json:"reverted_by,omitempty" doc:"The task that takes this one off the base, or has. Only when one task is read"`
	Reverted   bool      `json:"reverted,omitempty" doc:"That task has landed. Only when one task is read"`
	BuiltOn    []BuiltOn `json:"built_on,omitempty" doc:"The first 200 tasks that were built on this one, if it has landed. Only when one task is read"`
	Notes      []Note    `json:"notes,omitempty" doc:"The first 200 things that its agents noticed beyond it. Only when one task is read"`
	// OpenDependents are the same tasks as Dependents.
	OpenDependents []Dependency `json:"-"`

	// Dependencies holds every dependency, whereas DependsOn shows only those that the caller may see.
	Dependencies []Dependency `json:"-"`
	// HasFiles is false if the task has never had a file or a bundle.
	HasFiles bool `json:"-"`
	// WorkdirBundles are the ids of the bundles that have not been moved to the server. A later one's file replaces an earlier one's.
	WorkdirBundles []string `json:"-"`
	// ReadyWhenPlanned is true for a draft whose first plan goes straight into the queue.
	ReadyWhenPlanned bool `json:"-"`
	// TokensAtRenewal and CostAtRenewal are the task's usage at the time when a person last granted that budget again.
	TokensAtRenewal int64   `json:"-"`
	CostAtRenewal   float64 `json:"-"`
	// RestOfPlan is loaded only for a task that has a budget.
	RestOfPlan PlanSpending `json:"-"`
	// Meters has one for each of the latest claims, oldest first.
	Meters []Meter `json:"-"`
	// Unpriced names the prices that some of its usage waits for. Uncounted names those of the models whose cost has not been known
	// since a person last let the task go on.
	Unpriced  []string `json:"-"`
	Uncounted []string `json:"-"`
	// CancelReceipt is the receipt of the move that cancelled the task, if any did.
	CancelReceipt Receipt `json:"-"`
	// Claim is the live claim on the current stage, if any.
	Claim *Claim `json:"-"`
	// ActiveAt is when the current stage last moved or showed a sign of life.
	ActiveAt time.Time `json:"-"`
	// TurnUntil is when the task's turn to land ends. It is in the past while the task has none.
	TurnUntil time.Time `json:"-"`
}

// Dependency is a task that must be done before another starts.
type Dependency struct {
	ID      int64
	Ref     TaskRef
	Project string
	Status  TaskStatus
}

// AsDependency returns the task as one that another depends on.
func (t *Task) AsDependency() Dependency {
	return Dependency{ID: t.ID, Ref: t.Ref, Project: t.Project, Status: t.Status}
}

// Current returns the first stage that is neither done nor cancelled, or nil.
func (t *Task) Current() *Stage {
	return t.find(func(s *Stage) bool { return s.Status.Open() })
}

// Stage returns the stage with this id, or nil.
func (t *Task) Stage(id int64) *Stage {
	return t.find(func(s *Stage) bool { return s.ID == id })
}

func (t *Task) find(match func(*Stage) bool) *Stage {
	if i := slices.IndexFunc(t.Stages, match); i >= 0 {
		return t.Stages[i]
	}
	return nil
}

// LastAcceptedReport returns the report of the last stage of work that is done, or "" if none is.
func (t *Task) LastAcceptedReport() string {
	for _, stage := range slices.Backward(t.Stages) {
		if stage.Status == Done && stage.Kind.IsWork() {
			return stage.Report
		}
	}
	return ""
}

// WorkStages returns the stages that the task's author wrote, without those that plan or land it.
func (t *Task) WorkStages() []*Stage {
	return slices.DeleteFunc(slices.Clone(t.Stages), func(s *Stage) bool { return !s.Kind.IsWork() })
}

// Live reports a task that has been readied and is not closed.
func (t *Task) Live() bool { return t.Status != TaskDraft && !t.Status.Closed() }

// needsAgents reports a task that is live, or a draft that is being planned.
func (t *Task) needsAgents() bool { return t.Live() || t.Planning() != nil }

// checkVersion refuses a move that names another version than the task's. nil names none.
func (t *Task) checkVersion(version *int) error {
	if version != nil && *version != t.Version {
		return refusal.New(refusal.Conflict, "task %s is at version %d, not %d: someone edited it meanwhile", t.Ref, t.Version, *version)
	}
	return nil
}

func (t *Task) started() bool { return slices.ContainsFunc(t.Stages, (*Stage).started) }

// Clone returns a copy that no move on the original changes.
// Moves replace a stage's slices and never write into them, so those are shared.
func (t *Task) Clone() *Task {
	clone := *t
	clone.Stages = make([]*Stage, len(t.Stages))
	for i, stage := range t.Stages {
		clone.Stages[i] = new(*stage)
		if stage.Landing != nil {
			clone.Stages[i].Landing = new(*stage.Landing)
		}
	}
	if t.Claim != nil {
		clone.Claim = new(*t.Claim)
	}
	return &clone
}

// ShownTo returns a copy of the task for the actor to read, with the fields that only readers need.
// Its DependsOn lists only the tasks that the actor may see.
func (t *Task) ShownTo(actor access.Actor) *Task {
	shown := t.Clone()
	for _, stage := range shown.Stages {
		stage.ReportWithdrawn = stage.ReportAttempt == 0 && stage.ReportedAt != nil
	}
	shown.DependsOn = []TaskRef{}
	shown.Landing = t.LandingSummary()
	for _, dependency := range t.DependenciesSeenBy(actor) {
		shown.DependsOn = append(shown.DependsOn, dependency.Ref)
	}
	return shown
}

// DependenciesSeenBy returns the dependencies in projects that the actor may see.
func (t *Task) DependenciesSeenBy(actor access.Actor) []Dependency {
	return slices.DeleteFunc(slices.Clone(t.Dependencies), func(d Dependency) bool { return !actor.Sees(d.Project) })
}
