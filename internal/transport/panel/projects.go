package panel

import (
	"fmt"
	"net/url"

	"github.com/batonqueue/baton/internal/workflow"
)

func projectsPage(req *request) error {
	result, err := call(req, req.queue.Projects, workflow.ListProjectsArgs{Archived: true})
	if err != nil {
		return err
	}
	return req.show("projects", "Projects", result.Projects)
}

var projectSettings = []string{
	"title", "workdir", "repo_url", "default_branch", "rules", "max_active", "default_lease_seconds", "stale_after_seconds", "max_attempts",
}

func projectValues(p workflow.Project) url.Values {
	return url.Values{
		"title": {p.Title}, "workdir": {p.Workdir}, "repo_url": {p.RepoURL}, "default_branch": {p.DefaultBranch}, "rules": {p.Rules},
		"max_active": {fmt.Sprint(p.MaxActive)}, "default_lease_seconds": {fmt.Sprint(p.DefaultLeaseSeconds)},
		"stale_after_seconds": {fmt.Sprint(p.StaleAfterSeconds)}, "max_attempts": {fmt.Sprint(p.MaxAttempts)},
		"independence": {string(p.Policy.Independence)}, "human_review": {string(p.Policy.HumanReview)},
		"last_stage_human": {fmt.Sprint(p.Policy.LastStageHuman)},
	}
}

func newProjectPage(req *request) error {
	if err := req.actor.Require(new(workflow.CreateProjectArgs).Needs()...); err != nil {
		return err
	}
	return req.show("project_new", "New project", nil)
}

func createProject(req *request) error {
	if req.values.Get("title") == "" {
		req.values.Del("title")
	}
	result, err := call(req, req.queue.CreateProject, workflow.CreateProjectArgs{}, "slug", "title", "workdir", "rules")
	return req.redirect("/tasks?project="+result.Project.Slug, err)
}

func projectPage(req *request) error {
	result, err := call(req, req.queue.Project, workflow.GetProjectArgs{}, "project")
	if err != nil {
		return err
	}
	req.setDefaults(projectValues(result.Project))
	return req.show("project", result.Project.Title, result.Project)
}

func editProject(req *request) error {
	var args workflow.UpdateProjectArgs
	args.Policy = &workflow.PolicyFields{}
	if err := req.fill(args.Policy, "independence", "human_review", "last_stage_human"); err != nil {
		return err
	}
	return req.redirect("/projects", errorOf(call(req, req.queue.UpdateProject, args, append([]string{"project"}, projectSettings...)...)))
}

// setProjectState pauses, resumes, archives or restores a project. It is a form of its own, so that saving
// the settings in an old tab never resumes a paused project.
func setProjectState(req *request) error {
	return req.redirect("/projects", errorOf(call(req, req.queue.UpdateProject, workflow.UpdateProjectArgs{}, "project", "paused", "archived")))
}
