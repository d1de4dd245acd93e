//go:build chaos

package chaos_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

type phase string

const (
	queued    phase = "queued"
	working   phase = "working"
	inReview  phase = "in review"
	asking    phase = "asking"
	done      phase = "done"
	cancelled phase = "cancelled"
)

// state is the model's view of one task. The model restates the rules, and shares no code with them.
type state struct {
	phase             phase
	position, attempt int
	claim             string
	expires           time.Time
	// question is the text of the open question, and accepted the attempt on which a done task's last stage was accepted.
	question string
	accepted int
	// cancelWaits is set by a cancel during a push, which can take effect at any later time unless the task lands.
	cancelWaits bool
}

func (s state) at(p phase) state { return state{phase: p, position: s.position, attempt: s.attempt} }

func (s state) heldBy(op step) state {
	s.claim, s.expires = op.claim, op.expires
	return s
}

// decided judges a move that has to succeed exactly when it is due, and otherwise be refused as outdated.
func (s state) decided(op step, due bool, next state) (bool, state) {
	if op.refused == "" {
		return due, next
	}
	return !due && slices.Contains([]refusal.Reason{refusal.WrongState, refusal.StaleAttempt, refusal.Conflict}, op.refused), s
}

// next reports whether a server could have given this answer in this state, and returns the state that follows.
// No step ends a lease; a claim may be gone for any step that was answered after its lease ran out.
func (s state) next(op step) (bool, state) {
	if op.kind == workflow.KindCancel && op.project == landingProject {
		if op.refused != "" {
			return op.refused == refusal.WrongState && s.phase == done, s
		}
		s.cancelWaits = s.phase != cancelled
		return s.phase != done, s
	}
	isLegal, next := s.after(op)
	if !isLegal && s.cancelWaits {
		return state{phase: cancelled}.after(op)
	}
	next.cancelWaits = s.cancelWaits && next.phase != done
	return isLegal, next
}

// after is [state.next] for a task for which no cancel waits.
func (s state) after(op step) (bool, state) {
	here := s.position == op.position && s.attempt == op.attempt
	free := s.claim == "" || !s.expires.After(op.ended)
	switch op.kind {
	case workflow.KindClaim:
		return here && free && (s.phase == queued || s.phase == working), s.at(working).heldBy(op)
	case workflow.KindReserve:
		return here && free && s.phase == inReview, s.at(inReview).heldBy(op)
	case workflow.KindAccept, workflow.KindRework:
		return s.afterVerdict(op, here && s.phase == inReview)
	case workflow.KindUnblock:
		return s.decided(op, here && s.phase == asking && s.question == op.question, s.at(queued))
	case workflow.KindRollback:
		return s.decided(op, s.phase == done && s.accepted == op.attempt, state{phase: queued, position: stages, attempt: op.attempt + 1})
	case workflow.KindComment:
		return op.refused == "", s
	case workflow.KindCancel:
		return s.decided(op, s.phase != done && s.phase != cancelled, state{phase: cancelled})
	case kindRead:
		// A claim whose answer never arrived is in no history, and can be seen until its lease ends.
		unseenClaim := s.phase == queued && op.seen == working
		return here && (s.phase == op.seen || unseenClaim || s.phase == working && free && op.seen == queued), s
	default:
		if op.forced {
			return s.afterForcedRelease(op, free)
		}
		return s.afterHoldersMove(op, free)
	}
}

// afterForcedRelease judges a person's release, which may end only the claim that they saw.
func (s state) afterForcedRelease(op step, expired bool) (bool, state) {
	unheld := s.at(queued)
	if s.phase == inReview {
		unheld = s.at(inReview)
	}
	if op.refused != "" && s.claim == op.claim && expired {
		s = unheld
	}
	return s.decided(op, s.claim == op.claim, unheld)
}

func (s state) afterHoldersMove(op step, expired bool) (bool, state) {
	holds := s.claim == op.claim
	switch {
	case op.refused == refusal.Flagged:
		return holds, s.at(inReview)
	case op.refused != "" && holds:
		return op.refused == refusal.ClaimLost && expired, s.at(queued)
	case op.refused != "":
		return op.refused == refusal.ClaimLost, s
	case op.attached != "":
		return holds, s
	case op.kind == workflow.KindLanding:
		return holds, state{phase: done}
	case op.kind == workflow.KindHeartbeat:
		s.expires = op.expires
		return holds, s
	default:
		// The server may end a wait for the base at any time, so to a client that stage is queued.
		s = s.at(map[workflow.EntryKind]phase{workflow.KindReport: inReview, workflow.KindRelease: queued, workflow.KindWait: queued, workflow.KindBlock: asking}[op.kind])
		s.question = op.question
		return holds, s
	}
}

func (s state) afterVerdict(op step, due bool) (bool, state) {
	switch {
	case op.needsPerson:
		return op.refused == refusal.PersonOnly, s
	case op.position > stages && op.refused == refusal.PersonOnly:
		return true, s
	case op.refused == refusal.OwnWork:
		return due, s
	case op.refused != "":
		return !due && (op.refused == refusal.WrongState || op.refused == refusal.StaleAttempt), s
	case op.kind == workflow.KindRework || op.position > stages:
		// Accepting a landing's flags also returns its stage to the queue.
		return due, state{phase: queued, position: s.position, attempt: s.attempt + 1}
	case s.position == stages && op.project != landingProject:
		return due, state{phase: done, accepted: s.attempt}
	default:
		return due, state{phase: queued, position: s.position + 1, attempt: 1}
	}
}

func readOf(task *workflow.Task) step {
	s := step{kind: kindRead, task: task.ID, seen: phase(task.Status)}
	if stage := task.Current(); stage != nil {
		s.position, s.attempt = stage.Position, stage.Attempt
		s.seen = cmp.Or(map[workflow.StageStatus]phase{workflow.InProgress: working, workflow.Review: inReview, workflow.Blocked: asking}[stage.Status], queued)
	}
	return s
}

var model = porcupine.Model{
	Init: func() any { return state{phase: queued, position: 1, attempt: 1} },
	Step: func(s, op, _ any) (bool, any) { return s.(state).next(op.(step)) },
}

// nonLinearizableTasks returns, written out, each task's history that no single order of its steps explains.
func (h *history) nonLinearizableTasks(t *testing.T) (illegal []string) {
	byTask := map[int64][]porcupine.Operation{}
	for _, s := range h.steps {
		if s.project = h.createdAs(s.task).project; s.project != runnerProject {
			byTask[s.task] = append(byTask[s.task], porcupine.Operation{ClientId: s.client, Input: s, Call: s.began.UnixNano(), Return: s.ended.UnixNano()})
		}
	}
	for task, operations := range byTask {
		result := porcupine.CheckOperationsTimeout(model, operations, hangTimeout)
		require.NotEqual(t, porcupine.Unknown, result)
		if result == porcupine.Illegal {
			lines := []string{fmt.Sprintf("task %d:", task)}
			for _, operation := range operations {
				lines = append(lines, operation.Input.(step).String())
			}
			illegal = append(illegal, strings.Join(lines, "\n"))
		}
	}
	return illegal
}

func (s step) String() string {
	const clock = "04:05.000"
	return fmt.Sprintf("%s-%s client %2d %-9s stage %d attempt %d claim %-4.4s until %s %s%s",
		s.began.Format(clock), s.ended.Format(clock), s.client, s.kind, s.position, s.attempt, s.claim, s.expires.Format(clock), s.refused, s.seen)
}
