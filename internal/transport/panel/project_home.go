package panel

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/workflow"
)

// projectHomeView is the data of a project's page: how it stands, which agents it has chosen, and where its repositories are.
type projectHomeView struct {
	workflow.Project
	State   runs.State
	Offers  runs.Offers
	Runners []*runs.Runner
}

func projectURL(slug string) string { return "/projects/" + url.PathEscape(slug) }

func projectHomePage(req *request) error {
	project, err := req.project()
	if err != nil {
		return err
	}
	situation, err := req.situationWithLanes()
	if err != nil {
		return err
	}
	listed, err := call(req, req.queue.Runners, runs.RunnersArgs{})
	if err != nil {
		return err
	}
	view := projectHomeView{Project: project, State: situation.ProjectState(project.Slug), Offers: runs.OffersFor(listed.Runners, project.Slug)}
	view.Runners = slices.DeleteFunc(listed.Runners, func(r *runs.Runner) bool { return !r.Serves(project.Slug) })
	req.setDefaults(agentsRecord(project).formValues())
	return req.show("project_home", project.Title, view)
}

func agentsRecord(project workflow.Project) record {
	values := url.Values{}
	chosen := project.Agents.Texts()
	for _, name := range workflow.AgentSettings() {
		values.Set("agents."+name, chosen[name])
	}
	return record{values: values}
}

// ProfileOptions returns the agents that can play a role. One that is chosen stays on the list while no runner offers it.
func (v projectHomeView) ProfileOptions(role runs.RunRole) []option {
	options := choices("", "The runner’s own")
	for _, profile := range v.Offers.Profiles[role] {
		options = append(options, option{Value: profile.Name, Label: fmt.Sprintf("%s: %s", profile.Name, cmp.Or(profile.Description, profile.Backend))})
	}
	chosen := v.Agents.Texts()[string(role)+".profile"]
	if chosen != "" && !slices.Contains(v.Offers.ProfileNames(role), chosen) {
		options = append(options, option{Value: chosen, Label: chosen + ", which no runner offers"})
	}
	return options
}

// Roles returns the roles for which a project chooses.
func (projectHomeView) Roles() []runs.RunRole {
	return []runs.RunRole{runs.RolePlanner, runs.RoleWorker, runs.RoleReviewer}
}

func chooseAgents(req *request) error {
	project, err := req.project()
	if err != nil {
		return err
	}
	changed, err := req.merge(agentsRecord(project))
	if err != nil {
		return err
	}
	args := workflow.UpdateProjectArgs{Version: &project.Version}
	args.Agents = new(workflow.AgentsFields)
	for _, name := range changed {
		if err := args.Agents.Set(strings.TrimPrefix(name, "agents."), req.values.Get(name)); err != nil {
			return err
		}
	}
	_, err = call(req, req.queue.UpdateProject, args, "project")
	return req.redirect(projectURL(project.Slug)+"#saved", err)
}

// giveOrder asks something of a runner, and leads back to the page that shows what comes of it.
func giveOrder(req *request) error {
	_, err := call(req, req.queue.Order, runs.OrderArgs{}, "runner", "kind", "project")
	return req.redirect(req.address, err)
}

// pauseAll pauses or resumes everything.
func pauseAll(req *request) error {
	_, err := call(req, req.queue.Pause, workflow.PauseArgs{}, "paused")
	return req.redirect("/", err)
}

// remedyLink leads to where a person can end a state.
type remedyLink struct{ Label, URL string }

// remedyFor returns the link for a state in a project, or nil.
func remedyFor(state runs.State, project string) *remedyLink {
	return map[runs.Remedy]*remedyLink{
		runs.RemedyProject: {"Resume the project", "/projects"},
		runs.RemedyBudget:  {"Open its budget and prices", projectURL(project) + "/settings#daily_budget_usd"},
		runs.RemedyRunners: {"Open the runners", "/agents"},
	}[state.Remedy]
}
