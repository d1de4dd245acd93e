package workflow

// Usage is what a claim or a review consumed, or the sum for a task.
type Usage struct {
	InputTokens  int64   `json:"input_tokens" required:"false"`
	OutputTokens int64   `json:"output_tokens" required:"false"`
	CostUSD      float64 `json:"cost_usd" required:"false"`
	Seconds      float64 `json:"seconds" required:"false"`
}

// Tokens returns the input and output tokens together, which is what counts against a budget.
func (u Usage) Tokens() int64 { return u.InputTokens + u.OutputTokens }

// Bounded returns the usage with each amount brought into the range that a move accepts.
func (u Usage) Bounded() Usage {
	return Usage{bounded(u.InputTokens), bounded(u.OutputTokens), bounded(u.CostUSD), bounded(u.Seconds)}
}

func bounded[N int64 | float64](amount N) N { return min(max(amount, 0), MaxAmount) }

// Add adds other, which may be nil.
func (u *Usage) Add(other *Usage) {
	if other != nil {
		u.InputTokens += other.InputTokens
		u.OutputTokens += other.OutputTokens
		u.CostUSD += other.CostUSD
		u.Seconds += other.Seconds
	}
}
