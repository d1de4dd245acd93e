package workflow

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
)

// LandingStatus says how far a task has come on the way to its base branch.
type LandingStatus string

// The statuses of a landing.
const (
	LandingWaiting     LandingStatus = "waiting"
	LandingChecking    LandingStatus = "checking"
	LandingRepairing   LandingStatus = "repairing"
	LandingPullRequest LandingStatus = "pull_request"
	LandingLanded      LandingStatus = "landed"
)

// Landing says where a task's landing stands, for those who read the task.
type Landing struct {
	Status LandingStatus `json:"status" enum:"waiting,checking,repairing,pull_request,landed"`
	Commit string        `json:"commit" doc:"The task's commit on the base, once it has landed"`
	URL    string        `json:"url" doc:"The page of the pull request, or else of the landed commit, where there is one"`
	Detail string        `json:"detail" doc:"The same in a sentence"`
}

// LandingProgress is all that a runner needs to take a landing further, whichever runner took it this far.
type LandingProgress struct {
	Mode     LandingMode   `json:"mode" enum:"merge,pull_request"`
	Method   LandingMethod `json:"method" enum:"squash,merge_commit"`
	Approved Commit        `json:"approved" doc:"The last accepted commit, of a stage or of a repair. Nothing else may land"`
	// A former holder may still push an earlier candidate, so the newest is not the only one to look for.
	Candidates  []Candidate  `json:"candidates,omitempty" doc:"The commits that holders were about to push, the newest last. The task has landed if its base contains one"`
	Pushing     bool         `json:"pushing,omitempty" doc:"Nobody has said yet whether the newest candidate reached the base"`
	Repair      *Repair      `json:"repair,omitempty" doc:"Set from the start of a repair until it is accepted"`
	PullRequest *PullRequest `json:"pull_request,omitempty"`
	Handled     []string     `json:"handled,omitempty" doc:"The ids of the requests for changes that have started a repair"`
	Reopen      bool         `json:"reopen,omitempty" doc:"A person wants the task to land although its pull request was closed"`
	Suspended   bool         `json:"suspended,omitempty" doc:"The stage is offered to nobody until the step resume"`

	Message      string  `json:"message,omitempty" doc:"The commit_message that was accepted with the last stage. Without one, the task's title stands in"`
	Revert       *Revert `json:"revert,omitempty" doc:"Set if the task reverts another. Until the step revert, approved is empty"`
	CalledLanded string  `json:"called_landed,omitempty" doc:"Set if a person has reopened the task: the commit that it was said to have landed as"`
}

// Candidate is a commit that passed the checks, and the base branch that it was made for.
type Candidate struct {
	Commit string `json:"commit"`
	Branch string `json:"branch"`
}

// PullRequest is the pull request of a landing.
type PullRequest struct {
	Number int64    `json:"number"`
	URL    string   `json:"url"`
	Head   string   `json:"head" doc:"The commit that was last checked and proposed"`
	Reran  []string `json:"reran,omitempty" doc:"The jobs of CI that have had their second run on this work"`
}

// MaxReranJobs bounds [PullRequest.Reran].
const MaxReranJobs = 300

// LandingState is all that the server keeps about a land stage. It is stored as JSON, so its names are a data format.
// Moves replace its slices and pointers, and never write into them.
type LandingState struct {
	LandingProgress
	// Repairs of work that a person accepted go back to a person, unless they stay within the conflicts and Approval allows an agent.
	PersonAccepted bool           `json:"person_accepted,omitempty"`
	Approval       RepairApproval `json:"approval"`
	// RepairReported is true while the stage's report is a repair that nobody has accepted.
	RepairReported bool `json:"repair_reported,omitempty"`
	// Repairs counts the repairs that cost an attempt, and LastConflict is the base of the last one for a conflict.
	Repairs      int    `json:"repairs,omitempty"`
	LastConflict string `json:"last_conflict,omitempty"`
	// Conflicts counts the repairs for a conflict. Alone is true once the task has the turn to itself, also through its repairs.
	Conflicts int  `json:"conflicts,omitempty"`
	Alone     bool `json:"alone,omitempty"`
	// Confirmed is true once a person has said that the task should land although landing is off.
	Confirmed bool          `json:"confirmed,omitempty"`
	Deferred  *DeferredMove `json:"deferred,omitempty"`
	// Settled is true once a cancelled landing has left no pull request open.
	Settled bool `json:"settled,omitempty"`
	// CommitURL and Remark are what the runner said of the landed commit.
	CommitURL string `json:"commit_url,omitempty"`
	Remark    string `json:"remark,omitempty"`
}

// addLandStage adds a land stage if the move has closed the task's last stage of work, landing is on, and there is or may be work to land.
// The stage keeps the policy of this moment, so a task that was done earlier never lands afterwards.
func (m *Move) addLandStage() {
	task := m.Task
	policy := m.Project.Policy
	if !policy.Lands() || m.Before == nil || task.Current() != nil {
		return
	}
	closed := m.Before.Current()
	commit := task.AcceptedCommit()
	if closed == nil || closed.Kind == LandStage {
		return
	}
	hasWorkToLand := commit != nil && !task.acceptedStage().changesNothing()
	if !hasWorkToLand && !task.lacksLastCommit() {
		return
	}
	for _, earlier := range task.Stages {
		if earlier.Landing != nil && policy.Landing == LandByPullRequest {
			// The new landing takes over a pull request that is still open.
			earlier.Landing.Settled = true
		}
	}
	last := task.lastStage()
	stage := m.appendLandStage(task.requiredChecks(policy.LandingChecks))
	stage.Landing.PersonAccepted = last.PersonAccepted || last.ReviewMode.HasPerson()
	stage.Landing.Message = last.CommitMessage
	if hasWorkToLand {
		stage.Landing.Approved = *commit
	}
	if task.lacksLastCommit() {
		m.askAboutMissingCommit(stage)
	}
}

// appendLandStage adds a land stage with these checks, under the policy of this moment. It has no approved work yet.
func (m *Move) appendLandStage(checks []string) *Stage {
	policy := m.Project.Policy
	stage := m.newStage(LandStage, "Land")
	stage.Position = len(m.Task.Stages) + 1
	stage.Checks = checks
	stage.Landing = &LandingState{LandingProgress: LandingProgress{Mode: policy.Landing, Method: policy.LandingMethod}, Approval: policy.Repairs}
	m.Task.Stages = append(m.Task.Stages, stage)
	return stage
}

// landedStage returns the land stage that put the task on its base, or nil.
func (t *Task) landedStage() *Stage {
	return t.find(func(s *Stage) bool { return s.Kind == LandStage && s.Status == Done })
}

// HasLanded reports a task that is said to be on its base.
func (t *Task) HasLanded() bool { return t.landedStage() != nil }

// requiredChecks returns more, followed by every check that a stage of work names unless it was cancelled. Each comes once.
func (t *Task) requiredChecks(more []string) []string {
	names := slices.Clone(more)
	for _, stage := range t.WorkStages() {
		if stage.Status != Cancelled {
			names = append(names, stage.Checks...)
		}
	}
	return uniqueChecks(names)
}

// openLandStage returns the land stage that the task is at, or nil.
func (t *Task) openLandStage() *Stage {
	return t.find(func(s *Stage) bool { return s.Kind == LandStage && s.Status.Open() })
}

// waitsForPullRequest reports a task that needs nothing but the merge of its pull request.
func (t *Task) waitsForPullRequest() bool {
	stage := t.openLandStage()
	return stage != nil && stage.Landing.Suspended
}

// cancelLanding cancels the land stage that the task is at, if any. The next last accept adds another.
func (m *Move) cancelLanding(why string) {
	if stage := m.Task.openLandStage(); stage != nil {
		m.setStatus(m.Actor, stage, Cancelled, KindCancel, why)
	}
}

// maySkipLanding guards the cancel of a land stage, after which the task is done without landing.
// An unanswered push prevents it only until the stage has stalled, or the loss of a runner could leave a task open for ever.
func (m *Move) maySkipLanding(stage *Stage) error {
	if err := cmp.Or(m.Actor.RequirePerson("finish a task without landing it"), m.checkHumanStage(stage, "cancel")); err != nil {
		return err
	}
	stalled := m.Task.Claim == nil && m.Now.Sub(m.Task.ActiveAt) > time.Duration(m.Project.StaleAfterSeconds)*time.Second
	if stage.Landing.Pushing && !stalled {
		return refuseWhilePushing(m.Task)
	}
	return nil
}

// The answers to the question whether a task should still land.
const (
	AnswerLand = "Land it"
	AnswerSkip = "Finish without landing"
)

// askIfLandingIsOff asks whether the task should still land if landing has been switched off since it began, and reports whether it asked.
// A review, another question and a push are seen through first. stage may be nil, or of any kind.
func (m *Move) askIfLandingIsOff(stage *Stage) bool {
	if stage == nil || stage.Landing == nil || m.Project.Policy.Lands() || stage.Landing.Confirmed {
		return false
	}
	if stage.Landing.Pushing || stage.Status == Review || stage.Status == Blocked {
		return false
	}
	m.askWhetherToLand(stage, "Landing was switched off while this task was on its way.")
	return true
}

func (m *Move) askWhetherToLand(stage *Stage, cause string) {
	stage.Landing.Suspended = false
	m.ask(access.System(), stage, Question{Question: cause + " Should the task still land?", Options: []string{AnswerLand, AnswerSkip}, Limit: LimitLanding})
}

// answerWhetherToLand acts on the answer to [Move.askWhetherToLand]. It takes no free text, since a "no" must not land the task.
func (m *Move) answerWhetherToLand(stage *Stage, answer string) error {
	options := stage.OpenQuestion().Options
	switch {
	case IsOption(answer, AnswerLand) && slices.Contains(options, AnswerLand):
		stage.Landing.Confirmed = !m.Project.Policy.Lands()
		stage.Landing.Reopen = stage.Landing.PullRequest != nil
		m.setStatus(m.Actor, stage, stage.queueStatus(), KindUnblock, answer)
	case IsOption(answer, AnswerSkip):
		m.setStatus(m.Actor, stage, Cancelled, KindUnblock, answer)
	default:
		return refusal.OfField(refusal.Invalid, "answer", `must be "%s" for this question; to drop the work, cancel the task`, strings.Join(options, `" or "`))
	}
	m.updateTaskState()
	return nil
}

// FollowPolicy asks whether the task should still land, if it is landing and landing has been switched off.
func (m *Move) FollowPolicy() { m.updateTaskState() }

// Watched reports a land stage that runners have to look after without a claim: it waits for the base to move, or has a pull request
// that may be merged or has to be closed. One that asks a question is left alone, since only a person takes a task past that.
func (s *Stage) Watched() bool {
	switch {
	case s.Landing == nil || s.Status == Done || s.Status == Blocked:
		return false
	case s.Status == Cancelled:
		return s.Landing.Mode == LandByPullRequest && s.started() && !s.Landing.Settled
	default:
		return s.suspended() || s.Landing.PullRequest != nil
	}
}
