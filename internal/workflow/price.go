package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
)

const (
	// MaxPrices is how many prices a project keeps.
	MaxPrices = 200
	maxPrice  = 1_000_000
)

// Price is what a million tokens cost, in dollars. The zero value is the price of a subscription.
type Price struct {
	Input  float64  `json:"input" required:"false"`
	Output float64  `json:"output" required:"false"`
	Cached *float64 `json:"cached,omitempty" doc:"For input that is read from a cache. Default: the price of input"`
}

// PriceName returns the name that a price is kept under: the model's, or the agent's own if it names no model.
func PriceName(model, agent string) string { return cmp.Or(model, agent) }

// OfCached returns the price of input that is read from a cache.
func (p Price) OfCached() float64 {
	if p.Cached == nil {
		return p.Input
	}
	return *p.Cached
}

// IsFree reports a price of 0.
func (p Price) IsFree() bool { return p.Input == 0 && p.Output == 0 && p.OfCached() == 0 }

// Apply returns the usage with the cost of its tokens, unless it has a cost already. What is free has a known cost even if some of its tokens are missing.
func (p Price) Apply(usage Usage) Usage {
	if usage.CostUSD > 0 {
		return usage
	}
	const million = 1e6
	usage.CostUSD = (float64(usage.InputTokens)*p.Input + float64(usage.OutputTokens)*p.Output + float64(usage.CachedTokens)*p.OfCached()) / million
	if p.IsFree() {
		usage.UnknownCosts = 0
	}
	return usage
}

// PriceFormat says how [ParsePrice] wants a price written.
const PriceFormat = "the dollars for a million input, output and cached tokens, as in 1.25 10 0.125, or 0 for a subscription"

var errPriceFormat = errors.New("a price is " + PriceFormat)

// ParsePrice reads a price as people type it, which is as [Price.String] writes it.
func ParsePrice(text string) (Price, error) {
	var numbers []float64
	// A comma is no separator, since it may be a decimal one.
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, "/", " ")) {
		number, err := strconv.ParseFloat(strings.TrimPrefix(word, "$"), 64)
		inRange := number >= 0 && number <= maxPrice
		if err != nil || !inRange {
			return Price{}, errPriceFormat
		}
		numbers = append(numbers, number)
	}
	switch {
	case len(numbers) == 1 && numbers[0] == 0:
		return Price{}, nil
	case len(numbers) == 2:
		return Price{Input: numbers[0], Output: numbers[1]}, nil
	case len(numbers) == 3:
		return Price{Input: numbers[0], Output: numbers[1], Cached: &numbers[2]}, nil
	default:
		return Price{}, errPriceFormat
	}
}

// ParsePriceLine reads a line of [Prices.String]. The price is nil if nothing follows the equals sign.
func ParsePriceLine(line string) (name string, price *Price, err error) {
	sign := strings.LastIndex(line, "=")
	if sign < 0 {
		return "", nil, errors.New("a price is written MODEL = PRICE, and is " + PriceFormat)
	}
	name = strings.TrimSpace(line[:sign])
	text := strings.TrimSpace(line[sign+1:])
	if text == "" {
		return name, nil, nil
	}
	parsed, err := ParsePrice(text)
	return name, &parsed, err
}

// String returns the dollars for input, output and cached tokens, or 0.
func (p Price) String() string {
	number := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	switch {
	case p.IsFree():
		return "0"
	case p.Cached == nil:
		return number(p.Input) + " " + number(p.Output)
	default:
		return number(p.Input) + " " + number(p.Output) + " " + number(*p.Cached)
	}
}

// Validate refuses an amount that is negative or absurd.
func (p *Price) Validate(v *validate.Validator, field string) {
	validate.Between(v, field+".input", &p.Input, 0, maxPrice)
	validate.Between(v, field+".output", &p.Output, 0, maxPrice)
	validate.Between(v, field+".cached", p.Cached, 0, maxPrice)
}

// Prices holds prices by their [PriceName].
type Prices map[string]Price

// Has reports whether there is a price of this name.
func (p Prices) Has(name string) bool {
	_, found := p[name]
	return found
}

// String returns a line for each price, in order of name.
func (p Prices) String() string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(p)) {
		lines = append(lines, name+" = "+p[name].String())
	}
	return strings.Join(lines, "\n")
}

func validatePrices(v *validate.Validator, changes map[string]*Price) {
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		cleaned := name
		v.RequiredLine("prices", &cleaned, maxPriceNameChars)
		if cleaned != name {
			v.Invalid("prices", "has the name %q, which has space around it or a control character in it", texts.Excerpt(name, maxPriceNameChars))
		}
		if price := changes[name]; price != nil {
			price.Validate(v, "prices."+name)
		}
	}
}

// maxPriceNameChars leaves room for an agent's name beside that of its key.
const maxPriceNameChars = 3 * validate.MaxNameChars

// editedPrices returns the project's prices with these set, or removed where they are nil. A price decides what a budget counts,
// so changing one takes someone who may raise a budget.
func (p Project) editedPrices(actor access.Actor, changes map[string]*Price) (Prices, error) {
	next := Prices{}
	maps.Copy(next, p.Prices)
	for name, price := range changes {
		delete(next, name)
		if price != nil {
			next[name] = *price
		}
	}
	if len(next) > MaxPrices {
		return nil, refusal.OfField(refusal.TooLarge, "prices", "may hold at most %d", MaxPrices)
	}
	if next.String() == p.Prices.String() {
		return p.Prices, nil
	}
	return next, requireHumanReviewer(actor, p.Policy, "set a price")
}

// PricedEntry names the entry whose usage a later entry has priced. That cost counts as of then, and for that agent.
// Entry is 0 where a run's late usage has made its cost known.
type PricedEntry struct {
	Entry  int64     `json:"entry"`
	Agent  string    `json:"agent"`
	UsedAt time.Time `json:"used_at"`
}

// PriceUsage books the cost of the usage that has waited for a price which the project now has, and ends a wait for that price.
// unpriced are the task's entries whose usage no entry has priced yet.
func (m *Move) PriceUsage(unpriced []Entry) {
	prices := m.Project.Prices
	for _, earlier := range unpriced {
		name := earlier.Meta.Unpriced
		if !prices.Has(name) {
			continue
		}
		used := *earlier.Meta.Usage
		if !earlier.Meta.Incomplete {
			used.UnknownCosts = 0
		}
		priced := prices[name].Apply(used)
		entry := m.addEntry(access.System(), nil, KindUsage, fmt.Sprintf("Earlier usage of %s is counted at its price.", name))
		entry.Meta.Model = earlier.Meta.Model
		entry.Meta.Priced = &PricedEntry{Entry: earlier.ID, Agent: earlier.ActorName, UsedAt: earlier.CreatedAt}
		m.book(entry, Usage{CostUSD: priced.CostUSD, UnknownCosts: priced.UnknownCosts - earlier.Meta.Usage.UnknownCosts})
	}
	// Nothing has happened to the task itself, so lists keep their order.
	m.Task.UpdatedAt = m.Before.UpdatedAt
	isPricedNow := func(name string) bool { return prices.Has(name) && slices.Contains(m.Before.Unpriced, name) }
	m.Task.Unpriced = withoutNames(m.Task.Unpriced, isPricedNow)
	m.Task.Uncounted = withoutNames(m.Task.Uncounted, isPricedNow)

	if question := m.priceQuestion(); question != nil && isPricedNow(question.Model) {
		m.endPriceQuestion(m.Actor, prices[question.Model].String(), fmt.Sprintf("The project now has a price for %s.", question.Model))
	}
}

// priceQuestion returns the open question about a cost that is not known, or nil.
func (m *Move) priceQuestion() *Question {
	stage := m.Task.Current()
	if stage == nil || stage.Status != Blocked || stage.OpenQuestion().Limit != LimitPrice {
		return nil
	}
	return stage.OpenQuestion()
}

// endPriceQuestion returns the stage of [Move.priceQuestion] to the queue, since the cost has become known.
func (m *Move) endPriceQuestion(by access.Actor, answer, why string) {
	stage := m.Task.Current()
	m.recordAnswer(stage, answer)
	m.setStatus(by, stage, stage.queueStatus(), KindUnblock, why)
	m.updateTaskState()
}

// PriceWarning asks for the prices that a budget in dollars lacks. It returns "" if there are none.
func PriceWarning(project string, missing []string) string {
	if len(missing) == 0 {
		return ""
	}
	return fmt.Sprintf("A budget in dollars needs a price for %s, and stops work that it cannot count. Set it in the project's prices, "+
		"as with: baton project update %s --price 'MODEL=INPUT OUTPUT CACHED'. That is %s.", strings.Join(missing, ", "), project, PriceFormat)
}
