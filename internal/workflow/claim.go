package workflow

import (
	"cmp"
	"crypto/subtle"
	"fmt"
	"slices"
	"time"
)

// Offer is what a task has for the next caller.
type Offer string

// The offers.
const (
	OfferNothing Offer = ""
	OfferWork    Offer = "work"
	OfferReview  Offer = "review"
)

// Offer says what can be handed out from the task, its project permitting.
func (t *Task) Offer() Offer {
	if !t.Live() || t.Claim != nil || t.WaitingForPerson {
		return OfferNothing
	}
	switch t.Current().Status {
	case Ready, Rework:
		return OfferWork
	case Review:
		return OfferReview
	default:
		return OfferNothing
	}
}

// Rank orders the queue, lowest first: rework, then priority. The task's age breaks ties.
func (t *Task) Rank() int {
	byPriority := []Priority{PriorityHigh, PriorityNormal, PriorityLow}
	rank := slices.Index(byPriority, t.Priority)
	if stage := t.Current(); stage == nil || stage.Status != Rework {
		rank += len(byPriority)
	}
	return rank
}

// Claim is a hold on a task's current stage: for work while it is in progress, for review while in review.
type Claim struct {
	Token        string
	Credential   string
	Holder       string
	LeaseSeconds int
	// ExpiresAt is nil for a claim without a lease.
	ExpiresAt *time.Time
}

// Claim hands the current stage to the actor under token. The caller has checked [Project.HasRoom].
// A task past its budget is blocked instead, and then Task.Claim stays nil.
func (m *Move) Claim(args *ClaimArgs, token string) error {
	if err := m.mayClaim(); err != nil {
		return err
	}
	stage := m.Task.Current()
	if left := m.Task.TokensLeft(); left != nil && *left < 0 {
		m.blockAtLimit(stage, LimitBudget, fmt.Sprintf("The task has used %d tokens, which is past its budget of %d.",
			m.Task.Usage.Tokens(), m.Task.BudgetTokens))
		m.settle()
		return nil
	}

	m.shift(m.Actor, stage, InProgress, KindClaim, "")
	stage.Assignee = m.Actor.Label()
	stage.StartedAt = cmp.Or(stage.StartedAt, &m.Now)
	if signature := m.Actor.Identity(); !slices.Contains(stage.Workers, signature.Named) {
		stage.Workers = with(stage.Workers, signature.Owner, signature.Named)
	}
	m.grant(stage, token, args.leaseOr(m.Project.DefaultLeaseSeconds))
	m.settle()
	return nil
}

func (m *Move) mayClaim() error {
	if m.Task.Offer() != OfferWork {
		return Refuse(WrongState, "task %s has no stage to claim", m.Task.Ref)
	}
	return m.Project.checkRunning()
}

const defaultReviewLeaseSeconds = 900

// Reserve sets the current stage's review aside for the actor, so that no other pays for it too.
func (m *Move) Reserve(args *ReviewArgs, token string) error {
	if err := m.mayReserve(); err != nil {
		return err
	}
	stage := m.Task.Current()
	m.record(m.Actor, stage, KindReserve, "")
	m.grant(stage, token, args.leaseOr(defaultReviewLeaseSeconds))
	return nil
}

func (m *Move) mayReserve() error {
	if m.Task.Offer() != OfferReview {
		return Refuse(WrongState, "task %s has no review to take", m.Task.Ref)
	}
	return cmp.Or(m.Project.checkRunning(), m.checkIndependent(m.Task.Current()))
}

func (m *Move) grant(stage *Stage, token string, leaseSeconds int) {
	m.Task.Claim = &Claim{Token: token, Credential: m.Actor.Credential, Holder: m.Actor.Label(), LeaseSeconds: leaseSeconds}
	stage.addReceipt(m.claimReceipt(token))
	m.renew()
}

func (m *Move) renew() {
	m.Task.ActiveAt = m.Now
	if claim := m.Task.Claim; claim.LeaseSeconds > 0 {
		claim.ExpiresAt = new(m.Now.Add(time.Duration(claim.LeaseSeconds) * time.Second))
	}
}

// checkHolder is the fence. A lease that has run out still passes until [Move.Expire] ends it.
func (m *Move) checkHolder(stage *Stage, token string) error {
	claim := m.Task.Claim
	if claim == nil || stage != m.Task.Current() || claim.Credential != m.Actor.Credential ||
		subtle.ConstantTimeCompare([]byte(claim.Token), []byte(token)) != 1 {
		return Refuse(ClaimLost, "you do not hold %s: this claim has ended, or was never yours", stage.name())
	}
	if stage.Status == Review {
		return m.Actor.Require(ScopeReview)
	}
	return m.Actor.Require(ScopeWork)
}

// Heartbeat renews the lease. A note is journalled when it differs from the last.
func (m *Move) Heartbeat(args *HeartbeatArgs) error {
	stage, err := m.stage(args.Stage)
	if err != nil {
		return err
	}
	if err := m.checkHolder(stage, args.Claim); err != nil {
		return err
	}
	m.renew()
	if args.Note != "" && args.Note != stage.Note {
		stage.Note = args.Note
		m.record(m.Actor, stage, KindHeartbeat, args.Note)
	}
	return nil
}
