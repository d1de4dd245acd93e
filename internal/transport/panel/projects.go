package panel

import (
	"fmt"
	"net/url"

	"github.com/batonqueue/baton/internal/workflow"
)

func projectsPage(v *visit) error {
	result, err := call(v, v.queue.Projects, workflow.ListProjectsArgs{Archived: true})
	if err != nil {
		return err
	}
	return v.show("projects", "Projects", result.Projects)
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

func newProjectPage(v *visit) error {
	if err := v.actor.Require(new(workflow.CreateProjectArgs).Needs()...); err != nil {
		return err
	}
	return v.show("project_new", "New project", nil)
}

func createProject(v *visit) error {
	if v.values.Get("title") == "" {
		v.values.Del("title")
	}
	result, err := call(v, v.queue.CreateProject, workflow.CreateProjectArgs{}, "slug", "title", "workdir", "rules")
	return v.then("/tasks?project="+result.Project.Slug, err)
}

func projectPage(v *visit) error {
	result, err := call(v, v.queue.Project, workflow.GetProjectArgs{}, "project")
	if err != nil {
		return err
	}
	v.startWith(projectValues(result.Project))
	return v.show("project", result.Project.Title, result.Project)
}

func editProject(v *visit) error {
	var args workflow.UpdateProjectArgs
	args.Policy = &workflow.PolicyFields{}
	if err := v.fill(args.Policy, "independence", "human_review", "last_stage_human"); err != nil {
		return err
	}
	return v.then("/projects", errorOf(call(v, v.queue.UpdateProject, args, append([]string{"project"}, projectSettings...)...)))
}

// setProjectState is apart from the settings, so that saving those in an old tab never resumes a paused project.
func setProjectState(v *visit) error {
	return v.then("/projects", errorOf(call(v, v.queue.UpdateProject, workflow.UpdateProjectArgs{}, "project", "paused", "archived")))
}
