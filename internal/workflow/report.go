package workflow

import (
	"cmp"

	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
)

// Report ends the claim and puts the stage up for review. Unfinished work goes straight to a person.
func (m *Move) Report(args *DetailedReportArgs) error {
	stage, err := m.stage(args.Stage)
	if err != nil {
		return err
	}
	receipt := m.reportReceipt(&args.ReportArgs)
	if stage.hasReceipt(receipt) {
		return nil
	}
	if err := m.checkHolder(stage, args.Claim); err != nil {
		if refusal.ReasonOf(err) == refusal.ClaimLost && stage.hasReceipt(m.claimReceipt(args.Claim)) {
			return m.keepLateReport(stage, args)
		}
		return err
	}
	if err := stage.requireStatus("reported", InProgress); err != nil {
		return err
	}
	if args.ByDryRun {
		if err := stage.checkDryReport(stage.ReportAttempt > 0); err != nil {
			return err
		}
	}

	switch stage.Kind {
	case PlanStage:
		return refusal.New(refusal.WrongState, "%s takes a plan and no report; send it to POST /tasks/%d/planned", stage.name(), m.Task.ID)
	case LandStage:
		if err := stage.takeRepair(args); err != nil {
			return err
		}
	case WorkStage:
		if err := m.checkNamesCommit(stage, args); err != nil {
			return err
		}
		stage.CommitMessage = args.CommitMessage
	}

	stage.addReceipt(receipt)
	m.leaveBaseWait(stage, args.Checks)
	stage.Report = args.Report
	stage.DryRun = args.ByDryRun
	stage.Diffs = args.diffs()
	stage.CheckResults = args.Checks
	stage.ResultRef = cmp.Or(args.ResultRef, args.Commit.resultRef())
	stage.Commit = args.Commit
	stage.ReportAttempt = stage.Attempt
	stage.ReportedAt = &m.Now
	stage.Authors = stage.Workers
	stage.RemarksOpen = false
	stage.RollbackNote = ""
	stage.ChangesSince = args.ChangesSince
	stage.takeReportedFlags(args)
	stage.Setbacks.resetStreaks()
	entry := m.setStatus(m.Actor, stage, Review, KindReport, stage.Report)
	stage.PassedToPerson = stage.Left != ""
	entry.Meta.Left = stage.Left
	entry.Meta.ResultRef = stage.ResultRef
	entry.Meta.Commit = args.Commit
	entry.Meta.Checks = args.Checks
	entry.Meta.Notes = args.Notes
	entry.Meta.Replies = args.Replies
	m.addUsage(entry, args)
	m.updateTaskState()
	return nil
}

// keepLateReport saves the report of a holder whose claim has ended as a comment, and returns the refusal.
func (m *Move) keepLateReport(stage *Stage, args *DetailedReportArgs) error {
	if receipt := m.lateReportReceipt(&args.ReportArgs); !stage.hasReceipt(receipt) {
		stage.addReceipt(receipt)
		entry := m.addEntry(m.Actor, stage, KindComment, args.Report)
		entry.Meta.Late = true
		entry.Meta.ResultRef = args.ResultRef
		entry.Meta.Commit = args.Commit
		entry.Meta.Left = texts.CutMiddle(args.left(), maxFlagDetailBytes)
		m.keptAfterRefusal = true
	}
	return refusal.New(refusal.ClaimLost, "your claim on %s has ended; the text of your report is kept as a comment in the journal", stage.name())
}
