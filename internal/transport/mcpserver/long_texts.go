package mcpserver

import (
	"fmt"
	"slices"

	"github.com/batonqueue/baton/internal/workflow"
)

// textsOf decides what a result can spare: whatever the caller does not need for the next step.
func textsOf(result any) (s shortening) {
	switch r := result.(type) {
	case *workflow.ClaimResult:
		return packageTexts(r.Claimed)
	case *workflow.ReviewResult:
		return packageTexts(r.Review)
	case *workflow.StageResult:
		s.history = taskTexts(r.Task)
		// The stage repeats one of the task's, and shares its lists.
		r.Stage.Questions, r.Stage.CheckResults = slices.Clone(r.Stage.Questions), slices.Clone(r.Stage.CheckResults)
		s.history = append(s.history, stageTexts(r.Task.Ref, r.Stage)...)
	case *workflow.TaskResult:
		if r.Page != nil {
			// A long journal would crowd out the page, and comes with the task when no page is asked for.
			r.Task.Journal = nil
			return shortening{history: taskTexts(r.Task)}
		}
		for i := range r.Task.Journal {
			s.history = append(s.history, entryTexts(&r.Task.Journal[i])...)
		}
		s.essentials = taskTexts(r.Task)
	case *workflow.EntryResult:
		s.history = entryTexts(r.Entry)
	case *workflow.ProjectResult:
		s.essentials = rulesText(&r.Project)
	case *workflow.ProjectsResult:
		for i := range r.Projects {
			s.history = append(s.history, rulesText(&r.Projects[i])...)
		}
	}
	return s
}

func packageTexts(p *workflow.Package) (s shortening) {
	ref, stage := p.Task.Ref, &p.Stage
	for i := range p.Accepted {
		s.history = append(s.history, texts(pageOf(ref, p.Accepted[i].ID, workflow.PartReport), &p.Accepted[i].Report)...)
	}
	s.history = append(s.history, texts(pageOf(ref, stage.ID, workflow.PartReport), &stage.PreviousReport)...)
	// The package's own fields hide these two.
	stage.Stage.ReworkRemarks, stage.Stage.Questions = "", nil
	s.essentials = slices.Concat(
		taskTexts(p.Task), stageTexts(ref, &stage.Stage),
		texts(pageOf(ref, 0, workflow.PartRules), &p.Project.Rules),
		texts(pageOf(ref, stage.ID, workflow.PartRemarks), &stage.ReworkRemarks),
		questionTexts(pageOf(ref, stage.ID, workflow.PartQuestions), stage.Questions),
	)
	return s
}

func taskTexts(task *workflow.Task) (all []*longText) {
	for _, stage := range task.Stages {
		all = append(all, stageTexts(task.Ref, stage)...)
	}
	return slices.Concat(all,
		texts(pageOf(task.Ref, 0, workflow.PartSpec), &task.Spec),
		texts(pageOf(task.Ref, 0, workflow.PartAcceptance), &task.Acceptance))
}

func stageTexts(ref workflow.TaskRef, stage *workflow.Stage) []*longText {
	part := func(name string) string { return pageOf(ref, stage.ID, name) }
	return slices.Concat(
		texts(part(workflow.PartDiff), &stage.Diff),
		outputTexts(part(workflow.PartChecks), stage.CheckResults),
		texts(part(workflow.PartReport), &stage.Report),
		texts(part(workflow.PartNote), &stage.Note),
		texts(part(workflow.PartRemarks), &stage.ReworkRemarks),
		questionTexts(part(workflow.PartQuestions), stage.Questions),
		texts(part(workflow.PartBrief), &stage.Brief),
		texts(part(workflow.PartAcceptance), &stage.Acceptance),
	)
}

func entryTexts(entry *workflow.Entry) []*longText {
	source := pageOf(entry.TaskRef, 0, fmt.Sprint(workflow.PartEntry, entry.ID))
	return append(outputTexts(source, entry.Meta.Checks), texts(source, &entry.Body)...)
}

func rulesText(project *workflow.Project) []*longText {
	return texts("read the resource "+projectURI+project.Slug, &project.Rules)
}

func questionTexts(source string, questions []workflow.Question) (all []*longText) {
	for i := range questions {
		all = append(all, texts(source, &questions[i].Question, &questions[i].Answer)...)
	}
	return all
}

func outputTexts(source string, results []workflow.CheckResult) (all []*longText) {
	for i := range results {
		all = append(all, texts(source, &results[i].Output)...)
	}
	return all
}

func texts(source string, values ...*string) (all []*longText) {
	for _, value := range values {
		all = append(all, &longText{value: value, source: source, whole: *value, kept: len(*value)})
	}
	return all
}

func pageOf(task workflow.TaskRef, stageID int64, part string) string {
	switch {
	case task == "":
		return "the rest is as you sent it"
	case stageID == 0:
		return fmt.Sprintf("read it with tasks_get task=%s part=%s", task, part)
	default:
		return fmt.Sprintf("read it with tasks_get task=%s stage=%d part=%s", task, stageID, part)
	}
}
