package workflow

import (
	"cmp"
	"slices"
	"strings"
)

// Accept finishes the stage and opens the next, or finishes the task.
func (m *Move) Accept(args *AcceptArgs) error {
	stage, err := m.stage(args.Stage)
	if err != nil {
		return err
	}
	receipt := m.verdictReceipt(KindAccept, &args.Verdict, args.Note)
	if stage.hasReceipt(receipt) {
		return nil
	}
	if err := m.mayAccept(stage, args.Attempt); err != nil {
		return err
	}
	unchecked := withoutPass(stage.Checks, args.Checks)
	if len(unchecked) > 0 && !m.Actor.IsPerson() {
		return Refuse(ChecksFailed, "accepting %s needs a passing result in checks for: %s", stage.name(), strings.Join(unchecked, ", "))
	}

	body := args.Note
	if len(unchecked) > 0 {
		body = strings.TrimSpace(body + "\n\nAccepted without the reviewer's passing result for these checks: " + strings.Join(unchecked, ", "))
	}
	stage.RemarksOpen = false
	m.applyVerdict(stage, &args.Verdict, receipt, Done, KindAccept, body).Meta.Unchecked = unchecked
	m.updateTaskState()
	return nil
}

// Rework sends the stage back for another attempt.
func (m *Move) Rework(args *ReworkArgs) error {
	stage, err := m.stage(args.Stage)
	if err != nil {
		return err
	}
	receipt := m.verdictReceipt(KindRework, &args.Verdict, args.Remarks)
	if stage.hasReceipt(receipt) {
		return nil
	}
	if err := m.mayJudge(stage, args.Attempt); err != nil {
		return err
	}
	m.applyVerdict(stage, &args.Verdict, receipt, Rework, KindRework, args.Remarks)
	stage.sendBack(args.Remarks)
	if !m.Actor.IsPerson() {
		m.countSetback(stage, &stage.Setbacks.SendBacks, LimitSendBacks, "Agents have sent this stage back %s.")
	}
	m.updateTaskState()
	return nil
}

// applyVerdict does what an accept and a send-back share, and returns the journal entry.
func (m *Move) applyVerdict(stage *Stage, verdict *Verdict, receipt Receipt, to StageStatus, kind EntryKind, body string) *Entry {
	stage.addReceipt(receipt)
	stage.Setbacks.resetStreaks()
	stage.CheckResults = mergeResults(stage.CheckResults, verdict.Checks)
	entry := m.setStatus(m.Actor, stage, to, kind, body)
	entry.Meta.Attempt, entry.Meta.ResultRef, entry.Meta.Checks = stage.ReportAttempt, stage.ResultRef, verdict.Checks
	m.addUsage(entry, verdict.Usage)
	return entry
}

// sendBack starts the stage's next attempt, with remarks for its worker.
func (s *Stage) sendBack(remarks string) {
	s.nextAttempt()
	s.ReworkRemarks, s.RemarksOpen = remarks, true
}

func (s *Stage) nextAttempt() {
	s.Attempt++
	s.Workers = nil
}

// mayAccept guards an accept. Beside a stage in review, a person may accept a blocked one that has a report.
func (m *Move) mayAccept(stage *Stage, attempt int) error {
	if stage.Status != Blocked || stage.ReportAttempt == 0 {
		return m.mayJudge(stage, attempt)
	}
	// A blocked stage's report is from an earlier attempt, and a person may name either.
	if m.Actor.IsPerson() && attempt == stage.ReportAttempt {
		attempt = stage.Attempt
	}
	return cmp.Or(
		m.checkHumanStage(stage, "accept"),
		stage.checkAttempt(attempt),
		m.Actor.requirePerson("accept a blocked stage"),
		m.checkIndependent(stage),
	)
}

// mayJudge guards a verdict on a stage in review.
func (m *Move) mayJudge(stage *Stage, attempt int) error {
	return cmp.Or(
		m.checkHumanStage(stage, "judge"),
		stage.checkAttempt(attempt),
		stage.requireStatus("judged", Review),
		m.checkIndependent(stage),
	)
}

// checkHumanStage refuses an actor who may not decide the stage, if it is a human one.
func (m *Move) checkHumanStage(stage *Stage, verb string) error {
	if stage.ReviewMode != Human {
		return nil
	}
	return m.Actor.requireHumanReviewer(m.Project.Policy, verb+" a human stage")
}

func (s *Stage) checkAttempt(attempt int) error {
	if attempt != s.Attempt {
		return Refuse(StaleAttempt, "the verdict is for attempt %d, but %s is at attempt %d", attempt, s.name(), s.Attempt)
	}
	return nil
}

// checkIndependent refuses an actor who worked on the attempt, unless they are a person acting directly.
// The query LockNextReview filters by the same identities, and a test in store holds the two together.
func (m *Move) checkIndependent(stage *Stage) error {
	identity := m.Actor.Identity()
	author := identity.Owner
	if m.Project.Policy.Independence == IndependenceAgent {
		author = identity.Named
	}
	if !m.Actor.IsDirect() && (slices.Contains(stage.Authors, author) || slices.Contains(stage.Workers, author)) {
		return Refuse(OwnWork, "you worked on this attempt of %s, so someone else has to judge it", stage.name())
	}
	return nil
}

// withoutPass returns the required checks that have no result, or any failing one.
func withoutPass(required []string, results []CheckResult) []string {
	var missing []string
	for _, name := range required {
		passed, failed := false, false
		for _, result := range results {
			if strings.EqualFold(result.Name, name) {
				passed, failed = passed || result.Passed, failed || !result.Passed
			}
		}
		if !passed || failed {
			missing = append(missing, name)
		}
	}
	return missing
}

// mergeResults returns the newer results, after those older ones that they do not replace.
func mergeResults(older, newer []CheckResult) []CheckResult {
	kept := slices.DeleteFunc(slices.Clone(older), func(old CheckResult) bool {
		return slices.ContainsFunc(newer, func(result CheckResult) bool { return strings.EqualFold(result.Name, old.Name) })
	})
	return append(kept, newer...)
}
