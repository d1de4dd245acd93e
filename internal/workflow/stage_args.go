package workflow

import (
	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/validate"
)

// OnStage is embedded in the arguments of moves on one stage.
type OnStage struct {
	Stage StageRef `json:"stage" doc:"Id, or shop#12/2"`
}

// OnStageID returns the arguments that name the stage with this id.
func OnStageID(id int64) OnStage { return OnStage{Stage: StageRefOfID(id)} }

// GetStageArgs finds a stage with its task.
type GetStageArgs struct {
	OnStage
	access.ReadRequest
}

// Validate implements [access.Request].
func (a *GetStageArgs) Validate(v *validate.Validator) { a.Stage.Validate(v) }

// StageRequest is the arguments of a move on one stage.
type StageRequest interface {
	access.Request
	StageRef() StageRef
	SeenRevision() int
}

// StageRef implements [StageRequest].
func (s *OnStage) StageRef() StageRef { return s.Stage }

// UnderClaim is embedded in the arguments of a holder's moves.
type UnderClaim struct {
	OnStage
	Claim string `json:"claim"`
}

// ValidateClaim requires a stage and a claim.
func (h *UnderClaim) ValidateClaim(v *validate.Validator) {
	h.Stage.Validate(v)
	v.RequiredLine("claim", &h.Claim, validate.MaxNameChars)
}

// WithUsage is embedded in the arguments of moves that end a claim or a review, where it is all that the claim has used,
// and of the call that finishes a run.
type WithUsage struct {
	Usage *Usage `json:"usage,omitempty"`
	Model string `json:"model,omitempty" doc:"The name of the model that did the work, for usage reports" mcp:"hidden"`
	Free  bool   `json:"free,omitempty" doc:"Its cost_usd of 0 is known, as under a subscription" mcp:"hidden"`
}

// ValidateUsage refuses an amount that is negative or absurd.
func (s *WithUsage) ValidateUsage(v *validate.Validator) {
	v.Line("model", &s.Model, validate.MaxNameChars)
	if s.Usage != nil {
		validate.Between(v, "usage.input_tokens", &s.Usage.InputTokens, 0, MaxAmount)
		validate.Between(v, "usage.output_tokens", &s.Usage.OutputTokens, 0, MaxAmount)
		validate.Between(v, "usage.cached_tokens", &s.Usage.CachedTokens, 0, MaxAmount)
		validate.Between(v, "usage.unknown_costs", &s.Usage.UnknownCosts, 0, MaxAmount)
		validate.Between(v, "usage.cost_usd", &s.Usage.CostUSD, 0, MaxAmount)
		validate.Between(v, "usage.seconds", &s.Usage.Seconds, 0, MaxAmount)
	}
}

// BlockArgs asks a person a question.
type BlockArgs struct {
	UnderClaim
	SeenByProgram
	Question string   `json:"question"`
	Options  []string `json:"options,omitempty" doc:"Likely answers"`
	Secrets  []string `json:"secrets,omitempty" doc:"Fingerprints of secrets that the work adds. The server then sets the options, one of which allows them" mcp:"hidden"`
	Fault    bool     `json:"fault,omitempty" doc:"It is about a fault of the runner or the repository, and not about the work" mcp:"hidden"`
	WithUsage
	access.NeedsWork
}

// Validate implements [access.Request].
func (a *BlockArgs) Validate(v *validate.Validator) {
	a.ValidateClaim(v)
	v.RequiredText("question", &a.Question)
	v.Lines("options", a.Options, MaxOptions, MaxTitleChars)
	v.Lines("secrets", a.Secrets, MaxSecrets, maxFingerprintChars)
	a.ValidateUsage(v)
}

// UnblockArgs answers a question.
type UnblockArgs struct {
	OnStage
	Seen
	Answer      string       `json:"answer"`
	Question    int          `json:"question,omitempty" doc:"The number of the question that you read; refuses the answer if another is open now"`
	LineRemarks []LineRemark `json:"line_remarks,omitempty" doc:"Remarks on lines of the reported work, for the next agent" mcp:"hidden"`
	access.WriteRequest
}

// Needs implements [access.Request].
func (*UnblockArgs) Needs() []access.Scope {
	return []access.Scope{access.ScopeWrite, access.ScopeReview}
}

// Validate implements [access.Request].
func (a *UnblockArgs) Validate(v *validate.Validator) {
	a.Stage.Validate(v)
	v.RequiredText("answer", &a.Answer)
	findings := Findings{LineRemarks: a.LineRemarks}
	findings.validateFindings(v)
	findings.checkLength(v, "answer", "")
}

// ReleaseArgs ends a claim with no result.
type ReleaseArgs struct {
	OnStage
	SeenByProgram
	Claim     string `json:"claim,omitempty"`
	ClaimedAt string `json:"claimed_at,omitempty" doc:"With no claim: the stage.claimed_at that you saw"`
	Reason    string `json:"reason,omitempty"`
	Failed    bool   `json:"failed,omitempty" doc:"You tried and could not do it"`
	WithUsage
	access.NeedsMoreThanRead
}

// Validate implements [access.Request].
func (a *ReleaseArgs) Validate(v *validate.Validator) {
	a.Stage.Validate(v)
	v.Line("claim", &a.Claim, validate.MaxNameChars)
	v.Time("claimed_at", &a.ClaimedAt)
	v.Text("reason", &a.Reason)
	a.ValidateUsage(v)
}

// CancelStageArgs skips a stage.
type CancelStageArgs struct {
	OnStage
	Seen
	Attempt int    `json:"attempt,omitempty" doc:"The stage.attempt that you saw; refuses the move if the stage is at another"`
	Reason  string `json:"reason,omitempty"`
	access.NeedsWrite
}

// Validate implements [access.Request].
func (a *CancelStageArgs) Validate(v *validate.Validator) {
	a.Stage.Validate(v)
	v.Text("reason", &a.Reason)
}

// RollbackArgs reopens an accepted stage.
type RollbackArgs struct {
	OnStage
	Seen
	Attempt int    `json:"attempt,omitempty" doc:"The stage.attempt that you saw; refuses the move if the stage is at another"`
	Remarks string `json:"remarks"`
	DryRun  bool   `json:"dry_run,omitempty" doc:"Answer with warnings of what it would discard, but store nothing"`
	access.NeedsWrite
}

// Validate implements [access.Request].
func (a *RollbackArgs) Validate(v *validate.Validator) {
	a.Stage.Validate(v)
	v.RequiredText("remarks", &a.Remarks)
}

// StageResult carries a stage and its task as they are after a move.
type StageResult struct {
	Stage         *Stage       `json:"stage"`
	Task          *Task        `json:"task"`
	Warnings      []string     `json:"warnings,omitempty" doc:"What may not be as the caller expects"`
	AcceptedFlags []flags.Flag `json:"accepted_flags,omitempty" doc:"For an accept: the flags that it accepted"`
}

// StageResult returns the outcome of a move on the stage that ref names, for its actor.
func (m *Move) StageResult(ref StageRef) (StageResult, error) {
	named, err := m.Before.NamedStage(ref)
	if err != nil {
		return StageResult{}, err
	}
	task := m.Task.ShownTo(m.Actor)
	stage := task.Stage(named.ID)
	if stage == nil {
		// The move has stopped a planning, which drops its stage.
		stage = m.Before.Clone().Stage(named.ID)
		stage.Status = Cancelled
	}
	stage.Diffs = Diffs{}
	return StageResult{Stage: new(*stage), Task: task, Warnings: m.Warnings(), AcceptedFlags: m.acceptedFlags}, nil
}
