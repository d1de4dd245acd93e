package runs

import (
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
	"github.com/batonqueue/baton/internal/workflow"
)

// AnnounceRunnerArgs tells the server that a runner plays a role. Its agent is the name that the role's claims are made under.
type AnnounceRunnerArgs struct {
	Name    string  `json:"name"`
	Role    RunRole `json:"role" enum:"worker,reviewer,planner"`
	Project string  `json:"project,omitempty" doc:"The one project that it serves. Default: all that its key sees"`
	RoleState
	access.NeedsWorkOrReview
}

// Validate implements [access.Request].
func (a *AnnounceRunnerArgs) Validate(v *validate.Validator) {
	v.RequiredLine("name", &a.Name, validate.MaxNameChars)
	v.Present("role", (*string)(&a.Role))
	validate.OneOf(v, "role", &a.Role, RoleWorker, RoleReviewer, RolePlanner)
	v.Slug("project", &a.Project)
	v.Line("backend", &a.Backend, validate.MaxNameChars)
	v.Line("model", &a.Model, validate.MaxNameChars)
	if len(a.Kinds) > 0 {
		a.Kinds = validate.SomeOf(v, "kinds", a.Kinds, workflow.StageKinds())
	}
	v.Lines("checks", a.Checks, workflow.MaxChecks, validate.MaxNameChars)
	validateOffered(v, a.Profiles)
	v.Lines("unpriced", a.Unpriced, workflow.MaxProfiles+1, validate.MaxNameChars)
	validateUnreachable(v, a.Unreachable)
	v.Count("paused_stages", len(a.PausedStages), workflow.MaxClaimProjects)
	a.Fault = texts.Excerpt(texts.Clean(a.Fault), workflow.MaxFaultChars)
	validate.Between(v, "parallel", &a.Parallel, 0, workflow.MaxCount)
	a.Paused = texts.Excerpt(texts.Clean(a.Paused), workflow.MaxTitleChars)
	a.Stopped = texts.Excerpt(texts.Clean(a.Stopped), workflow.MaxTitleChars)
}

// RoleScope returns the scope that a key needs to play the announced role.
func (a *AnnounceRunnerArgs) RoleScope() access.Scope {
	if a.Role == RoleReviewer {
		return access.ScopeReview
	}
	return access.ScopeWork
}

// AnnounceRunnerResult says when the next announcement is due.
type AnnounceRunnerResult struct {
	IntervalSeconds int `json:"interval_seconds"`
}

// RunnersArgs lists the runners that were heard from in the last week.
type RunnersArgs struct{ access.ReadRequest }

// RunnersResult lists runners by name.
type RunnersResult struct {
	Runners []*Runner `json:"runners"`
}

func validateOffered(v *validate.Validator, profiles []workflow.OfferedProfile) {
	if !v.Count("profiles", len(profiles), workflow.MaxProfiles) {
		return
	}
	for i := range profiles {
		profile := &profiles[i]
		path := validate.ItemField("profiles", i)
		workflow.ValidateProfile(v, path+".name", &profile.Name)
		v.Present(path+".name", &profile.Name)
		v.Line(path+".backend", &profile.Backend, validate.MaxNameChars)
		v.Line(path+".model", &profile.Model, validate.MaxNameChars)
		v.Lines(path+".models", profile.Models, workflow.MaxProfiles, validate.MaxNameChars)
		profile.Description = texts.Excerpt(texts.Clean(profile.Description), workflow.MaxTitleChars)
	}
}

func validateUnreachable(v *validate.Validator, projects []UnreachableProject) {
	if !v.Count("unreachable", len(projects), MaxUnreachable) {
		return
	}
	for i := range projects {
		field := validate.ItemField("unreachable", i) + ".project"
		v.Slug(field, &projects[i].Project)
		v.Present(field, &projects[i].Project)
		projects[i].Reason = texts.Excerpt(texts.Clean(projects[i].Reason), workflow.MaxFaultChars)
	}
}
