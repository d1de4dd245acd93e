package workflow

import (
	"fmt"
	"slices"
	"time"
)

// BudgetPeriod is the time that a project's daily budget covers, up to now.
const BudgetPeriod = 24 * time.Hour

// TokensLeft returns what remains of the budget in tokens. It is negative once the task is past it, and nil when it has none.
func (t *Task) TokensLeft() *int64 {
	return left(t.BudgetTokens, t.BudgetedTokens()-t.TokensAtRenewal-t.RestOfPlan.TokensAtRenewal)
}

// CostLeft is [Task.TokensLeft] for the budget in dollars.
func (t *Task) CostLeft() *float64 {
	return left(t.BudgetUSD, t.BudgetedCost()-t.CostAtRenewal-t.RestOfPlan.CostAtRenewal)
}

// TokenAllowance returns the total usage at which the task is past its budget, which grows each time a person grants it again.
func (t *Task) TokenAllowance() int64 {
	return t.TokensAtRenewal + t.RestOfPlan.TokensAtRenewal + t.BudgetTokens
}

// CostAllowance is [Task.TokenAllowance] for the budget in dollars.
func (t *Task) CostAllowance() float64 {
	return t.CostAtRenewal + t.RestOfPlan.CostAtRenewal + t.BudgetUSD
}

// amount is a number of tokens or of dollars.
type amount interface{ int64 | float64 }

// left returns what remains of a budget, or nil for a budget of 0, which is none.
func left[N amount](budget, used N) *N {
	if budget == 0 {
		return nil
	}
	return new(budget - used)
}

func overdrawn[N amount](remaining *N) bool { return remaining != nil && *remaining < 0 }

// raises reports whether a budget grows or is removed.
func raises[N amount](before, after N) bool { return before != 0 && (after == 0 || after > before) }

// overBudget says which of its budgets the task is past, with all that people have granted since. It returns "" for none.
func (t *Task) overBudget() string {
	spender := "The task"
	if t.RestOfPlan != (PlanSpending{}) {
		spender = "The task's plan"
	}
	switch {
	case overdrawn(t.TokensLeft()):
		return fmt.Sprintf("%s has used %d tokens, which is past its budget of %d.", spender, t.BudgetedTokens(), t.TokenAllowance())
	case overdrawn(t.CostLeft()):
		return fmt.Sprintf("%s has cost %s, which is past its budget of %s.", spender, FormatCost(t.BudgetedCost()), FormatCost(t.CostAllowance()))
	default:
		return ""
	}
}

// renewBudgets grants again the budget that ran out. The other keeps what is left of it.
func (t *Task) renewBudgets() {
	costRanOut := overdrawn(t.CostLeft())
	if !costRanOut || overdrawn(t.TokensLeft()) {
		t.TokensAtRenewal = t.BudgetedTokens() - t.RestOfPlan.TokensAtRenewal
	}
	if costRanOut {
		t.CostAtRenewal = t.BudgetedCost() - t.RestOfPlan.CostAtRenewal
	}
}

// costWarning returns a sentence if a budget in dollars applies to a task whose agents have not said what they used, and otherwise "".
func (m *Move) costWarning() string {
	task := m.Task
	isReported := task.find(func(s *Stage) bool { return s.ReportedAt != nil }) != nil
	if m.hasDollarBudget() && task.Live() && isReported && !task.Usage.Counts() {
		return "This task's agents report no usage, so a budget in dollars cannot stop it. Have them send usage with their moves."
	}
	return ""
}

// HasDailyBudget reports whether the project limits what 24 hours may use.
func (p Policy) HasDailyBudget() bool { return p.DailyBudgetUSD > 0 || p.DailyBudgetTokens > 0 }

// ModelUsage is what one model has used in a period. Name is its [PriceName].
type ModelUsage struct {
	Name string
	Usage
	// UnpricedRuns counts the runs that gave all their tokens, and lacked only a price.
	UnpricedRuns int64
}

// HasUnknownCost reports whether the cost of any of its runs is not known.
func (u ModelUsage) HasUnknownCost() bool { return u.UnknownCosts > 0 }

// cannotBeCounted reports a model that needs a price. One that reports its cost and was only cut short stops no more than its own task.
func (u ModelUsage) cannotBeCounted() bool {
	return u.HasUnknownCost() && (u.UnpricedRuns > 0 || u.CostUSD == 0)
}

// NamesOf returns the names of the models that match, in order.
func NamesOf(models []ModelUsage, match func(ModelUsage) bool) (names []string) {
	for _, model := range models {
		if match(model) {
			names = append(names, model.Name)
		}
	}
	slices.Sort(names)
	return names
}

// DailyBudgetLeft returns what remains of each daily budget, given what each model has used in the last [BudgetPeriod].
func (p Project) DailyBudgetLeft(models []ModelUsage) DailyAllowance {
	var used Usage
	for _, model := range models {
		used.Add(&model.Usage)
	}
	allowance := DailyAllowance{
		DailyTokens:  atLeastZero(left(p.Policy.DailyBudgetTokens, used.Tokens())),
		DailyCostUSD: atLeastZero(left(p.Policy.DailyBudgetUSD, used.CostUSD)),
	}
	if p.Policy.DailyBudgetUSD > 0 {
		allowance.Unpriced = NamesOf(models, func(model ModelUsage) bool { return model.cannotBeCounted() && !p.Prices.Has(model.Name) })
	}
	return allowance
}

func atLeastZero[N amount](remaining *N) *N {
	if overdrawn(remaining) {
		return new(N)
	}
	return remaining
}

// DailyAllowance is what is left of a project's daily budgets.
type DailyAllowance struct {
	DailyTokens  *int64   `json:"daily_tokens,omitempty" doc:"Left of the project's daily_budget_tokens; absent without one"`
	DailyCostUSD *float64 `json:"daily_cost_usd,omitempty" doc:"Left of the project's daily_budget_usd; absent without one"`
	Unpriced     []string `json:"unpriced,omitempty" doc:"The models that daily_budget_usd cannot count until they have a price"`
}

// HoldsWork reports whether a daily budget is used up, or cannot count what is used.
func (a DailyAllowance) HoldsWork() bool {
	return a.DailyTokens != nil && *a.DailyTokens == 0 || a.DailyCostUSD != nil && *a.DailyCostUSD == 0 || len(a.Unpriced) > 0
}

// IsNewWork reports whether the task offers what a spent daily budget holds back. Reviews and landings go on, so that work
// which has been paid for is finished.
func (t *Task) IsNewWork() bool { return t.Offer() == OfferWork && t.Current().Kind.HeldByBudgets() }
