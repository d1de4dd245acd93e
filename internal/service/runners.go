package service

import (
	"context"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/workflow"
)

// AnnounceRunner stores what a runner says about one of its roles.
func (s *Service) AnnounceRunner(ctx context.Context, actor workflow.Actor, args *workflow.AnnounceRunnerArgs) (workflow.AnnounceRunnerResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor workflow.Actor) (result workflow.AnnounceRunnerResult, err error) {
		if err := actor.Require(args.RoleScope()); err != nil {
			return result, err
		}
		var projectID *int64
		if args.Project != "" {
			project, _, err := visibleProject(tx, actor, args.Project)
			if err != nil {
				return result, err
			}
			projectID = &project.ID
		}
		tx.PutRunnerRole(actor, args, projectID)
		return workflow.AnnounceRunnerResult{IntervalSeconds: int(workflow.AnnounceInterval.Seconds())}, nil
	})
}

// Runners lists the runners that serve a project that the actor may see.
func (s *Service) Runners(ctx context.Context, actor workflow.Actor, args *workflow.RunnersArgs) (workflow.RunnersResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor workflow.Actor) (workflow.RunnersResult, error) {
		announcements, err := tx.Announcements(projectFilter(actor, ""))
		return workflow.RunnersResult{Runners: workflow.RunnersOf(announcements)}, err
	})
}
