package workflow

import (
	"strconv"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
)

// ChangesFiles is embedded in the arguments of writes to a task's files. Which scope they need depends on the file.
type ChangesFiles struct {
	Claim string `json:"claim,omitempty" doc:"For an output: the claim on its stage. Without it the file is an input"`
	access.WriteRequest
}

// Needs implements [access.Request].
func (*ChangesFiles) Needs() []access.Scope {
	return []access.Scope{access.ScopeWrite, access.ScopeWork}
}

// PutFileArgs stores a file, in place of any of the same kind, attempt and path.
type PutFileArgs struct {
	OnTask
	Path       string `json:"path" doc:"Relative, with slashes, such as data/orders.csv"`
	Executable bool   `json:"executable,omitempty" doc:"Whether a runner makes the file executable"`
	ChangesFiles
	// Bytes is the size that the caller has announced, or 0. It lets a file that is too large be refused before it is sent.
	Bytes int64 `json:"-"`
}

// Validate implements [access.Request].
func (a *PutFileArgs) Validate(v *validate.Validator) {
	a.Task.Validate(v, "task")
	v.Line("claim", &a.Claim, validate.MaxNameChars)
	if v.Err == nil {
		v.Err = CheckFile(a.Path, a.Bytes)
	}
}

// OnFile is embedded in the arguments of operations on one file.
type OnFile struct {
	File int64 `json:"file"`
}

// GetFileArgs reads a file's bytes.
type GetFileArgs struct {
	OnFile
	access.ReadRequest
}

// Validate implements [access.Request].
func (a *GetFileArgs) Validate(v *validate.Validator) { v.Positive("file", a.File) }

// DeleteFileArgs deletes a file.
type DeleteFileArgs struct {
	OnFile
	ChangesFiles
}

// Validate implements [access.Request].
func (a *DeleteFileArgs) Validate(v *validate.Validator) {
	v.Positive("file", a.File)
	v.Line("claim", &a.Claim, validate.MaxNameChars)
}

// NoteFileArgs tells people what could not be read of an input.
type NoteFileArgs struct {
	OnFile
	Note string `json:"note" required:"false" doc:"Words that follow the file's name. Empty takes a note back"`
	access.NeedsMoreThanRead
}

// Validate implements [access.Request].
func (a *NoteFileArgs) Validate(v *validate.Validator) {
	v.Positive("file", a.File)
	a.Note = texts.Excerpt(texts.OneLine(texts.Clean(a.Note)), MaxFaultChars)
}

// ListFilesArgs lists a task's files, oldest first.
type ListFilesArgs struct {
	OnTask
	Limit  int    `json:"limit,omitempty" doc:"Rows on a page, up to 1000, which is the default"`
	Cursor string `json:"cursor,omitempty" doc:"The next_cursor of the page before"`
	access.ReadRequest
}

// Validate implements [access.Request].
func (a *ListFilesArgs) Validate(v *validate.Validator) {
	a.Task.Validate(v, "task")
	if a.Limit == 0 {
		a.Limit = MaxFileRows
	}
	validate.Between(v, "limit", &a.Limit, 1, MaxFileRows)
	if a.Cursor != "" && a.After() <= 0 {
		v.Invalid("cursor", "must be the next_cursor of an earlier page")
	}
}

// After returns the id of the last file on the page before, or 0.
func (a *ListFilesArgs) After() int64 {
	id, _ := strconv.ParseInt(a.Cursor, 10, 64)
	return id
}

// FileResult carries one file's description.
type FileResult struct {
	File File `json:"file"`
}

// FilesResult is a page of a task's files.
type FilesResult struct {
	Files      []File  `json:"files"`
	NextCursor *string `json:"next_cursor"`
	BundlesResult
}
