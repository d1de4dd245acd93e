package store

import (
	"slices"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/workflow"
)

// PutRunnerRole stores an announcement in place of the last one for that role. projectID is nil for a runner that serves any project.
func (tx *Tx) PutRunnerRole(actor access.Actor, args *runs.AnnounceRunnerArgs, projectID *int64) {
	queueExec(tx, (*db.Queries).PutRunnerRole, db.PutRunnerRoleParams{
		Credential: actor.Credential, Name: args.Name, Role: string(args.Role), ProjectID: projectID, KeyProjects: append([]string{}, actor.Projects...),
		CredentialName: actor.Name, Agent: actor.Label(), State: args.RoleState,
	})
	queueExec(tx, (*db.Queries).TrimRunnerRoles, db.TrimRunnerRolesParams{Credential: actor.Credential, Kept: runs.MaxRunnerRoles})
}

// Announcements returns the roles of the runners that serve any of these projects, newest first, with what they hold in those.
func (tx *Tx) Announcements(slugs []string) ([]runs.Announcement, error) {
	const maxHolds = 2000
	var holds []db.ListRunnerHoldsRow
	queueFetch(tx, &holds, (*db.Queries).ListRunnerHolds, db.ListRunnerHoldsParams{Slugs: slugs, RowLimit: maxHolds})
	rows, err := fetch(tx, (*db.Queries).ListRunnerRoles, db.ListRunnerRolesParams{Slugs: slugs, RowLimit: runs.MaxRunnerRoles})
	return convert(rows, func(row db.ListRunnerRolesRow) runs.Announcement {
		a := runs.Announcement{
			Name: row.Name, Project: row.Project, KeyProjects: row.KeyProjects, ProjectPaused: row.ProjectPaused, SeenAt: row.SeenAt, Age: row.Now.Sub(row.SeenAt),
			RunnerRole: runs.RunnerRole{Role: runs.RunRole(row.Role), Agent: row.Agent, Key: row.CredentialName, RoleState: row.State.Within(slugs)},
		}
		for _, hold := range holds {
			if hold.Credential == row.Credential && hold.ClaimHolder == row.Agent && (row.Project == "" || row.Project == hold.Slug) {
				a.Holds = append(a.Holds, runs.RunnerHold{
					TaskID: hold.ID, TaskRef: workflow.NewTaskRef(hold.Slug, hold.Number), StageID: hold.StageID, StageTitle: hold.Title, Status: hold.Status,
					Paused: slices.Contains(row.State.PausedStages, hold.StageID),
				})
			}
		}
		return a
	}), err
}

// DeleteOldRunners forgets the runners that have been silent for [runs.RunnerRetention].
func (tx *Tx) DeleteOldRunners() {
	queueExec(tx, (*db.Queries).DeleteOldRunnerRoles, runs.RunnerRetention)
}
