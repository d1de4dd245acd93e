package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
)

// maxCandidates is how many candidates a landing keeps. Only one made for the present base can still be pushed, so the newest are enough.
const maxCandidates = 20

// Land records one step of a landing. The stage in the result says whether the caller still holds it.
func (m *Move) Land(args *LandingArgs) error {
	stage, err := m.stage(args.Stage)
	if err != nil {
		return err
	}
	if stage.Kind != LandStage {
		return refusal.New(refusal.WrongState, "%s is not of the kind land", stage.name())
	}
	switch args.Step {
	case StepResume:
		m.resume(stage, args)
	case StepMerged:
		err = m.noteMerge(stage, args)
	case StepSettled:
		m.settle(stage, args)
	default:
		err = m.landAsHolder(stage, args)
		if err == nil && stage.Status == Blocked && len(m.entries) > 0 {
			// The step has ended the claim with a question, so no later move will carry its usage.
			m.addUsage(m.entries[0], args)
		}
	}
	if err == nil {
		m.updateTaskState()
	}
	return err
}

func (m *Move) landAsHolder(stage *Stage, args *LandingArgs) error {
	receipt := m.landingReceipt(args)
	state := stage.Landing
	if stage.hasReceipt(receipt) {
		return nil
	}
	if stage.hasReceipt(m.holdReceipt(args)) {
		return refuseFlagged(m.Task)
	}
	if err := cmp.Or(m.checkHolder(stage, args.Claim), stage.requireStatus("landed", InProgress)); err != nil {
		return err
	}
	// The steps candidate, not_pushed and flags leave no receipt. Making one twice is harmless, whereas passing over one could hide a push or a flag.
	switch {
	case args.Step == StepCandidate:
		return m.recordCandidate(stage, args)
	case args.Step == StepNotPushed:
		m.noteNotPushed(stage, args)
		return nil
	case state.Pushing && args.Step != StepLanded:
		return refuseWhilePushing(m.Task)
	case args.Step == StepFlags:
		return m.judgeFlags(stage, args)
	case args.Step == StepInBase:
		if err := m.mayFinishInBase(stage, args); err != nil {
			return err
		}
	}

	stage.addReceipt(receipt)
	switch args.Step {
	case StepRevert:
		return m.recordRevert(stage, args)
	case StepLanded:
		i := slices.IndexFunc(state.Candidates, func(c Candidate) bool { return c.Commit == args.Commit })
		if i < 0 {
			return refusal.OfField(refusal.Invalid, "commit", "was never recorded as a candidate")
		}
		m.finishLanding(stage, state.Candidates[i].Branch, args)
	case StepInBase:
		m.finishLanding(stage, m.Task.BaseBranch(m.Project), args)
	case StepRepair:
		m.startRepair(stage, args)
	case StepBaseFails:
		entry := m.waitForBase(stage, BaseFailure{Commit: args.Commit, Branch: args.Branch, Checks: args.Checks})
		m.noteStep(entry, args)
	case StepProposed:
		return m.notePullRequest(stage, args)
	case StepClosed:
		if state.PullRequest == nil {
			return refusal.New(refusal.WrongState, "%s has no pull request", stage.name())
		}
		m.askWhetherToLand(stage, fmt.Sprintf("Pull request #%d was closed without being merged.", state.PullRequest.Number))
	}
	return nil
}

// judgeFlags takes the flags that a lander has found, and holds the task if a person has yet to accept one.
func (m *Move) judgeFlags(stage *Stage, args *LandingArgs) error {
	if err := stage.checkNoRepair(); err != nil {
		return err
	}
	stage.takeFoundFlags(args.Flags)
	return m.holdIfFlagged(stage, args)
}

// mayFinishInBase guards the step in_base. The task's flags stay as they are, or whoever put flagged work on the base would be past the guard.
func (m *Move) mayFinishInBase(stage *Stage, args *LandingArgs) error {
	if err := stage.checkNoRepair(); err != nil {
		return err
	}
	stage.Flags.Empty = stage.Flags.Empty || hasFlag(args.Flags, flags.Empty)
	return m.holdIfFlagged(stage, args)
}

// noteStep completes a step's journal entry.
func (m *Move) noteStep(entry *Entry, args *LandingArgs) {
	entry.Body = strings.TrimSpace(entry.Body + "\n\n" + args.Detail)
	entry.Meta.Step = args.Step
	entry.Meta.URL = args.URL
	entry.Meta.Checks = args.Checks
	m.addUsage(entry, args)
}

// checkMayPublish refuses to put a commit on the base or into a pull request unless the policy asked for that, no repair is
// unaccepted, and every check has passed.
func (s *Stage) checkMayPublish(mode LandingMode, results []CheckResult) error {
	missing := withoutPass(s.Checks, results)
	switch {
	case s.Landing.Mode != mode:
		return refusal.New(refusal.WrongState, "%s lands by %s", s.name(), s.Landing.Mode)
	case s.Landing.Revert != nil && s.Landing.Approved.Head == "":
		return refusal.New(refusal.WrongState, "%s reverts a task, so the step revert has to record its commit first", s.name())
	case s.Landing.Repair != nil:
		return s.checkNoRepair()
	case len(missing) > 0:
		return refusal.New(refusal.ChecksFailed, "landing needs a passing result in checks for: %s", strings.Join(missing, ", "))
	default:
		return nil
	}
}

// checkNoRepair refuses a stage whose repair has not been accepted.
func (s *Stage) checkNoRepair() error {
	if s.Landing.Repair != nil {
		return refusal.New(refusal.WrongState, "the repair of %s has to be reported and accepted first", s.name())
	}
	return nil
}

func (m *Move) recordCandidate(stage *Stage, args *LandingArgs) error {
	state := stage.Landing
	candidate := Candidate{Commit: args.Commit, Branch: args.Branch}
	if state.Pushing && state.newestCandidate() == candidate {
		return nil
	}
	if state.Pushing {
		return refuseWhilePushing(m.Task)
	}
	if err := stage.checkMayPublish(LandByMerge, args.Checks); err != nil {
		return err
	}
	if base := m.Task.BaseBranch(m.Project); base != args.Branch {
		return refusal.New(refusal.Conflict, "task %s now lands on %s, not on %s", m.Task.Ref, base, args.Branch)
	}
	asked := m.askIfMayNotLand(stage)
	if asked {
		return nil
	}
	stage.takeFoundFlags(args.Flags)
	if err := m.holdIfFlagged(stage, args); err != nil {
		return err
	}
	state.Candidates = newest(appendCopy(state.Candidates, candidate), maxCandidates)
	state.Pushing = true
	stage.CheckResults = args.Checks
	m.leaveBaseWait(stage, args.Checks)
	passed := "passed the checks"
	if args.Tip != "" && args.Tip != args.Commit {
		passed = fmt.Sprintf("is in a batch whose last commit, %s, passed the checks", shortID(args.Tip))
	}
	entry := m.addEntry(m.Actor, stage, KindLanding, fmt.Sprintf("Commit %s %s, and goes onto %s next.", shortID(args.Commit), passed, args.Branch))
	m.noteStep(entry, args)
	return nil
}

func (s *LandingState) newestCandidate() Candidate { return s.Candidates[len(s.Candidates)-1] }

// noteNotPushed ends the push of the candidate that args names. It does nothing for an earlier one, so a late repeat cannot hide a later push.
func (m *Move) noteNotPushed(stage *Stage, args *LandingArgs) {
	if stage.Landing.Pushing && stage.Landing.newestCandidate().Commit == args.Commit {
		entry := m.addEntry(m.Actor, stage, KindLanding, fmt.Sprintf("Commit %s did not reach the base.", shortID(args.Commit)))
		m.noteStep(entry, args)
		m.endPush(stage)
	}
}

// finishLanding closes the stage with the task's commit on the base, which dependent tasks then build on.
func (m *Move) finishLanding(stage *Stage, base string, args *LandingArgs) {
	state := stage.Landing
	base = cmp.Or(args.Branch, base)
	stage.Commit = &Commit{Branch: base, Head: args.Commit, Base: args.Commit}
	stage.ResultRef = stage.Commit.resultRef()
	stage.RemarksOpen = false
	state.CommitURL = args.URL
	state.Remark = texts.Excerpt(args.Detail, MaxSummaryChars)
	state.Pushing = false
	state.Suspended = false
	state.Repair = nil

	entry := m.setStatus(m.Actor, stage, Done, KindLanded, fmt.Sprintf("Landed on %s as %s.", base, shortID(args.Commit)))
	entry.Meta.ResultRef = stage.ResultRef
	entry.Meta.Commit = stage.Commit
	m.noteStep(entry, args)
	m.dropDeferredMove(stage)
}

// notePullRequest records the pull request, and keeps the stage out of the queue until [StepResume]. The head that it has proposed before needs no new check results.
func (m *Move) notePullRequest(stage *Stage, args *LandingArgs) error {
	state := stage.Landing
	results := args.Checks
	if state.PullRequest != nil && state.PullRequest.Head == args.Commit {
		results = mergeResults(stage.CheckResults, results)
	}
	if err := stage.checkMayPublish(LandByPullRequest, results); err != nil {
		return err
	}
	state.PullRequest = &PullRequest{Number: args.PullRequest, URL: args.URL, Head: args.Commit, Reran: args.Reran}
	state.Reopen = false
	stage.takeFoundFlags(args.Flags)
	stage.CheckResults = results
	state.Suspended = true
	stage.Setbacks.resetStreaks()
	m.leaveBaseWait(stage, results)
	entry := m.setStatus(m.Actor, stage, Pending, KindLanding, fmt.Sprintf("Pull request #%d proposes commit %s.", args.PullRequest, shortID(args.Commit)))
	m.noteStep(entry, args)
	return nil
}

// resume offers a suspended stage again, and does nothing to any other. Its next holder decides what the change means.
func (m *Move) resume(stage *Stage, args *LandingArgs) {
	if stage.Status == Pending && stage.suspended() {
		entry := m.tryAgain(m.Actor, stage, KindLanding, "")
		m.noteStep(entry, args)
	}
}

// noteMerge lands a task whose pull request was merged, whoever holds its stage. A repair under way is left out, and so needs no verdict.
func (m *Move) noteMerge(stage *Stage, args *LandingArgs) error {
	switch {
	case stage.Status == Done:
	case stage.Landing.PullRequest == nil:
		return refusal.New(refusal.WrongState, "%s has no pull request", stage.name())
	case stage.Status == Blocked || stage.Status == Cancelled:
		return refusal.New(refusal.WrongState, "%s is %s", stage.name(), stage.Status)
	default:
		m.finishLanding(stage, m.Task.BaseBranch(m.Project), args)
	}
	return nil
}

// settle ends the watch on a cancelled landing, and does nothing to any other.
func (m *Move) settle(stage *Stage, args *LandingArgs) {
	if stage.Status == Cancelled && stage.Watched() {
		stage.Landing.Settled = true
		entry := m.addEntry(m.Actor, stage, KindLanding, "")
		m.noteStep(entry, args)
	}
}
