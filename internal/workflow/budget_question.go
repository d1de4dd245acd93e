package workflow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
)

// The options of a budget's question.
const (
	AnswerGoOn = "Go on"
	AnswerStop = "Stop"
)

const budgetChoice = " “Go on” grants the same allowance again. “Stop” cancels the task and keeps its branch."

// IsAboutBudget reports a question whose answer decides whether more is spent.
func (q *Question) IsAboutBudget() bool {
	return q.Limit == LimitBudget || q.Limit == LimitPrice || q.OverBudget
}

// budgetLimit returns the limit at which the task's budgets stop its next run, or "".
func (m *Move) budgetLimit() Limit {
	switch {
	case m.Task.overBudget() != "":
		return LimitBudget
	case m.uncountedModel() != "":
		return LimitPrice
	default:
		return ""
	}
}

func (m *Move) hasDollarBudget() bool {
	return m.Task.BudgetUSD > 0 || m.Project.Policy.DailyBudgetUSD > 0
}

// uncountedModel returns a model whose cost a budget in dollars has missed since a person last let the task go on, or "".
func (m *Move) uncountedModel() string {
	if !m.hasDollarBudget() {
		return ""
	}
	for _, name := range m.Task.Uncounted {
		price, hasPrice := m.Project.Prices[name]
		aboutToBePriced := hasPrice && slices.Contains(m.Task.Unpriced, name)
		isFree := hasPrice && price.IsFree()
		if !aboutToBePriced && !isFree {
			return name
		}
	}
	return ""
}

// blockIfOverBudget blocks the stage if the task is past one of its budgets, or if one cannot count its cost. It reports whether it did.
func (m *Move) blockIfOverBudget(stage *Stage) bool {
	limit := m.budgetLimit()
	switch limit {
	case LimitBudget:
		m.blockAtLimit(stage, LimitBudget, m.Task.overBudget())
	case LimitPrice:
		m.askForPrice(stage, m.uncountedModel())
	}
	return limit != ""
}

func (m *Move) askForPrice(stage *Stage, name string) {
	text := fmt.Sprintf("The cost of %s is not known, so the budget in dollars cannot count it. What is its price? Answer with %s.", name, PriceFormat)
	if !slices.Contains(m.Task.Unpriced, name) {
		text = fmt.Sprintf("A run of %s ended without saying all that it used, so the budget in dollars counts too little.", name)
	}
	text += " “Go on” allows one more run that is not counted. “Stop” cancels the task and keeps its branch."
	m.ask(access.System(), stage, Question{Limit: LimitPrice, Model: name, Question: text, Options: []string{AnswerGoOn, AnswerStop}})
}

// answerAboutBudget acts on the answer to a budget's question. It refuses one that is no option, since "No, stop" must never spend more.
func (m *Move) answerAboutBudget(stage *Stage, question *Question, answer string) error {
	price, priceErr := ParsePrice(answer)
	switch {
	case startsWithOption(answer, AnswerStop):
		m.setStatus(m.Actor, stage, stage.queueStatus(), KindUnblock, answer)
		return m.Cancel(&CancelTaskArgs{Reason: "Stopped at its budget. Its branch is kept."})
	case startsWithOption(answer, AnswerGoOn):
		m.renewAllowance(stage, question)
	case question.Limit != LimitPrice:
		return refusal.OfField(refusal.Invalid, "answer", `must be "%s" or "%s" for this question; remarks may follow a colon`, AnswerGoOn, AnswerStop)
	case priceErr != nil:
		return refusal.OfField(refusal.Invalid, "answer", `must be "%s", "%s" or a price: %s`, AnswerGoOn, AnswerStop, PriceFormat)
	default:
		m.givenPrices = map[string]*Price{question.Model: &price}
		m.Task.Uncounted = withoutNames(m.Task.Uncounted, func(name string) bool { return name == question.Model })
	}
	m.setStatus(m.Actor, stage, stage.queueStatus(), KindUnblock, answer)
	m.updateTaskState()
	return nil
}

// GivenPrices returns the prices that the move's answer gave, which the caller has to set in the project. It is nil for any other move.
func (m *Move) GivenPrices() map[string]*Price { return m.givenPrices }

// startsWithOption reports whether an answer is this option, alone or with remarks after a punctuation mark or on further lines.
func startsWithOption(answer, option string) bool {
	end := strings.IndexAny(answer, ":,.;!\n")
	if end >= 0 {
		answer = answer[:end]
	}
	return IsOption(answer, option)
}
