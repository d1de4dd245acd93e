package workflow

import (
	"slices"
	"strings"
)

// Changes is a diff with the list of its files. The list is whole even where a file's text is cut.
type Changes struct {
	Diff  string        `json:"diff"`
	Files []ChangedFile `json:"files"`
}

// ChangedFile is one file of a diff.
type ChangedFile struct {
	Path    string `json:"path"`
	OldPath string `json:"old_path,omitempty" doc:"Set for a renamed file"`
	Added   int    `json:"added"`
	Deleted int    `json:"deleted"`
	Binary  bool   `json:"binary,omitempty"`
	Cut     bool   `json:"cut,omitempty" doc:"The diff lacks some or all of this file's text"`
}

// Diffs is what a report says about the files. It can be long, so it is loaded only for those who ask for it.
type Diffs struct {
	Diff        string        `json:"diff,omitempty" doc:"The stage's own work. Only in a review's package, and when this stage was asked for"`
	Files       []ChangedFile `json:"files,omitempty" doc:"Every file of diff"`
	TaskChanges *Changes      `json:"task_changes,omitempty" doc:"All that landing the task would change, as of this report"`
}

// IsCut reports whether the diff lacks some of the text. Only a diff that lists no files is searched for the marker of a cut.
func (c Changes) IsCut() bool {
	return slices.ContainsFunc(c.Files, func(file ChangedFile) bool { return file.Cut }) || len(c.Files) == 0 && WasCut(c.Diff)
}

// Paths returns the path of each file.
func (c Changes) Paths() (paths []string) {
	for _, file := range c.Files {
		paths = append(paths, file.Path)
	}
	return paths
}

// CutPaths returns the path of each file whose text is cut.
func (c Changes) CutPaths() []string {
	return Changes{Files: slices.DeleteFunc(slices.Clone(c.Files), func(file ChangedFile) bool { return !file.Cut })}.Paths()
}

// fit cleans the diffs, lists the files of one that came without them, and cuts each to [MaxDiffBytes].
func (d *Diffs) fit(v *Validator) {
	own := Changes{Diff: d.Diff, Files: d.Files}
	own.fit(v, "files")
	if d.Diff = own.Diff; len(own.Files) > 0 {
		d.Files = own.Files
	}
	if d.TaskChanges != nil {
		d.TaskChanges.fit(v, "task_changes.files")
	}
}

func (c *Changes) fit(v *Validator, field string) {
	for i := range c.Files {
		file := &c.Files[i]
		if file.Path, file.OldPath = Clean(file.Path), Clean(file.OldPath); file.Path == "" || file.Added < 0 || file.Deleted < 0 {
			v.Invalid(ItemField(field, i), "needs a path, and line counts that are not negative")
		}
	}
	if c.Diff = Clean(c.Diff); len(c.Files) > 0 && len(c.Diff) <= MaxDiffBytes || c.Diff == "" {
		return
	}
	read, _ := ReadDiff(strings.NewReader(c.Diff))
	if len(read.Files) == 0 {
		read.Diff = CutMiddle(c.Diff, MaxDiffBytes)
	}
	if c.Diff = read.Diff; len(c.Files) == 0 {
		c.Files = read.Files
		v.Count(field, len(c.Files), MaxChangedFiles)
		return
	}
	cut := map[string]bool{}
	for _, file := range read.Files {
		cut[file.Path] = file.Cut
	}
	for i := range c.Files {
		c.Files[i].Cut = c.Files[i].Cut || cut[c.Files[i].Path]
	}
}
