package runs

import (
	"slices"
	"time"

	"github.com/batonqueue/baton/internal/workflow"
)

const (
	// AnnounceInterval is how often a runner announces itself when nothing has changed.
	AnnounceInterval = 15 * time.Second
	// offlineAfter is how long a runner may be silent before it counts as offline.
	offlineAfter = 3 * AnnounceInterval
	// RunnerRetention is how long a runner stays listed after its last announcement.
	RunnerRetention = 7 * 24 * time.Hour
	// MaxRunnerRoles is how many roles are listed, and also how many one credential keeps: those that were announced last.
	MaxRunnerRoles = 500
	// MaxUnreachable is how many unreachable projects a role tells of.
	MaxUnreachable = 200
)

// RunnerStatus sums up what a runner is doing.
type RunnerStatus string

// The statuses of a runner. One is stopped if it said so, and offline if it fell silent. One needs a person while an agent of it cannot run.
const (
	RunnerWorking     RunnerStatus = "working"
	RunnerIdle        RunnerStatus = "idle"
	RunnerPaused      RunnerStatus = "paused"
	RunnerNeedsPerson RunnerStatus = "needs_person"
	RunnerStopped     RunnerStatus = "stopped"
	RunnerOffline     RunnerStatus = "offline"
)

// RoleState is what a runner says about one role that it plays.
type RoleState struct {
	Backend      string                    `json:"backend,omitempty"`
	Model        string                    `json:"model,omitempty"`
	Kinds        []workflow.StageKind      `json:"kinds,omitempty" enum:"work,land,plan" doc:"The kinds of stage that it takes"`
	Checks       []string                  `json:"checks,omitempty" doc:"The checks that it can run"`
	Profiles     []workflow.OfferedProfile `json:"profiles,omitempty" doc:"The profiles that it can play"`
	Unpriced     []string                  `json:"unpriced,omitempty" doc:"The models of its agents that report no cost and have no price in its config"`
	Fault        string                    `json:"fault,omitempty" doc:"What a person has to mend before all its agents can run"`
	Parallel     int                       `json:"parallel,omitempty" doc:"How many stages the runner holds at most, over all its roles"`
	Paused       string                    `json:"paused,omitempty" doc:"Why it takes no work just now"`
	PausedStages []int64                   `json:"paused_stages,omitempty" doc:"The ids of the stages that it holds without working on them, until a provider or a remote is back"`
	Stopped      string                    `json:"stopped,omitempty" doc:"Why it has stopped"`

	Unreachable []UnreachableProject `json:"unreachable,omitempty" doc:"The projects that it leaves to others, since their files are not on its machine"`
}

// UnreachableProject is a project whose files a runner does not have.
type UnreachableProject struct {
	Project string `json:"project"`
	Reason  string `json:"reason"`
}

// reaches reports whether the role has the project's files, or needs none.
func (s RoleState) reaches(project string) bool {
	return !slices.ContainsFunc(s.Unreachable, func(lacking UnreachableProject) bool { return lacking.Project == project })
}

// Within returns the state as someone may see it who is limited to these projects. nil stands for all.
func (s RoleState) Within(projects []string) RoleState {
	if projects != nil {
		isHidden := func(lacking UnreachableProject) bool { return !slices.Contains(projects, lacking.Project) }
		s.Unreachable = slices.DeleteFunc(slices.Clone(s.Unreachable), isHidden)
	}
	return s
}

// Runner is one baton work, with a role for each key that it has.
type Runner struct {
	Name    string       `json:"name"`
	Project string       `json:"project,omitempty" doc:"The one project that it serves, if it is limited to one"`
	Status  RunnerStatus `json:"status" enum:"working,idle,paused,needs_person,stopped,offline"`
	Reason  string       `json:"reason,omitempty" doc:"Why it is paused or stopped, or needs a person"`
	Roles   []RunnerRole `json:"roles"`
	Holds   []RunnerHold `json:"holds"`
	SeenAt  time.Time    `json:"seen_at"`
	Machine *Machine     `json:"machine,omitempty" doc:"Its settings, doctor's results, caches and repositories"`
	Orders  []Order      `json:"orders,omitempty" doc:"Those that it has yet to take"`

	// keyProjects are those that its key is limited to, if any.
	keyProjects []string
}

// IsAlive reports a runner that has neither stopped nor fallen silent.
func (r *Runner) IsAlive() bool { return r.Status.alive() }

// Serves reports whether the runner takes the project's stages, as far as it has the files for them.
func (r *Runner) Serves(project string) bool {
	return r.Project == project || r.Project == "" && (len(r.keyProjects) == 0 || slices.Contains(r.keyProjects, project))
}

// HasOrderFor reports whether an order about a project waits for the runner, or for "" one about its machine.
func (r *Runner) HasOrderFor(project string) bool {
	return slices.ContainsFunc(r.Orders, func(order Order) bool { return order.Project == project })
}

// WorkerProfiles returns the profiles with which the runner can work for the project just now.
func (r *Runner) WorkerProfiles(project string) (profiles []workflow.OfferedProfile) {
	for _, role := range r.Roles {
		if role.Role == RoleWorker && r.IsAlive() && r.Serves(project) && role.reaches(project) {
			profiles = append(profiles, role.Profiles...)
		}
	}
	return profiles
}

// Unreachable returns the projects that any of the runner's roles leaves to others, each once.
func (r *Runner) Unreachable() (projects []UnreachableProject) {
	for _, role := range r.Roles {
		for _, project := range role.Unreachable {
			if !slices.Contains(projects, project) {
				projects = append(projects, project)
			}
		}
	}
	return projects
}

// Faults returns what a person has to mend on a runner that was heard from in the last day.
func (r *Runner) Faults(now time.Time) (faults []string) {
	for _, role := range r.Roles {
		if role.Fault != "" && now.Sub(r.SeenAt) < 24*time.Hour && !slices.Contains(faults, role.Fault) {
			faults = append(faults, role.Fault)
		}
	}
	return faults
}

// RunnerRole is one role of a runner.
type RunnerRole struct {
	Role  RunRole `json:"role" enum:"worker,reviewer,planner"`
	Agent string  `json:"agent" doc:"Its name in the journal"`
	Key   string  `json:"key" doc:"The name of its key"`
	RoleState
}

// Lands reports whether the role puts accepted work on the base branch.
func (r RunnerRole) Lands() bool {
	return r.Role == RoleWorker && slices.Contains(r.Kinds, workflow.LandStage)
}

// RunnerHold is a stage that a runner works on or reviews.
type RunnerHold struct {
	TaskID     int64                `json:"task_id"`
	TaskRef    workflow.TaskRef     `json:"task_ref"`
	StageID    int64                `json:"stage_id"`
	StageTitle string               `json:"stage_title"`
	Status     workflow.StageStatus `json:"status" enum:"in_progress,review"`
	Paused     bool                 `json:"paused,omitempty" doc:"The runner waits for a provider or a remote"`
}
