package workflow

import (
	"fmt"
	"slices"
	"time"

	"github.com/batonqueue/baton/internal/support/access"
)

// AbandonedRun is an agent's run that was under way when its claim ended without a word from its holder. It is stored as JSON.
type AbandonedRun struct {
	Model string `json:"model,omitempty"`
	// Name is that under which its price would be kept.
	Name string    `json:"name"`
	At   time.Time `json:"at"`
}

// CountAbandonedRun books a cost that is not known, for a run of this model under the claim that the move has ended.
func (m *Move) CountAbandonedRun(stage int64, model string) {
	name := PriceName(model, m.Before.Claim.Holder)
	price, hasPrice := m.Project.Prices[name]
	last := len(m.Task.Meters) - 1
	if hasPrice && price.IsFree() || last < 0 || m.Task.Meters[last].Abandoned != nil {
		return
	}
	m.Task.Meters = slices.Clone(m.Task.Meters)
	m.Task.Meters[last].Abandoned = &AbandonedRun{Model: model, Name: name, At: m.Now}
	entry := m.addEntry(access.System(), m.Task.Stage(stage), KindUsage, fmt.Sprintf("A run of %s was under way, and nobody has said what it used.", name))
	entry.Meta.Model = model
	m.book(entry, Usage{UnknownCosts: 1})
	m.Task.Uncounted = withName(m.Task.Uncounted, name)
}

// settleAbandonedRun takes back the cost that stood in for a claim's run, now that its holder has said what it used after all.
// If every cost of the task is known then, a budget's question about that run ends.
func (m *Move) settleAbandonedRun(meter *Meter) {
	run := meter.Abandoned
	if run == nil {
		return
	}
	meter.Abandoned = nil
	said := fmt.Sprintf("The usage of that run of %s has come late.", run.Name)
	entry := m.addEntry(access.System(), nil, KindUsage, said)
	entry.Meta.Model = run.Model
	entry.Meta.Priced = &PricedEntry{Agent: entry.ActorName, UsedAt: run.At}
	m.book(entry, Usage{UnknownCosts: -1})
	if m.Task.Usage.UnknownCosts > 0 {
		return
	}
	m.Task.Uncounted = nil
	if m.priceQuestion() != nil {
		m.endPriceQuestion(access.System(), AnswerGoOn, said)
	}
}
