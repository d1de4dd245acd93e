package service

import (
	"context"
	"slices"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
)

// AnnounceRunner stores what a runner says about one of its roles.
func (s *Service) AnnounceRunner(ctx context.Context, actor access.Actor, args *runs.AnnounceRunnerArgs) (runs.AnnounceRunnerResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (result runs.AnnounceRunnerResult, err error) {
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
		return runs.AnnounceRunnerResult{IntervalSeconds: int(runs.AnnounceInterval.Seconds())}, nil
	})
}

// Runners lists the runners that serve a project that the actor may see.
func (s *Service) Runners(ctx context.Context, actor access.Actor, args *runs.RunnersArgs) (runs.RunnersResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (runs.RunnersResult, error) {
		runners, err := listRunners(tx, actor)
		if err != nil {
			return runs.RunnersResult{}, err
		}
		machines, err := tx.Machines(projectFilter(actor, ""))
		for _, runner := range runners {
			if stored := machineOf(runner, machines); stored != nil {
				runner.Machine = new(stored.Machine.ShownTo(actor, runner.Project))
				runner.Orders = slices.DeleteFunc(stored.Orders, func(order runs.Order) bool { return order.Project != "" && !actor.Sees(order.Project) })
			}
		}
		return runs.RunnersResult{Runners: runners}, err
	})
}

// listRunners returns the runners that the actor may see, without their machines.
func listRunners(tx *store.Tx, actor access.Actor) ([]*runs.Runner, error) {
	announcements, err := tx.Announcements(projectFilter(actor, ""))
	if actor.IsLimited() {
		runs.HideSharedReasons(announcements)
	}
	return runs.RunnersOf(announcements), err
}
