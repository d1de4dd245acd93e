package service

import (
	"context"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// CheckIn stores what a runner says of its machine, and gives it its orders.
func (s *Service) CheckIn(ctx context.Context, actor access.Actor, args *runs.CheckInArgs) (runs.CheckInResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (result runs.CheckInResult, err error) {
		if len(args.Keeps) > 0 {
			result.Deleted, err = tx.DeletedProjects(args.Keeps)
			if err != nil {
				return result, err
			}
		}
		role := store.RoleKey{Credential: actor.Credential, Name: args.Name, Role: args.Role}
		if args.Project != "" {
			project, _, err := visibleProject(tx, actor, args.Project)
			if err != nil {
				return result, err
			}
			role.ProjectID = &project.ID
		}
		if args.Machine != nil {
			isKnown, err := tx.PutMachine(role, args.Machine)
			if err != nil {
				return result, err
			}
			if !isKnown {
				return result, refusal.New(refusal.WrongState, "announce the %s of %s first", args.Role, args.Name)
			}
		}
		result.Orders, err = tx.TakeOrders(role)
		return result, err
	})
}

// Order leaves an order for a runner that is running.
func (s *Service) Order(ctx context.Context, actor access.Actor, args *runs.OrderArgs) (runs.OrderResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (result runs.OrderResult, err error) {
		if err := args.Kind.MayGive(actor); err != nil {
			return result, err
		}
		if err := checkFilter(tx, actor, args.Project); err != nil {
			return result, err
		}
		runners, err := listRunners(tx, actor)
		if err != nil {
			return result, err
		}
		machines, err := tx.Machines(projectFilter(actor, args.Project))
		if err != nil {
			return result, err
		}
		for _, runner := range runners {
			machine := machineOf(runner, machines)
			if runner.Name == args.Runner && runner.IsAlive() && machine != nil {
				return runs.OrderResult{Order: args.Order}, tx.AddOrder(machine.RoleKey, args.Order)
			}
		}
		return result, refusal.New(refusal.NotFound, "no runner named %s is running", args.Runner)
	})
}

// machineOf returns the newest of the machines that is the runner's, or nil.
func machineOf(runner *runs.Runner, machines []store.StoredMachine) *store.StoredMachine {
	for i, machine := range machines {
		if machine.Name == runner.Name && machine.Project == runner.Project {
			return &machines[i]
		}
	}
	return nil
}

// Situation reads how the projects that the actor sees stand, with their runners and what waits for people.
func (s *Service) Situation(ctx context.Context, actor access.Actor, args *access.ReadRequest) (runs.Situation, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (situation runs.Situation, err error) {
		slugs := projectFilter(actor, "")
		waits, err := tx.Waits(slugs, workflow.MaxPageRows)
		if err != nil {
			return situation, err
		}
		situation.Waits = waits.Waits
		situation.WaitCount = waits.Count
		if situation.Projects, err = tx.Projects(slugs, true); err != nil {
			return situation, err
		}
		if situation.Runners, err = listRunners(tx, actor); err != nil {
			return situation, err
		}
		situation.Now, err = localTime(tx, "")
		return situation, err
	})
}

// Lanes counts the queued and open tasks of each project that the actor sees, for [runs.Situation.Lanes]. It is a call of its own,
// since it reads every such task.
func (s *Service) Lanes(ctx context.Context, actor access.Actor, args *access.ReadRequest) (map[string]map[workflow.Lane]int, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (map[string]map[workflow.Lane]int, error) {
		return tx.CountLanes(projectFilter(actor, ""))
	})
}
