package workflow

import "time"

// NextArgs is what asking for work and asking for a review share.
type NextArgs struct {
	Project      string `json:"project,omitempty"`
	WaitSeconds  int    `json:"wait_seconds,omitempty" doc:"Wait up to this long, 0-50"`
	LeaseSeconds *int   `json:"lease_seconds,omitempty" doc:"Lose the claim after this long with no heartbeat"`
	Retryable
}

func (a *NextArgs) check(c *checker) {
	c.project("project", &a.Project)
	between(c, "wait_seconds", &a.WaitSeconds, 0, MaxWaitSeconds)
	between(c, "lease_seconds", a.LeaseSeconds, 1, MaxLeaseSeconds)
	a.checkRequestID(c)
}

// Waits reports whether the caller will wait for something to take.
func (a *NextArgs) Waits() bool { return a.WaitSeconds > 0 }

func (a *NextArgs) leaseOr(seconds int) int {
	assign(&seconds, a.LeaseSeconds)
	return seconds
}

// ClaimArgs asks for the next stage to work on.
type ClaimArgs struct {
	NextArgs
	Working
}

// ReviewArgs asks for the next stage to judge.
type ReviewArgs struct {
	NextArgs
	Reviewing
}

// OnStage is embedded in the arguments of moves on one stage.
type OnStage struct {
	Stage int64 `json:"stage" doc:"stage.id"`
}

// StageRequest is the arguments of a move on one stage.
type StageRequest interface {
	Request
	StageID() int64
}

// StageID implements [StageRequest].
func (s *OnStage) StageID() int64 { return s.Stage }

// Holding is embedded in the arguments of a holder's moves.
type Holding struct {
	OnStage
	Claim string `json:"claim"`
}

func (h *Holding) checkClaim(c *checker) {
	c.positive("stage", h.Stage)
	c.requiredLine("claim", &h.Claim, maxNameChars)
}

// Spending is embedded in the arguments of moves that end a claim or a review.
type Spending struct {
	Usage *Usage `json:"usage,omitempty"`
}

func (s *Spending) checkUsage(c *checker) {
	if s.Usage != nil {
		between(c, "usage.input_tokens", &s.Usage.InputTokens, 0, maxAmount)
		between(c, "usage.output_tokens", &s.Usage.OutputTokens, 0, maxAmount)
		between(c, "usage.cost_usd", &s.Usage.CostUSD, 0, maxAmount)
		between(c, "usage.seconds", &s.Usage.Seconds, 0, maxAmount)
	}
}

// HeartbeatArgs renews a claim.
type HeartbeatArgs struct {
	Holding
	Note string `json:"note,omitempty" doc:"Progress so far"`
	Writing
}

// Needs implements [Request].
func (*HeartbeatArgs) Needs() []Scope { return []Scope{ScopeWork, ScopeReview} }

func (a *HeartbeatArgs) check(c *checker) {
	a.checkClaim(c)
	c.text("note", &a.Note)
}

// ReportArgs hands in a stage's work.
type ReportArgs struct {
	Holding
	Report    string `json:"report"`
	ResultRef string `json:"result_ref,omitempty" doc:"Where the result is: commit, path or URL"`
	Spending
	Working
}

func (a *ReportArgs) check(c *checker) {
	a.checkClaim(c)
	c.requiredText("report", &a.Report)
	c.line("result_ref", &a.ResultRef, maxLocationChars)
	a.checkUsage(c)
}

// DetailedReportArgs adds what a program, rather than a model, can attach to a report.
type DetailedReportArgs struct {
	ReportArgs
	Checks []CheckResult `json:"checks,omitempty"`
	Diff   string        `json:"diff,omitempty" doc:"A unified diff; a long one is cut"`
}

func (a *DetailedReportArgs) check(c *checker) {
	a.ReportArgs.check(c)
	checkResults(c, a.Checks)
	a.Diff = CutMiddle(Clean(a.Diff), MaxDiffBytes)
}

func checkResults(c *checker, results []CheckResult) {
	if !c.count("checks", len(results), maxChecks) {
		return
	}
	for i := range results {
		c.requiredLine(item("checks", i)+".name", &results[i].Name, maxNameChars)
		results[i].Output = CutMiddle(Clean(results[i].Output), MaxCheckOutputBytes)
	}
}

// BlockArgs asks a person a question.
type BlockArgs struct {
	Holding
	Question string   `json:"question"`
	Options  []string `json:"options,omitempty" doc:"Likely answers"`
	Spending
	Working
}

func (a *BlockArgs) check(c *checker) {
	a.checkClaim(c)
	c.requiredText("question", &a.Question)
	c.lines("options", a.Options, MaxOptions, MaxTitleChars)
	a.checkUsage(c)
}

// UnblockArgs answers a question.
type UnblockArgs struct {
	OnStage
	Answer   string `json:"answer"`
	Question int    `json:"question,omitempty" doc:"The number of the question that you read; refuses the answer if another is open now"`
	Writing
}

// Needs implements [Request].
func (*UnblockArgs) Needs() []Scope { return []Scope{ScopeWrite, ScopeReview} }

func (a *UnblockArgs) check(c *checker) {
	c.positive("stage", a.Stage)
	c.requiredText("answer", &a.Answer)
}

// ReleaseArgs ends a claim with no result.
type ReleaseArgs struct {
	OnStage
	Claim  string `json:"claim,omitempty"`
	Reason string `json:"reason,omitempty"`
	Failed bool   `json:"failed,omitempty" doc:"You tried and could not do it"`
	Spending
	Contributing
}

func (a *ReleaseArgs) check(c *checker) {
	c.positive("stage", a.Stage)
	c.line("claim", &a.Claim, maxNameChars)
	c.text("reason", &a.Reason)
	a.checkUsage(c)
}

// Verdict is what accepting and sending back share.
type Verdict struct {
	OnStage
	Attempt int           `json:"attempt" doc:"The stage.attempt that you judged"`
	Checks  []CheckResult `json:"checks,omitempty" doc:"Results of the checks that you ran"`
	Spending
	Reviewing
}

func (v *Verdict) checkVerdict(c *checker) {
	c.positive("stage", v.Stage)
	c.positive("attempt", int64(v.Attempt))
	checkResults(c, v.Checks)
	v.checkUsage(c)
}

// AcceptArgs accepts an attempt.
type AcceptArgs struct {
	Verdict
	Note string `json:"note,omitempty"`
}

func (a *AcceptArgs) check(c *checker) {
	a.checkVerdict(c)
	c.text("note", &a.Note)
}

// ReworkArgs sends an attempt back.
type ReworkArgs struct {
	Verdict
	Remarks string `json:"remarks" doc:"What to fix, for an agent that has seen nothing else"`
}

func (a *ReworkArgs) check(c *checker) {
	a.checkVerdict(c)
	c.requiredText("remarks", &a.Remarks)
}

// CancelStageArgs skips a stage.
type CancelStageArgs struct {
	OnStage
	Reason string `json:"reason,omitempty"`
	Managing
}

func (a *CancelStageArgs) check(c *checker) {
	c.positive("stage", a.Stage)
	c.text("reason", &a.Reason)
}

// RollbackArgs reopens an accepted stage.
type RollbackArgs struct {
	OnStage
	Remarks string `json:"remarks"`
	Managing
}

func (a *RollbackArgs) check(c *checker) {
	c.positive("stage", a.Stage)
	c.requiredText("remarks", &a.Remarks)
}

// StageResult carries a stage and its task as they are after a move.
type StageResult struct {
	Stage *Stage `json:"stage"`
	Task  *Task  `json:"task"`
}

// StageResult returns the move's outcome for its actor.
func (m *Move) StageResult(stageID int64) StageResult {
	task := m.Task.ShownTo(m.Actor)
	stage := task.Stage(stageID)
	stage.Diff = ""
	return StageResult{Stage: new(*stage), Task: task}
}

// HeartbeatResult says until when a claim now holds.
type HeartbeatResult struct {
	LeaseExpiresAt *time.Time `json:"lease_expires_at" doc:"Null for a claim without a lease"`
}
