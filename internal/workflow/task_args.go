package workflow

import (
	"strings"
	"unicode"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/validate"
)

// Retryable is embedded in the arguments of operations that would otherwise act twice on a retry.
type Retryable struct {
	RequestID string `json:"request_id,omitempty" doc:"A new UUID; reuse it only to retry"`
}

// ValidateRequestID cleans the id, and refuses one that is too long.
func (r *Retryable) ValidateRequestID(v *validate.Validator) {
	v.Line("request_id", &r.RequestID, validate.MaxNameChars)
}

// CreateTaskArgs creates a task. A task file holds the same.
type CreateTaskArgs struct {
	InProject
	Title  string       `json:"title"`
	Stages []StageInput `json:"stages" doc:"In the order that they are done"`
	TaskFields
	MayChange   []string `json:"may_change,omitzero" doc:"Patterns of the paths that raise no flag. Only a person sets it"`
	ExternalRef string   `json:"external_ref,omitempty" doc:"Such as an issue's URL. If the project has a task with it, that task is returned and none is created"`
	Key         string   `json:"key,omitempty" doc:"In a batch: a name that the depends_on of its other tasks can use" mcp:"hidden"`
	InputsOf    TaskRef  `json:"inputs_of,omitempty" doc:"A task whose input files this one starts with" mcp:"hidden"`
	Assignment  *string  `json:"assignment,omitempty" doc:"The request that a planner wrote this task from" mcp:"hidden"`
	Ready       bool     `json:"ready,omitempty" doc:"Queue it now; otherwise it stays a draft"`
	DryRun      bool     `json:"dry_run,omitempty" doc:"Validate and answer, but store nothing"`
	Retryable
	access.NeedsWrite
}

// Validate implements [access.Request].
func (a *CreateTaskArgs) Validate(v *validate.Validator) {
	a.validateProject(v)
	v.RequiredLine("title", &a.Title, MaxTitleChars)
	a.validateFields(v)
	validatePatterns(v, "may_change", a.MayChange)
	validateStages(v, a.Stages)
	v.Line("external_ref", &a.ExternalRef, maxExternalRefChars)
	if strings.ContainsFunc(a.ExternalRef, unicode.IsControl) {
		v.Invalid("external_ref", "must be one line")
	}
	validateAssignment(v, "assignment", a.Assignment)
	if a.InputsOf != "" {
		a.InputsOf.Validate(v, "inputs_of")
	}
	a.ValidateRequestID(v)
}

// OnTask is embedded in the arguments of operations on one task.
type OnTask struct {
	Task TaskRef `json:"task" doc:"Id, or ref such as shop#12"`
}

// UpdateTaskArgs edits a task.
type UpdateTaskArgs struct {
	OnTask
	Seen
	Title  *string      `json:"title,omitempty"`
	Stages []StageInput `json:"stages,omitzero" doc:"The whole list in order, existing stages by id"`
	TaskFields
	MayChange []string `json:"may_change,omitzero" doc:"Patterns of the paths that raise no flag. Only a person sets it"`
	Version   *int     `json:"version,omitempty" doc:"The version that you read; refuses the edit if another came between"`
	DryRun    bool     `json:"dry_run,omitempty" doc:"Validate and answer, but store nothing"`
	access.NeedsWrite
}

// Validate implements [access.Request].
func (a *UpdateTaskArgs) Validate(v *validate.Validator) {
	a.Task.Validate(v, "task")
	v.RequiredLine("title", a.Title, MaxTitleChars)
	a.validateFields(v)
	validatePatterns(v, "may_change", a.MayChange)
	validateStages(v, a.Stages)
}

// ReadyTaskArgs puts a draft in the queue.
type ReadyTaskArgs struct {
	OnTask
	Seen
	Version   *int       `json:"version,omitempty" doc:"The version that you read; refuses to queue a draft that has changed since" mcp:"hidden"`
	WithParts bool       `json:"with_parts,omitempty" doc:"Also queue the drafts among its parts, all or none" mcp:"hidden"`
	Parts     []SeenPart `json:"parts,omitzero" doc:"With with_parts: the drafts among them as you read them; refuses if any has changed since" mcp:"hidden"`
	// TitleOnly says that the caller was shown no more than a list shows, and so none of a planner's proposals.
	TitleOnly bool `json:"-"`
	access.NeedsWrite
}

// Validate implements [access.Request].
func (a *ReadyTaskArgs) Validate(v *validate.Validator) { a.Task.Validate(v, "task") }

// namesDraft reports whether the caller has said which state of the draft they read.
func (a *ReadyTaskArgs) namesDraft() bool {
	return (a.Version != nil || a.Revision != 0) && !a.TitleOnly
}

// CancelTaskArgs cancels a task.
type CancelTaskArgs struct {
	OnTask
	Seen
	Reason string `json:"reason,omitempty"`
	Drop   bool   `json:"drop,omitempty" doc:"For a part of a plan: the queued parts that wait for it go on without it. Only a person's word counts" mcp:"hidden"`
	access.NeedsWrite
}

// Validate implements [access.Request].
func (a *CancelTaskArgs) Validate(v *validate.Validator) {
	a.Task.Validate(v, "task")
	v.Text("reason", &a.Reason)
}

// CommentArgs adds a comment to a task's journal.
type CommentArgs struct {
	OnTask
	SeenByProgram
	Body  string   `json:"body"`
	Stage StageRef `json:"stage,omitempty"`
	Retryable
	access.NeedsMoreThanRead
}

// Validate implements [access.Request].
func (a *CommentArgs) Validate(v *validate.Validator) {
	a.Task.Validate(v, "task")
	v.RequiredText("body", &a.Body)
	a.Stage.validateOptional(v)
	a.ValidateRequestID(v)
}

// TaskResult carries one task with its stages.
type TaskResult struct {
	Task     *Task     `json:"task"`
	Page     *TextPage `json:"page,omitempty" doc:"When part of one text was asked for"`
	Warnings []string  `json:"warnings,omitempty" doc:"What may not be as the caller expects"`
	Existing bool      `json:"existing,omitempty" doc:"The task had this external_ref already, so nothing was created"`
}

// CreatedNothing reports the result of a dry run, or of a task that was there already.
func (r TaskResult) CreatedNothing() bool { return r.Existing || r.Task.ID == 0 }

// EntryResult carries one journal entry.
type EntryResult struct {
	Entry *Entry `json:"entry"`
}
