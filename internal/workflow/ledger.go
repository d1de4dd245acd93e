package workflow

import (
	"cmp"
	"slices"
	"strconv"
)

// The ledger is the journal: each token and each dollar is in the usage of exactly one entry. A task's usage is the sum of its entries,
// and so are the budgets, the digest and the usage reports. Only [Move.book] adds to it.
//
// Usage can arrive more than once: with each run of a claim as that finishes, and as the claim's total with a move, which may be resent
// or come late. So each claim has a meter, and only what passes its reading is booked.

// Meter says how much of one claim's usage is in the ledger.
type Meter struct {
	// Claim is the claim's receipt.
	Claim Receipt `json:"claim"`
	// Review finds the meter of a review from a verdict that names no claim. It is cleared once the claim has made its move.
	Review Receipt `json:"review,omitempty"`
	// Runs is the sum of the claim's finished runs, and Booked the most that those or any of its moves have come to. Both are before pricing.
	Runs   Usage `json:"runs,omitzero"`
	Booked Usage `json:"booked,omitzero"`
	// Abandoned is set while a cost that is not known stands in for a run of the claim.
	Abandoned *AbandonedRun `json:"abandoned,omitempty"`
}

// maxMeters is how many claims a task remembers, which bounds its row. The late move of an older one is not counted, but its runs are.
const maxMeters = 32

// Spending is what a move says that its claim has used.
type Spending struct {
	WithUsage
	// Claim is empty for a verdict that names none. Stage and Attempt then say what was judged.
	Claim   string
	Stage   StageRef
	Attempt int
}

// Spender is the arguments of a move that can carry usage.
type Spender interface{ Spending() Spending }

// Spending implements [Spender].
func (a *DetailedReportArgs) Spending() Spending { return a.under(a.Claim, a.Stage) }

// Spending implements [Spender].
func (a *BlockArgs) Spending() Spending { return a.under(a.Claim, a.Stage) }

// Spending implements [Spender].
func (a *ReleaseArgs) Spending() Spending { return a.under(a.Claim, a.Stage) }

// Spending implements [Spender].
func (a *BaseFailsArgs) Spending() Spending { return a.under(a.Claim, a.Stage) }

// Spending implements [Spender].
func (a *LandingArgs) Spending() Spending { return a.under(a.Claim, a.Stage) }

// Spending implements [Spender].
func (a *SubmitPlanArgs) Spending() Spending { return a.under(a.Claim, "") }

// Spending implements [Spender].
func (a *Verdict) Spending() Spending {
	return Spending{WithUsage: a.WithUsage, Claim: a.Claim, Stage: a.Stage, Attempt: a.Attempt}
}

func (s *WithUsage) under(claim string, stage StageRef) Spending {
	return Spending{WithUsage: *s, Claim: claim, Stage: stage}
}

// startMeter gives the actor's new claim on the stage its meter.
func (m *Move) startMeter(stage *Stage, token string) {
	meter := m.meterOfClaim(token)
	if stage.Status == Review {
		meter.Review = m.reviewReceipt(stage.ID, stage.Attempt)
	}
}

func (m *Move) reviewReceipt(stage int64, attempt int) Receipt {
	return m.numberedReceipt(KindUsage, attempt, strconv.FormatInt(stage, 10))
}

// meterOfClaim returns the meter of a claim that is known to be the actor's, and starts one if the task has none.
func (m *Move) meterOfClaim(token string) *Meter {
	if meter := m.findMeter(Spending{Claim: token}); meter != nil {
		return meter
	}
	m.Task.Meters = newest(appendCopy(m.Task.Meters, Meter{Claim: m.claimReceipt(token)}), maxMeters)
	return &m.Task.Meters[len(m.Task.Meters)-1]
}

// findMeter returns the meter of the actor's claim that the spending is about, or nil. The move may write to it.
func (m *Move) findMeter(spent Spending) *Meter {
	claim := m.claimReceipt(spent.Claim)
	review := m.reviewReceipt(m.Task.idOfStage(spent.Stage), spent.Attempt)
	for i, meter := range slices.Backward(m.Task.Meters) {
		if meter.Claim == claim || spent.Claim == "" && meter.Review == review {
			m.Task.Meters = slices.Clone(m.Task.Meters)
			return &m.Task.Meters[i]
		}
	}
	return nil
}

// advance raises the meter's reading to total, and returns by how much.
func (t *Meter) advance(total Usage) Usage {
	added := total.beyond(t.Booked)
	t.Booked.Add(&added)
	return added
}

// addUsage books, on the entry of a move that is made, what its claim has used beyond what is booked already.
func (m *Move) addUsage(entry *Entry, args Spender) {
	spent := args.Spending()
	entry.Meta.Model = spent.Model
	if spent.Usage == nil {
		return
	}
	meter := m.findMeter(spent)
	if held := m.Before.Claim; meter == nil && held != nil && held.Credential == m.Actor.Credential {
		meter = m.meterOfClaim(held.Token)
	}
	// A verdict needs no claim. Its receipt keeps a resend from counting.
	meter = cmp.Or(meter, new(Meter))
	meter.Review = ""
	m.bookUsed(entry, meter.advance(*spent.Usage), spent.WithUsage)
}

// CountLate books the usage of a move that was refused, if its claim was the actor's and has ended. A claim that lives has another move to come.
func (m *Move) CountLate(spent Spending) {
	meter := m.findMeter(spent)
	if meter == nil || !spent.Usage.Counts() {
		return
	}
	if held := m.Task.Claim; held != nil && m.claimReceipt(held.Token) == meter.Claim {
		return
	}
	if spent.Usage.beyond(meter.Booked).countsForBudgets() {
		m.bookApart(meter, *spent.Usage, spent)
	}
}

// CountRun books a finished run, which the actor started under the claim that the spending names. Call it once for each run.
// It returns the run's usage with its cost.
func (m *Move) CountRun(spent Spending) Usage {
	meter := m.meterOfClaim(spent.Claim)
	meter.Runs.Add(spent.Usage)
	if meter.Runs.beyond(meter.Booked).countsForBudgets() {
		m.bookApart(meter, meter.Runs, spent)
	}
	priced, _ := m.costOf(*spent.Usage, spent.WithUsage)
	return priced
}

// bookApart books, on an entry of its own, what a claim's total has beyond its meter's reading.
func (m *Move) bookApart(meter *Meter, total Usage, spent Spending) {
	entry := m.addEntry(m.Actor, m.Task.Stage(m.Task.idOfStage(spent.Stage)), KindUsage, "")
	m.bookUsed(entry, meter.advance(total), spent.WithUsage)
	m.settleAbandonedRun(meter)
}

// costOf returns added, which is a part of what was used, with its cost. An agent's own word comes first, and then the project's price.
// With neither the cost is not known, and isPriced is false.
func (m *Move) costOf(added Usage, used WithUsage) (usage Usage, isPriced bool) {
	price, hasPrice := m.Project.Prices[PriceName(used.Model, m.Actor.Label())]
	switch {
	case used.Usage.CostUSD > 0 || !added.countsForBudgets():
		return added, true
	case used.Free:
		return Price{}.Apply(added), true
	case hasPrice:
		return price.Apply(added), true
	default:
		added.UnknownCosts = max(added.UnknownCosts, 1)
		return added, false
	}
}

// bookUsed prices added, books it, and notes a cost that is not known.
func (m *Move) bookUsed(entry *Entry, added Usage, used WithUsage) {
	name := PriceName(used.Model, m.Actor.Label())
	usage, isPriced := m.costOf(added, used)
	entry.Meta.Model = used.Model
	m.book(entry, usage)
	if !isPriced {
		entry.Meta.Unpriced = name
		entry.Meta.Incomplete = added.UnknownCosts > 0
		m.Task.Unpriced = withName(m.Task.Unpriced, name)
	}
	if usage.UnknownCosts > 0 {
		m.Task.Uncounted = withName(m.Task.Uncounted, name)
	}
}

// book puts usage into the ledger.
func (m *Move) book(entry *Entry, usage Usage) {
	entry.Meta.Usage = &usage
	m.Task.Usage.Add(&usage)
}

func withName(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return appendCopy(names, name)
}

// withoutNames returns the names that drop does not pick, or nil if none is left.
func withoutNames(names []string, drop func(string) bool) (kept []string) {
	for _, name := range names {
		if !drop(name) {
			kept = append(kept, name)
		}
	}
	return kept
}
