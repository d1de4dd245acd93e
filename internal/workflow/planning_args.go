package workflow

import "strings"

// Limits on planning.
const (
	MaxAssignmentBytes = 64 << 10
	// MaxPlannedTasks is how many tasks a planner may split one request into.
	MaxPlannedTasks = 20
)

// Assignment cleans a person's request, and refuses one that is too long for a planner's prompt.
func (v *Validator) Assignment(field string, text *string) {
	if text == nil {
		return
	}
	*text = strings.TrimSpace(strings.ReplaceAll(Clean(*text), "\r\n", "\n"))
	if len(*text) > MaxAssignmentBytes {
		v.refuse(TooLarge, field, "is longer than %d KiB; give the rest as a file", MaxAssignmentBytes>>10)
	}
}

// CreatePlanArgs makes a draft from a request, for a planner to fill in.
type CreatePlanArgs struct {
	InProject
	Prompt string `json:"prompt,omitempty" doc:"What you want done. It may be left out if files say it"`
	Ready  bool   `json:"ready,omitempty" doc:"Queue the first plan as soon as it is written; otherwise it stays a draft"`
	Retryable
	NeedsWrite
}

// Validate implements [Request].
func (a *CreatePlanArgs) Validate(v *Validator) {
	a.validateProject(v)
	v.Assignment("prompt", &a.Prompt)
	a.validateRequestID(v)
}

// CheckNotEmpty refuses a request with no words if no files come with it either.
func (a *CreatePlanArgs) CheckNotEmpty(hasFiles bool) error {
	if strings.TrimSpace(a.Prompt) == "" && !hasFiles {
		return RefuseField(Invalid, "prompt", "needs some words or a file, or there is nothing to plan")
	}
	return nil
}

// PlanTaskArgs asks for a draft to be planned, for the first time or again.
type PlanTaskArgs struct {
	OnTask
	Remarks string `json:"remarks,omitempty" doc:"What to change about the present plan"`
	Version *int   `json:"version,omitempty" doc:"The version that you read; refuses the request if the draft has changed since"`
	Retryable
	NeedsWrite
}

// Validate implements [Request].
func (a *PlanTaskArgs) Validate(v *Validator) {
	a.Task.validate(v, "task")
	v.Text("remarks", &a.Remarks)
	a.validateRequestID(v)
}

// PlannedTask is one task of a plan.
type PlannedTask struct {
	Title      string       `json:"title"`
	Spec       string       `json:"spec"`
	Acceptance string       `json:"acceptance"`
	Stages     []StageInput `json:"stages"`
	After      []int        `json:"after,omitempty" doc:"The earlier tasks of the plan that it depends on, counted from 1"`
}

// SubmitPlanArgs hands in a plan, under the claim on a draft's plan stage.
type SubmitPlanArgs struct {
	OnTask
	Claim string        `json:"claim"`
	Tasks []PlannedTask `json:"tasks" doc:"The first fills in the draft, and each other becomes a new draft"`
	WithUsage
	Retryable
	NeedsWork
}

// Validate implements [Request].
func (a *SubmitPlanArgs) Validate(v *Validator) {
	a.Task.validate(v, "task")
	v.RequiredLine("claim", &a.Claim, MaxNameChars)
	a.validateUsage(v)
	if a.validateRequestID(v); len(a.Tasks) == 0 {
		v.Invalid("tasks", "must hold at least one task")
	}
	v.Count("tasks", len(a.Tasks), MaxPlannedTasks)
	for i := 0; i < len(a.Tasks) && v.Err == nil; i++ {
		a.Tasks[i].validate(v, i)
		v.Err = InTask(i, v.Err)
	}
}

func (t *PlannedTask) validate(v *Validator, earlierTasks int) {
	v.RequiredLine("title", &t.Title, MaxTitleChars)
	v.Text("spec", &t.Spec)
	v.Text("acceptance", &t.Acceptance)
	if validateStages(v, t.Stages); len(t.Stages) == 0 {
		v.Invalid("stages", "must hold at least one stage")
	}
	for i, stage := range t.Stages {
		if stage.ID != 0 {
			v.Invalid(ItemField("stages", i)+".id", "must be left out, since a plan replaces all stages")
		}
	}
	for _, number := range t.After {
		if number < 1 || number > earlierTasks {
			v.Invalid("after", "names task %d, which is not an earlier task of the plan", number)
		}
	}
}
