package workflow

import "fmt"

// Limit names what made the system block a stage.
type Limit string

// The limits that keep work from looping.
const (
	LimitSendBacks Limit = "send_backs"
	LimitExpiries  Limit = "expiries"
	LimitFailures  Limit = "failures"
	LimitBudget    Limit = "budget"
)

// endStreaks is for a claim that ended well. Expiries and failures do not reset each other,
// or a worker that alternates between them would run for ever.
func (s *Setbacks) endStreaks() { s.Expiries, s.Failures, s.FailedReviews = 0, 0, 0 }

// countSetback raises the counter and blocks the stage at max_attempts. A stage in review had a
// failed reservation instead, which settle judges.
func (m *Move) countSetback(stage *Stage, counter *int, limit Limit, format string) {
	if stage.Status == Review {
		stage.Setbacks.FailedReviews++
		return
	}
	*counter++
	if *counter >= m.Project.MaxAttempts {
		m.blockAtLimit(stage, limit, fmt.Sprintf(format, times(*counter)))
	}
}

func (m *Move) blockAtLimit(stage *Stage, limit Limit, cause string) {
	m.ask(System(), stage, Question{
		Question: cause + " Should it go on, and how? An answer grants the same allowance again.",
		Limit:    limit,
	})
}

// grantAgain renews only the allowance that ran out.
func (m *Move) grantAgain(stage *Stage, limit Limit) {
	switch limit {
	case LimitSendBacks:
		stage.Setbacks.SendBacks = 0
	case LimitExpiries, LimitFailures:
		stage.Setbacks.endStreaks()
	case LimitBudget:
		m.Task.TokensAtRenewal = m.Task.Usage.Tokens()
	}
}
