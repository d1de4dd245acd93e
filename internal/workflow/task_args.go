package workflow

// TaskFields are the settable fields that creating and editing a task share.
type TaskFields struct {
	Spec         *string   `json:"spec,omitempty" doc:"Markdown: what is wanted and why"`
	Acceptance   *string   `json:"acceptance,omitempty" doc:"Markdown: how to tell that the whole task is done"`
	Priority     Priority  `json:"priority,omitempty" enum:"low,normal,high"`
	Branch       *string   `json:"branch,omitempty" doc:"The base that work starts from. Default: the project's"`
	DependsOn    []TaskRef `json:"depends_on,omitzero" doc:"Ids or refs of tasks that must be done before this one starts"`
	BudgetTokens *int64    `json:"budget_tokens,omitempty" doc:"Input plus output tokens before a person is asked; 0 is no limit"`
}

func (f *TaskFields) checkFields(c *checker) {
	c.text("spec", f.Spec)
	c.text("acceptance", f.Acceptance)
	oneOf(c, "priority", &f.Priority, PriorityLow, PriorityNormal, PriorityHigh)
	c.branch("branch", f.Branch)
	between(c, "budget_tokens", f.BudgetTokens, 0, maxAmount)
	if c.count("depends_on", len(f.DependsOn), maxDependencies) {
		for i := range f.DependsOn {
			f.DependsOn[i].check(c, item("depends_on", i))
		}
	}
}

// StageInput is a new stage, or with an id the changes to an existing one.
type StageInput struct {
	ID         int64      `json:"id,omitempty" doc:"Only in an edit: the existing stage; its fields left out keep their values"`
	Title      *string    `json:"title,omitempty" doc:"Required for a new stage"`
	Brief      *string    `json:"brief,omitempty" doc:"Markdown instructions for an agent that remembers nothing"`
	Acceptance *string    `json:"acceptance,omitempty" doc:"Markdown criteria that the reviewer judges by"`
	ReviewMode ReviewMode `json:"review_mode,omitempty" enum:"auto,human" doc:"auto (default): another agent judges. human: only a person"`
	Checks     []string   `json:"checks,omitzero" doc:"Names of checks that must pass before an agent accepts"`
}

func checkStages(c *checker, stages []StageInput) {
	if !c.count("stages", len(stages), MaxStages) {
		return
	}
	for i := range stages {
		stage, path := &stages[i], item("stages", i)
		if stage.ID == 0 && stage.Title == nil {
			c.invalid(path+".title", "is required for a new stage")
		}
		c.requiredLine(path+".title", stage.Title, MaxTitleChars)
		c.text(path+".brief", stage.Brief)
		c.text(path+".acceptance", stage.Acceptance)
		oneOf(c, path+".review_mode", &stage.ReviewMode, Auto, Human)
		c.lines(path+".checks", stage.Checks, maxChecks, maxNameChars)
	}
}

// Retryable is embedded in the arguments of operations that would otherwise act twice on a retry.
type Retryable struct {
	RequestID string `json:"request_id,omitempty" doc:"A new UUID; reuse it only to retry"`
}

func (r *Retryable) checkRequestID(c *checker) { c.line("request_id", &r.RequestID, maxNameChars) }

// CreateTaskArgs creates a task. A task file holds the same.
type CreateTaskArgs struct {
	InProject
	Title  string       `json:"title"`
	Stages []StageInput `json:"stages" doc:"In the order that they are done"`
	TaskFields
	Ready  bool `json:"ready,omitempty" doc:"Queue it now; otherwise it stays a draft"`
	DryRun bool `json:"dry_run,omitempty" doc:"Validate and answer, but store nothing"`
	Retryable
	Managing
}

func (a *CreateTaskArgs) check(c *checker) {
	a.checkProject(c)
	c.requiredLine("title", &a.Title, MaxTitleChars)
	a.checkFields(c)
	checkStages(c, a.Stages)
	a.checkRequestID(c)
}

// OnTask is embedded in the arguments of operations on one task.
type OnTask struct {
	Task TaskRef `json:"task" doc:"Id, or ref such as shop#12"`
}

// UpdateTaskArgs edits a task.
type UpdateTaskArgs struct {
	OnTask
	Title  *string      `json:"title,omitempty"`
	Stages []StageInput `json:"stages,omitzero" doc:"The whole list in order, existing stages by id"`
	TaskFields
	Version *int `json:"version,omitempty" doc:"The version that you read; refuses the edit if another came between"`
	DryRun  bool `json:"dry_run,omitempty" doc:"Validate and answer, but store nothing"`
	Managing
}

func (a *UpdateTaskArgs) check(c *checker) {
	a.Task.check(c, "task")
	c.requiredLine("title", a.Title, MaxTitleChars)
	a.checkFields(c)
	checkStages(c, a.Stages)
}

// ReadyTaskArgs puts a draft in the queue.
type ReadyTaskArgs struct {
	OnTask
	Managing
}

func (a *ReadyTaskArgs) check(c *checker) { a.Task.check(c, "task") }

// CancelTaskArgs cancels a task.
type CancelTaskArgs struct {
	OnTask
	Reason string `json:"reason,omitempty"`
	Managing
}

func (a *CancelTaskArgs) check(c *checker) {
	a.Task.check(c, "task")
	c.text("reason", &a.Reason)
}

// CommentArgs adds a comment to a task's journal.
type CommentArgs struct {
	OnTask
	Body  string `json:"body"`
	Stage int64  `json:"stage,omitempty"`
	Retryable
	Contributing
}

func (a *CommentArgs) check(c *checker) {
	a.Task.check(c, "task")
	c.requiredText("body", &a.Body)
	a.checkRequestID(c)
}

// TaskResult carries one task with its stages.
type TaskResult struct {
	Task *Task     `json:"task"`
	Page *TextPage `json:"page,omitempty" doc:"When part of one text was asked for"`
}

// EntryResult carries one journal entry.
type EntryResult struct {
	Entry *Entry `json:"entry"`
}
