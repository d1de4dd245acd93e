package panel

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/diff"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/transport/panel/markup"
	"github.com/batonqueue/baton/internal/workflow"
)

// Limits on how much of a diff one page shows. The rest is loaded on demand.
const (
	filesOnPage = 300
	// A file with more than unfoldedLines or unfoldedBytes is folded, and so is each that would take the page past linesOnPage.
	unfoldedLines = 400
	unfoldedBytes = 32 << 10
	linesOnPage   = 1500
)

// changesView is the data of the template that shows one diff of a report, with links to the others.
type changesView struct {
	ID   string
	Tabs []diffTab
	// Absent says why the report lacks the chosen diff.
	Absent string
	// Count, Added and Deleted are about all files, and Files has those of this page.
	Count, Added, Deleted int
	Files                 []fileDiffView
	// MoreFiles is the address of the next page of files.
	MoreFiles string
	// TryIt is a command that checks the reported commit out, or "".
	TryIt string
}

// diffTab links to one of a report's diffs.
type diffTab struct {
	Title, URL string
	Chosen     bool
	// Files is nil for a diff that the report lacks.
	Files *int
}

// fileDiffView is one file of a diff.
type fileDiffView struct {
	diff.File
	ID string
	// Fold says why the file is folded, if it is. It then has no rows.
	Fold string
	Rows []markup.Row
	// MoreRows is the address of the lines that follow Rows.
	MoreRows string
	// Sought is the line that the page's address names, if any.
	Sought *diff.Line

	// attempt is the one that was reported, and since the one that the diff starts from, if any.
	attempt, since int
	// remarks are the earlier ones on the file's lines.
	remarks []workflow.EarlierRemark
	// mergedBase names the base branch, if the diff is a repair's of conflicts with that.
	mergedBase string
}

func newFileDiffView(patch workflow.DiffResult, file diff.File, id string) fileDiffView {
	return fileDiffView{File: file, ID: id, attempt: patch.Attempt, since: patch.Since, mergedBase: patch.ConflictsWith}
}

// RemarksAt returns the earlier remarks that stand below a row: at their own line, or at what has taken its place.
func (f fileDiffView) RemarksAt(row markup.Row) (here []workflow.EarlierRemark) {
	for _, remark := range f.remarks {
		isHere := row.New == remark.Now.Line
		if remark.Attempt == f.since && remark.Changed {
			isHere = row.Old == remark.Line
		}
		if !remark.Known {
			isHere = row.Number() == remark.Line && strings.TrimSpace(row.Text) == remark.Code
		}
		if isHere {
			here = append(here, remark)
		}
	}
	return here
}

// Changes returns the diff of the stage's report that the page's address chooses, or nil if there is none to show.
func (s stageView) Changes() *changesView {
	diffs := s.Of.Diffs[s.ID]
	if diffs == nil {
		return nil
	}
	hasWhole := diffs.Whole != nil && !diffs.Whole.IsEmpty()
	if diffs.Own.IsEmpty() && diffs.Since == nil && !hasWhole {
		return nil
	}
	chosen := workflow.ViewStage
	switch {
	case s.Of.View != "" && (s.Of.Opened == 0 || s.Of.Opened == s.ID):
		chosen = s.Of.View
	case diffs.Own.IsEmpty():
		chosen = workflow.ViewTask
	case diffs.Since != nil && s.Status.Active() && s.Kind.IsWork():
		chosen = workflow.ViewSince
	}

	result, err := diffs.Diff(chosen)
	view := changesView{ID: fmt.Sprint("changes-", s.ID)}
	if refused, isRefusal := errors.AsType[*refusal.Error](err); isRefusal {
		view.Absent = texts.Capitalize(refused.ForPeople())
	} else {
		view = newChangesView(s.Of.URL, result, 0)
	}
	view.TryIt = tryCommand(s.Of.Task, s.ResultCommit())
	if s.Status.Active() {
		view.placeRemarks(s.Of.LineRemarks)
	}
	addTab := func(name workflow.DiffView, title string) {
		address := fmt.Sprintf("%s?stage=%d&view=%s", s.Of.URL, s.ID, name)
		if s.Status.Active() {
			// Whoever switches tabs has begun to judge this attempt, and has to be told of a newer one.
			address += fmt.Sprint("&revision=", s.Of.Task.Revision)
		}
		tab := diffTab{Title: title, URL: address + "#" + view.ID, Chosen: name == chosen}
		if other, err := diffs.Diff(name); err == nil {
			tab.Files = new(len(other.Files))
		}
		view.Tabs = append(view.Tabs, tab)
	}
	if s.Kind == workflow.LandStage {
		addTab(workflow.ViewStage, "This repair")
	} else {
		addTab(workflow.ViewStage, "This stage")
	}
	if diffs.Judged != 0 {
		addTab(workflow.ViewSince, fmt.Sprint("Since attempt ", diffs.Judged))
	}
	addTab(workflow.ViewTask, "Whole task")
	return &view
}

// tryCommand returns a command that checks a commit out in a folder of its own. It takes no branch, so the runner can go on with the task's.
// All that goes into it is a slug, a number or hexadecimal.
func tryCommand(task *workflow.Task, commit *workflow.Commit) string {
	if commit == nil {
		return ""
	}
	return fmt.Sprintf("(git cat-file -e %[1]s 2>/dev/null || git fetch origin %[1]s) && git worktree add --detach ../try-%s-%d-%.7[1]s %[1]s", commit.Head, task.Project, task.Number)
}

func (v *changesView) placeRemarks(remarks []workflow.EarlierRemark) {
	for i, file := range v.Files {
		v.Files[i].remarks = slices.DeleteFunc(slices.Clone(remarks), func(remark workflow.EarlierRemark) bool { return remark.Now.Path != file.Path })
	}
}

// newChangesView returns a page of a diff's files, from the one at the index first.
func newChangesView(taskURL string, patch workflow.DiffResult, first int) changesView {
	files := patch.ByFile()
	view := changesView{ID: fmt.Sprint("changes-", patch.StageID), Count: len(patch.Files)}
	var colours markup.Highlighter
	room := linesOnPage
	for i, file := range files {
		view.Added += file.Added
		view.Deleted += file.Deleted
		if i < first || i >= first+filesOnPage {
			continue
		}
		shown := newFileDiffView(patch, file, fmt.Sprintf("file-%d-%d", patch.StageID, i))
		lines := strings.Count(file.Text, "\n")
		shown.Fold = foldReason(file, lines, room)
		if shown.Fold == "" {
			shown.readRows(&colours, 0)
			room -= lines
		} else {
			shown.MoreRows = diffURL(taskURL, patch, "file", i)
		}
		view.Files = append(view.Files, shown)
	}
	if len(files) > first+filesOnPage {
		view.MoreFiles = diffURL(taskURL, patch, "first", first+filesOnPage)
	}
	return view
}

// readRows fills Rows with up to [linesOnPage] lines after skipping some, and reports whether more follow.
func (f *fileDiffView) readRows(colours *markup.Highlighter, skip int) (more bool) {
	var lines []diff.Line
	for line := range f.Lines() {
		if len(lines) == skip+linesOnPage {
			more = true
			break
		}
		if f.mergedBase != "" {
			line = line.NameSides("This task", f.mergedBase)
		}
		lines = append(lines, line)
	}
	skip = min(skip, len(lines))
	f.Rows = colours.Rows(f.Path, lines[skip:])
	if f.mergedBase != "" {
		for i, isBeyond := range diff.BeyondConflicts(lines)[skip:] {
			f.Rows[i].Beyond = isBeyond
		}
	}
	return more
}

var (
	generatedPath = regexp.MustCompile(`(^|/)(vendor|node_modules)/|(^|/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|Package\.resolved)$|` +
		`(\.(lock|lockfile|snap|min\.js|min\.css|js\.map|css\.map|pb\.go)|_pb2\.py)$`)
	// generatedMark matches the usual comments of a generator.
	generatedMark = regexp.MustCompile(`Code generated .* DO NOT EDIT|@generated`)
)

// isGenerated reports a file that a tool wrote, by its path or by a comment at its top.
func isGenerated(file diff.File) bool {
	const topLines, markBytes = 5, 2 << 10
	hasMark := func(line string) bool { return generatedMark.MatchString(texts.Prefix(line, markBytes)) }
	return generatedPath.MatchString(file.Path) || slices.ContainsFunc(file.FirstLines(topLines), hasMark)
}

// foldReason says why a file's lines are not shown at once, or returns "". room is how many more lines the page takes.
func foldReason(file diff.File, lines, room int) string {
	switch {
	case file.Text == "" && !file.Cut:
		return ""
	case isGenerated(file):
		return "Generated"
	case file.Cut || lines > unfoldedLines || len(file.Text) > unfoldedBytes:
		return "Large"
	case lines > room:
		return "Folded"
	default:
		return ""
	}
}

// GoesBeyond reports a file of a repair that has changes outside the conflicts, among the rows that are shown.
func (f fileDiffView) GoesBeyond() bool {
	return slices.ContainsFunc(f.Rows, func(row markup.Row) bool { return row.Beyond })
}

// diffURL returns the address of a part of this very diff. Once a newer report has replaced it, the address is refused.
func diffURL(taskURL string, patch workflow.DiffResult, part string, index int) string {
	query := url.Values{
		"stage":   {fmt.Sprint(patch.StageID)},
		"attempt": {fmt.Sprint(patch.Attempt)},
		"view":    {string(patch.View)},
		part:      {fmt.Sprint(index)},
	}
	if patch.Since != 0 {
		query.Set("since", fmt.Sprint(patch.Since))
	}
	return taskURL + "/diff?" + query.Encode()
}
