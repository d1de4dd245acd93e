package panel

import (
	"cmp"
	"maps"

	"github.com/batonqueue/baton/internal/workflow"
)

// homeView has what waits, and enough about the rest to say what a newcomer should do next.
type homeView struct {
	workflow.WaitsResult
	Counts                        workflow.QueueCounts
	HasProject, HasTask, HasAgent bool
}

func homePage(v *visit) (err error) {
	var view homeView
	first := workflow.Paging{Limit: 1}
	if view.WaitsResult, err = call(v, v.queue.Waits, workflow.WaitsArgs{Paging: workflow.Paging{Limit: workflow.MaxPageRows}}); err != nil {
		return err
	}
	if view.Count == 0 {
		queue, queueErr := call(v, v.queue.Queue, workflow.QueueArgs{Paging: first})
		projects, projectsErr := call(v, v.queue.Projects, workflow.ListProjectsArgs{Archived: true})
		tasks, tasksErr := call(v, v.queue.Tasks, workflow.ListTasksArgs{Paging: first})
		agents, agentsErr := call(v, v.queue.Agents, workflow.AgentsArgs{})
		if err := cmp.Or(queueErr, projectsErr, tasksErr, agentsErr); err != nil {
			return err
		}
		view.Counts, view.HasProject, view.HasTask, view.HasAgent = queue.Counts, len(projects.Projects) > 0, len(tasks.Tasks) > 0, len(agents) > 0
	}
	return v.show("home", "Waiting for you", view)
}

func agentsPage(v *visit) error {
	agents, err := call(v, v.queue.Agents, workflow.AgentsArgs{})
	if err != nil {
		return err
	}
	return v.show("agents", "Agents", agents)
}

// pager links to the first and the next page of a list, keeping its filters.
type pager struct{ First, Next string }

func (v *visit) pager(cursor *string) (links pager) {
	query := maps.Clone(v.values)
	if query.Del("cursor"); v.values.Get("cursor") != "" {
		links.First = "?" + query.Encode()
	}
	if cursor != nil {
		query.Set("cursor", *cursor)
		links.Next = "?" + query.Encode()
	}
	return links
}

func tasksPage(v *visit) error {
	v.startWith(v.r.URL.Query())
	tasks, err := call(v, v.queue.Tasks, workflow.ListTasksArgs{}, "query", "project", "status", "waiting_for_person", "cursor")
	if err != nil {
		return err
	}
	projects, err := call(v, v.queue.Projects, workflow.ListProjectsArgs{Archived: true})
	if err != nil {
		return err
	}
	return v.show("tasks", "Tasks", struct {
		workflow.TasksResult
		workflow.ProjectsResult
		Pager pager
	}{tasks, projects, v.pager(tasks.NextCursor)})
}
