package workflow

import (
	"cmp"
	"slices"
	"time"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
)

// MaxClaimProjects is how many projects one request for a stage can name.
const MaxClaimProjects = 1000

// NextArgs is what asking for work and asking for a review share.
type NextArgs struct {
	Project      string      `json:"project,omitempty"`
	Projects     []string    `json:"projects,omitempty" doc:"Only these projects. One that does not exist is passed over" mcp:"hidden"`
	WaitSeconds  int         `json:"wait_seconds,omitempty" doc:"0-50"`
	LeaseSeconds *int        `json:"lease_seconds,omitempty" doc:"Lose the claim after this long with no heartbeat"`
	Profiles     []string    `json:"profiles,omitempty" doc:"Those you can play"`
	OnlyProfiles bool        `json:"only_profiles,omitempty" doc:"Leave out the stages that name no profile, apart from landings" mcp:"hidden"`
	Task         TaskRef     `json:"task,omitempty" doc:"Only this task"`
	Kinds        []StageKind `json:"kinds,omitempty" enum:"work,land,plan" doc:"The kinds of stage that you take. Default: work" mcp:"hidden"`
	Files        bool        `json:"files,omitempty" doc:"You list the task's files yourself. Otherwise a paragraph at the end of the spec names them" mcp:"hidden"`
	Peek         bool        `json:"peek,omitempty" doc:"Take nothing, and only answer with offered once there is something to take" mcp:"hidden"`
	Retryable
}

// Validate implements [access.Request].
func (a *NextArgs) Validate(v *validate.Validator) {
	v.Slug("project", &a.Project)
	if v.Count("projects", len(a.Projects), MaxClaimProjects) {
		v.Slugs("projects", a.Projects)
	}
	validate.Between(v, "wait_seconds", &a.WaitSeconds, 0, MaxWaitSeconds)
	validate.Between(v, "lease_seconds", a.LeaseSeconds, 1, MaxLeaseSeconds)
	if len(a.Kinds) > 0 {
		a.Kinds = validate.SomeOf(v, "kinds", a.Kinds, StageKinds())
	}
	if v.Count("profiles", len(a.Profiles), MaxProfiles) {
		for i := range a.Profiles {
			ValidateProfile(v, validate.ItemField("profiles", i), &a.Profiles[i])
			v.Present(validate.ItemField("profiles", i), &a.Profiles[i])
		}
	}
	if a.Task != "" {
		a.Task.Validate(v, "task")
	}
	a.ValidateRequestID(v)
}

// WantsProject reports whether the caller takes stages of this project.
func (a *NextArgs) WantsProject(slug string) bool {
	return (a.Project == "" || a.Project == slug) && (len(a.Projects) == 0 || slices.Contains(a.Projects, slug))
}

// Waits reports whether the caller will wait for something to take.
func (a *NextArgs) Waits() bool { return a.WaitSeconds > 0 }

func (a *NextArgs) leaseOr(seconds int) int {
	validate.Assign(&seconds, a.LeaseSeconds)
	return seconds
}

// ClaimArgs asks for the next stage to work on.
type ClaimArgs struct {
	NextArgs
	Beside TaskRef `json:"beside,omitempty" doc:"A task whose landing you hold. Takes the next that can land in one batch with it, and never waits" mcp:"hidden"`
	access.NeedsWork
	access.AlsoForAuthors
}

// Validate implements [access.Request].
func (a *ClaimArgs) Validate(v *validate.Validator) {
	a.NextArgs.Validate(v)
	if a.Beside == "" {
		return
	}
	a.Beside.Validate(v, "beside")
	if a.Task != "" || a.Peek || a.Waits() {
		v.Invalid("beside", "cannot go with task, peek or wait_seconds")
	}
}

// CheckScope refuses an actor without tasks:work, unless all that they ask for is to plan one draft that they name.
// It refuses one without tasks:land who asks only for landings. Among other kinds, those are just not offered.
func (a *ClaimArgs) CheckScope(actor access.Actor) error {
	if a.Task != "" && slices.Equal(a.Kinds, []StageKind{PlanStage}) {
		return nil
	}
	if slices.Equal(a.Kinds, []StageKind{LandStage}) {
		return cmp.Or(actor.Require(access.ScopeWork), actor.Require(access.ScopeLand))
	}
	return actor.Require(access.ScopeWork)
}

// ReviewArgs asks for the next stage to judge.
type ReviewArgs struct {
	NextArgs
	access.NeedsReview
}

// HeartbeatArgs renews a claim.
type HeartbeatArgs struct {
	UnderClaim
	SeenByProgram
	Note         string `json:"note,omitempty"`
	AgentStopped string `json:"agent_stopped,omitempty" doc:"Why your agent cannot run until a person mends something, such as its login. People are told" mcp:"hidden"`
	access.NeedsWorkOrReview
	access.AlsoForAuthors
}

// Validate implements [access.Request].
func (a *HeartbeatArgs) Validate(v *validate.Validator) {
	a.ValidateClaim(v)
	v.Text("note", &a.Note)
	a.AgentStopped = texts.Excerpt(texts.Clean(a.AgentStopped), MaxFaultChars)
}

// HeartbeatResult says until when a claim now holds.
type HeartbeatResult struct {
	LeaseExpiresAt *time.Time `json:"lease_expires_at" doc:"Null for a claim without a lease"`
}
