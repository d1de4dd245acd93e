package panel

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/batonqueue/baton/internal/reports"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/workflow"
)

func projectsPage(req *request) error {
	situation, err := req.situationWithLanes()
	if err != nil {
		return err
	}
	view := struct {
		Projects []workflow.Project
		Warnings []string
		// Costs has each project's cost in the last 30 days, by its slug.
		Costs map[string]string
	}{Projects: situation.Projects, Costs: map[string]string{}}
	usage, err := call(req, req.queue.Usage, reports.UsageArgs{By: reports.UsageByProject, Since: "30d"})
	if err != nil {
		return err
	}
	for _, row := range usage.Rows {
		if row.CostUSD > 0 || row.UnknownCosts > 0 {
			view.Costs[row.Key] = row.Cost()
		}
	}
	if err := req.readResult(&view.Warnings); err != nil {
		return err
	}
	return req.show("projects", "Projects", view)
}

// policySettings names the fields of a project's forms that belong to its policy.
var policySettings = []string{
	"independence", "human_review", "last_stage_human", "landing", "landing_method", "landing_checks", "repairs", "daily_budget_usd", "daily_budget_tokens",
	"guard", "protected_paths", "landing_batch",
}

// fillPolicy is [request.fill] for the policy, whose checks are typed with commas and whose patterns on lines.
func (req *request) fillPolicy(policy *workflow.PolicyFields, names ...string) error {
	for _, name := range names {
		switch name {
		case "landing_checks":
			policy.LandingChecks = arguments.SplitList[string](req.values.Get(name))
		case "protected_paths":
			policy.ProtectedPaths = req.patterns(name)
		default:
			if err := req.fill(policy, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// settingOptions has the values of each setting that is a choice.
var settingOptions = map[string][]option{
	"independence":     choices("credential", "Another key than the worker’s", "agent", "Another name than the worker’s"),
	"human_review":     choices("any", "Directly, or through their assistant", "direct", "Only directly"),
	"last_stage_human": choices("false", "Whoever the task says", "true", "A person, always"),
	"landing":          choices("none", "Leave the work on its branch", "merge", "Merge it into the base branch", "pull_request", "Open a pull request"),
	"landing_method":   choices("squash", "One commit", "merge_commit", "A merge commit"),
	"repairs":          choices("agent", "Another agent", "person", "A person"),
	"guard":            choices("on", "Is merged only once a person has accepted it", "off", "Is merged unseen, and only shows its flags"),
	"agents.dry_run":   choices("", "Whoever the runner’s config names", "false", "Real agents", "true", "A dry run"),
	"paused":           choices("false", "No", "true", "Yes"),
	"archived":         choices("false", "No", "true", "Yes"),
}

func projectRecord(p workflow.Project) record {
	return record{values: url.Values{
		"title":                 {p.Title},
		"workdir":               {p.Workdir},
		"repo_url":              {p.RepoURL},
		"default_branch":        {p.DefaultBranch},
		"rules":                 {p.Rules},
		"max_active":            {fmt.Sprint(p.MaxActive)},
		"default_lease_seconds": {fmt.Sprint(p.DefaultLeaseSeconds)},
		"stale_after_seconds":   {fmt.Sprint(p.StaleAfterSeconds)},
		"max_attempts":          {fmt.Sprint(p.MaxAttempts)},
		"independence":          {string(p.Policy.Independence)},
		"human_review":          {string(p.Policy.HumanReview)},
		"last_stage_human":      {fmt.Sprint(p.Policy.LastStageHuman)},
		"landing":               {string(p.Policy.Landing)},
		"landing_method":        {string(p.Policy.LandingMethod)},
		"landing_batch":         {fmt.Sprint(p.Policy.LandingBatch)},
		"landing_checks":        {texts.OneLine(strings.Join(p.Policy.LandingChecks, ", "))},
		"repairs":               {string(p.Policy.Repairs)},
		"guard":                 {string(p.Policy.Guard)},
		"protected_paths":       {strings.Join(p.Policy.ProtectedPaths, "\n")},
		"daily_budget_usd":      {strconv.FormatFloat(p.Policy.DailyBudgetUSD, 'f', -1, 64)},
		"prices":                {p.Prices.String()},
		"daily_budget_tokens":   {fmt.Sprint(p.Policy.DailyBudgetTokens)},
	}}
}

func newProjectPage(req *request) error {
	if err := req.actor.Require(new(workflow.CreateProjectArgs).Needs()...); err != nil {
		return err
	}
	if err := req.actor.RequireAllProjects("create one"); err != nil {
		return err
	}
	return req.show("project_new", "New project", nil)
}

func createProject(req *request) error {
	if req.values.Get("title") == "" {
		req.values.Del("title")
	}
	var args workflow.CreateProjectArgs
	args.Policy = &workflow.PolicyFields{}
	if err := req.fillPolicy(args.Policy, policySettings...); err != nil {
		return err
	}
	result, err := call(req, req.queue.CreateProject, args, "slug", "title", "workdir", "rules")
	if len(result.Warnings) > 0 {
		return req.redirectWarning("/projects", result.Warnings, err)
	}
	return req.redirect("/tasks?project="+result.Project.Slug, err)
}

// project returns the project that the path names.
func (req *request) project() (workflow.Project, error) {
	result, err := call(req, req.queue.Project, workflow.GetProjectArgs{Brief: true}, "project")
	return result.Project, err
}

func projectPage(req *request) error {
	result, err := call(req, req.queue.Project, workflow.GetProjectArgs{}, "project")
	if err != nil {
		return err
	}
	view := struct {
		workflow.Project
		MissingPrices []string
	}{result.Project, result.MissingPrices}
	if req.offered, err = req.offers(view.Slug); err != nil {
		return err
	}
	req.setDefaults(projectRecord(view.Project).formValues())
	return req.show("project", view.Title, view)
}

// priceChanges returns what makes the project's prices those that are typed, one on each line.
func priceChanges(project workflow.Project, typed string) (map[string]*workflow.Price, error) {
	changes := map[string]*workflow.Price{}
	for name := range project.Prices {
		changes[name] = nil
	}
	for line := range strings.Lines(typed) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		name, price, err := workflow.ParsePriceLine(line)
		if err != nil {
			return nil, refusal.OfField(refusal.Invalid, "prices", "has the line %q, but %v", texts.Excerpt(strings.TrimSpace(line), workflow.MaxTitleChars), err)
		}
		changes[name] = price
	}
	return changes, nil
}

func editProject(req *request) error {
	project, err := req.project()
	if err != nil {
		return err
	}
	changed, err := req.merge(projectRecord(project))
	if err != nil {
		return err
	}
	if err := req.checkOffered(project.Slug, changed); err != nil {
		return err
	}
	args := workflow.UpdateProjectArgs{Version: &project.Version}
	args.Policy = &workflow.PolicyFields{}
	for _, name := range changed {
		switch {
		case slices.Contains(policySettings, name):
			err = req.fillPolicy(args.Policy, name)
		case name == "prices":
			args.Prices, err = priceChanges(project, req.values.Get(name))
		default:
			err = req.fill(&args, name)
		}
		if err != nil {
			return err
		}
	}
	result, err := call(req, req.queue.UpdateProject, args, "project")
	if slices.Equal(result.Warnings, []string{workflow.PriceWarning(project.Slug, result.MissingPrices)}) {
		// The form asks for the prices itself.
		return req.redirect(projectURL(project.Slug)+"/settings#prices", err)
	}
	return req.redirectWarning("/projects", result.Warnings, err)
}

// setProjectState pauses, resumes, archives or restores a project. Its button names the state that is wanted, so it cannot clash.
func setProjectState(req *request) error {
	project, err := req.project()
	if err != nil {
		return err
	}
	args := workflow.UpdateProjectArgs{Version: &project.Version}
	_, err = call(req, req.queue.UpdateProject, args, "project", "paused", "archived")
	return req.redirect("/projects", err)
}

// deleteProject deletes the version of the project that its page showed.
func deleteProject(req *request) error {
	_, err := call(req, req.queue.DeleteProject, workflow.DeleteProjectArgs{}, "project", "version")
	if refusal.ReasonOf(err) != refusal.Conflict {
		return req.redirect("/projects#deleted", err)
	}
	project, _ := req.project()
	if req.values.Get("version") != fmt.Sprint(project.Version) {
		// No page shows the versions that the refusal names.
		return refusal.New(refusal.Conflict, "someone changed this project after you opened it, so it was not deleted")
	}
	return err
}
