package workflow

import (
	"fmt"
	"io/fs"
	"strings"
	"time"
	"unicode"

	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
)

// Limits on files. docs/reference/files.md lists them for users.
const (
	MaxFileBytes     = 100 << 20
	MaxTaskFileBytes = 1 << 30
	MaxTaskFiles     = 20_000
	// MaxFileRows is the length of a page of files.
	MaxFileRows = 1000

	maxPathBytes = 800
	// maxPathPartBytes leaves room for an ending within the 255 bytes that disks allow.
	maxPathPartBytes = 250
)

// The outputs of an assignment's last stage that the task's page offers for handing on.
const (
	ExportPath       = "_export/export.zip"
	ReviewPromptPath = "_export/final_review_prompt.md"
)

// wholeDiffs is the folder of the outputs that hold a report's diffs where those were too long for the report.
const wholeDiffs = "_diffs/"

// WholeDiffPath returns the path of the output that has one diff of a report whole. since is the earlier attempt, for [ViewSince].
func WholeDiffPath(view DiffView, since int) string {
	if view == ViewSince {
		return fmt.Sprintf("%s%s-%d.diff", wholeDiffs, view, since)
	}
	return wholeDiffs + string(view) + ".diff"
}

// IsWholeDiff reports an output that has a [WholeDiffPath].
func (f File) IsWholeDiff() bool {
	return f.Kind == OutputFile && strings.HasPrefix(f.Path, wholeDiffs)
}

// FileKind tells what a task was given from what its workers made.
type FileKind string

// The kinds of file.
const (
	InputFile  FileKind = "input"
	OutputFile FileKind = "output"
)

// File describes a file of a task. Its bytes never change: a new upload to its path is a new file.
type File struct {
	ID         int64     `json:"id"`
	Path       string    `json:"path"`
	Kind       FileKind  `json:"kind" enum:"input,output"`
	Bytes      int64     `json:"bytes"`
	SHA256     string    `json:"sha256"`
	StageID    *int64    `json:"stage_id" doc:"Null for an input"`
	Attempt    *int      `json:"attempt" doc:"Null for an input"`
	Executable bool      `json:"executable,omitempty"`
	Note       string    `json:"note,omitempty" doc:"What a runner could not read of an input, in words that follow its name"`
	AddedBy    string    `json:"added_by"`
	CreatedAt  time.Time `json:"created_at"`

	TaskID int64 `json:"-"`
	// Content is the id under which the store keeps the bytes.
	Content int64 `json:"-"`
}

// IsOutputOf reports whether the file is an output of that attempt at that stage.
func (f File) IsOutputOf(stageID int64, attempt int) bool {
	return f.Kind == OutputFile && *f.StageID == stageID && *f.Attempt == attempt
}

// Size returns the file's size in words.
func (f File) Size() string { return FormatSize(f.Bytes) }

// FormatSize words a number of bytes.
func FormatSize(bytes int64) string {
	switch {
	case bytes == 1:
		return "1 byte"
	case bytes < 1<<10:
		return fmt.Sprint(bytes, " bytes")
	case bytes < 1<<20:
		return fmt.Sprintf("%.1f KiB", float64(bytes)/(1<<10))
	default:
		return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
	}
}

// CheckFile refuses a file that no task can have: one that is too large, or whose path could lead out of a folder or into git's own.
func CheckFile(path string, bytes int64) error {
	refuse := func(reason refusal.Reason, why string, args ...any) error {
		return refusal.OfField(reason, "path", "%q %s", texts.Excerpt(path, validate.MaxNameChars), fmt.Sprintf(why, args...))
	}
	switch {
	case !fs.ValidPath(path) || path == ".":
		return refuse(refusal.Invalid, "must be a relative path in UTF-8, such as data/orders.csv, with no empty part and no . or .. part")
	case strings.ContainsFunc(path, isUnfitForPaths):
		return refuse(refusal.Invalid, "may hold no backslash and no control character")
	case len(path) > maxPathBytes:
		return refuse(refusal.TooLarge, "is longer than %d bytes", maxPathBytes)
	case bytes > MaxFileBytes:
		return refusal.New(refusal.TooLarge, "%s is larger than %d MiB, which is the limit for a file", path, MaxFileBytes>>20)
	}
	for part := range strings.SplitSeq(path, "/") {
		if strings.EqualFold(part, ".git") {
			return refuse(refusal.Invalid, "may have no part named .git")
		}
		if len(part) > maxPathPartBytes {
			return refuse(refusal.TooLarge, "has a part that is longer than %d bytes", maxPathPartBytes)
		}
	}
	return nil
}

// The folders that a runner adds to a task's inputs, for their text and their pictures.
const (
	InputTextDir  = "_text"
	InputPagesDir = "_pages"
)

// checkInputName refuses a file that would take the place of one of those folders.
func checkInputName(path string) error {
	if strings.EqualFold(path, InputTextDir) || strings.EqualFold(path, InputPagesDir) {
		return refusal.OfField(refusal.Invalid, "path", "%q is the name of a folder that Baton adds to the inputs; rename the file", path)
	}
	return nil
}

func isUnfitForPaths(r rune) bool {
	return r == '\\' || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// maxNotedFiles is how many files [Package.MentionFiles] names.
const maxNotedFiles = 20

// MentionFiles adds a paragraph about the task's files to the spec in the package, for a caller that would not look for them.
// The stored spec stays as it is.
func (p *Package) MentionFiles(files []File) {
	if len(files) == 0 {
		return
	}
	var note strings.Builder
	note.WriteString("\n\n## This task has files\n\n")
	note.WriteString("They are on the Baton server. List and read them with the MCP tool tasks_files, ")
	fmt.Fprintf(&note, "or over REST with GET /api/v1/tasks/%d/files and GET /api/v1/files/ID. ", p.Task.ID)
	note.WriteString("If the stage needs one that you cannot get, ask a person.\n\n")
	for _, file := range files[:min(len(files), maxNotedFiles)] {
		fmt.Fprintf(&note, "- file %d, an %s: %q (%s)\n", file.ID, file.Kind, texts.Excerpt(file.Path, validate.MaxNameChars), file.Size())
	}
	if len(files) > maxNotedFiles {
		note.WriteString("- and more\n")
	}
	p.Task.Spec = strings.TrimLeft(p.Task.Spec+note.String(), "\n")
}
