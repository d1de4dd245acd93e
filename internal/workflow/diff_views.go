package workflow

import (
	"cmp"
	"slices"

	"github.com/batonqueue/baton/internal/diff"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/validate"
)

// DiffView names one of the diffs of a report.
type DiffView string

// The views.
const (
	// ViewStage is the stage's own work, over all its attempts.
	ViewStage DiffView = "stage"
	// ViewSince is what has changed since an earlier attempt.
	ViewSince DiffView = "since"
	// ViewTask is all that landing the task would change.
	ViewTask DiffView = "task"
)

// MaxChangesSince is the number of earlier attempts that a report may be compared with.
const MaxChangesSince = 3

// ChangesSince is what a report's work changes against an earlier attempt of its stage. The worker reports it, because only git can tell
// that from what came in from the base meanwhile.
type ChangesSince struct {
	Attempt int `json:"attempt" doc:"The earlier attempt"`
	diff.Changes
}

func validateChangesSince(v *validate.Validator, list []ChangesSince) {
	if !v.Count("changes_since", len(list), MaxChangesSince) {
		return
	}
	for i := range list {
		field := validate.ItemField("changes_since", i)
		validate.Between(v, field+".attempt", &list[i].Attempt, 1, MaxCount)
		if slices.ContainsFunc(list[:i], func(earlier ChangesSince) bool { return earlier.Attempt == list[i].Attempt }) {
			v.Invalid(field+".attempt", "is given twice")
		}
		list[i].Fit(v, field+".files")
	}
}

// DiffArgs reads one of the diffs of a stage's latest report.
type DiffArgs struct {
	OnTask
	Stage   StageRef `json:"stage,omitempty" doc:"stage.id or shop#12/2. Default: the last stage that has a report"`
	View    DiffView `json:"view,omitempty" enum:"stage,since,task" doc:"The stage's own work (default), what changed since an earlier attempt, or the whole task"`
	Since   int      `json:"since,omitempty" doc:"For the view since: the earlier attempt. Default: the one that you last judged"`
	Attempt int      `json:"attempt,omitempty" doc:"The attempt whose report you read; refuses if a newer report has replaced it"`
	Path    string   `json:"path,omitempty" doc:"Only this file, with its whole text also where the report's diff is cut"`
	access.ReadRequest
}

// Validate implements [access.Request].
func (a *DiffArgs) Validate(v *validate.Validator) {
	a.Task.Validate(v, "task")
	a.Stage.validateOptional(v)
	validate.OneOf(v, "view", &a.View, ViewStage, ViewSince, ViewTask)
	v.Text("path", &a.Path)
	validate.Between(v, "since", &a.Since, 0, MaxCount)
	if a.Since != 0 {
		a.View = cmp.Or(a.View, ViewSince)
		if a.View != ViewSince {
			v.Invalid("since", "goes only with the view since")
		}
	}
	a.View = cmp.Or(a.View, ViewStage)
}

// DiffResult is one diff of a report.
type DiffResult struct {
	StageID       int64    `json:"stage_id"`
	Position      int      `json:"position"`
	Attempt       int      `json:"attempt" doc:"The attempt that was reported"`
	View          DiffView `json:"view" enum:"stage,since,task"`
	Since         int      `json:"since,omitempty" doc:"For the view since: the earlier attempt"`
	ConflictsWith string   `json:"conflicts_with,omitempty" doc:"For a repair of conflicts: the base branch. The diff then starts from git's merge with that, markers included"`
	diff.Changes
}

// LastReported returns the last stage whose report stands, which has the newest diff of the whole task, or nil.
func (t *Task) LastReported() *Stage {
	for _, stage := range slices.Backward(t.Stages) {
		if stage.ReportAttempt > 0 && stage.Status != Cancelled {
			return stage
		}
	}
	return nil
}

// StageToDiff returns the stage whose report args asks about.
func (t *Task) StageToDiff(args *DiffArgs) (*Stage, error) {
	stage, err := t.NamedStage(args.Stage)
	if err != nil {
		return nil, err
	}
	stage = cmp.Or(stage, t.LastReported())
	switch {
	case stage == nil:
		return nil, refusal.New(refusal.WrongState, "no stage of task %s has a report yet, so there is no diff", t.Ref)
	case stage.ReportAttempt == 0:
		return nil, refusal.New(refusal.WrongState, "%s has no report that stands, so there is no diff", stage.name())
	case args.Attempt != 0 && args.Attempt != stage.ReportAttempt:
		return nil, refusal.New(refusal.StaleAttempt, "the diff is of attempt %d, but the report of %s is now of attempt %d", args.Attempt, stage.name(), stage.ReportAttempt)
	}
	return stage, nil
}

// ReportDiffs is all the diffs of a stage's report, for one reader.
type ReportDiffs struct {
	Stage *Stage
	Own   diff.Changes
	// Judged is the earlier attempt that the reader last judged, or 0.
	Judged int
	// BaseBranch is the task's.
	BaseBranch string
	// Since and Whole are nil if the worker did not report them.
	Since, Whole *diff.Changes
}

// InferWhole finds the whole task's diff for a report that has none. earlier has that of the nearest earlier stage that changed
// something, which may be nil too, and is empty if there is no such stage.
func (r *ReportDiffs) InferWhole(earlier []*diff.Changes) {
	if len(earlier) == 0 {
		r.Whole = &r.Own
	} else if r.Own.IsEmpty() {
		r.Whole = earlier[0]
	}
}

// Diff returns one of the diffs, or a refusal that says why the report lacks it.
func (r *ReportDiffs) Diff(view DiffView) (DiffResult, error) {
	stage := r.Stage
	result := DiffResult{StageID: stage.ID, Position: stage.Position, Attempt: stage.ReportAttempt, View: view, Changes: r.Own}
	switch {
	case view == ViewSince && r.Judged == 0:
		return result, refusal.New(refusal.WrongState, "you have judged no earlier attempt of %s", stage.name())
	case view == ViewSince && r.Since == nil:
		return result, refusal.New(refusal.NotFound, "the worker of %s did not report what changed since attempt %d", stage.name(), r.Judged)
	case view == ViewSince:
		result.Changes = *r.Since
		result.Since = r.Judged
	case view == ViewTask && r.Whole == nil:
		return result, refusal.New(refusal.NotFound, "the worker of %s did not report the whole task's diff; read each stage's own instead", stage.name())
	case view == ViewTask:
		result.Changes = *r.Whole
	case stage.Landing != nil && stage.Landing.Repair != nil && stage.Landing.Repair.Cause == CauseConflict:
		result.ConflictsWith = r.BaseBranch
	}
	if result.Files == nil {
		result.Files = []diff.ChangedFile{}
	}
	return result, nil
}

// Diffs is what a report says about the files. It can be long, so it is loaded only for those who ask for it.
type Diffs struct {
	Diff        string             `json:"diff,omitempty" doc:"The stage's own work. Only in a review's package, and when this stage was asked for"`
	Files       []diff.ChangedFile `json:"files,omitempty" doc:"Every file of diff"`
	TaskChanges *diff.Changes      `json:"task_changes,omitempty" doc:"All that landing the task would change, as of this report"`
}

// fit cleans the diffs, lists the files of one that came without them, and cuts each to [diff.MaxBytes].
func (d *Diffs) fit(v *validate.Validator) {
	own := diff.Changes{Diff: d.Diff, Files: d.Files}
	own.Fit(v, "files")
	d.Diff = own.Diff
	if len(own.Files) > 0 {
		d.Files = own.Files
	}
	if d.TaskChanges != nil {
		d.TaskChanges.Fit(v, "task_changes.files")
	}
}
