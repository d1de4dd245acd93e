package workflow

import (
	"cmp"
	"fmt"

	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
)

// RepairCause says why accepted work cannot land as it is.
type RepairCause string

// The causes of a repair.
const (
	CauseConflict         RepairCause = "conflict"
	CauseChecks           RepairCause = "checks"
	CauseCI               RepairCause = "ci"
	CauseRequestedChanges RepairCause = "requested_changes"
	// CauseAddedCommits puts up for review what someone added to the branch. It is also the cause of a report that no step announced.
	CauseAddedCommits RepairCause = "added_commits"
	// CauseFlags is a person's send-back of a landing that was held for its flags.
	CauseFlags RepairCause = "flags"
	// CauseSecret takes a secret out of accepted work, after a person has declined to allow it.
	CauseSecret RepairCause = "secret"
)

// Sentence returns the cause in words for people and agents.
func (c RepairCause) Sentence() string {
	return map[RepairCause]string{
		CauseConflict:         "The work conflicts with the base.",
		CauseChecks:           "A check fails when the work is merged with the base.",
		CauseCI:               "The pull request's CI fails.",
		CauseRequestedChanges: "Changes were requested on the pull request.",
		CauseAddedCommits:     "The branch has changed since its last accept.",
		CauseFlags:            "A person has sent the flagged work back.",
		CauseSecret:           "The work adds a secret, which has to be taken out.",
	}[c]
}

// Repair is a change to accepted work that landing calls for.
type Repair struct {
	Cause  RepairCause `json:"cause" enum:"conflict,checks,ci,requested_changes,added_commits,flags,secret"`
	Detail string      `json:"detail,omitempty" doc:"The conflicting files, the failures, the requests or the flags, in Markdown"`
}

// IsRequested reports a repair in which a person asks for changes. It may undo part of the task, and so has its own commit message.
// It is false for nil.
func (r *Repair) IsRequested() bool {
	return r != nil && (r.Cause == CauseFlags || r.Cause == CauseRequestedChanges)
}

const (
	// maxRepairDetailBytes bounds what each move on a landing loads. The journal has the text whole.
	maxRepairDetailBytes = 64 << 10
	maxHandledRequests   = 500
)

// startRepair lets a worker start on a repair or go on with one, unless the budget or the limit of repairs blocks the stage.
//
// A conflict with a base that has moved is nobody's fault and costs no attempt. Nor do someone's added commits, or a person's request,
// which renews the allowance.
func (m *Move) startRepair(stage *Stage, args *LandingArgs) {
	state := stage.Landing
	blocked := m.blockIfOverBudget(stage)
	if blocked || state.Repair != nil {
		return
	}
	isNewConflict := args.Cause == CauseConflict && args.Commit != state.LastConflict
	switch {
	case args.Cause == CauseRequestedChanges:
		state.Repairs = 0
	case args.Cause == CauseAddedCommits:
	case isNewConflict && state.Conflicts >= maxOutdatedRepairs && stage.takesTurns() && !state.Alone:
		m.waitForOwnTurn(stage, args)
		return
	case isNewConflict:
		state.LastConflict = args.Commit
		state.Conflicts++
	case state.Repairs >= m.Project.MaxAttempts:
		m.blockAtLimit(stage, LimitRepairs, fmt.Sprintf("The task was repaired %s and still cannot land. %s\n\n%s\n\n",
			times(state.Repairs), args.Cause.Sentence(), texts.CutMiddle(args.Detail, MaxCheckOutputBytes)))
		return
	default:
		state.Repairs++
	}
	state.Repair = &Repair{Cause: args.Cause, Detail: texts.CutMiddle(args.Detail, maxRepairDetailBytes)}
	state.Handled = newest(appendCopy(state.Handled, args.Requests...), maxHandledRequests)
	entry := m.addEntry(m.Actor, stage, KindLanding, args.Cause.Sentence())
	entry.Meta.Cause = args.Cause
	m.noteStep(entry, args)
}

// takeRepair checks the report of a land stage, and decides who judges it. A repair that has been with a person returns to one.
func (s *Stage) takeRepair(args *DetailedReportArgs) error {
	state := s.Landing
	switch {
	case args.Commit == nil:
		return refusal.OfField(refusal.Invalid, "commit", "is required in the report of a repair")
	case state.Pushing:
		return refusal.New(refusal.WrongState, "say first whether the candidate of %s reached the base", s.name())
	case state.Repair == nil:
		state.Repair = &Repair{Cause: CauseAddedCommits}
	}
	withinConflicts := args.WithinConflicts && state.Repair.Cause == CauseConflict
	needsPerson := state.PersonAccepted && (state.Approval == RepairsByPerson || !withinConflicts)
	switch {
	case needsPerson:
		s.ReviewMode = Human
	case !state.RepairReported:
		s.ReviewMode = Auto
	}
	state.RepairReported = true
	s.CommitMessage = ""
	if state.Repair.IsRequested() {
		s.CommitMessage = args.CommitMessage
	}
	return nil
}

// approveLanding follows the accept of a land stage, and makes its repair, if it has one, what the task lands.
// A later repair or hold is a new attempt, with a new allowance of send-backs.
func (s *Stage) approveLanding() {
	if s.Landing.RepairReported {
		s.Landing.Approved = *s.Commit
		s.Landing.Message = cmp.Or(s.CommitMessage, s.Landing.Message)
	}
	s.Landing.Repair = nil
	s.Landing.RepairReported = false
	s.ReworkRemarks = ""
	s.Setbacks = Setbacks{}
	s.nextAttempt()
}
