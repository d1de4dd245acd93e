package panel

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/batonqueue/baton/internal/workflow"
)

// stageField returns the name of a stage's field in the task form, which is also how a refusal names it.
func stageField(index int, name string) string { return fmt.Sprintf("stages[%d].%s", index, name) }

func stageValues(stage *workflow.Stage) map[string]string {
	return map[string]string{
		"id": fmt.Sprint(stage.ID), "title": oneLine(stage.Title), "review_mode": string(stage.ReviewMode),
		"brief": plainNewlines.Replace(stage.Brief), "acceptance": plainNewlines.Replace(stage.Acceptance),
		"checks": oneLine(strings.Join(stage.Checks, ", ")),
	}
}

// typedStages returns the fields of each stage in the form. Every stage has an id, which is empty for a new one.
func (req *request) typedStages() (stages []map[string]string) {
	for i := 0; i <= workflow.MaxStages && req.values.Has(stageField(i, "id")); i++ {
		typed := stageValues(&workflow.Stage{})
		for name := range typed {
			typed[name] = req.values.Get(stageField(i, name))
		}
		stages = append(stages, typed)
	}
	return stages
}

func typedID(typed map[string]string) int64 {
	id, _ := strconv.ParseInt(typed["id"], 10, 64)
	return id
}

// stageInputs returns the form's stages as arguments, leaving out each field that is as the task has it.
func (req *request) stageInputs(task *workflow.Task) (inputs []workflow.StageInput) {
	for _, typed := range req.typedStages() {
		input := workflow.StageInput{ID: typedID(typed), ReviewMode: workflow.ReviewMode(typed["review_mode"])}
		changed := func(name string) *string {
			if stored := task.Stage(input.ID); stored != nil && stageValues(stored)[name] == typed[name] {
				return nil
			}
			return new(typed[name])
		}
		input.Title, input.Brief, input.Acceptance = changed("title"), changed("brief"), changed("acceptance")
		if checks := changed("checks"); checks != nil {
			input.Checks = splitList[string](*checks)
		}
		inputs = append(inputs, input)
	}
	return inputs
}

// rearrangeStages carries out a button that changes only the form, and reports whether one was pressed.
func (req *request) rearrangeStages() bool {
	button, number, _ := strings.Cut(req.values.Get("rearrange"), " ")
	stages := req.typedStages()
	i, _ := strconv.Atoi(number)
	switch {
	case button == "add":
		stages, i = append(stages, map[string]string{"id": "", "review_mode": string(workflow.Auto)}), len(stages)
	case button == "up" && i > 0 && i < len(stages):
		stages[i-1], stages[i], i = stages[i], stages[i-1], i-1
	case button == "remove" && i >= 0 && i < len(stages):
		stages, i = slices.Delete(stages, i, i+1), max(i-1, 0)
	default:
		return button != ""
	}
	maps.DeleteFunc(req.values, func(name string, _ []string) bool { return strings.HasPrefix(name, "stages[") })
	for position, typed := range stages {
		for name, text := range typed {
			req.values.Set(stageField(position, name), text)
		}
	}
	req.values.Set("focus", strconv.Itoa(i))
	return true
}

// stageRow says which controls one stage of the form has.
type stageRow struct {
	Index, Position int
	// Status is empty for a stage that is not stored yet.
	Status                      workflow.StageStatus
	TitleLocked, BriefLocked    bool
	MayMoveUp, MayRemove, Focus bool
}

// Name returns the name of one of the row's fields.
func (r stageRow) Name(field string) string { return stageField(r.Index, field) }

// stageRows returns the controls of each stage in the form. move is nil for a new task.
func (req *request) stageRows(move *workflow.Move) (rows []stageRow) {
	typed, task := req.typedStages(), &workflow.Task{}
	if move != nil {
		task = move.Task
	}
	for i := range typed {
		row := stageRow{Index: i, Position: i + 1, MayMoveUp: i > task.FixedStages(), MayRemove: len(typed) > 1, Focus: req.values.Get("focus") == strconv.Itoa(i)}
		if stage := task.Stage(typedID(typed[i])); stage != nil && task.Status != workflow.TaskDraft {
			row.Status, row.MayRemove = stage.Status, false
			row.TitleLocked = !move.MayEditTitle(stage)
			row.BriefLocked = !move.MayEditBrief(stage)
		}
		rows = append(rows, row)
	}
	return rows
}
