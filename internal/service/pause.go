package service

import (
	"context"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/workflow"
)

// Pause runs [workflow.Project.PausedWithOthers] on each project that the actor sees. Each has a transaction of its own,
// so that no two projects are ever locked together.
func (s *Service) Pause(ctx context.Context, actor access.Actor, args *workflow.PauseArgs) (workflow.PauseResult, error) {
	actor, err := access.Admit(actor, args)
	if err != nil {
		return workflow.PauseResult{}, err
	}
	result := workflow.PauseResult{Paused: *args.Paused, Projects: []string{}}
	listed, err := s.Projects(ctx, actor, &workflow.ListProjectsArgs{Archived: true})
	if err != nil {
		return result, err
	}
	for _, project := range listed.Projects {
		if project.PausedWithOthers(result.Paused).Version == project.Version {
			continue
		}
		err := s.store.Write(ctx, func(tx *store.Tx) error {
			_, err := editProject(tx, actor, project.Slug, func(p workflow.Project, _ access.Actor) (workflow.Project, error) {
				return p.PausedWithOthers(result.Paused), nil
			})
			return err
		})
		if err != nil {
			return result, err
		}
		result.Projects = append(result.Projects, project.Slug)
		s.announce(availability{workflow.OfferWork, project.Slug})
		s.announce(availability{workflow.OfferReview, project.Slug})
	}
	return result, nil
}
