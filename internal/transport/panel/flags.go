package panel

import (
	"strings"

	"github.com/batonqueue/baton/internal/diff"
	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/transport/panel/markup"
	"github.com/batonqueue/baton/internal/workflow"
)

// unfoldedFlags is how many new flags show their lines at once. Each further one still says what happened.
const unfoldedFlags = 8

// flagsView is a task's flags, with those that nobody has accepted apart.
type flagsView struct{ Fresh, Accepted []flagView }

// flagView is one flag with its lines.
type flagView struct {
	flags.Flag
	Rows   []markup.Row
	Folded bool
	// URL leads to the flag's line in the task's diff. It is "" if that has no lines of the file.
	URL string
}

// Flags returns the task's flags, or nil if it has none.
func (t taskView) Flags() *flagsView {
	if len(t.Task.Flags) == 0 {
		return nil
	}
	inDiff := t.pathsWithLines()
	var colours markup.Highlighter
	viewsOf := func(list []flags.Flag) (views []flagView) {
		for i, flag := range list {
			view := flagView{Flag: flag, Rows: colours.Rows(flag.Path, excerptLines(flag.Excerpt)), Folded: i >= unfoldedFlags}
			if inDiff[flag.Path] {
				view.URL = flag.Link(t.URL)
			}
			views = append(views, view)
		}
		return views
	}
	fresh, accepted := flags.Split(t.Task.Flags)
	return &flagsView{Fresh: viewsOf(fresh), Accepted: viewsOf(accepted)}
}

// wholeDiff returns the newest diff of the whole task, and whether a worker has reported one.
func (t taskView) wholeDiff() (workflow.DiffResult, bool) {
	stage := t.Task.LastReported()
	if stage == nil || t.Diffs[stage.ID] == nil {
		return workflow.DiffResult{}, false
	}
	patch, err := t.Diffs[stage.ID].Diff(workflow.ViewTask)
	return patch, err == nil
}

// pathsWithLines returns the files of which the whole task's diff has lines.
func (t taskView) pathsWithLines() map[string]bool {
	paths := map[string]bool{}
	if patch, ok := t.wholeDiff(); ok {
		for _, file := range patch.ByFile() {
			paths[file.Path] = file.Text != "" || file.Cut
		}
	}
	return paths
}

// LastReported returns a view of the last stage whose report stands, or nil.
func (t taskView) LastReported() *stageView {
	if stage := t.Task.LastReported(); stage != nil {
		return new(t.stage(stage))
	}
	return nil
}

// HeldChanges returns the diff of a task that is held for its flags, or nil if it has none.
func (t taskView) HeldChanges() *changesView {
	patch, ok := t.wholeDiff()
	if !ok || patch.IsEmpty() {
		return nil
	}
	// The stage's own fold can show the same diff, and ids have to differ.
	view := newChangesView(t.URL, patch, 0)
	view.TryIt = tryCommand(t.Task, t.Task.LastReported().ResultCommit())
	view.ID = "held-" + view.ID
	for i := range view.Files {
		view.Files[i].ID = "held-" + view.Files[i].ID
	}
	return &view
}

// excerptLines returns a flag's excerpt as the lines of a diff.
func excerptLines(excerpt string) (lines []diff.Line) {
	for text := range strings.Lines(excerpt) {
		line := diff.Line{Kind: diff.LineNote, Text: strings.TrimRight(text, "\r\n")}
		switch text[0] {
		case '+':
			line = diff.Line{Kind: diff.LineAdded, Text: line.Text[1:]}
		case '-':
			line = diff.Line{Kind: diff.LineRemoved, Text: line.Text[1:]}
		}
		lines = append(lines, line)
	}
	return lines
}
