package service

import (
	"context"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// CreateProject runs [workflow.NewProject].
func (s *Service) CreateProject(ctx context.Context, actor access.Actor, args *workflow.CreateProjectArgs) (workflow.ProjectResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (workflow.ProjectResult, error) {
		project, err := workflow.NewProject(actor, args)
		if err != nil {
			return workflow.ProjectResult{}, err
		}
		others, err := tx.Projects(nil, false)
		if err != nil {
			return workflow.ProjectResult{}, err
		}
		if workflow.AllArePaused(others) {
			project.Paused = true
			project.PausedWithAll = true
		}
		if project, err = tx.InsertProject(project); err != nil {
			return workflow.ProjectResult{}, err
		}
		tx.InsertProjectChange(project.ID, project.ChangeSince(workflow.Project{}, actor))
		return changedProject(tx, project, workflow.Project{})
	})
}

// UpdateProject runs [workflow.Project.Edited], and records the change in the project's history.
func (s *Service) UpdateProject(ctx context.Context, actor access.Actor, args *workflow.UpdateProjectArgs) (workflow.ProjectResult, error) {
	result, err := s.changeProject(ctx, actor, args, &args.InProject, func(project workflow.Project, actor access.Actor) (workflow.Project, error) {
		edited, err := project.Edited(actor, args.ProjectFields)
		if err != nil {
			return edited, err
		}
		return edited, project.CheckVersion(args.Version)
	})
	if err != nil {
		return result, err
	}
	if len(args.Prices) > 0 {
		if err := s.priceSomeUsage(ctx); err != nil {
			return result, err
		}
	}
	// It may have been resumed, or given more room.
	s.announce(availability{workflow.OfferWork, args.Project})
	s.announce(availability{workflow.OfferReview, args.Project})
	if args.Policy != nil && args.Policy.Landing == workflow.LandNowhere {
		err = s.askWhetherToLand(ctx, result.Project)
	}
	return result, err
}

// AddRule runs [workflow.Project.WithRule] on the rules as they are under the project's lock, so it loses no edit.
func (s *Service) AddRule(ctx context.Context, actor access.Actor, args *workflow.AddRuleArgs) (workflow.ProjectResult, error) {
	return s.changeProject(ctx, actor, args, &args.InProject, func(project workflow.Project, actor access.Actor) (workflow.Project, error) {
		return project.WithRule(actor, args.Text)
	})
}

// changeProject admits a request, locks its project, and stores what edit makes of that with a line of its history.
func (s *Service) changeProject(
	ctx context.Context, actor access.Actor, args access.Request, in *workflow.InProject, edit func(workflow.Project, access.Actor) (workflow.Project, error),
) (workflow.ProjectResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (result workflow.ProjectResult, err error) {
		if !actor.Sees(in.Project) {
			return result, refusal.Missing("project", in.Project)
		}
		return editProject(tx, actor, in.Project, edit)
	})
}

func editProject(tx *store.Tx, actor access.Actor, slug string, edit func(workflow.Project, access.Actor) (workflow.Project, error)) (workflow.ProjectResult, error) {
	project, err := tx.LockProject(slug)
	if err != nil {
		return workflow.ProjectResult{}, err
	}
	edited, err := edit(project, actor)
	if err != nil {
		return workflow.ProjectResult{}, err
	}
	if edited.Version != project.Version {
		tx.UpdateProject(edited)
		tx.InsertProjectChange(project.ID, edited.ChangeSince(project, actor))
	}
	return changedProject(tx, edited, project)
}

// changedProject returns the answer to a change of a project. Under a daily budget in dollars, it asks for the prices that are missing.
func changedProject(tx *store.Tx, project, old workflow.Project) (workflow.ProjectResult, error) {
	result := workflow.ProjectResult{Project: project, Warnings: project.WarningsSince(old)}
	now, err := tx.Now()
	if err != nil {
		return result, err
	}
	result.MissingPrices, err = tx.MissingPrices(project, now)
	if project.Policy.DailyBudgetUSD > 0 && len(result.MissingPrices) > 0 {
		result.Warnings = append(result.Warnings, workflow.PriceWarning(project.Slug, result.MissingPrices))
	}
	return result, err
}

// Project returns one project.
func (s *Service) Project(ctx context.Context, actor access.Actor, args *workflow.GetProjectArgs) (workflow.ProjectResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (workflow.ProjectResult, error) {
		project, now, err := visibleProject(tx, actor, args.Project)
		if err != nil || args.Brief {
			return workflow.ProjectResult{Project: project}, err
		}
		missing, err := tx.MissingPrices(project, now)
		return workflow.ProjectResult{Project: project, MissingPrices: missing}, err
	})
}

// Projects lists the projects that the actor may see.
func (s *Service) Projects(ctx context.Context, actor access.Actor, args *workflow.ListProjectsArgs) (workflow.ProjectsResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (workflow.ProjectsResult, error) {
		return tx.ProjectPage(projectFilter(actor, ""), args)
	})
}

// ProjectHistory returns a page of a project's changes.
func (s *Service) ProjectHistory(ctx context.Context, actor access.Actor, args *workflow.ProjectHistoryArgs) (workflow.ProjectHistoryResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (workflow.ProjectHistoryResult, error) {
		project, _, err := visibleProject(tx, actor, args.Project)
		if err != nil {
			return workflow.ProjectHistoryResult{}, err
		}
		return tx.ProjectHistory(project.ID, args.Cursor)
	})
}
