package workflow

import (
	"net/url"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/validate"
)

// LandingStep is one thing that a runner tells the server about a landing.
type LandingStep string

// The steps of a land stage's holder.
const (
	// StepRevert records the commit that undoes a reverted task, which is then the approved work.
	StepRevert LandingStep = "revert"
	// StepFlags asks before the checks whether a commit's flags let it land, so that no batch is checked with a task that then drops out.
	StepFlags LandingStep = "flags"
	// StepCandidate records the task's commit once it, or the last of its batch, has passed the checks, and before it is pushed.
	StepCandidate LandingStep = "candidate"
	// StepNotPushed says that the base does not contain the newest candidate, and StepLanded that it contains one.
	StepNotPushed LandingStep = "not_pushed"
	StepLanded    LandingStep = "landed"
	// StepInBase says that there was nothing to push, because the base already has the work.
	StepInBase LandingStep = "in_base"
	// StepRepair comes before each run of a worker, so that the limits and the budget can stop it.
	StepRepair LandingStep = "repair"
	// StepBaseFails and StepProposed give the claim back, to wait for the base to move or for the pull request.
	StepBaseFails LandingStep = "base_fails"
	StepProposed  LandingStep = "proposed"
	// StepClosed says that someone closed the pull request without merging it.
	StepClosed LandingStep = "closed"
)

// The steps that need no claim, for a stage that is [Stage.Watched].
const (
	// StepResume offers a suspended stage again, because what it waited for has changed.
	StepResume LandingStep = "resume"
	StepMerged LandingStep = "merged"
	// StepSettled says that a cancelled landing's pull request is no longer open.
	StepSettled LandingStep = "settled"
)

// LandingArgs records one step of a landing.
type LandingArgs struct {
	OnStage
	SeenByProgram
	Step        LandingStep   `json:"step" enum:"revert,flags,candidate,not_pushed,landed,in_base,repair,base_fails,proposed,closed,resume,merged,settled"`
	Claim       string        `json:"claim,omitempty" doc:"Required for all steps but resume, merged and settled"`
	Commit      string        `json:"commit,omitempty" doc:"The candidate, the landed commit, or the pull request's head. For repair and base_fails, the base"`
	Branch      string        `json:"branch,omitempty" doc:"For candidate: the task's base branch. For landed and in_base: the branch that stands for it, if that is another"`
	Checks      []CheckResult `json:"checks,omitempty" doc:"For candidate and proposed: a passing result for each of the stage's checks"`
	Tip         string        `json:"tip,omitempty" doc:"For candidate: the last commit of its batch, on which the checks ran. Default: the candidate itself"`
	Flags       []flags.Flag  `json:"flags,omitzero" doc:"For flags, candidate and proposed: the flags of all that the commit changes. Default: those that were last reported. For in_base: only empty, if the task itself changes nothing"`
	Detail      string        `json:"detail,omitempty"`
	URL         string        `json:"url,omitempty" doc:"The page of the pull request, or of the landed commit"`
	PullRequest int64         `json:"pull_request,omitempty" doc:"For proposed: its number"`
	Reran       []string      `json:"reran,omitempty" doc:"For proposed: all jobs of CI that have had their second run on this work"`
	Cause       RepairCause   `json:"cause,omitempty" enum:"conflict,checks,ci,requested_changes,added_commits,flags,secret" doc:"For repair"`
	Requests    []string      `json:"requests,omitempty" doc:"For repair: the ids of the requests for changes that it answers"`
	WithUsage
	access.NeedsLand
}

// Validate implements [access.Request].
func (a *LandingArgs) Validate(v *validate.Validator) {
	a.Stage.Validate(v)
	validate.OneOf(v, "step", &a.Step,
		StepRevert, StepFlags, StepCandidate, StepNotPushed, StepLanded, StepInBase, StepRepair, StepBaseFails, StepProposed, StepClosed,
		StepResume, StepMerged, StepSettled)
	v.Present("step", (*string)(&a.Step))
	v.Line("claim", &a.Claim, validate.MaxNameChars)
	validateCommitID(v, "commit", &a.Commit)
	validateCommitID(v, "tip", &a.Tip)
	v.Branch("branch", &a.Branch)
	validateResults(v, a.Checks)
	validateFlags(v, a.Flags)
	v.Text("detail", &a.Detail)
	v.Line("url", &a.URL, MaxLocationChars)
	if a.URL != "" && !isPublicPage(a.URL) {
		v.Invalid("url", "must be an http or https address with no password in it")
	}
	validate.OneOf(v, "cause", &a.Cause, CauseConflict, CauseChecks, CauseCI, CauseRequestedChanges, CauseAddedCommits, CauseFlags, CauseSecret)
	v.Lines("requests", a.Requests, maxHandledRequests, validate.MaxNameChars)
	v.Lines("reran", a.Reran, MaxReranJobs, validate.MaxNameChars)
	a.ValidateUsage(v)

	if a.Step != StepResume && a.Step != StepSettled && a.Step != StepClosed {
		v.Present("commit", &a.Commit)
	}
	switch a.Step {
	case StepCandidate:
		v.Present("branch", &a.Branch)
	case StepRepair:
		v.Present("cause", (*string)(&a.Cause))
	case StepProposed:
		v.Positive("pull_request", a.PullRequest)
	}
}

// isPublicPage reports an http or https address that has no login in it.
func isPublicPage(address string) bool {
	page, err := url.Parse(address)
	return err == nil && (page.Scheme == "http" || page.Scheme == "https") && page.User == nil
}

// WatchArgs lists what runners have to watch: landings, or stages that wait for their base.
type WatchArgs struct {
	Project string `json:"project,omitempty"`
	Paging
	access.ReadRequest
}

// Validate implements [access.Request].
func (a *WatchArgs) Validate(v *validate.Validator) {
	v.Slug("project", &a.Project)
	a.ValidatePaging(v)
}

// WatchedLanding is a land stage that is [Stage.Watched].
type WatchedLanding struct {
	StageID     int64       `json:"stage_id"`
	Status      StageStatus `json:"status"`
	TaskRef     TaskRef     `json:"task_ref"`
	Project     string      `json:"project"`
	Branch      string      `json:"branch" doc:"The base branch"`
	FailingBase string      `json:"failing_base,omitempty" doc:"While suspended: the commit at which the base fails by itself"`
	LandingProgress
}

// LandingsResult is a page of the landings to watch, oldest first.
type LandingsResult struct {
	Landings   []WatchedLanding `json:"landings"`
	NextCursor *string          `json:"next_cursor" doc:"Null on the last page"`
}
