package workflow

import (
	"reflect"
	"regexp"
	"time"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
)

// Project groups tasks and holds the limits and the policy that they run under.
type Project struct {
	ID                  int64     `json:"-"`
	Slug                string    `json:"slug"`
	Title               string    `json:"title"`
	Workdir             string    `json:"workdir"`
	RepoURL             string    `json:"repo_url"`
	DefaultBranch       string    `json:"default_branch"`
	Rules               string    `json:"rules"`
	Archived            bool      `json:"archived"`
	Paused              bool      `json:"paused"`
	MaxActive           int       `json:"max_active"`
	DefaultLeaseSeconds int       `json:"default_lease_seconds"`
	StaleAfterSeconds   int       `json:"stale_after_seconds"`
	MaxAttempts         int       `json:"max_attempts"`
	Policy              Policy    `json:"policy"`
	Prices              Prices    `json:"prices" doc:"By model, for agents that report tokens and no cost"`
	Agents              Agents    `json:"agents" doc:"What it has chosen among the things that runners offer"`
	PausedWithAll       bool      `json:"paused_with_all,omitempty" doc:"It was paused together with all projects, and is resumed with them"`
	Version             int       `json:"version" doc:"Counts changes"`
	CreatedAt           time.Time `json:"created_at"`
	// BudgetSpent is true if a daily budget was used up when that was last looked at, which is every few seconds and before each claim.
	BudgetSpent bool `json:"-"`
	// Unpriced names the prices that the daily budget in dollars lacks, if that is why BudgetSpent is true.
	Unpriced []string `json:"-"`
	// Deleting is true once some of its tasks have been deleted, and the rest are to follow.
	Deleting bool `json:"-"`
}

// NewProject returns the project that args describe, with defaults for the rest.
func NewProject(actor access.Actor, args *CreateProjectArgs) (Project, error) {
	if err := actor.RequireAllProjects("create one"); err != nil {
		return Project{}, err
	}
	project := Project{
		Slug:              args.Slug,
		Title:             args.Slug,
		DefaultBranch:     "main",
		StaleAfterSeconds: 3600,
		MaxAttempts:       3,
		Prices:            Prices{},
		Policy: Policy{
			Independence: IndependenceCredential, HumanReview: HumanReviewAny,
			Landing: LandNowhere, LandingMethod: Squash, LandingBatch: defaultLandingBatch, LandingChecks: []string{}, Repairs: RepairsByAgent,
			Guard: GuardOn, ProtectedPaths: []string{},
		},
	}
	project, err := project.Edited(actor, args.ProjectFields)
	project.Version = 1
	return project, err
}

// Edited returns the project with the given fields changed, and a new version if any differs. Only a person may change the policy.
func (p Project) Edited(actor access.Actor, fields ProjectFields) (Project, error) {
	if p.Deleting {
		return p, refusal.New(refusal.WrongState, "project %s is being deleted", p.Slug)
	}
	old := p
	if fields.Policy != nil {
		policy, err := p.Policy.edited(actor, *fields.Policy)
		if err != nil {
			return Project{}, err
		}
		p.Policy = policy
	}
	prices, err := old.editedPrices(actor, fields.Prices)
	if err != nil {
		return Project{}, err
	}
	p.Prices = prices
	p.Agents, err = old.Agents.edited(actor, fields.Agents)
	if err != nil {
		return Project{}, err
	}
	validate.Assign(&p.Title, fields.Title)
	validate.Assign(&p.Workdir, fields.Workdir)
	validate.Assign(&p.RepoURL, fields.RepoURL)
	validate.Assign(&p.DefaultBranch, fields.DefaultBranch)
	validate.Assign(&p.Rules, fields.Rules)
	validate.Assign(&p.Archived, fields.Archived)
	validate.Assign(&p.Paused, fields.Paused)
	p.PausedWithAll = p.PausedWithAll && p.Paused
	validate.Assign(&p.MaxActive, fields.MaxActive)
	validate.Assign(&p.DefaultLeaseSeconds, fields.DefaultLeaseSeconds)
	validate.Assign(&p.StaleAfterSeconds, fields.StaleAfterSeconds)
	validate.Assign(&p.MaxAttempts, fields.MaxAttempts)
	// A runner works wherever these point, so they would let someone who is limited reach another project's repository.
	if p.Workdir != old.Workdir || p.RepoURL != old.RepoURL {
		if err := actor.RequireAllProjects("change a workdir or repo_url"); err != nil {
			return Project{}, err
		}
	}
	if p.RepoURL != old.RepoURL && hasPassword.MatchString(p.RepoURL) {
		return Project{}, refusal.OfField(refusal.Invalid, "repo_url", "cannot hold a password, since every reader and agent is given it")
	}
	if old.Policy.Lands() && p.DefaultBranch != old.DefaultBranch {
		if err := actor.RequirePerson("change the default_branch of a project where landing is on"); err != nil {
			return Project{}, err
		}
	}
	if !reflect.DeepEqual(p, old) {
		p.Version++
	}
	return p, nil
}

// CheckVersion refuses a change that names another version than the project's. nil names none.
func (p Project) CheckVersion(version *int) error {
	if version != nil && *version != p.Version {
		return refusal.New(refusal.Conflict, "project %s is at version %d, not %d: someone changed it meanwhile", p.Slug, p.Version, *version)
	}
	return nil
}

// WarningsSince returns sentences about what the changes since old will not do, although a person might expect it.
func (p Project) WarningsSince(old Project) (warnings []string) {
	if p.Policy.LastStageHuman && !old.Policy.LastStageHuman && old.Version != 0 {
		warnings = append(warnings, "Tasks that are already queued keep their stages, so an agent can still finish those that do not end with a human stage.")
	}
	if p.Policy.landsUnchecked() && !old.Policy.landsUnchecked() {
		warnings = append(warnings, "Landing is on with no landing checks, so a task whose stages name no check lands untested, and can break the base.")
	}
	if p.Policy.Guard == GuardOff && old.Policy.Guard != GuardOff {
		warnings = append(warnings, "With the guard off, work that changes tests, checks or protected files can land without a person.")
	}
	if !p.Policy.Lands() && old.Policy.Lands() {
		warnings = append(warnings, "Each task that was already landing now asks whether it should still land.")
	}
	return warnings
}

// CheckDeletable refuses unless the project is archived and no open task elsewhere waits for it.
func (p Project) CheckDeletable(openDependents []TaskRef) error {
	if !p.Archived {
		return refusal.New(refusal.WrongState, "project %s is not archived; archive it before deleting it", p.Slug)
	}
	if len(openDependents) > 0 {
		return refusal.New(refusal.WrongState, "open tasks depend on project %s (%s); remove those dependencies first", p.Slug, texts.Join(openDependents, ", "))
	}
	return nil
}

// NamesRepository reports whether the project says where its files are. One that does not has only work that is text.
func (p Project) NamesRepository() bool { return p.Workdir != "" || p.RepoURL != "" }

// HasRoom reports whether one more stage may start beside those in progress.
func (p Project) HasRoom(inProgress int) bool { return p.MaxActive == 0 || inProgress < p.MaxActive }

// checkRunning refuses a project that hands nothing out, because it is paused or archived.
func (p Project) checkRunning() error {
	if p.Paused || p.Archived {
		return refusal.New(refusal.WrongState, "project %s is paused or archived and hands nothing out", p.Slug)
	}
	return nil
}

// checkTakesTasks refuses a project that is archived.
func (p Project) checkTakesTasks() error {
	if p.Archived {
		return refusal.New(refusal.WrongState, "project %s is archived and takes no new task", p.Slug)
	}
	return nil
}

// hasPassword matches an address over HTTP that has a password. Git takes some that Go's parser refuses.
var hasPassword = regexp.MustCompile(`(?i)^https?://[^/:@]*:[^/]+@`)
