package runner

import (
	"context"
	"slices"

	"github.com/batonqueue/baton/internal/diff"
	"github.com/batonqueue/baton/internal/workflow"
)

// uploadWholeDiffs stores each of a report's diffs that had to be cut as an output, from which a reviewer can read any file whole.
// That only helps a reviewer, so one that is too large for a file is left out and fails nothing.
func (w *workJob) uploadWholeDiffs(ctx context.Context, work *openedWork, result workflow.DetailedReportArgs, judged []judgedAttempt) error {
	upload := &outputUpload{machine: w.machine, claim: w.claim, stored: map[string]workflow.File{}}
	store := func(path string, cut *diff.Changes, commit workflow.Commit, others []string) error {
		if cut == nil || !cut.IsCut() {
			return nil
		}
		text, fits, err := work.repo.WholeDiff(commit, workflow.MaxFileBytes/2, others...)
		if err != nil || !fits {
			return blockOn(err)
		}
		return upload.uploadText(ctx, path, w.machine.Redact(text))
	}
	commit := *result.Commit
	own := diff.Changes{Diff: result.Diff, Files: result.Files}
	if err := store(workflow.WholeDiffPath(workflow.ViewStage, 0), &own, commit, work.dependencies); err != nil {
		return err
	}
	commit.Start = commit.Base
	if err := store(workflow.WholeDiffPath(workflow.ViewTask, 0), result.TaskChanges, commit, nil); err != nil {
		return err
	}
	for _, since := range result.ChangesSince {
		commit.Start = judged[slices.IndexFunc(judged, func(earlier judgedAttempt) bool { return earlier.attempt == since.Attempt })].head
		if err := store(workflow.WholeDiffPath(workflow.ViewSince, since.Attempt), &since.Changes, commit, work.dependencies); err != nil {
			return err
		}
	}
	return nil
}
