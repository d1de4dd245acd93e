package service

import (
	"context"
	"fmt"
	"slices"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// Files returns a page of a task's files.
func (s *Service) Files(ctx context.Context, actor access.Actor, args *workflow.ListFilesArgs) (workflow.FilesResult, error) {
	return readTask(ctx, s, actor, args, &args.OnTask, func(tx *store.Tx, loaded *store.Loaded) (workflow.FilesResult, error) {
		files, err := tx.Files(loaded.Task, args.After(), args.Limit+1)
		result := workflow.FilesResult{Files: files}
		result.WorkdirBundles = loaded.Task.WorkdirBundles
		if len(files) > args.Limit {
			result.Files = files[:args.Limit]
			result.NextCursor = new(fmt.Sprint(files[args.Limit-1].ID))
		}
		return result, err
	})
}

// visibleFile returns a file with its task, and treats one that the actor may not see as missing.
func visibleFile(tx *store.Tx, actor access.Actor, id int64, load func(store.Target) (*store.Loaded, error)) (workflow.File, *store.Loaded, error) {
	file, err := tx.File(id)
	if err != nil {
		return file, nil, err
	}
	loaded, err := visible(actor, store.Target{Task: workflow.TaskRefOfID(file.TaskID)}, load)
	if refusal.ReasonOf(err) == refusal.NotFound {
		err = refusal.Missing("file", id)
	}
	return file, loaded, err
}

// DeleteFile runs [workflow.Move.DeleteFile], and for an input on the rest of the task's plan too.
func (s *Service) DeleteFile(ctx context.Context, actor access.Actor, args *workflow.DeleteFileArgs) (result workflow.FileResult, err error) {
	if actor, err = access.Admit(actor, args); err != nil {
		return result, err
	}
	err = s.write(ctx, func(tx *moveTx) error {
		_, loaded, err := visibleFile(tx.Tx, actor, args.File, tx.LockTask)
		if err != nil {
			return err
		}
		// The file may have gone while this waited for the lock.
		if result.File, err = tx.File(args.File); err != nil {
			return err
		}
		if err := tx.deleteFile(loaded.Move(actor), args, &result.File); err != nil || result.File.Kind != workflow.InputFile {
			return err
		}
		return tx.inRestOfPlan(loaded.Task, func(target store.Target) error {
			part, err := tx.lock(actor, target)
			if err != nil {
				return err
			}
			same, err := tx.FindFile(part.Task, 0, 0, result.File.Path)
			if err != nil || same == nil {
				return err
			}
			return tx.deleteFile(part.Move(actor), args, same)
		})
	})
	if err == nil {
		s.deleteUnusedContents(ctx)
	}
	return result, err
}

func (tx *moveTx) deleteFile(move *workflow.Move, args *workflow.DeleteFileArgs, file *workflow.File) error {
	if err := move.DeleteFile(args, file); err != nil {
		return err
	}
	tx.DeleteFile(file.ID)
	return tx.save(move)
}

// NoteFile stores what could not be read of an input.
func (s *Service) NoteFile(ctx context.Context, actor access.Actor, args *workflow.NoteFileArgs) (workflow.FileResult, error) {
	return store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (workflow.FileResult, error) {
		file, _, err := visibleFile(tx, actor, args.File, tx.Task)
		if err != nil {
			return workflow.FileResult{}, err
		}
		file.Note = args.Note
		tx.NoteFile(file.ID, file.Note)
		return workflow.FileResult{File: file}, nil
	})
}

// deleteUnusedContents frees the bytes of deleted files and of abandoned uploads. Each takes a transaction of its own, so that no
// project is too large to delete. What a failure leaves is freed by the next sweep.
func (s *Service) deleteUnusedContents(ctx context.Context) {
	err := s.writeInSteps(ctx, (*store.Tx).DeleteUnusedContent)
	if err != nil && ctx.Err() == nil {
		s.log.WarnContext(ctx, "the bytes of deleted files stay until the next sweep", "error", err)
	}
}

// ShownFiles are the files that a person or an agent needs to work on a task or to judge it.
type ShownFiles struct {
	Inputs []workflow.File
	// Outputs are those of each stage's report, and of no earlier attempt.
	Outputs []workflow.File
	// MoreInputs and MoreOutputs say that a list was cut.
	MoreInputs, MoreOutputs bool
}

const shownFilesOfEachKind = 200

func shownFiles(tx *store.Tx, task *workflow.Task) (shown ShownFiles, err error) {
	if !task.HasFiles {
		return shown, nil
	}
	inputs, err := tx.Inputs(task, shownFilesOfEachKind+1)
	if err != nil {
		return shown, err
	}
	outputs, err := tx.ReportedOutputs(task, shownFilesOfEachKind+1)
	if err != nil {
		return shown, err
	}
	outputs = slices.DeleteFunc(outputs, workflow.File.IsWholeDiff)
	return ShownFiles{
		Inputs:      inputs[:min(len(inputs), shownFilesOfEachKind)],
		Outputs:     outputs[:min(len(outputs), shownFilesOfEachKind)],
		MoreInputs:  len(inputs) > shownFilesOfEachKind,
		MoreOutputs: len(outputs) > shownFilesOfEachKind,
	}, nil
}

// mentionFiles tells a caller that does not look for files by itself which ones the task has. pack may be nil.
func (request *claimRequest) mentionFiles(tx *moveTx, pack *workflow.Package) error {
	if pack == nil || request.args.Files {
		return nil
	}
	shown, err := shownFiles(tx.Tx, pack.Task)
	if err != nil {
		return err
	}
	pack.MentionFiles(append(shown.Inputs, shown.Outputs...))
	return nil
}
