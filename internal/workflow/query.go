package workflow

import (
	"time"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/validate"
)

// Paging is embedded in the arguments of lists.
type Paging struct {
	Limit  int    `json:"limit,omitempty"`
	Cursor string `json:"cursor,omitempty" doc:"A next_cursor"`
}

// ValidatePaging fills in the default limit, and refuses one that is out of range.
func (p *Paging) ValidatePaging(v *validate.Validator) {
	if p.Limit == 0 {
		p.Limit = DefaultPageRows
	}
	validate.Between(v, "limit", &p.Limit, 1, MaxPageRows)
	v.Line("cursor", &p.Cursor, validate.MaxNameChars)
}

// TaskOrder is the order of a list of tasks.
type TaskOrder string

// The orders. All but the first two begin with the latest or the highest.
const (
	NewestFirst TaskOrder = "newest"
	OldestFirst TaskOrder = "oldest"
	ByUpdate    TaskOrder = "updated"
	ByPriority  TaskOrder = "priority"
	ByCost      TaskOrder = "cost"
)

// ListTasksArgs lists tasks.
type ListTasksArgs struct {
	Project          string     `json:"project,omitempty"`
	Status           TaskStatus `json:"status,omitempty" enum:"draft,waiting,ready,in_progress,review,done,cancelled"`
	WaitingForPerson *bool      `json:"waiting_for_person,omitempty"`
	Query            string     `json:"query,omitempty" doc:"Words, or a ref"`
	Sort             TaskOrder  `json:"sort,omitempty" enum:"newest,oldest,updated,priority,cost" doc:"Default: newest" mcp:"hidden"`
	Paging
	access.ReadRequest
}

// Validate implements [access.Request].
func (a *ListTasksArgs) Validate(v *validate.Validator) {
	v.Slug("project", &a.Project)
	validate.OneOf(v, "status", &a.Status, TaskStatuses()...)
	validate.OneOf(v, "sort", &a.Sort, NewestFirst, OldestFirst, ByUpdate, ByPriority, ByCost)
	v.Line("query", &a.Query, MaxTitleChars)
	a.ValidatePaging(v)
}

// TaskSummary is a task without its long texts.
type TaskSummary struct {
	TaskHeader
	Usage        Usage         `json:"usage"`
	Revision     int           `json:"revision"`
	Landed       bool          `json:"landed,omitempty"`
	StageCount   int           `json:"stage_count"`
	CurrentStage *StageSummary `json:"current_stage,omitempty"`
	Landing      *Landing      `json:"landing,omitempty" doc:"Present while the task is landing"`
}

// Summary returns the task as a list has it.
func (t *Task) Summary() TaskSummary {
	summary := TaskSummary{TaskHeader: t.TaskHeader, Usage: t.Usage, Revision: t.Revision, StageCount: len(t.Stages), Landing: t.LandingSummary(), Landed: t.HasLanded()}
	if s := t.Current(); s != nil {
		summary.CurrentStage = &StageSummary{
			ID: s.ID, Position: s.Position, Kind: s.Kind, Title: s.Title, Status: s.Status, ReviewMode: s.ReviewMode, Attempt: s.Attempt, Assignee: s.Assignee,
		}
	}
	return summary
}

// StageSummary is a stage without its long texts.
type StageSummary struct {
	ID         int64       `json:"id"`
	Position   int         `json:"position"`
	Kind       StageKind   `json:"kind"`
	Title      string      `json:"title"`
	Status     StageStatus `json:"status"`
	ReviewMode ReviewMode  `json:"review_mode"`
	Attempt    int         `json:"attempt"`
	Assignee   string      `json:"assignee"`
}

// TasksResult is a page of tasks.
type TasksResult struct {
	Tasks      []TaskSummary `json:"tasks"`
	NextCursor *string       `json:"next_cursor" doc:"Null on the last page"`
	TaskTotal
}

// QueueArgs lists the active stages in the order of claiming.
type QueueArgs struct {
	Project string `json:"project,omitempty"`
	Paging
	access.ReadRequest
}

// Validate implements [access.Request].
func (a *QueueArgs) Validate(v *validate.Validator) {
	v.Slug("project", &a.Project)
	a.ValidatePaging(v)
}

// QueueCounts counts the active stages by status.
type QueueCounts struct {
	Rework     int `json:"rework"`
	Ready      int `json:"ready"`
	InProgress int `json:"in_progress"`
	Review     int `json:"review"`
	Blocked    int `json:"blocked"`
}

// QueuedStage is an active stage with the task that it belongs to.
type QueuedStage struct {
	StageSummary
	TaskID           int64      `json:"task_id"`
	TaskRef          TaskRef    `json:"task_ref"`
	TaskTitle        string     `json:"task_title"`
	DryRun           bool       `json:"dry_run,omitempty" doc:"Some of its task's work is a dry run's"`
	Project          string     `json:"project"`
	Priority         Priority   `json:"priority"`
	WaitingForPerson bool       `json:"waiting_for_person"`
	Holder           string     `json:"holder,omitempty" doc:"Who holds the claim or the review's reservation"`
	ClaimedAt        *time.Time `json:"claimed_at,omitempty" doc:"When the holder got the stage"`
	LeaseExpiresAt   *time.Time `json:"lease_expires_at,omitempty"`
	Since            time.Time  `json:"since"`
}

// QueueResult is a page of the queue. The counts cover every page.
type QueueResult struct {
	Counts     QueueCounts   `json:"counts"`
	Stages     []QueuedStage `json:"stages"`
	NextCursor *string       `json:"next_cursor" doc:"Null on the last page"`
}

// RecentEntries is how much of its journal comes with a task.
const RecentEntries = 50

// GetTaskArgs reads a task, and optionally a page of one of its texts.
type GetTaskArgs struct {
	OnTask
	Stage  StageRef `json:"stage,omitempty"`
	Part   string   `json:"part,omitempty" doc:"As a shortened text names it"`
	Offset int      `json:"offset,omitempty"`
	access.ReadRequest
}

// Validate implements [access.Request].
func (a *GetTaskArgs) Validate(v *validate.Validator) {
	a.Task.Validate(v, "task")
	v.Slug("part", &a.Part)
	validate.Between(v, "offset", &a.Offset, 0, 1<<31-1)
	a.Stage.validateOptional(v)
	if a.Stage != "" && a.Part == "" {
		a.Part = PartReport
	}
	if a.Offset != 0 && a.Part == "" {
		v.Invalid("offset", "needs stage or part, to say which text it is an offset in")
	}
}

// StatusArgs reads a task's status document.
type StatusArgs struct {
	OnTask
	access.ReadRequest
}

// Validate implements [access.Request].
func (a *StatusArgs) Validate(v *validate.Validator) { a.Task.Validate(v, "task") }

// JournalArgs reads a task's whole journal, oldest first.
type JournalArgs struct {
	OnTask
	Paging
	access.ReadRequest
}

// Validate implements [access.Request].
func (a *JournalArgs) Validate(v *validate.Validator) {
	a.Task.Validate(v, "task")
	a.ValidatePaging(v)
}

// JournalResult is a page of a journal.
type JournalResult struct {
	Entries    []Entry `json:"entries"`
	NextCursor *string `json:"next_cursor" doc:"Null on the last page"`
}

// EventsArgs follows the journal of every task that the caller may see.
type EventsArgs struct {
	Project string  `json:"project,omitempty"`
	Task    TaskRef `json:"task,omitempty"`
	After   *int64  `json:"after,omitempty" doc:"An event's id, or 0 for all. Default: from now. Last-Event-ID overrides it"`
	access.ReadRequest
}

// Validate implements [access.Request].
func (a *EventsArgs) Validate(v *validate.Validator) {
	v.Slug("project", &a.Project)
	if a.Task != "" {
		a.Task.Validate(v, "task")
	}
	if a.After != nil && *a.After < 0 {
		v.Invalid("after", "cannot be negative")
	}
}

// Event is a journal entry with its place in the stream. Unlike entry ids, ids of events appear in order.
type Event struct {
	ID    int64
	Entry Entry
}
