package service

import (
	"context"

	"github.com/batonqueue/baton/internal/store"
)

// refreshBudgets stores for each project with a daily budget whether it is used up. That is what lets a project go on
// once its usage is more than a day old.
func (s *Service) refreshBudgets(ctx context.Context) error {
	projects, err := store.ReadResult(ctx, s.store, (*store.Tx).ProjectsWithBudgets)
	if err != nil {
		return err
	}
	// Each project has a transaction of its own, so that no two of them are ever locked together.
	for _, project := range projects {
		err := s.store.Write(ctx, func(tx *store.Tx) error {
			now, err := tx.Now()
			if err != nil {
				return err
			}
			_, err = tx.RefreshBudget(project, now)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
