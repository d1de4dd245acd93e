package runs

import (
	"time"

	"github.com/batonqueue/baton/internal/workflow"
)

// RunRole says what a run's program is for.
type RunRole string

// The roles of a run.
const (
	RoleWorker   RunRole = "worker"
	RoleReviewer RunRole = "reviewer"
	RolePlanner  RunRole = "planner"
	RoleSetup    RunRole = "setup"
	RoleCheck    RunRole = "check"
	RoleBuild    RunRole = "build"
)

// IsAgent reports whether the role's program is an agent, which gets a prompt.
func (r RunRole) IsAgent() bool { return r == RoleWorker || r == RoleReviewer || r == RolePlanner }

// DryRunBackend is the backend that only pretends to work, and so costs nothing.
const DryRunBackend = "dry-run"

// RunStatus says whether a run goes on, or how it ended.
type RunStatus string

// The statuses of a run.
const (
	RunRunning   RunStatus = "running"
	RunSucceeded RunStatus = "succeeded"
	RunFailed    RunStatus = "failed"
	// RunStopped is a run that was cut short, or whose claim ended before it said how it ended.
	RunStopped RunStatus = "stopped"
)

// RunEventKind says what an event of a run shows. The kinds are the same for every backend.
type RunEventKind string

// The kinds of event: what an agent said, a command or another tool that it called, the files that it changed, and what a program printed.
const (
	EventMessage RunEventKind = "message"
	EventTool    RunEventKind = "tool"
	EventEdit    RunEventKind = "edit"
	EventOutput  RunEventKind = "output"
)

// Limits on runs. docs/reference/runs.md lists them for users.
const (
	// MaxRunBytes limits a run's prompt and events together.
	MaxRunBytes = 16 << 20
	// MaxPromptBytes and MaxEventBytes are limits at which a text is cut rather than refused.
	MaxPromptBytes = 1 << 20
	MaxEventBytes  = 64 << 10
	MaxChunkBytes  = 256 << 10
	// RunRetention is how long runs are kept after their task has closed.
	RunRetention = 30 * 24 * time.Hour
	// eventOverheadBytes is what an event counts for beside its text.
	eventOverheadBytes = 64
)

// RunPlan says what a run's program is and who started it.
type RunPlan struct {
	Role     RunRole `json:"role" enum:"worker,reviewer,planner,setup,check,build"`
	Name     string  `json:"name" required:"false" doc:"The name of a check or a build"`
	Backend  string  `json:"backend" required:"false"`
	Profile  string  `json:"profile" required:"false"`
	Model    string  `json:"model" required:"false"`
	Runner   string  `json:"runner" required:"false" doc:"The runner's name"`
	Withheld bool    `json:"withheld,omitempty" doc:"The runner keeps the prompt and the events on its machine"`
}

// Run is one program that a runner started for a stage.
type Run struct {
	ID       int64            `json:"id"`
	TaskID   int64            `json:"task_id"`
	TaskRef  workflow.TaskRef `json:"task_ref"`
	StageID  int64            `json:"stage_id"`
	Position int              `json:"position" doc:"The stage's, which is 0 for a planner"`
	Attempt  int              `json:"attempt"`
	RunPlan
	Status     RunStatus      `json:"status" enum:"running,succeeded,failed,stopped"`
	ExitCode   *int64         `json:"exit_code" required:"false" doc:"Null unless a program ran to its end"`
	Outcome    string         `json:"outcome" doc:"How it ended, in words"`
	StartedAt  time.Time      `json:"started_at"`
	FinishedAt *time.Time     `json:"finished_at,omitempty"`
	Usage      workflow.Usage `json:"usage"`
	LastSeq    int64          `json:"last_seq" doc:"The seq of its newest event"`
	Bytes      int            `json:"bytes" doc:"What its prompt and events take of the 16 MiB"`
	Prompt     string         `json:"prompt,omitempty" doc:"Left out of lists"`
}

// RunEvent is one line of a run's transcript.
type RunEvent struct {
	Seq  int64        `json:"seq" doc:"Counts from 1"`
	Time time.Time    `json:"time"`
	Kind RunEventKind `json:"kind" enum:"message,tool,edit,output"`
	Text string       `json:"text"`
}

// EventBytes returns what an event with this text counts for in a chunk and in a run.
func EventBytes(text string) int { return len(text) + eventOverheadBytes }

// ChecksOf picks the checks and builds that belong to an agent's run from the runs of its claim, oldest first. A worker's are those
// that followed it before the next agent started, and a reviewer's are all of them.
func ChecksOf(run Run, ofClaim []Run) []Run {
	checks := []Run{}
	if !run.Role.IsAgent() {
		return checks
	}
	isWorker := run.Role == RoleWorker
	for _, other := range ofClaim {
		if isWorker && other.ID <= run.ID {
			continue
		}
		if isWorker && other.Role.IsAgent() {
			break
		}
		if other.Role == RoleCheck || other.Role == RoleBuild {
			checks = append(checks, other)
		}
	}
	return checks
}
