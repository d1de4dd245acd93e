package workflow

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

// fit cleans the diffs, and cuts them to [MaxDiffBytes].
func (d *Diffs) fit(*Validator) {
	d.Diff = CutMiddle(Clean(d.Diff), MaxDiffBytes)
}
