package runner

import (
	"fmt"
	"time"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/workflow"
)

// stageHistory is what the runner needs to know about a stage's earlier runs.
type stageHistory struct {
	// round, withdrawn, bases and choices are those of a [git.WorkRequest].
	round     string
	withdrawn []string
	bases     []string
	choices   map[string]git.Choice
	// judged are the attempts that the next report is compared with.
	judged []judgedAttempt
	// LastFailure is why the last run failed, if it did.
	LastFailure string
	// Replies are those of the stage's last report.
	Replies []workflow.Reply
}

// stageHistoryOf reads the history of the claimed stage from its task's journal.
func stageHistoryOf(pack *workflow.Package, journal []workflow.Entry) stageHistory {
	history := stageHistory{
		withdrawn: withdrawnHeads(journal),
		choices:   map[string]git.Choice{},
		judged:    judgedAttempts(pack.Stage.ID, journal),
	}
	roundStart := pack.Task.CreatedAt
	for _, entry := range journal {
		if entry.StageID == nil {
			continue
		}
		if entry.Meta.Commit != nil {
			history.bases = append(history.bases, entry.Meta.Commit.Base)
		}
		history.noteChoice(entry)
		if *entry.StageID != pack.Stage.ID {
			continue
		}
		if entry.Kind == workflow.KindReport {
			history.Replies = entry.Meta.Replies
		}
		switch {
		case entry.Kind == workflow.KindRollback:
			roundStart = entry.CreatedAt
			history.LastFailure = ""
			history.forgetChoicesToKeep()
		case entry.Meta.From == workflow.InProgress && entry.Meta.Failed:
			history.LastFailure = entry.Body
		case entry.Meta.From == workflow.InProgress:
			history.LastFailure = ""
		}
	}
	history.round = fmt.Sprintf("stage %d since %s", pack.Stage.ID, roundStart.UTC().Format(time.RFC3339Nano))
	if pack.Stage.Kind == workflow.LandStage {
		// Each repair of a landing is a round of its own.
		history.round += fmt.Sprintf(" after %.12s", pack.StartCommit)
	}
	return history
}

// withdrawnHeads returns the heads of the task's reports that changed something, and whose stages were then rolled back or cancelled.
func withdrawnHeads(journal []workflow.Entry) (withdrawn []string) {
	reported := map[int64][]string{}
	for _, entry := range journal {
		if entry.StageID == nil {
			continue
		}
		stage := *entry.StageID
		commit := entry.Meta.Commit
		switch {
		case entry.Kind == workflow.KindReport && commit != nil && commit.Head != commit.Start:
			reported[stage] = append(reported[stage], commit.Head)
		case entry.Kind == workflow.KindRollback || entry.Kind == workflow.KindCancel:
			withdrawn = append(withdrawn, reported[stage]...)
			delete(reported, stage)
		}
	}
	return withdrawn
}

// noteChoice records an entry if it is a person's answer with a choice about commits.
func (h stageHistory) noteChoice(entry workflow.Entry) {
	if tip, choice := choiceIn(entry.Body); choice != 0 && entry.Kind == workflow.KindUnblock {
		h.choices[tip] = choice
	}
}

// forgetChoicesToKeep drops the choices that kept commits. After a rollback those commits may rest on withdrawn work, so a person is asked again.
func (h stageHistory) forgetChoicesToKeep() {
	for tip, choice := range h.choices {
		if choice != git.LeaveThemOut {
			delete(h.choices, tip)
		}
	}
}
