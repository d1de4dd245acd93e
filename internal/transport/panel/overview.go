package panel

import (
	"maps"
	"net/url"

	"github.com/batonqueue/baton/internal/reports"
	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/workflow"
)

// homeView has what waits, and enough about the rest to say what a newcomer should do next.
type homeView struct {
	reports.WaitsResult
	Counts                        workflow.QueueCounts
	HasProject, HasTask, HasAgent bool
	Digest                        digestView
}

func homePage(req *request) (err error) {
	situation := req.situation()
	if req.standingErr != nil {
		return req.standingErr
	}
	view := homeView{WaitsResult: reports.WaitsResult{Count: situation.WaitCount, Waits: situation.Waits}}
	if view.Count == 0 {
		if err := view.readProgress(req); err != nil {
			return err
		}
	}
	if view.Digest, err = req.digest(); err != nil {
		return err
	}
	return req.show("home", "Waiting for you", view)
}

// readProgress reads how far a newcomer has come, and what the queue holds.
func (view *homeView) readProgress(req *request) error {
	first := workflow.Paging{Limit: 1}
	queue, err := call(req, req.queue.Queue, workflow.QueueArgs{Paging: first})
	if err != nil {
		return err
	}
	projects, err := call(req, req.queue.Projects, workflow.ListProjectsArgs{Archived: true})
	if err != nil {
		return err
	}
	tasks, err := call(req, req.queue.Tasks, workflow.ListTasksArgs{Paging: first})
	if err != nil {
		return err
	}
	agents, err := call(req, req.queue.Agents, runs.AgentsArgs{})
	if err != nil {
		return err
	}
	view.Counts = queue.Counts
	view.HasProject = len(projects.Projects) > 0
	view.HasTask = len(tasks.Tasks) > 0
	view.HasAgent = len(agents) > 0
	return nil
}

func agentsPage(req *request) error {
	agents, err := call(req, req.queue.Agents, runs.AgentsArgs{})
	if err != nil {
		return err
	}
	runners, err := call(req, req.queue.Runners, runs.RunnersArgs{})
	if err != nil {
		return err
	}
	return req.show("agents", "Agents", struct {
		runs.RunnersResult
		Agents []*runs.Agent
	}{runners, agents})
}

// pager links to the first and the next page of a list, keeping its filters.
type pager struct{ First, Next string }

func (req *request) pager(cursor *string) pager { return pagerOf(req.values, cursor) }

func pagerOf(filters url.Values, cursor *string) (links pager) {
	query := maps.Clone(filters)
	query.Del("cursor")
	if filters.Get("cursor") != "" {
		links.First = "?" + query.Encode()
	}
	if cursor != nil {
		query.Set("cursor", *cursor)
		links.Next = "?" + query.Encode()
	}
	return links
}
