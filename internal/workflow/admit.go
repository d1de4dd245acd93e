package workflow

// Request is the arguments of one operation, whichever door they came through.
type Request interface {
	// Needs lists the scopes of which the caller must hold one.
	Needs() []Scope
	// Writes reports whether the operation can change anything.
	Writes() bool
	agent() *string
	Validate(*Validator)
}

// Reading is embedded in the arguments of operations that change nothing.
type Reading struct {
	// Agent is ignored: models that pass it to every write pass it to reads too.
	Agent string `json:"agent,omitempty" hidden:"true"`
}

// Needs implements [Request].
func (*Reading) Needs() []Scope { return []Scope{ScopeRead} }

// Writes implements [Request].
func (*Reading) Writes() bool { return false }

func (r *Reading) agent() *string { return &r.Agent }

// Validate implements [Request].
func (*Reading) Validate(*Validator) {}

// Writing is embedded in the arguments of operations that may change something.
type Writing struct {
	Agent string `json:"agent,omitempty" doc:"Your name"`
}

// Writes implements [Request].
func (*Writing) Writes() bool { return true }

func (w *Writing) agent() *string { return &w.Agent }

// Admit checks the caller's scopes, then cleans and validates the arguments in place.
// It returns the actor as they act in this call. Every move assumes admitted arguments.
func Admit(actor Actor, request Request) (Actor, error) {
	if err := actor.Require(request.Needs()...); err != nil {
		return actor, err
	}
	var v Validator
	if request.Writes() {
		v.Line("agent", request.agent(), MaxNameChars)
		actor.Agent = *request.agent()
		if actor.Agent == "" && actor.Kind == ByKey && actor.Channel == ChannelMCP {
			v.Invalid("agent", `is required: give your name for the journal, such as "codex-1"`)
		}
	}
	request.Validate(&v)
	return actor, v.Err
}

// Managing is embedded in the arguments of writes that need tasks:write.
type Managing struct{ Writing }

// Needs implements [Request].
func (*Managing) Needs() []Scope { return []Scope{ScopeWrite} }

// Working is embedded in the arguments of writes that need tasks:work.
type Working struct{ Writing }

// Needs implements [Request].
func (*Working) Needs() []Scope { return []Scope{ScopeWork} }

// Reviewing is embedded in the arguments of writes that need tasks:review.
type Reviewing struct{ Writing }

// Needs implements [Request].
func (*Reviewing) Needs() []Scope { return []Scope{ScopeReview} }

// Contributing is embedded in the arguments of writes that any scope beyond reading opens.
type Contributing struct{ Writing }

// Needs implements [Request].
func (*Contributing) Needs() []Scope { return []Scope{ScopeWrite, ScopeWork, ScopeReview} }

// Administering is embedded in the arguments of writes that need admin.
type Administering struct{ Writing }

// Needs implements [Request].
func (*Administering) Needs() []Scope { return []Scope{ScopeAdmin} }
