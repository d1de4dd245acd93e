package workflow

import (
	"fmt"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/support/texts"
)

// Wait says why a task cannot go on without a person.
type Wait string

// The reasons to wait for a person.
const (
	WaitReview              Wait = "review"
	WaitQuestion            Wait = "question"
	WaitReviewFailed        Wait = "review_failed"
	WaitDependencyCancelled Wait = "dependency_cancelled"
	// WaitFlags is a landing that is held until a person accepts the task's flags.
	WaitFlags Wait = "flags"
)

// Stalls are waits that begin when a project's stale_after_seconds pass in silence. They stop nothing,
// so they never set a task's waiting_for_person. They depend on the clock, so their rules are in SQL, in the store's waits.sql.
const (
	StallSilentClaim Wait = "silent_claim"
	StallNoReviewer  Wait = "no_reviewer"
	// StallNoWorker is the stall of a whole project, and is shown on the task that has waited longest.
	StallNoWorker Wait = "no_worker"
	// StallNoLander is the same for tasks that wait to land.
	StallNoLander Wait = "no_lander"
	// StallNoPlanner is a draft that waits for a plan while no runner has a planner.
	StallNoPlanner Wait = "no_planner"
	// StallBaseFails begins at once, when a project's base branch fails a check by itself. It too is shown on one task.
	StallBaseFails Wait = "base_fails"
	// StallNoProfile is the stall of the stages that need a profile which nobody offers, shown on the one that has waited longest.
	StallNoProfile Wait = "no_profile"
	// StallDailyBudget begins at once, when a project with work to hand out has used up a daily budget. It too is shown on one task.
	StallDailyBudget Wait = "daily_budget"
	// StallNoPrice is the same for a daily budget in dollars that cannot count what an agent has used.
	StallNoPrice Wait = "no_price"
	// StallRunnerSilent begins when a project has work, and its only runners have stopped answering without a word. It too is shown on one task.
	StallRunnerSilent Wait = "runner_silent"
	// StallAgentStopped is announced by a claim's holder whose agent needs a person. It is about the runner, so no task stays in it.
	StallAgentStopped Wait = "agent_stopped"
)

// WaitPullRequest is the wait for someone to merge a task's pull request. That happens outside Baton, where runners watch for it,
// so it does not set waiting_for_person either.
const WaitPullRequest Wait = "pull_request"

// WaitPlan is the wait for someone to read a plan and queue it. Its task is a draft, so it does not set waiting_for_person.
const WaitPlan Wait = "plan"

// Waiting is one row of the list of what needs a person.
type Waiting struct {
	Reason     Wait
	Since      time.Time
	TaskID     int64
	TaskRef    TaskRef
	TaskTitle  string
	DryRun     bool
	Project    string
	StageTitle string
	StageKind  StageKind
	// Profile is the one that the stage needs, if any.
	Profile string
	// Holder is set for a silent claim, and Question for a blocked stage.
	Holder   string
	Question string
	// Held counts the tasks that wait for the same reason, for a stall that is shown on only one of them.
	Held int
	// Flags are the kinds of the task's open flags. Stalls have none.
	Flags []flags.Kind
}

// ExplainWait returns a sentence for people about a wait that begins with no change of status, and "" for the other waits.
func (t *Task) ExplainWait(wait Wait) string {
	waiting := Waiting{Reason: wait, Project: t.Project, Profile: t.Eligibility().Route.Profile}
	if t.Claim != nil {
		waiting.Holder = t.Claim.Holder
	}
	return waiting.Explanation()
}

// explainStall is [Task.ExplainWait] with what only the project knows.
func (t *Task) explainStall(stall Wait, project Project) string {
	if stall == StallNoPrice {
		return t.ExplainWait(stall) + " A price is missing for " + strings.Join(project.Unpriced, ", ") + "."
	}
	return t.ExplainWait(stall)
}

// Explanation is [Task.ExplainWait] for a row of the list of waits.
func (w Waiting) Explanation() string {
	if w.Held > 1 {
		return fmt.Sprintf("%s %d tasks wait for this.", w.cause(), w.Held)
	}
	return w.cause()
}

func (w Waiting) cause() string {
	switch w.Reason {
	case WaitReviewFailed:
		return "Reviews of this stage keep failing. It is offered to no more agents; a person has to judge it."
	case WaitDependencyCancelled:
		return "A task that this one depends on was cancelled. Remove the dependency, or cancel this task too."
	case StallSilentClaim:
		return fmt.Sprintf("%s holds this stage and has gone silent. If that agent is gone, release the stage.", w.Holder)
	case StallNoReviewer:
		return "No agent has come to review this stage. Start a reviewer, or judge it yourself."
	case StallNoWorker:
		return fmt.Sprintf("Work is ready in %s, and no agent is taking it.", w.Project)
	case StallRunnerSilent:
		return fmt.Sprintf("The runner of %s has fallen silent while there is work. See whether its machine is on and awake, and start it again.", w.Project)
	case StallNoLander:
		return fmt.Sprintf("Work is ready to land in %s, and no runner is taking it. Start one whose config has land: true, and whose key has tasks:land.", w.Project)
	case StallNoPlanner:
		return fmt.Sprintf("No planner is running for %s. Start baton up in its repository, or a runner whose config names a planner.", w.Project)
	case StallBaseFails:
		return fmt.Sprintf("The base branch of %s fails its checks by itself. No task is blamed, and those that wait try again when the base moves, or after a pause.", w.Project)
	case StallNoProfile:
		return fmt.Sprintf("This stage needs the profile %s, and no runner offers it. Start one that does, or give the task another profile.", w.Profile)
	case StallDailyBudget:
		return fmt.Sprintf("Project %s has used up its daily budget. It hands out new work again once the last 24 hours have cost less, or you raise the budget.", w.Project)
	case StallNoPrice:
		return fmt.Sprintf("An agent in %s reports no cost, so the daily budget cannot count it. New work is handed out again once you give its price in the project's settings. 0 is a price.", w.Project)
	default:
		return ""
	}
}

// Why says in a line why the task has stopped.
func (w Waiting) Why() string {
	switch w.Reason {
	case WaitReview:
		return strings.TrimSpace(fmt.Sprintf("A person has to review “%s”. %s", w.StageTitle, flags.Summary(w.Flags)))
	case WaitFlags:
		return strings.TrimSpace("A person has to accept its flags before it lands. " + flags.Summary(w.Flags))
	case WaitPlan:
		return "A person has to read its plan, and queue it."
	case WaitPullRequest:
		return "A person has to merge its pull request."
	case WaitQuestion:
		return "A person has to answer: " + DetailLine(w.Question)
	default:
		return w.Explanation()
	}
}

// DetailLine returns the start of a text, on one line.
func DetailLine(text string) string {
	const maxDetailChars = 200
	return texts.Excerpt(texts.OneLine(text), maxDetailChars)
}
