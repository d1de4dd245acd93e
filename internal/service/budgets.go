package service

import (
	"context"
	"slices"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/workflow"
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

// askForPrices returns the warning about the prices that the project lacks for these tasks' budgets in dollars. The tasks are stored by
// now, so a failure to look is only logged: the budget asks again when it meets such a model.
func (s *Service) askForPrices(ctx context.Context, tasks ...*workflow.Task) (warnings []string) {
	var slugs []string
	for _, task := range tasks {
		if task.BudgetUSD > 0 && !slices.Contains(slugs, task.Project) {
			slugs = append(slugs, task.Project)
		}
	}
	for _, slug := range slugs {
		err := s.store.Read(ctx, func(tx *store.Tx) error {
			project, now, err := tx.Project(slug)
			if err != nil {
				return err
			}
			missing, err := tx.MissingPrices(project, now)
			if len(missing) > 0 {
				warnings = append(warnings, workflow.PriceWarning(slug, missing))
			}
			return err
		})
		if err != nil {
			s.log.Warn("cannot look for missing prices", "project", slug, "error", err)
		}
	}
	return warnings
}
