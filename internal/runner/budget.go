package runner

import (
	"cmp"
	"context"

	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
	"github.com/batonqueue/baton/internal/workflow"
)

// overBudgetError is the error for a job that may start no further run. It says which budget stops it.
type overBudgetError string

func (e overBudgetError) Error() string { return string(e) }

// pricedRole returns the profile's settings, with the project's price for its model if the config has none.
func (a *stageAgent) pricedRole(p *profile) config.Role {
	role := *p.config
	price, found := a.claim.pack.Project.Prices[role.Model]
	// The server applies a price of 0 itself, and knows the cost then.
	if found && role.Price == nil && !price.IsFree() {
		role.Price = &price
	}
	return role
}

// addCost adds a run of the agent to what the claim has used. The server has counted the run by itself, and counts the claim's total
// only as far as that goes beyond its runs.
func (a *stageAgent) addCost(cost machine.Cost) {
	c := a.claim
	c.usage.Add(&cost.Usage)
	c.model = cmp.Or(cost.Model, c.model)
	a.hasRun = true
}

// checkBudget returns an [overBudgetError] if a budget allows this worker or planner no further run. It is called before each run, because
// the server can stop a task only between claims, and may learn the cost of an interrupted run only after the next claim.
func (a *stageAgent) checkBudget(ctx context.Context) error {
	c := a.claim
	task := c.pack.Task
	isNewWork := c.pack.Stage.Kind.HeldByBudgets()
	hasBudget := task.BudgetTokens > 0 || task.BudgetUSD > 0 || c.pack.Project.Policy.HasDailyBudget()
	// The server has just allowed a repair's first run.
	if !hasBudget || c.role.key.Role == config.Reviewer || !isNewWork && !a.hasRun {
		return nil
	}
	status, err := callServer(ctx, c, c.role.key.Client.Status, workflow.StatusArgs{OnTask: workflow.OnTask{Task: task.Ref}})
	if err != nil {
		return err
	}
	switch left := status.Resources.Available; {
	case left.Limit == workflow.LimitBudget:
		return overBudgetError("The task's budget is used up")
	case left.Limit == workflow.LimitPrice || isNewWork && len(left.Unpriced) > 0:
		return overBudgetError("The budget in dollars cannot count what an agent has used")
	case isNewWork && left.HoldsWork():
		// A repair finishes work that has been paid for, so the daily budget does not stop it.
		return overBudgetError("The project's daily budget is used up")
	default:
		return nil
	}
}

// unpricedModels returns the names of the prices that the role's agents are known to need from the project.
func (r *runner) unpricedModels(role *roleClient) (names []string) {
	for _, p := range role.inUse() {
		if model, needsPrice := r.machine.UnpricedModel(*p.config); needsPrice {
			names = append(names, texts.Excerpt(workflow.PriceName(model, role.nameOf(p)), validate.MaxNameChars))
		}
	}
	return names
}
