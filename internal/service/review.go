package service

import (
	"context"
	"slices"

	"github.com/batonqueue/baton/internal/diff"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// Diff returns one of the diffs of a stage's report, or one file of it.
func (s *Service) Diff(ctx context.Context, actor access.Actor, args *workflow.DiffArgs) (workflow.DiffResult, error) {
	var whole *workflow.File
	result, err := readOutline(ctx, s, actor, args, &args.OnTask, func(tx *store.Tx, loaded *store.Loaded) (result workflow.DiffResult, err error) {
		stage, err := loaded.Task.StageToDiff(args)
		if err != nil {
			return result, err
		}
		diffs, err := reportDiffs(tx, loaded.Move(actor), stage, args.Since)
		if err != nil {
			return result, err
		}
		result, err = diffs.Diff(args.View)
		if err != nil || args.Path == "" {
			return result, err
		}
		result.Changes = result.Only(args.Path)
		if len(result.Files) == 0 {
			return result, refusal.Missing("changed file", args.Path)
		}
		if result.IsCut() {
			whole, err = tx.FindFile(loaded.Task, stage.ID, stage.ReportAttempt, workflow.WholeDiffPath(result.View, result.Since))
		}
		return result, err
	})
	if err != nil || whole == nil {
		return result, err
	}
	return result, s.completeDiff(ctx, actor, &result.Changes, whole.ID)
}

// completeDiff gives the diff of one file, which is cut, the text that an output has of it.
func (s *Service) completeDiff(ctx context.Context, actor access.Actor, changes *diff.Changes, output int64) error {
	content, err := s.OpenFile(ctx, actor, &workflow.GetFileArgs{OnFile: workflow.OnFile{File: output}})
	if err != nil {
		return err
	}
	defer content.Close()
	release, err := s.ReserveMemory(ctx, actor, forFiles, int(min(content.File.Bytes, diff.MaxWholeFileBytes)))
	if err != nil {
		return err
	}
	defer release()
	text, isCut, err := diff.ReadFile(content, changes.Files[0].Path)
	if err == nil && text != "" {
		changes.Diff = text
		changes.Files[0].Cut = isCut
	}
	return err
}

// followRemarks returns the remarks on lines among a stage's earlier remarks, each with what its report has made of it.
func followRemarks(tx *store.Tx, task *workflow.Task, stage *workflow.Stage, remarks []workflow.Entry) (followed []workflow.EarlierRemark, err error) {
	remarks = slices.DeleteFunc(slices.Clone(remarks), func(entry workflow.Entry) bool {
		return len(entry.Meta.LineRemarks) == 0 || entry.Meta.Attempt >= stage.ReportAttempt
	})
	if len(remarks) == 0 {
		return nil, nil
	}
	reports, err := tx.ReportsAfter(task, stage.ID, remarks[len(remarks)-1].ID)
	if err != nil {
		return nil, err
	}
	for _, entry := range remarks {
		since, err := tx.ChangesSince(stage.ID, entry.Meta.Attempt)
		if err != nil {
			return nil, err
		}
		followed = append(followed, workflow.FollowRemarks(entry, reports, since)...)
	}
	return followed, nil
}

// reportDiffs loads the diffs of a stage's report. since is the attempt to compare it with, or 0 for the one that the actor last judged.
func reportDiffs(tx *store.Tx, reader *workflow.Move, stage *workflow.Stage, since int) (*workflow.ReportDiffs, error) {
	task := reader.Task
	stored, err := tx.Diffs(stage.ID)
	if err != nil {
		return nil, err
	}
	own := diff.Changes{Diff: stored.Diff, Files: stored.Files}
	diffs := &workflow.ReportDiffs{Stage: stage, Own: own, Whole: stored.TaskChanges, Judged: since, BaseBranch: task.BaseBranch(reader.Project)}
	if since == 0 && stage.ReportAttempt > 1 {
		if diffs.Judged, err = tx.LastJudgedAttempt(task, stage, reader.Actor); err != nil {
			return nil, err
		}
	}
	if diffs.Judged != 0 {
		if diffs.Since, err = tx.ChangesSince(stage.ID, diffs.Judged); err != nil {
			return nil, err
		}
	}
	if diffs.Whole == nil {
		earlier, err := tx.EarlierTaskChanges(task, stage)
		if err != nil {
			return nil, err
		}
		diffs.InferWhole(earlier)
	}
	return diffs, nil
}

// Evidence is what a person judges by, beside the task itself.
type Evidence struct {
	// Diffs has those of the stage that waits for a decision, of the opened one, and of the last report of a task with flags, by the stage's id.
	Diffs map[int64]*workflow.ReportDiffs
	// Accepts are the newest accepts that have criteria, and that of the opened stage.
	Accepts []workflow.Entry
	// Failures are the failed claims and expired leases that have brought the current stage to a person, newest first.
	Failures []workflow.Entry
}

const (
	shownAccepts  = 5
	shownFailures = 5
)

func readEvidence(tx *store.Tx, reader *workflow.Move, opened int64) (evidence Evidence, err error) {
	task := reader.Task
	current := task.Current()
	undecided := current != nil && (current.Status == workflow.Review || current.Status == workflow.Blocked)
	evidence.Diffs = map[int64]*workflow.ReportDiffs{}
	var flagged *workflow.Stage
	if len(task.Flags) > 0 {
		flagged = task.LastReported()
	}
	for _, stage := range task.Stages {
		if stage.ReportAttempt > 0 && (undecided && stage == current || stage.ID == opened || stage == flagged) {
			if evidence.Diffs[stage.ID], err = reportDiffs(tx, reader, stage, 0); err != nil {
				return evidence, err
			}
		}
	}
	if undecided {
		if evidence.Accepts, err = tx.AcceptsWithCriteria(task, 0, shownAccepts); err != nil {
			return evidence, err
		}
		if evidence.Failures, err = tx.NewestFailures(task, current.ID, shownFailures); err != nil {
			return evidence, err
		}
	}
	isOfOpened := func(accept workflow.Entry) bool { return *accept.StageID == opened }
	if opened == 0 || slices.ContainsFunc(evidence.Accepts, isOfOpened) {
		return evidence, nil
	}
	own, err := tx.AcceptsWithCriteria(task, opened, 1)
	evidence.Accepts = append(evidence.Accepts, own...)
	return evidence, err
}

// judge is [stageResult] for a verdict. It first looks up the code of each remark on a line that came without it.
func judge[A workflow.StageRequest](
	ctx context.Context, s *Service, actor access.Actor, args A, findings *workflow.Findings, decide func(*workflow.Move, A) error,
) (workflow.StageResult, error) {
	if findings.LacksCode() {
		// The move refuses the verdict if the report is replaced meanwhile.
		diffs, err := store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, _ access.Actor) (workflow.Diffs, error) {
			loaded, err := visible(actor, store.TargetOfStage(args.StageRef()), tx.Task)
			if err != nil {
				return workflow.Diffs{}, err
			}
			stage, err := loaded.Task.NamedStage(args.StageRef())
			if err != nil {
				return workflow.Diffs{}, err
			}
			return tx.Diffs(stage.ID)
		})
		if err != nil {
			return workflow.StageResult{}, err
		}
		findings.QuoteCode(diff.Changes{Diff: diffs.Diff})
		if diffs.TaskChanges != nil {
			findings.QuoteCode(*diffs.TaskChanges)
		}
	}
	return stageResult(ctx, s, actor, args, decide)
}
