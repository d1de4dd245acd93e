package runs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/workflow"
)

// Situation is how the projects, the runners and what waits for people stand at one moment. It alone works out the state that is shown
// for a task or a project, so that no two pages disagree.
type Situation struct {
	Projects []workflow.Project
	// Lanes counts each project's queued and open tasks, by its slug.
	Lanes   map[string]map[workflow.Lane]int
	Runners []*Runner
	// Waits has the first of WaitCount waits, the longest first.
	Waits     []workflow.Waiting
	WaitCount int
	// Now is in the server's time zone.
	Now time.Time
}

// State is a word for how something stands, with the reason and the way out if it is held up.
type State struct {
	// Name is the state in one token, and Word as people read it.
	Name, Word string
	Detail     string
	Remedy     Remedy
}

// Remedy names the place where a person can end a state.
type Remedy string

// The remedies.
const (
	RemedyProject Remedy = "project"
	RemedyBudget  Remedy = "budget"
	RemedyRunners Remedy = "runners"
)

// Trouble is something that a person has to mend on a runner, such as a login.
type Trouble struct{ Runner, Text string }

// Troubles returns what people have to mend on the runners.
func (s Situation) Troubles() (troubles []Trouble) {
	for _, runner := range s.Runners {
		for _, fault := range runner.Faults(s.Now) {
			troubles = append(troubles, Trouble{runner.Name, fault})
		}
	}
	return troubles
}

// NeedsPeople counts all that waits for a person.
func (s Situation) NeedsPeople() int { return s.WaitCount + len(s.Troubles()) }

// AllArePaused is [workflow.AllArePaused].
func (s Situation) AllArePaused() bool { return workflow.AllArePaused(s.Projects) }

// Project returns the project with this slug, or the zero value.
func (s Situation) Project(slug string) workflow.Project {
	if i := slices.IndexFunc(s.Projects, func(p workflow.Project) bool { return p.Slug == slug }); i >= 0 {
		return s.Projects[i]
	}
	return workflow.Project{}
}

// RunnersOf returns the runners that serve a project.
func (s Situation) RunnersOf(slug string) []*Runner {
	return slices.DeleteFunc(slices.Clone(s.Runners), func(r *Runner) bool { return !r.Serves(slug) })
}

// ProjectState returns how a project stands.
func (s Situation) ProjectState(slug string) State {
	project := s.Project(slug)
	lanes := s.Lanes[slug]
	queued := lanes[workflow.LaneWork] + lanes[workflow.LaneReview]
	runners := s.RunnersOf(slug)
	hasStatus := func(status RunnerStatus) bool {
		return slices.ContainsFunc(runners, func(r *Runner) bool { return r.Status == status })
	}
	isWorking := hasStatus(RunnerWorking) || lanes[workflow.LaneHeld] > 0 && !hasStatus(RunnerPaused) && !hasStatus(RunnerOffline)
	switch {
	case project.Archived:
		return State{Name: "archived", Word: "Archived"}
	case project.Paused:
		return State{"paused", "Paused", "It hands nothing out. " + waitingTasks(queued), RemedyProject}
	case project.BudgetSpent:
		return budgetState(project, s.heldByBudget(slug))
	case hasStatus(RunnerNeedsPerson):
		return State{"blocked", "Its runner needs you", waitingTasks(queued), RemedyRunners}
	case isWorking:
		return State{Name: "running", Word: "Running"}
	case hasStatus(RunnerPaused):
		return State{"paused", "Its runner is paused", waitingTasks(queued), RemedyRunners}
	case queued+lanes[workflow.LaneHeld] > 0 && !slices.ContainsFunc(runners, (*Runner).IsAlive):
		return State{"blocked", "No runner", waitingTasks(queued), RemedyRunners}
	case queued > 0:
		return State{Name: "ready", Word: "Waiting for an agent", Detail: waitingTasks(queued)}
	default:
		return State{Name: "idle", Word: "Idle"}
	}
}

// heldByBudget returns how many of a project's tasks its daily budget holds back.
func (s Situation) heldByBudget(slug string) int {
	for _, wait := range s.Waits {
		if wait.Project == slug && wait.Held > 0 {
			return wait.Held
		}
	}
	return 0
}

func budgetState(project workflow.Project, held int) State {
	if len(project.Unpriced) > 0 {
		return State{"blocked", "Needs a price", waitingTasks(held), RemedyBudget}
	}
	return State{"blocked", "Out of budget", waitingTasks(held), RemedyBudget}
}

func waitingTasks(count int) string {
	switch count {
	case 0:
		return ""
	case 1:
		return "1 task waits."
	default:
		return fmt.Sprintf("%d tasks wait.", count)
	}
}

// TaskState returns how a task stands.
func (s Situation) TaskState(task workflow.TaskSummary) State {
	if task.WaitingForPerson {
		return State{Name: "blocked", Word: "Needs a person"}
	}
	if state, isHeldUp := s.heldUpState(task); isHeldUp && !task.Status.Closed() {
		return state
	}
	if task.Landed {
		task.Landing = &workflow.Landing{Status: workflow.LandingLanded}
	}
	if task.Landing != nil {
		return State{Name: "land-" + string(task.Landing.Status), Word: texts.Capitalize(task.Landing.Status.Words())}
	}
	return State{Name: string(task.Status), Word: texts.Capitalize(strings.ReplaceAll(string(task.Status), "_", " "))}
}

// heldUpState returns the state of a task that something outside it keeps from going on, and whether there is such a thing.
func (s Situation) heldUpState(task workflow.TaskSummary) (State, bool) {
	if state, isHeld := s.HolderState(task.ID); isHeld {
		return state, state.Name != ""
	}
	project := s.Project(task.Project)
	stage := *cmp.Or(task.CurrentStage, new(workflow.StageSummary))
	offersWork := stage.Status == workflow.Ready || stage.Status == workflow.Rework
	switch {
	case project.Paused && (offersWork || stage.Status == workflow.Review):
		return State{Name: "paused", Word: "Paused", Remedy: RemedyProject}, true
	case project.BudgetSpent && offersWork && stage.Kind.HeldByBudgets():
		return budgetState(project, 0), true
	}
	i := slices.IndexFunc(s.Waits, func(wait workflow.Waiting) bool { return wait.TaskID == task.ID })
	switch {
	case i < 0 || s.Waits[i].Reason == workflow.WaitPullRequest:
		return State{}, false
	case s.Waits[i].Reason == workflow.WaitPlan:
		return State{Name: "review", Word: "Plan to read"}, true
	default:
		return State{Name: "paused", Word: "Stalled", Detail: s.Waits[i].Explanation()}, true
	}
}

// HolderState reports whether a runner holds the task. If that is not working on it, it also returns the task's state, which is otherwise zero.
func (s Situation) HolderState(taskID int64) (state State, isHeld bool) {
	for _, runner := range s.Runners {
		i := slices.IndexFunc(runner.Holds, func(hold RunnerHold) bool { return hold.TaskID == taskID })
		switch {
		case i < 0:
			continue
		case !runner.IsAlive():
			return State{"paused", "Stalled", fmt.Sprintf("The runner %s holds it, and has fallen silent.", runner.Name), RemedyRunners}, true
		case runner.Holds[i].Paused:
			return State{"paused", "Paused", strings.TrimSpace(fmt.Sprintf("The runner %s holds it, and has paused. %s", runner.Name, runner.Reason)), RemedyRunners}, true
		default:
			return State{}, true
		}
	}
	return State{}, false
}
