package workflow

import (
	"strings"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
)

// Limits on planning.
const (
	MaxAssignmentBytes = 64 << 10
	// MaxPlannedTasks is how many tasks a planner may split one request into.
	MaxPlannedTasks = 20
)

// validateAssignment cleans a person's request, and refuses one that is too long for a planner's prompt.
func validateAssignment(v *validate.Validator, field string, text *string) {
	if text == nil {
		return
	}
	*text = strings.TrimSpace(strings.ReplaceAll(texts.Clean(*text), "\r\n", "\n"))
	if len(*text) > MaxAssignmentBytes {
		v.Refuse(refusal.TooLarge, field, "is longer than %d KiB; give the rest as a file", MaxAssignmentBytes>>10)
	}
}

// CreatePlanArgs makes a draft from a request, for a planner to fill in.
type CreatePlanArgs struct {
	InProject
	Prompt string `json:"prompt,omitempty" doc:"What you want done. It may be left out if files say it"`
	Ready  bool   `json:"ready,omitempty" doc:"Queue the first plan as soon as it is written; otherwise it stays a draft"`
	Retryable
	access.NeedsWrite
}

// Validate implements [access.Request].
func (a *CreatePlanArgs) Validate(v *validate.Validator) {
	a.validateProject(v)
	validateAssignment(v, "prompt", &a.Prompt)
	a.ValidateRequestID(v)
}

// CheckNotEmpty refuses a request with no words if no files come with it either.
func (a *CreatePlanArgs) CheckNotEmpty(hasFiles bool) error {
	if strings.TrimSpace(a.Prompt) == "" && !hasFiles {
		return refusal.OfField(refusal.Invalid, "prompt", "needs some words or a file, or there is nothing to plan")
	}
	return nil
}

// PlanTaskArgs asks for a draft to be planned, for the first time or again.
type PlanTaskArgs struct {
	OnTask
	Seen
	Remarks string `json:"remarks,omitempty" doc:"What to change about the present plan"`
	Version *int   `json:"version,omitempty" doc:"The version that you read; refuses the request if the draft has changed since"`
	Profile string `json:"profile,omitempty" doc:"Only a planner whose claim names this profile gets the draft. Runners name none"`
	Ready   bool   `json:"ready,omitempty" doc:"Queue the plan as soon as it is written. Only for a draft that has no stages"`
	Retryable
	access.NeedsWrite
}

// Validate implements [access.Request].
func (a *PlanTaskArgs) Validate(v *validate.Validator) {
	a.Task.Validate(v, "task")
	v.Text("remarks", &a.Remarks)
	ValidateProfile(v, "profile", &a.Profile)
	a.ValidateRequestID(v)
}

// PlannedTask is one task of a plan.
type PlannedTask struct {
	Title      string       `json:"title"`
	Spec       string       `json:"spec"`
	Acceptance string       `json:"acceptance"`
	Stages     []StageInput `json:"stages"`
	MayChange  []string     `json:"may_change,omitempty" doc:"Patterns of the paths that should raise no flag. They count only if a person queues the draft with them in view"`
	After      []int        `json:"after,omitempty" doc:"The earlier tasks of the plan that it depends on, counted from 1"`
	Continues  TaskRef      `json:"continues,omitempty" doc:"The ref of the part of the present plan that it goes on with. Default: one of the same title"`
}

// SubmitPlanArgs hands in a plan, under the claim on a draft's plan stage.
type SubmitPlanArgs struct {
	OnTask
	SeenByProgram
	Claim string        `json:"claim"`
	Tasks []PlannedTask `json:"tasks" doc:"The first fills in the draft, and each other becomes a new draft"`
	WithUsage
	Retryable
	access.NeedsWork
	access.AlsoForAuthors
}

// Validate implements [access.Request].
func (a *SubmitPlanArgs) Validate(v *validate.Validator) {
	a.Task.Validate(v, "task")
	v.RequiredLine("claim", &a.Claim, validate.MaxNameChars)
	a.ValidateUsage(v)
	a.ValidateRequestID(v)
	if len(a.Tasks) == 0 {
		v.Invalid("tasks", "must hold at least one task")
	}
	v.Count("tasks", len(a.Tasks), MaxPlannedTasks)
	validateTasks(v, len(a.Tasks), func(i int) { a.Tasks[i].validate(v, i) })
}

func (t *PlannedTask) validate(v *validate.Validator, earlierTasks int) {
	v.RequiredLine("title", &t.Title, MaxTitleChars)
	v.Line("continues", (*string)(&t.Continues), validate.MaxNameChars)
	v.Text("spec", &t.Spec)
	v.Text("acceptance", &t.Acceptance)
	validatePatterns(v, "may_change", t.MayChange)
	validateStages(v, t.Stages)
	if len(t.Stages) == 0 {
		v.Invalid("stages", "must hold at least one stage")
	}
	for i, stage := range t.Stages {
		if stage.ID != 0 {
			v.Invalid(validate.ItemField("stages", i)+".id", "must be left out, since a plan replaces all stages")
		}
	}
	for _, number := range t.After {
		if number < 1 || number > earlierTasks {
			v.Invalid("after", "names task %d, which is not an earlier task of the plan", number)
		}
	}
}
