package agent

import (
	"errors"
	"fmt"

	"github.com/batonqueue/baton/internal/transport/arguments"
)

// Plan is a planner's answer.
type Plan struct {
	Title      string         `json:"title"`
	Spec       string         `json:"spec" doc:"Markdown: what is wanted and why"`
	Acceptance string         `json:"acceptance" doc:"Markdown list: how to tell that the whole task is done"`
	Stages     []PlannedStage `json:"stages"`
	MayChange  []string       `json:"may_change" doc:"Path patterns, only if the prompt offers them. Usually empty"`
}

// PlannedStage is one stage of a [Plan].
type PlannedStage struct {
	Title      string   `json:"title"`
	Brief      string   `json:"brief" doc:"Markdown instructions that stand on their own"`
	Acceptance string   `json:"acceptance" doc:"Markdown list of criteria that a reviewer can verify"`
	ReviewMode string   `json:"review_mode" enum:"auto,both,human"`
	Checks     []string `json:"checks" doc:"Only names of checks that the prompt offers"`
	Profile    string   `json:"profile" doc:"The name of a profile that the prompt offers, or empty"`
}

// UnmarshalJSON decodes a stage and refuses unknown fields. A misspelt review_mode would otherwise drop a person's
// review unnoticed.
func (s *PlannedStage) UnmarshalJSON(data []byte) error {
	type fields PlannedStage
	return arguments.Decode(data, (*fields)(s))
}

// Check implements [Answer]. It only looks for missing parts; the server validates the rest.
func (p *Plan) Check() error {
	if isBlank(p.Title) || isBlank(p.Spec) || isBlank(p.Acceptance) || len(p.Stages) == 0 {
		return errors.New("the plan needs a title, a spec, acceptance and at least one stage")
	}
	for i, stage := range p.Stages {
		if isBlank(stage.Title) || isBlank(stage.Brief) || isBlank(stage.Acceptance) {
			return fmt.Errorf("stages[%d] needs a title, a brief and acceptance", i)
		}
	}
	return nil
}

// SplitPlan is the answer of a planner that may split a request into several tasks. Its own fields are the first task's.
type SplitPlan struct {
	Plan
	MoreTasks []FurtherTask `json:"more_tasks" doc:"The other tasks of a large request. Usually empty"`
}

// FurtherTask is a task of a [SplitPlan].
type FurtherTask struct {
	Plan
	After     []int  `json:"after" doc:"The earlier tasks that must be done before it starts. The first task is 1"`
	Continues string `json:"continues" doc:"The ref of the task of the present plan that this one goes on with. Otherwise empty"`
}

// Tasks returns all tasks of the plan, from the first on.
func (p *SplitPlan) Tasks() []FurtherTask {
	return append([]FurtherTask{{Plan: p.Plan}}, p.MoreTasks...)
}

// Check implements [Answer].
func (p *SplitPlan) Check() error {
	for i, task := range p.MoreTasks {
		if err := task.Check(); err != nil {
			return fmt.Errorf("more_tasks[%d]: %w", i, err)
		}
	}
	return p.Plan.Check()
}
