package panel

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/workflow"
)

// stageField returns the name of a stage's field in the task form. key is the stage's id, or for a new stage a word such as new1.
// The form's field "stages" lists the keys in order.
func stageField(key, name string) string { return "stage[" + key + "]." + name }

var bracketedKey = regexp.MustCompile(`\[\w+\]`)

func withoutStageKey(name string) string { return bracketedKey.ReplaceAllString(name, "") }

func stageKey(stage *workflow.Stage) string { return fmt.Sprint(stage.ID) }

// stageID returns the id that a key names, or 0 for a new stage.
func stageID(key string) int64 {
	id, _ := strconv.ParseInt(key, 10, 64)
	return id
}

func stageValues(stage *workflow.Stage) map[string]string {
	return map[string]string{
		"title":          texts.OneLine(stage.Title),
		"review_mode":    string(stage.ReviewMode),
		"brief":          plainNewlines.Replace(stage.Brief),
		"acceptance":     plainNewlines.Replace(stage.Acceptance),
		"checks":         texts.OneLine(strings.Join(stage.Checks, ", ")),
		"profile":        stage.Profile,
		"review_profile": stage.ReviewProfile,
	}
}

// stageKeys returns the form's stages in order. It stops one past the limit, which is enough to be refused.
func (req *request) stageKeys() []string {
	keys := strings.SplitN(req.values.Get("stages"), " ", workflow.MaxStages+2)
	return slices.DeleteFunc(keys[:min(len(keys), workflow.MaxStages+1)], func(key string) bool { return key == "" })
}

// stageInputs returns the form's stages as arguments, leaving out each field that is as the task has it.
func (req *request) stageInputs(task *workflow.Task) (inputs []workflow.StageInput) {
	for _, key := range req.stageKeys() {
		input := workflow.StageInput{ID: stageID(key), ReviewMode: workflow.ReviewMode(req.values.Get(stageField(key, "review_mode")))}
		changed := func(name string) *string {
			typed := req.values.Get(stageField(key, name))
			if stored := task.Stage(input.ID); stored != nil && stageValues(stored)[name] == typed {
				return nil
			}
			return &typed
		}
		input.Title = changed("title")
		input.Brief = changed("brief")
		input.Acceptance = changed("acceptance")
		input.Profile = changed("profile")
		input.ReviewProfile = changed("review_profile")
		if checks := changed("checks"); checks != nil {
			input.Checks = arguments.SplitList[string](*checks)
		}
		inputs = append(inputs, input)
	}
	return inputs
}

// rearrangeStages carries out a button that changes only the form, and reports whether one was pressed.
func (req *request) rearrangeStages() bool {
	button, key, _ := strings.Cut(req.values.Get("rearrange"), " ")
	keys := req.stageKeys()
	i := slices.Index(keys, key)
	switch {
	case button == "add":
		for n := 1; key == "" || slices.Contains(keys, key); n++ {
			key = fmt.Sprint("new", n)
		}
		keys = append(keys, key)
		req.values.Set(stageField(key, "review_mode"), string(workflow.Auto))
	case button == "up" && i > 0:
		keys[i-1], keys[i] = keys[i], keys[i-1]
	case button == "remove" && i >= 0 && len(keys) > 1:
		keys = slices.Delete(keys, i, i+1)
		key = keys[max(i-1, 0)]
	default:
		return button != ""
	}
	req.values.Set("stages", strings.Join(keys, " "))
	req.values.Set("focus", key)
	return true
}

// catchUpStages makes the merged form's list of stages one that the task can take now, and refuses if that alters it.
// The list gains the stages that others added, loses those that they dropped, and starts with those that work has reached.
// shown is what the form showed before the merge.
func (req *request) catchUpStages(task *workflow.Task, shown url.Values) error {
	keys := slices.DeleteFunc(req.stageKeys(), func(key string) bool { return stageID(key) != 0 && task.Stage(stageID(key)) == nil })
	var stored []string
	for i, stage := range task.WorkStages() {
		key := stageKey(stage)
		stored = append(stored, key)
		if stage.Position <= task.FixedStages() {
			keys = slices.DeleteFunc(keys, func(other string) bool { return other == key })
		}
		mayBeRemoved := task.Status == workflow.TaskDraft && isAsShown(stage, shown)
		if !slices.Contains(keys, key) && !mayBeRemoved {
			keys = slices.Insert(keys, min(i, len(keys)), key)
		}
	}
	if slices.Equal(keys, req.stageKeys()) {
		return nil
	}
	req.values.Set("stages", strings.Join(keys, " "))
	req.clashes["stages"] = stored
	return errClash
}

// isAsShown reports whether the form showed the stage as it is now. One that somebody has rewritten since is not removed unseen.
func isAsShown(stage *workflow.Stage, shown url.Values) bool {
	for name, text := range stageValues(stage) {
		if shown.Get(stageField(stageKey(stage), name)) != digest(text) {
			return false
		}
	}
	return true
}

// restoreStages gives a form that is being opened the rows that its address lists. drafts.js asks for that before it puts back
// what was typed into them.
func (req *request) restoreStages() {
	keys := req.in.URL.Query().Get("stages")
	if req.posted() || !stageKeyList.MatchString(keys) {
		return
	}
	req.values.Set("stages", keys)
	for _, key := range req.stageKeys() {
		if !req.values.Has(stageField(key, "review_mode")) {
			req.values.Set(stageField(key, "review_mode"), string(workflow.Auto))
		}
	}
}

var stageKeyList = regexp.MustCompile(`^\w+( \w+)*$`)

// shownFields returns the names of the posted fields, without those of stages that have been removed from the form.
func (req *request) shownFields() (names []string) {
	keys := req.stageKeys()
	for name := range req.values {
		key := strings.Trim(bracketedKey.FindString(name), "[]")
		if key == "" || slices.Contains(keys, key) {
			names = append(names, name)
		}
	}
	return names
}

// stageRow says which controls one stage of the form has.
type stageRow struct {
	Key      string
	Position int
	// Status is empty for a stage that is not stored yet.
	Status                      workflow.StageStatus
	MayMoveUp, MayRemove, Focus bool
}

// Name returns the name of one of the row's fields.
func (r stageRow) Name(field string) string { return stageField(r.Key, field) }

// stageRows returns the controls of each stage in the form.
func (req *request) stageRows(task *workflow.Task) (rows []stageRow) {
	keys := req.stageKeys()
	fixed := 0
	for _, stage := range task.WorkStages() {
		if stage.Position <= task.FixedStages() {
			fixed++
		}
	}
	for i, key := range keys {
		row := stageRow{Key: key, Position: i + 1, MayMoveUp: i > fixed, MayRemove: len(keys) > 1, Focus: req.values.Get("focus") == key}
		if stage := task.Stage(stageID(key)); stage != nil && task.Status != workflow.TaskDraft {
			row.Status = stage.Status
			row.MayRemove = false
		}
		rows = append(rows, row)
	}
	return rows
}
