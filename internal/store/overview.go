package store

import (
	"cmp"
	"slices"

	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/workflow"
)

// Waits returns what needs a person, longest wait first.
func (tx *Tx) Waits(slugs []string, limit int) (workflow.WaitsResult, error) {
	var result workflow.WaitsResult
	rows, err := fetch(tx, (*db.Queries).ListWaits, db.ListWaitsParams{Slugs: slugs, RowLimit: limit})
	for _, row := range rows {
		result.Count = row.Total
		result.Waits = append(result.Waits, workflow.Waiting{
			Reason: workflow.Wait(row.Reason), Since: row.Since, TaskID: row.ID, TaskRef: workflow.NewTaskRef(row.Slug, row.Number),
			TaskTitle: row.Title, Project: row.Slug, StageTitle: row.StageTitle, StageKind: row.StageKind, Holder: row.ClaimHolder, Question: row.Question,
			Profile: row.RouteProfile,
		})
	}
	return result, err
}

// Agents returns who holds a claim or has lately made a move, the last seen first.
func (tx *Tx) Agents(slugs []string) ([]*workflow.Agent, error) {
	var seen []db.RecentAgentsRow
	queueFetch(tx, &seen, (*db.Queries).RecentAgents, slugs)
	holds, err := fetch(tx, (*db.Queries).ListHeldStages, slugs)

	var agents []*workflow.Agent
	known := map[[2]string]*workflow.Agent{}
	find := func(name, credential string) *workflow.Agent {
		key := [2]string{name, credential}
		if known[key] == nil {
			known[key] = &workflow.Agent{Name: name, CredentialName: credential}
			agents = append(agents, known[key])
		}
		return known[key]
	}
	for _, row := range seen {
		agent := find(row.ActorName, row.Credential)
		agent.CredentialName, agent.SeenAt = row.CredentialName, row.SeenAt
	}
	for _, row := range holds {
		agent := find(row.ClaimHolder, row.Credential)
		if row.ActiveAt.After(agent.SeenAt) {
			agent.SeenAt = row.ActiveAt
		}
		agent.Holds = append(agent.Holds, workflow.HeldStage{
			TaskID: row.ID, TaskRef: workflow.NewTaskRef(row.Slug, row.Number), StageTitle: row.Title, Status: row.Status,
			Note: row.Note, LeaseExpiresAt: row.ClaimExpiresAt,
		})
	}
	slices.SortFunc(agents, func(a, b *workflow.Agent) int { return cmp.Or(b.SeenAt.Compare(a.SeenAt), cmp.Compare(a.Name, b.Name)) })
	return agents, err
}

// UnrecordedStalls returns stalls that have no entry in the journal yet, with only their reason, start and task's id.
func (tx *Tx) UnrecordedStalls(limit int) ([]workflow.Waiting, error) {
	rows, err := fetch(tx, (*db.Queries).UnrecordedStalls, limit)
	return convert(rows, func(row db.Wait) workflow.Waiting {
		return workflow.Waiting{Reason: workflow.Wait(row.Reason), Since: row.Since, TaskID: row.TaskID}
	}), err
}

// WaitOf returns why the task needs a person, stalls included, or "".
func (tx *Tx) WaitOf(taskID int64) (workflow.Wait, error) {
	reason, err := fetch(tx, (*db.Queries).WaitOfTask, taskID)
	return workflow.Wait(reason), orMissing(err, nil)
}

// AgentStopIsKnown reports whether people were told within [workflow.AgentStopInterval] that this agent of the project has stopped.
func (tx *Tx) AgentStopIsKnown(project workflow.Project, agent string) (bool, error) {
	return fetch(tx, (*db.Queries).AgentStopIsKnown, db.AgentStopIsKnownParams{ProjectID: project.ID, Agent: agent, Within: workflow.AgentStopInterval})
}
