package store

import (
	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// StartContent returns the id under which an upload stores its chunks. Unless [Tx.InsertFile] refers to it within a day, it is discarded.
func (tx *Tx) StartContent() (int64, error) {
	return fetch(tx, noArgs((*db.Queries).StartFileContent), none{})
}

// InsertChunk stores the bytes of a content from start on.
func (tx *Tx) InsertChunk(content, start int64, data []byte) {
	queueExec(tx, (*db.Queries).InsertFileChunk, db.InsertFileChunkParams{ContentID: content, Start: start, Data: data})
}

// ChunkAt returns the chunk of a file that holds the byte at offset, and where it starts.
func (tx *Tx) ChunkAt(file workflow.File, offset int64) (start int64, data []byte, err error) {
	row, err := fetch(tx, (*db.Queries).FileChunkAt, db.FileChunkAtParams{ContentID: file.Content, Start: offset})
	return row.Start, row.Data, orMissing(err, refusal.Missing("file", file.ID))
}

// AbandonContent deletes an upload's chunks, unless they have become a file's.
func (tx *Tx) AbandonContent(content int64) {
	queueExec(tx, (*db.Queries).DeleteUnkeptFileContent, content)
}

// DeleteUnusedContent deletes one content that no file or upload needs, and reports whether there was one.
func (tx *Tx) DeleteUnusedContent() (bool, error) {
	deleted, err := fetch(tx, noArgs((*db.Queries).DeleteOneUnusedFileContent), none{})
	return deleted > 0, err
}

// InsertFile stores a file whose chunks are all there, and gives it its id.
func (tx *Tx) InsertFile(file *workflow.File) (err error) {
	queueExec(tx, (*db.Queries).KeepFileContent, file.Content)
	queueExec(tx, (*db.Queries).MarkTaskHasFiles, file.TaskID)
	file.ID, err = fetch(tx, (*db.Queries).InsertFile, db.InsertFileParams{
		TaskID:     file.TaskID,
		Kind:       string(file.Kind),
		StageID:    orZero(file.StageID),
		Attempt:    orZero(file.Attempt),
		Path:       file.Path,
		Bytes:      file.Bytes,
		Sha256:     file.SHA256,
		Executable: file.Executable,
		ContentID:  file.Content,
		AddedBy:    file.AddedBy,
		CreatedAt:  file.CreatedAt,
	})
	return err
}

// CopyInputs gives a new task the inputs of another, those in bundles too. Their bytes are shared.
func (tx *Tx) CopyInputs(from, to *workflow.Task) {
	if !from.HasFiles {
		return
	}
	queueExec(tx, (*db.Queries).CopyInputFiles, db.CopyInputFilesParams{FromTask: from.ID, ToTask: to.ID})
	queueExec(tx, (*db.Queries).MarkTaskHasFiles, to.ID)
	if len(from.WorkdirBundles) > 0 {
		to.WorkdirBundles = from.WorkdirBundles
		tx.SaveBundles(to)
	}
}

// SaveBundles stores the list of a task's bundles.
func (tx *Tx) SaveBundles(task *workflow.Task) {
	queueExec(tx, (*db.Queries).SetWorkdirBundles, db.SetWorkdirBundlesParams{ID: task.ID, WorkdirBundles: task.WorkdirBundles})
}

// DeleteFile deletes a file. Its bytes stay until [Tx.DeleteUnusedContent].
func (tx *Tx) DeleteFile(id int64) { queueExec(tx, (*db.Queries).DeleteFile, id) }

// File returns a file of any task.
func (tx *Tx) File(id int64) (workflow.File, error) {
	row, err := fetch(tx, (*db.Queries).GetFile, id)
	return fileOf(row), orMissing(err, refusal.Missing("file", id))
}

// FindFile returns a task's file by its path, or nil. stageID and attempt are 0 for an input.
func (tx *Tx) FindFile(task *workflow.Task, stageID int64, attempt int, path string) (*workflow.File, error) {
	row, err := fetch(tx, (*db.Queries).FindFile, db.FindFileParams{TaskID: task.ID, StageID: stageID, Attempt: attempt, Path: path})
	if err != nil {
		return nil, orMissing(err, nil)
	}
	return new(fileOf(row)), nil
}

// NoteFile stores what could not be read of a file.
func (tx *Tx) NoteFile(id int64, note string) {
	queueExec(tx, (*db.Queries).NoteFile, db.NoteFileParams{ID: id, Note: note})
}

// Files returns up to limit of a task's files whose ids are above after, oldest first.
func (tx *Tx) Files(task *workflow.Task, after int64, limit int) ([]workflow.File, error) {
	rows, err := fetch(tx, (*db.Queries).ListFiles, db.ListFilesParams{TaskID: task.ID, AfterID: after, RowLimit: limit})
	return convert(rows, fileOf), err
}

// Inputs returns up to limit of a task's inputs, by path.
func (tx *Tx) Inputs(task *workflow.Task, limit int) ([]workflow.File, error) {
	rows, err := fetch(tx, (*db.Queries).ListFilesOfAttempt, db.ListFilesOfAttemptParams{TaskID: task.ID, RowLimit: limit})
	return convert(rows, fileOf), err
}

// ReportedOutputs returns up to limit of the outputs that belong to the stages' reports, those of the last stage first.
func (tx *Tx) ReportedOutputs(task *workflow.Task, limit int) ([]workflow.File, error) {
	rows, err := fetch(tx, (*db.Queries).ListReportedOutputs, db.ListReportedOutputsParams{TaskID: task.ID, RowLimit: limit})
	return convert(rows, fileOf), err
}

// FilesAround returns what the rules have to know of a task's other files before they admit this one.
func (tx *Tx) FilesAround(file *workflow.File) (workflow.OtherFiles, error) {
	var totals db.FileTotalsRow
	queueFetch(tx, &totals, (*db.Queries).FileTotals, file.TaskID)
	near, err := fetch(tx, (*db.Queries).FilesNearPath, db.FilesNearPathParams{
		TaskID: file.TaskID, StageID: orZero(file.StageID), Attempt: orZero(file.Attempt), Path: file.Path,
	})
	others := workflow.OtherFiles{Count: totals.Files, Bytes: totals.Bytes}
	if len(near) > 0 {
		others.InTheWay = new(fileOf(near[0]))
	}
	return others, err
}

func fileOf(row db.File) workflow.File {
	file := workflow.File{
		ID:         row.ID,
		Path:       row.Path,
		Kind:       workflow.FileKind(row.Kind),
		Bytes:      row.Bytes,
		SHA256:     row.Sha256,
		Executable: row.Executable,
		Note:       row.Note,
		AddedBy:    row.AddedBy,
		CreatedAt:  row.CreatedAt,
		TaskID:     row.TaskID,
		Content:    row.ContentID,
	}
	if row.StageID != 0 {
		file.StageID = &row.StageID
		file.Attempt = &row.Attempt
	}
	return file
}
