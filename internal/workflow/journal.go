package workflow

import (
	"time"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/support/access"
)

// EntryKind says which move made a journal entry.
type EntryKind string

// The kinds of entry. Readers should expect new ones.
const (
	KindCreate    EntryKind = "create"
	KindEdit      EntryKind = "edit"
	KindReady     EntryKind = "ready"
	KindOpen      EntryKind = "open"
	KindWait      EntryKind = "wait"
	KindClaim     EntryKind = "claim"
	KindHeartbeat EntryKind = "heartbeat"
	KindReport    EntryKind = "report"
	KindBlock     EntryKind = "block"
	KindUnblock   EntryKind = "unblock"
	KindRelease   EntryKind = "release"
	KindExpire    EntryKind = "expire"
	KindReserve   EntryKind = "reserve"
	KindAccept    EntryKind = "accept"
	KindRework    EntryKind = "rework"
	KindCancel    EntryKind = "cancel"
	KindRollback  EntryKind = "rollback"
	KindComment   EntryKind = "comment"
	KindStall     EntryKind = "stall"
	KindDone      EntryKind = "done"
	// KindRetry ends a wait for the base.
	KindRetry EntryKind = "retry"
	// KindPlan asks for a plan, and KindPlanned is the planner's answer.
	KindPlan    EntryKind = "plan"
	KindPlanned EntryKind = "planned"
	// KindLanding is a step on the way to the base branch, and KindLanded the last of them.
	KindLanding EntryKind = "landing"
	KindLanded  EntryKind = "landed"
	// KindRevert is on a task that another takes off the base, and KindReopen takes back the word that a task has landed.
	KindRevert EntryKind = "revert"
	KindReopen EntryKind = "reopen"
	// KindUsage is usage that no other move carries: a run's, a late move's, or the cost of earlier usage at its new price.
	KindUsage EntryKind = "usage"
	// KindUndelivered is a notice that was given up on.
	KindUndelivered EntryKind = "undelivered"
)

// Entry is one line of the append-only journal.
type Entry struct {
	ID             int64            `json:"id"`
	TaskID         int64            `json:"task_id"`
	TaskRef        TaskRef          `json:"task_ref"`
	StageID        *int64           `json:"stage_id,omitempty" doc:"Absent when the entry is about the task itself"`
	Kind           EntryKind        `json:"kind"`
	ActorType      access.ActorType `json:"actor_type" enum:"person,agent,system"`
	ActorName      string           `json:"actor_name"`
	Credential     string           `json:"credential,omitempty" doc:"Which key, grant or sign-in was used; never its secret"`
	CredentialName string           `json:"credential_name,omitempty" doc:"The name of the key, or of the person"`
	Channel        access.Channel   `json:"channel,omitempty"`
	Body           string           `json:"body"`
	Meta           Meta             `json:"meta"`
	CreatedAt      time.Time        `json:"created_at"`

	// stage is the stage that the entry is about. It stands in for StageID until a new stage has its id.
	stage *Stage
}

// Meta holds the facts of an entry. From and To are set exactly when a stage's status changed.
type Meta struct {
	From      StageStatus   `json:"from,omitempty"`
	To        StageStatus   `json:"to,omitempty"`
	Attempt   int           `json:"attempt,omitempty"`
	Planning  bool          `json:"planning,omitempty" doc:"The entry is about a plan stage, which a task has only while it is being planned"`
	ResultRef string        `json:"result_ref,omitempty"`
	Commit    *Commit       `json:"commit,omitempty"`
	Step      LandingStep   `json:"step,omitempty" doc:"The step of a landing"`
	Cause     RepairCause   `json:"cause,omitempty" doc:"Why a repair began"`
	URL       string        `json:"url,omitempty" doc:"The page of a pull request or of a landed commit"`
	Checks    []CheckResult `json:"checks,omitempty"`
	Unchecked []string      `json:"unchecked,omitempty" doc:"Checks that a person accepted without a passing result"`
	Trusted   []string      `json:"trusted,omitempty" doc:"Checks that a person accepted on the passing results that agents had reported"`
	Usage     *Usage        `json:"usage,omitempty" doc:"What this entry adds to the usage of its task"`
	Model     string        `json:"model,omitempty" doc:"The model that did the work"`
	Options   []string      `json:"options,omitempty"`
	Failed    bool          `json:"failed,omitempty"`
	Late      bool          `json:"late,omitempty" doc:"A report that came after its claim had ended"`
	Limit     Limit         `json:"limit,omitempty"`
	Wait      Wait          `json:"wait,omitempty"`
	Fields    []string      `json:"fields,omitempty" doc:"What an edit changed"`
	Left      string        `json:"left,omitempty" doc:"For a report: what is left to do"`
	Flags     []flags.Flag  `json:"flags,omitempty" doc:"The flags that held a landing, or that a person accepted"`
	Revision  int           `json:"revision,omitempty" doc:"The revision that the move gave the task"`

	Unpriced   string       `json:"unpriced,omitempty" doc:"The name of the price that its usage lacked"`
	Incomplete bool         `json:"incomplete,omitempty" doc:"Some of the tokens of that usage are missing too"`
	Priced     *PricedEntry `json:"priced,omitempty" doc:"The entry whose usage this one gives its cost"`

	Notes   []string `json:"notes,omitempty" doc:"What the author of a report or a verdict noticed beyond the task"`
	Replies []Reply  `json:"replies,omitempty" doc:"For a report: the worker's answers to remarks on lines"`
	Task    TaskRef  `json:"task,omitempty" doc:"For a revert: the task that makes it"`

	Judge string `json:"judge,omitempty" doc:"For a verdict: the person or key behind it, the same whichever credential a person used"`
	Findings
	ProseBytes int `json:"prose_bytes,omitempty" doc:"How much of body comes before the text of line_remarks and criteria"`
}
