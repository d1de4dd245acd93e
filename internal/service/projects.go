package service

import (
	"context"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/workflow"
)

// CreateProject runs [workflow.NewProject].
func (s *Service) CreateProject(ctx context.Context, actor workflow.Actor, args *workflow.CreateProjectArgs) (workflow.ProjectResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor workflow.Actor) (workflow.ProjectResult, error) {
		project, err := workflow.NewProject(actor, args)
		if err == nil {
			project, err = tx.InsertProject(project)
		}
		return workflow.ProjectResult{Project: project}, err
	})
}

// UpdateProject runs [workflow.Project.Edited].
func (s *Service) UpdateProject(ctx context.Context, actor workflow.Actor, args *workflow.UpdateProjectArgs) (workflow.ProjectResult, error) {
	result, err := store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor workflow.Actor) (result workflow.ProjectResult, err error) {
		if !actor.Sees(args.Project) {
			return result, workflow.Missing("project", args.Project)
		}
		project, err := tx.LockProject(args.Project)
		if err != nil {
			return result, err
		}
		if result.Project, err = project.Edited(actor, args.ProjectFields); err != nil {
			return result, err
		}
		tx.UpdateProject(result.Project)
		return result, nil
	})
	if err == nil {
		// It may have been resumed, or given more room.
		s.announce(availability{workflow.OfferWork, args.Project})
		s.announce(availability{workflow.OfferReview, args.Project})
	}
	return result, err
}

// DeleteProject deletes an archived project with its tasks and their journal.
func (s *Service) DeleteProject(ctx context.Context, actor workflow.Actor, args *workflow.DeleteProjectArgs) (workflow.ProjectResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor workflow.Actor) (result workflow.ProjectResult, err error) {
		tx.LockGraph()
		project, _, err := visibleProject(tx, actor, args.Project)
		if err != nil {
			return result, err
		}
		dependents, err := tx.OpenDependentsOfProject(project)
		if err != nil {
			return result, err
		}
		if err := project.CheckDeletable(dependents); err != nil {
			return result, err
		}
		if result.Project, err = tx.DeleteProject(project); err != nil {
			return result, err
		}
		// Someone may have restored it from the archive meanwhile.
		return result, result.Project.CheckDeletable(nil)
	})
}

// Project returns one project.
func (s *Service) Project(ctx context.Context, actor workflow.Actor, args *workflow.GetProjectArgs) (workflow.ProjectResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor workflow.Actor) (workflow.ProjectResult, error) {
		project, _, err := visibleProject(tx, actor, args.Project)
		return workflow.ProjectResult{Project: project}, err
	})
}

// Projects lists the projects that the actor may see.
func (s *Service) Projects(ctx context.Context, actor workflow.Actor, args *workflow.ListProjectsArgs) (workflow.ProjectsResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor workflow.Actor) (workflow.ProjectsResult, error) {
		projects, err := tx.Projects(projectFilter(actor, ""), args.Archived)
		return workflow.ProjectsResult{Projects: projects}, err
	})
}
