package workflow

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// TaskStatus is draft or cancelled when set so; otherwise the first open stage decides it.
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

// TaskStatuses are all of them, in the order of a task's life.
func TaskStatuses() []TaskStatus {
	return []TaskStatus{TaskDraft, TaskWaiting, TaskReady, TaskInProgress, TaskReview, TaskDone, TaskCancelled}
}

// Closed reports a task that takes no more work.
func (s TaskStatus) Closed() bool { return s == TaskDone || s == TaskCancelled }

// Priority orders tasks in the queue.
type Priority string

// The priorities.
const (
	PriorityLow    Priority = "low"
	PriorityNormal Priority = "normal"
	PriorityHigh   Priority = "high"
)

// Wait says why a task cannot go on without a person.
type Wait string

// The reasons to wait for a person.
const (
	WaitReview              Wait = "review"
	WaitQuestion            Wait = "question"
	WaitReviewFailed        Wait = "review_failed"
	WaitDependencyCancelled Wait = "dependency_cancelled"
)

// TaskRef names a task by its id ("7") or by project and number ("shop#12").
type TaskRef string

// NewTaskRef returns the ref of a project's numbered task.
func NewTaskRef(project string, number int64) TaskRef {
	return TaskRef(fmt.Sprintf("%s#%d", project, number))
}

// TaskRefOfID returns the ref that names a task by id.
func TaskRefOfID(id int64) TaskRef { return TaskRef(strconv.FormatInt(id, 10)) }

// Split returns the project and the number, or no project and the id. The number of a malformed ref is 0.
func (r TaskRef) Split() (project string, number int64) {
	project, digits, found := strings.Cut(string(r), "#")
	if !found {
		project, digits = "", project
	}
	number, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || found && project == "" {
		return "", 0
	}
	return project, number
}

func (r *TaskRef) validate(v *Validator, field string) {
	v.Slug(field, (*string)(r))
	if _, number := r.Split(); number <= 0 {
		v.Invalid(field, `must be a task's id, such as 7, or its ref, such as "shop#12"`)
	}
}

// Usage is what a claim or a review consumed, or the sum for a task.
type Usage struct {
	InputTokens  int64   `json:"input_tokens" required:"false"`
	OutputTokens int64   `json:"output_tokens" required:"false"`
	CostUSD      float64 `json:"cost_usd" required:"false"`
	Seconds      float64 `json:"seconds" required:"false"`
}

// Tokens is what counts against a budget.
func (u Usage) Tokens() int64 { return u.InputTokens + u.OutputTokens }

// Bounded returns the nearest usage that a move takes.
func (u Usage) Bounded() Usage {
	return Usage{bounded(u.InputTokens), bounded(u.OutputTokens), bounded(u.CostUSD), bounded(u.Seconds)}
}

func bounded[N int64 | float64](amount N) N { return min(max(amount, 0), MaxAmount) }

// Add adds other, which may be nil.
func (u *Usage) Add(other *Usage) {
	if other != nil {
		u.InputTokens += other.InputTokens
		u.OutputTokens += other.OutputTokens
		u.CostUSD += other.CostUSD
		u.Seconds += other.Seconds
	}
}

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
	Usage        Usage     `json:"usage"`
	Version      int       `json:"version" doc:"Counts edits"`
	Stages       []*Stage  `json:"stages,omitzero"`
	Journal      []Entry   `json:"journal,omitzero"`

	// Dependencies are all of them; DependsOn shows only those that the caller may see.
	Dependencies []Dependency `json:"-"`
	// TokensAtRenewal is the usage at the time when a person last granted the budget again.
	TokensAtRenewal int64 `json:"-"`
	// Claim is the live claim on the current stage, if any.
	Claim *Claim `json:"-"`
	// ActiveAt is when the current stage last moved or showed a sign of life.
	ActiveAt time.Time `json:"-"`
}

// Dependency is a task that must be done before another starts.
type Dependency struct {
	ID      int64
	Ref     TaskRef
	Project string
	Status  TaskStatus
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

// LastAcceptedReport is empty while no stage is done.
func (t *Task) LastAcceptedReport() string {
	for _, stage := range slices.Backward(t.Stages) {
		if stage.Status == Done {
			return stage.Report
		}
	}
	return ""
}

// Live reports a task that has been readied and is not closed.
func (t *Task) Live() bool { return t.Status != TaskDraft && !t.Status.Closed() }

func (t *Task) started() bool { return slices.ContainsFunc(t.Stages, (*Stage).started) }

// TokensLeft is negative once the task is past its budget, and nil when it has none.
func (t *Task) TokensLeft() *int64 {
	if t.BudgetTokens == 0 {
		return nil
	}
	return new(t.TokenAllowance() - t.Usage.Tokens())
}

// TokenAllowance is the budget, on top of what had been used when a person last granted it again.
func (t *Task) TokenAllowance() int64 { return t.TokensAtRenewal + t.BudgetTokens }

// Clone returns a copy that no move on the original changes.
// Moves replace a stage's slices and never write into them, so those are shared.
func (t *Task) Clone() *Task {
	clone := *t
	clone.Stages = make([]*Stage, len(t.Stages))
	for i, stage := range t.Stages {
		clone.Stages[i] = new(*stage)
	}
	if t.Claim != nil {
		clone.Claim = new(*t.Claim)
	}
	return &clone
}

// ShownTo returns a copy for the actor to read.
func (t *Task) ShownTo(actor Actor) *Task {
	shown := t.Clone()
	shown.DependsOn = []TaskRef{}
	for _, dependency := range t.Dependencies {
		if actor.Sees(dependency.Project) {
			shown.DependsOn = append(shown.DependsOn, dependency.Ref)
		}
	}
	return shown
}
