package workflow

import "slices"

// Lane says what a task waits for. It is stored on the task's row, so that the queue is read without the stages.
type Lane string

// The lanes. A task is in exactly one.
const (
	LaneDraft Lane = "draft"
	// LaneWaiting holds the tasks that wait for their dependencies.
	LaneWaiting Lane = "waiting"
	LaneWork    Lane = "work"
	LaneReview  Lane = "review"
	// LaneHeld holds the tasks with a live claim, for work or for a review.
	LaneHeld      Lane = "held"
	LanePerson    Lane = "person"
	LaneDone      Lane = "done"
	LaneCancelled Lane = "cancelled"
)

// Lane returns the lane that the task is in.
func (t *Task) Lane() Lane {
	switch offer := t.Offer(); {
	case t.Claim != nil:
		return LaneHeld
	case t.WaitingForPerson:
		return LanePerson
	case offer != OfferNothing:
		return Lane(offer)
	default:
		return Lane(t.Status)
	}
}

// Offer is what a task has for the next caller.
type Offer string

// The offers.
const (
	OfferNothing Offer = ""
	OfferWork    Offer = "work"
	OfferReview  Offer = "review"
)

// Offer returns what can be handed out from the task. It ignores the project, which may be paused or full.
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

// Rank returns the task's place in the queue, lowest first: rework comes before new work, and then higher priority.
// Among tasks of one rank the oldest comes first.
func (t *Task) Rank() int {
	byPriority := []Priority{PriorityHigh, PriorityNormal, PriorityLow}
	rank := slices.Index(byPriority, t.Priority)
	if stage := t.Current(); stage == nil || stage.Status != Rework {
		rank += len(byPriority)
	}
	return rank
}
