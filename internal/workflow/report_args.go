package workflow

import (
	"github.com/batonqueue/baton/internal/diff"
	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
)

// MaxCommitMessageChars is the longest commit_message of a report.
const MaxCommitMessageChars = 8000

// ReportArgs hands in a stage's work.
type ReportArgs struct {
	UnderClaim
	SeenByProgram
	Report    string  `json:"report"`
	ResultRef string  `json:"result_ref,omitempty" doc:"Without commit: a path or URL"`
	Commit    *Commit `json:"commit,omitempty"`
	Left      string  `json:"left,omitempty" doc:"If unfinished: what is left"`
	// CommitMessage is ignored in the report of a repair, unless [Repair.IsRequested].
	CommitMessage string `json:"commit_message,omitempty" doc:"For the whole task"`
	WithNotes
	WithUsage
	access.NeedsWork
}

// Validate implements [access.Request].
func (a *ReportArgs) Validate(v *validate.Validator) {
	a.ValidateClaim(v)
	v.RequiredText("report", &a.Report)
	v.Text("left", &a.Left)
	v.Line("result_ref", &a.ResultRef, MaxLocationChars)
	a.Commit.validate(v)
	v.Line("commit_message", &a.CommitMessage, MaxCommitMessageChars)
	a.cleanNotes()
	a.ValidateUsage(v)
}

// DetailedReportArgs adds what a program, rather than a model, can attach to a report.
type DetailedReportArgs struct {
	ReportArgs
	Checks          []CheckResult      `json:"checks,omitempty"`
	Diff            string             `json:"diff,omitempty" doc:"A unified diff"`
	Files           []diff.ChangedFile `json:"files,omitempty" doc:"Every file of a diff that you have cut yourself. Default: read from diff" mcp:"hidden"`
	TaskChanges     *diff.Changes      `json:"task_changes,omitempty" doc:"All that landing the task would change" mcp:"hidden"`
	FileLines       string             `json:"file_lines,omitempty" doc:"In place of files, for a list of thousands: a line for each, with added, deleted, binary and cut (1 or 0), and the quoted path and old_path" mcp:"hidden"`
	TaskFileLines   string             `json:"task_file_lines,omitempty" doc:"The same for the files of task_changes" mcp:"hidden"`
	ChangesSince    []ChangesSince     `json:"changes_since,omitempty" doc:"What changed since each of the last attempts that someone judged" mcp:"hidden"`
	Flags           []flags.Flag       `json:"flags,omitzero" doc:"The flags of all that landing the task would change. Default: those that were last reported" mcp:"hidden"`
	Replies         []Reply            `json:"replies,omitempty" doc:"Your answers to the last review's remarks on lines" mcp:"hidden"`
	ByDryRun        bool               `json:"by_dry_run,omitempty" doc:"No model ran, and nothing was done. Such work never lands" mcp:"hidden"`
	WithinConflicts bool               `json:"within_conflicts,omitempty" doc:"For a repair: it changes nothing but the parts that conflicted" mcp:"hidden"`
}

// Validate implements [access.Request].
func (a *DetailedReportArgs) Validate(v *validate.Validator) {
	a.ReportArgs.Validate(v)
	validateResults(v, a.Checks)
	validateFlags(v, a.Flags)
	a.Replies = cleanReplies(a.Replies)
	a.unpack(v)
	validateChangesSince(v, a.ChangesSince)
	diffs := a.diffs()
	diffs.fit(v)
	a.Diff = diffs.Diff
	a.Files = diffs.Files
	a.TaskChanges = diffs.TaskChanges
}

func (a *DetailedReportArgs) diffs() Diffs { return Diffs{a.Diff, a.Files, a.TaskChanges} }

func validateResults(v *validate.Validator, results []CheckResult) {
	if !v.Count("checks", len(results), MaxChecks) {
		return
	}
	for i := range results {
		v.RequiredLine(validate.ItemField("checks", i)+".name", &results[i].Name, validate.MaxNameChars)
		results[i].Output = texts.CutMiddle(texts.Clean(results[i].Output), MaxCheckOutputBytes)
	}
}
