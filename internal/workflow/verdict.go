package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/support/refusal"
)

// Accept finishes the stage and opens the next, or finishes the task. A land stage returns to the queue, to be landed.
// Where a person has the last word, anyone else's accept only passes the stage to one.
func (m *Move) Accept(args *AcceptArgs) error {
	stage, err := m.stage(args.Stage)
	if err != nil {
		return err
	}
	receipt := m.verdictReceipt(KindAccept, &args.Verdict, args.Note)
	if stage.hasReceipt(receipt) && m.acceptStands(stage, args.Attempt) {
		return nil
	}
	if err := cmp.Or(m.mayAccept(stage, args.Attempt), stage.checkQuestion(args.Question), stage.checkDryVerdict(&args.Verdict)); err != nil {
		return err
	}
	var notRun []string
	if !stage.HeldForFlags() {
		notRun = withoutPass(m.checksToAccept(stage, args.Checks), args.Checks)
	}
	if len(notRun) > 0 && !m.Actor.IsPerson() {
		return refusal.New(refusal.ChecksFailed, "accepting %s needs a passing result in checks for: %s", stage.name(), strings.Join(notRun, ", "))
	}
	m.updateFlags()
	var accepted []flags.Flag
	if m.MayDecideForPeople() {
		accepted, err = m.acceptFlags(stage, args)
		if err != nil {
			return err
		}
	}

	// A person's accept may rest on the results that came with the report, or on none.
	unchecked := withoutPass(notRun, mergeResults(stage.CheckResults, args.Checks))
	trusted := slices.DeleteFunc(notRun, func(name string) bool { return slices.Contains(unchecked, name) })
	body := stage.acceptText(args.Note, trusted, unchecked)

	stage.addReceipt(receipt)
	m.leaveBaseWait(stage, args.Checks)
	entry := m.applyAccept(stage, &args.Verdict, body)
	entry.Meta.Unchecked = unchecked
	entry.Meta.Trusted = trusted
	entry.Meta.Flags = withoutExcerpts(accepted)
	m.passOnRemarks(entry, stage, args.LineRemarks)
	m.updateTaskState()
	return nil
}

// acceptStands reports whether an accept that the actor has made of this attempt still counts. One that a rollback or a send-back
// has undone is no retry: answering it with a success would hide that it does not stand.
func (m *Move) acceptStands(stage *Stage, attempt int) bool {
	switch {
	case stage.PassedToPerson && attempt == stage.Attempt:
		// The policy may have let them decide since they passed it on.
		return !m.MayDecideForPeople()
	case stage.Kind == LandStage:
		return stage.Status != Cancelled
	default:
		return stage.Status == Done && attempt >= stage.ReportAttempt
	}
}

// applyAccept makes an accept whose guards have passed, and returns the journal entry.
func (m *Move) applyAccept(stage *Stage, verdict *Verdict, body string) *Entry {
	if m.endsWithPerson(stage) && !m.MayDecideForPeople() {
		return m.passToPerson(stage, verdict, body)
	}
	stage.RemarksOpen = false
	stage.PersonAccepted = m.Actor.IsPerson()
	if stage.Kind != LandStage {
		return m.applyVerdict(stage, verdict, Done, KindAccept, body)
	}
	entry := m.applyVerdict(stage, verdict, Ready, KindAccept, body)
	stage.approveLanding()
	return entry
}

// acceptText returns an accept's note, followed by the checks that its judge took on trust or did without.
func (s *Stage) acceptText(note string, trusted, unchecked []string) string {
	if len(trusted) == 0 && len(unchecked) == 0 {
		return note
	}
	text := note
	if len(trusted) > 0 {
		text += fmt.Sprintf("\n\nAccepted on the passing results that %s reported for these checks: %s", s.resultsSource(), strings.Join(trusted, ", "))
	}
	if len(unchecked) > 0 {
		text += "\n\nAccepted without a passing result for these checks: " + strings.Join(unchecked, ", ")
	}
	return strings.TrimSpace(text)
}

// resultsSource says whose the stage's check results are. After a send-back they can be its reviewer's as well as its worker's.
func (s *Stage) resultsSource() string {
	if s.Status == Review {
		return "the worker " + s.Assignee
	}
	return fmt.Sprint("the worker and the reviewer of attempt ", s.ReportAttempt)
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
	if err := cmp.Or(m.mayJudge(stage, args.Attempt), stage.checkDryVerdict(&args.Verdict)); err != nil {
		return err
	}
	stage.addReceipt(receipt)
	m.sendBackAsJudge(stage, args)
	m.updateTaskState()
	return nil
}

// sendBackAsJudge makes a send-back whose guards have passed.
func (m *Move) sendBackAsJudge(stage *Stage, args *ReworkArgs) {
	held := stage.HeldForFlags()
	entry := m.applyVerdict(stage, &args.Verdict, Rework, KindRework, args.Remarks)
	if held {
		stage.Landing.Repair = repairOfFlags(m.Task.OpenFlags())
		stage.Landing.Repairs = 0
		entry.Meta.Cause = CauseFlags
	}
	stage.sendBack(entry.Body)
	if !m.Actor.IsPerson() {
		m.countSetback(stage, &stage.Setbacks.SendBacks, LimitSendBacks, "Agents have sent this stage back %s.")
	}
}

// applyVerdict gives the stage the status that a verdict calls for, and returns the journal entry.
func (m *Move) applyVerdict(stage *Stage, verdict *Verdict, to StageStatus, kind EntryKind, body string) *Entry {
	entry := m.setStatus(m.Actor, stage, to, kind, verdict.WrittenAfter(body))
	m.noteVerdict(entry, stage, verdict, body)
	return entry
}

// noteVerdict does what all verdicts share, and completes the journal entry.
func (m *Move) noteVerdict(entry *Entry, stage *Stage, verdict *Verdict, body string) {
	stage.Setbacks.resetStreaks()
	stage.CheckResults = mergeResults(stage.CheckResults, verdict.Checks)
	entry.Meta.Judge = m.Actor.Owner
	if entry.Body != body {
		entry.Meta.Findings = verdict.Findings
		entry.Meta.ProseBytes = len(body)
	}
	// A landing that is held for its flags has no report of its own.
	if stage.hasReportToAccept() {
		entry.Meta.Attempt = stage.ReportAttempt
		entry.Meta.ResultRef = stage.ResultRef
	}
	entry.Meta.Checks = verdict.Checks
	entry.Meta.Notes = verdict.Notes
	m.addUsage(entry, verdict)
}

// sendBack starts the stage's next attempt, with remarks for its worker.
func (s *Stage) sendBack(remarks string) {
	s.nextAttempt()
	s.ReworkRemarks = remarks
	s.RemarksOpen = true
}

func (s *Stage) nextAttempt() {
	s.Attempt++
	s.Workers = nil
	s.BaseWait = nil
}

// mayAccept guards an accept. Beside a stage in review, a person may accept a blocked one that has a report.
func (m *Move) mayAccept(stage *Stage, attempt int) error {
	if stage.Status != Blocked || !stage.hasReportToAccept() {
		return m.mayJudge(stage, attempt)
	}
	return cmp.Or(
		m.checkLastWord(stage, "accept"),
		stage.checkAttempt("verdict", attempt),
		m.Actor.RequirePerson("accept a blocked stage"),
		m.checkIndependent(stage),
	)
}

// mayJudge guards a verdict on a stage in review.
func (m *Move) mayJudge(stage *Stage, attempt int) error {
	err := cmp.Or(m.checkHumanStage(stage, "judge"), stage.checkAttempt("verdict", attempt), stage.requireStatus("judged", Review))
	if err != nil {
		return err
	}
	if m.Task.WaitingReason == WaitReviewFailed {
		if err := m.Actor.RequirePerson("judge a stage that agents have kept failing to review"); err != nil {
			return err
		}
	}
	return m.checkIndependent(stage)
}

// checkIndependent refuses an actor who worked on the attempt, unless they are a person acting directly.
func (m *Move) checkIndependent(stage *Stage) error {
	author := IdentityOf(m.Actor).under(m.Project.Policy)
	if !m.Actor.IsDirect() && (slices.Contains(stage.Authors, author) || slices.Contains(stage.Workers, author)) {
		return refuseOwnWork(stage)
	}
	return nil
}

func refuseOwnWork(stage *Stage) error {
	return refusal.New(refusal.OwnWork, "you worked on this attempt of %s, so someone else has to judge it", stage.name())
}

// withoutPass returns the required checks that have no result, or any failing one.
func withoutPass(required []string, results []CheckResult) []string {
	var missing []string
	for _, name := range required {
		passed, failed := false, false
		for _, result := range results {
			if strings.EqualFold(result.Name, name) {
				passed = passed || result.Passed
				failed = failed || !result.Passed
			}
		}
		if !passed || failed {
			missing = append(missing, name)
		}
	}
	return missing
}

// mergeResults returns the newer results for one commit, after those older ones that they do not replace. A check stays flaky
// although it has passed at once since.
func mergeResults(older, newer []CheckResult) []CheckResult {
	newer = slices.Clone(newer)
	var kept []CheckResult
	for _, old := range older {
		i := slices.IndexFunc(newer, func(result CheckResult) bool { return strings.EqualFold(result.Name, old.Name) })
		if i < 0 {
			kept = append(kept, old)
		} else if old.Flaky && newer[i].Passed {
			newer[i].Flaky = true
		}
	}
	return append(kept, newer...)
}
