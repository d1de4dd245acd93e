package panel

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"github.com/batonqueue/baton/internal/diff"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/transport/panel/markup"
	"github.com/batonqueue/baton/internal/workflow"
)

// diffPageView is the data of the page that has a part of a diff.
type diffPageView struct {
	workflow.DiffResult
	// BackURL leads to where the task's page has the same diff, or the flag that led here.
	TaskURL, BackURL string
	// The page has either File or Page.
	Page changesView
	File *fileDiffView
	// EarlierRows is the address of the file's start, if the page begins further down.
	EarlierRows string
	// Lacks names the file or the line that was asked for, if the diff does not have it.
	Lacks string
}

// diffPage shows a part of a diff: a stretch of one file's lines, a later page of files, or the lines around the one that a flag names.
func diffPage(req *request) error {
	req.setDefaults(req.in.URL.Query())
	patch, err := call(req, req.queue.Diff, workflow.DiffArgs{}, "task", "stage", "view", "since", "attempt")
	if err != nil {
		return err
	}
	index := func(name string) int {
		number, _ := strconv.ParseUint(req.values.Get(name), 10, 30)
		return int(number)
	}
	view := diffPageView{DiffResult: patch, TaskURL: "/tasks/" + url.PathEscape(req.param("task"))}
	view.BackURL = fmt.Sprintf("%s?stage=%d&view=%s#changes-%[2]d", view.TaskURL, patch.StageID, patch.View)
	switch {
	case req.values.Has("path"):
		view.BackURL = view.TaskURL
		line, _ := strconv.Atoi(req.values.Get("line"))
		files := patch.ByFile()
		position := slices.IndexFunc(files, func(file diff.File) bool { return file.Path == req.values.Get("path") })
		if position < 0 {
			view.Lacks = "file"
			break
		}
		if err := req.completeFile(patch, &files[position]); err != nil {
			return err
		}
		view.showLine(files, position, line)
	case req.values.Has("file"):
		files := patch.ByFile()
		if index("file") >= len(files) {
			return refusal.Missing("file", index("file"))
		}
		if err := req.completeFile(patch, &files[index("file")]); err != nil {
			return err
		}
		view.showFile(files, index("file"), index("from"))
	}
	if view.File == nil {
		view.Page = newChangesView(view.TaskURL, patch, index("first"))
		return req.show("diff", "Changes", view)
	}
	return req.show("diff", cmp.Or(view.File.Path, "Changes"), view)
}

// completeFile gives a file that is cut its whole text, if the report has that.
func (req *request) completeFile(patch workflow.DiffResult, file *diff.File) error {
	if !file.Cut || file.Path == "" {
		return nil
	}
	args := workflow.DiffArgs{Stage: workflow.StageRefOfID(patch.StageID), View: patch.View, Since: patch.Since, Attempt: patch.Attempt, Path: file.Path}
	whole, err := call(req, req.queue.Diff, args, "task")
	if err == nil {
		*file = whole.ByFile()[0]
	}
	return err
}

// showFile fills the view with the file at an index, after skipping some of its lines.
func (v *diffPageView) showFile(files []diff.File, index, skip int) {
	address := diffURL(v.TaskURL, v.DiffResult, "file", index)
	v.File = new(newFileDiffView(v.DiffResult, files[index], "file"))
	more := v.File.readRows(new(markup.Highlighter), skip)
	if more {
		v.File.MoreRows = fmt.Sprint(address, "&from=", skip+linesOnPage)
	}
	if skip > 0 {
		v.EarlierRows = address
	}
}

// showLine fills the view with the stretch of a file that has a line. The number of a removed line is negative, and 0 names none.
func (v *diffPageView) showLine(files []diff.File, index, number int) {
	position := 0
	for line := range files[index].Lines() {
		if number > 0 && line.New == number || number < 0 && line.Old == -number {
			v.showFile(files, index, position-position%linesOnPage)
			v.File.Sought = &line
			return
		}
		position++
	}
	v.showFile(files, index, 0)
	if number != 0 {
		v.Lacks = "line"
	}
}

// IsSought reports the row that the page's address names.
func (f fileDiffView) IsSought(row markup.Row) bool {
	return f.Sought != nil && row.Old == f.Sought.Old && row.New == f.Sought.New
}
