package workflow

import (
	"regexp"
	"strings"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
)

// ProjectFields are the settable fields of a project. Those left out keep their values.
type ProjectFields struct {
	Title               *string       `json:"title,omitempty"`
	Workdir             *string       `json:"workdir,omitempty" doc:"Where the work lives on the agents' machine"`
	RepoURL             *string       `json:"repo_url,omitempty"`
	DefaultBranch       *string       `json:"default_branch,omitempty" doc:"Default: main"`
	Rules               *string       `json:"rules,omitempty" doc:"Markdown handed out with every stage"`
	Archived            *bool         `json:"archived,omitempty" doc:"Takes no new task and hands nothing out"`
	Paused              *bool         `json:"paused,omitempty" doc:"Hands nothing out"`
	MaxActive           *int          `json:"max_active,omitempty" doc:"Stages in progress at once; 0 is no cap"`
	DefaultLeaseSeconds *int          `json:"default_lease_seconds,omitempty" doc:"For claims that name no lease; 0 is none"`
	StaleAfterSeconds   *int          `json:"stale_after_seconds,omitempty" doc:"Silence that counts as a stall. Default: 3600"`
	MaxAttempts         *int          `json:"max_attempts,omitempty" doc:"Send-backs or failures before a person is asked. Default: 3"`
	Policy              *PolicyFields `json:"policy,omitempty" doc:"Only a person sets it"`
	Agents              *AgentsFields `json:"agents,omitempty" doc:"Only a person sets them"`

	Prices map[string]*Price `json:"prices,omitempty" doc:"Dollars for a million tokens, by model. Others are kept, and null removes one. Only a person sets them"`
}

// PolicyFields are the settable fields of a [Policy].
type PolicyFields struct {
	Independence   Independence   `json:"independence,omitempty" enum:"credential,agent" doc:"agent lets one key work and review under two agent names"`
	HumanReview    HumanReview    `json:"human_review,omitempty" enum:"any,direct" doc:"direct keeps human stages from people's assistants"`
	LastStageHuman *bool          `json:"last_stage_human,omitempty" doc:"Every task must end with a human stage"`
	Landing        LandingMode    `json:"landing,omitempty" enum:"none,merge,pull_request" doc:"What follows a task's last accept. Default: none"`
	LandingMethod  LandingMethod  `json:"landing_method,omitempty" enum:"squash,merge_commit" doc:"Default: squash"`
	LandingBatch   *int           `json:"landing_batch,omitempty" doc:"How many tasks may land on one run of the checks. Default: 16. With 1, every commit is checked"`
	LandingChecks  []string       `json:"landing_checks,omitzero" doc:"Names of checks to run before landing, beside those of the task's stages"`
	Repairs        RepairApproval `json:"repairs,omitempty" enum:"agent,person" doc:"Who approves a repair of work that a person accepted. Default: agent"`
	Guard          Guard          `json:"guard,omitempty" enum:"on,off" doc:"on (default): flagged work is merged only once a person has accepted it"`
	ProtectedPaths []string       `json:"protected_paths,omitzero" doc:"Patterns of further paths whose change raises a flag"`

	DailyBudgetUSD    *float64 `json:"daily_budget_usd,omitempty" doc:"No new work is handed out once the last 24 hours have cost this much; 0 is no limit"`
	DailyBudgetTokens *int64   `json:"daily_budget_tokens,omitempty" doc:"The same in input plus output tokens"`
}

func (f *ProjectFields) validateFields(v *validate.Validator) {
	v.RequiredLine("title", f.Title, MaxTitleChars)
	v.Line("workdir", f.Workdir, MaxLocationChars)
	v.Line("repo_url", f.RepoURL, MaxLocationChars)
	v.Branch("default_branch", f.DefaultBranch)
	v.Present("default_branch", f.DefaultBranch)
	v.Text("rules", f.Rules)
	validate.Between(v, "max_active", f.MaxActive, 0, MaxCount)
	validate.Between(v, "default_lease_seconds", f.DefaultLeaseSeconds, 0, MaxLeaseSeconds)
	validate.Between(v, "stale_after_seconds", f.StaleAfterSeconds, 1, maxStaleSeconds)
	validate.Between(v, "max_attempts", f.MaxAttempts, 1, MaxCount)
	validatePrices(v, f.Prices)
	f.Agents.validate(v)
	if f.Policy != nil {
		validate.OneOf(v, "policy.independence", &f.Policy.Independence, IndependenceCredential, IndependenceAgent)
		validate.OneOf(v, "policy.human_review", &f.Policy.HumanReview, HumanReviewAny, HumanReviewDirect)
		validate.OneOf(v, "policy.landing", &f.Policy.Landing, LandNowhere, LandByMerge, LandByPullRequest)
		validate.OneOf(v, "policy.landing_method", &f.Policy.LandingMethod, Squash, MergeCommit)
		validate.Between(v, "policy.landing_batch", f.Policy.LandingBatch, 1, maxLandingBatch)
		v.Lines("policy.landing_checks", f.Policy.LandingChecks, MaxChecks, validate.MaxNameChars)
		validate.OneOf(v, "policy.repairs", &f.Policy.Repairs, RepairsByAgent, RepairsByPerson)
		validate.OneOf(v, "policy.guard", &f.Policy.Guard, GuardOn, GuardOff)
		validatePatterns(v, "policy.protected_paths", f.Policy.ProtectedPaths)
		validate.Between(v, "policy.daily_budget_usd", f.Policy.DailyBudgetUSD, 0, MaxAmount)
		validate.Between(v, "policy.daily_budget_tokens", f.Policy.DailyBudgetTokens, 0, MaxAmount)
	}
}

// CreateProjectArgs creates a project.
type CreateProjectArgs struct {
	Slug string `json:"slug" doc:"Permanent short name: a-z, 0-9, - and _"`
	ProjectFields
	access.NeedsWrite
}

var slugPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,62}$`)

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

// SlugOf makes a slug of a name, and leaves room for a suffix. It is empty if the name has no ASCII letter or digit.
func SlugOf(name string) string {
	const longest = 40
	slug := notInSlug.ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(texts.Prefix(slug, longest), "-")
}

// Validate implements [access.Request].
func (a *CreateProjectArgs) Validate(v *validate.Validator) {
	v.Slug("slug", &a.Slug)
	if !slugPattern.MatchString(a.Slug) {
		v.Invalid("slug", "must be 1 to 63 of a-z, 0-9, - and _, starting with a letter or digit")
	}
	a.validateFields(v)
}

// InProject is embedded in the arguments of operations on one project.
type InProject struct {
	Project string `json:"project" doc:"The project's slug"`
}

func (p *InProject) validateProject(v *validate.Validator) {
	v.Slug("project", &p.Project)
	v.Present("project", &p.Project)
}

// UpdateProjectArgs changes a project.
type UpdateProjectArgs struct {
	InProject
	ProjectFields
	Version *int `json:"version,omitempty" doc:"The version that you read; refuses the change if another came between"`
	access.NeedsWrite
}

// Validate implements [access.Request].
func (a *UpdateProjectArgs) Validate(v *validate.Validator) {
	a.validateProject(v)
	a.validateFields(v)
}

// GetProjectArgs reads a project.
type GetProjectArgs struct {
	InProject
	Brief bool `json:"brief,omitempty" doc:"Leave out missing_prices, which takes a look at 30 days of usage"`
	access.ReadRequest
}

// Validate implements [access.Request].
func (a *GetProjectArgs) Validate(v *validate.Validator) { a.validateProject(v) }

// DeleteProjectArgs deletes an archived project with its tasks and their journal.
type DeleteProjectArgs struct {
	InProject
	Version *int `json:"version,omitempty" doc:"The version that you read; refuses the change if another came between"`
	access.NeedsAdmin
}

// Validate implements [access.Request].
func (a *DeleteProjectArgs) Validate(v *validate.Validator) { a.validateProject(v) }

// ListProjectsArgs lists projects, in order of slug. With no limit it lists all of them.
type ListProjectsArgs struct {
	Archived bool `json:"archived,omitempty" doc:"Include archived ones"`
	Paging
	access.ReadRequest
}

// Validate implements [access.Request].
func (a *ListProjectsArgs) Validate(v *validate.Validator) {
	validate.Between(v, "limit", &a.Limit, 0, MaxPageRows)
	v.Slug("cursor", &a.Cursor)
}

// ProjectResult carries one project.
type ProjectResult struct {
	Project       Project  `json:"project"`
	MissingPrices []string `json:"missing_prices,omitempty" doc:"The models that report no cost and have no price, which a budget in dollars needs"`
	Warnings      []string `json:"warnings,omitempty" doc:"What may not be as the caller expects"`
}

// ProjectsResult carries projects in order of slug.
type ProjectsResult struct {
	Projects   []Project `json:"projects"`
	NextCursor string    `json:"next_cursor,omitempty" doc:"Absent on the last page"`
}

// CutTo keeps the first count projects, and sets the cursor if that leaves any out. 0 keeps all.
func (r *ProjectsResult) CutTo(count int) {
	if count > 0 && count < len(r.Projects) {
		r.NextCursor = r.Projects[count-1].Slug
		r.Projects = r.Projects[:count]
	}
}
