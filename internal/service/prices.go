package service

import (
	"context"
	"slices"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/workflow"
)

// Unblock runs [workflow.Move.Unblock]. An answer that gives a price sets it in the project too.
func (s *Service) Unblock(ctx context.Context, actor access.Actor, args *workflow.UnblockArgs) (workflow.StageResult, error) {
	actor, err := access.Admit(actor, args)
	if err != nil {
		return workflow.StageResult{}, err
	}
	var move *workflow.Move
	var gavePrice bool
	err = s.write(ctx, func(tx *moveTx) (err error) {
		move, err = tx.apply(actor, targetOf(args), func(m *workflow.Move) error { return m.Unblock(args) })
		if err != nil {
			return err
		}
		gavePrice = move.GivenPrices() != nil
		if !gavePrice {
			return nil
		}
		_, err = editProject(tx.Tx, actor, move.Project.Slug, func(project workflow.Project, actor access.Actor) (workflow.Project, error) {
			return project.Edited(actor, workflow.ProjectFields{Prices: move.GivenPrices()})
		})
		if err != nil {
			return err
		}
		// No claim may come between the answer and the cost that it adds.
		move, err = tx.priceUsageOf(actor, move.Task.Ref)
		return err
	})
	if err != nil {
		return workflow.StageResult{}, err
	}
	if gavePrice {
		s.announce(availability{workflow.OfferWork, move.Project.Slug})
		if err := s.priceSomeUsage(ctx); err != nil {
			return workflow.StageResult{}, err
		}
	}
	return move.StageResult(args.Stage)
}

// pricingBatchSize is how many tasks have their usage priced while a caller waits. The background work sees to the rest.
const pricingBatchSize = 200

// priceUsage runs [workflow.Move.PriceUsage] on every task that has usage which waits for a price that its project now has.
func (s *Service) priceUsage(ctx context.Context) error {
	for {
		priced, err := s.priceBatch(ctx)
		if err != nil || priced < pricingBatchSize {
			return err
		}
	}
}

// priceSomeUsage is [Service.priceUsage] for the newest of those tasks.
func (s *Service) priceSomeUsage(ctx context.Context) error {
	_, err := s.priceBatch(ctx)
	return err
}

func (s *Service) priceBatch(ctx context.Context) (priced int, err error) {
	tasks, err := store.ReadResult(ctx, s.store, func(tx *store.Tx) ([]workflow.TaskRef, error) { return tx.TasksToPrice(pricingBatchSize) })
	if err != nil {
		return 0, err
	}
	for _, task := range tasks {
		err := s.write(ctx, func(tx *moveTx) error {
			_, err := tx.priceUsageOf(access.System(), task)
			return err
		})
		if err != nil {
			return 0, err
		}
	}
	return len(tasks), nil
}

func (tx *moveTx) priceUsageOf(actor access.Actor, task workflow.TaskRef) (*workflow.Move, error) {
	return tx.apply(actor, store.Target{Task: task}, func(m *workflow.Move) error {
		unpriced, err := tx.UnpricedEntries(m.Task)
		if err != nil {
			return err
		}
		m.PriceUsage(unpriced)
		return nil
	})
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
