package panel

import (
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/workflow"
)

// shortCommit returns a commit's id at the length that the rules' sentences give it.
func shortCommit(id string) string { return texts.Prefix(id, 12) }

// OtherResult returns the stage's result_ref, unless that only repeats its commit.
func (s stageView) OtherResult() string {
	if s.Commit != nil && strings.HasSuffix(s.ResultRef, s.Commit.Head) {
		return ""
	}
	return s.ResultRef
}

// LandsWithMessage returns the stage's commit message, unless a later stage of work will give the task its own.
func (s stageView) LandsWithMessage() string {
	isLater := func(other *workflow.Stage) bool {
		return other.Position > s.Position && other.Status != workflow.Cancelled
	}
	if slices.ContainsFunc(s.Of.Task.WorkStages(), isLater) {
		return ""
	}
	return s.CommitMessage
}

// Repair returns the repair that the stage is making or that waits for a verdict, or nil.
func (s stageView) Repair() *workflow.Repair {
	if s.Landing == nil {
		return nil
	}
	return s.Landing.Repair
}

// AsksWhetherToLand reports a stage whose question takes nothing but one of its options.
func (s stageView) AsksWhetherToLand() bool {
	question := s.OpenQuestion()
	return question != nil && question.Limit == workflow.LimitLanding
}

// AwaitsVerdict reports whether the current stage has work that someone could accept, and asks nothing else first.
func (t taskView) AwaitsVerdict() bool {
	isAccept := func(next workflow.NextAction) bool { return next.Action == workflow.ActionAccept }
	return slices.ContainsFunc(t.NextActions(), isAccept) && !t.Current().AsksWhetherToLand()
}

// Pushing reports whether the task may have reached its base without the server knowing yet.
func (t taskView) Pushing() bool {
	stage := t.Task.Current()
	return stage != nil && stage.Landing != nil && stage.Landing.Pushing
}

// HasPullRequest reports whether the address of the task's landing is a pull request's.
func (t taskView) HasPullRequest() bool {
	return slices.ContainsFunc(t.Task.Stages, func(s *workflow.Stage) bool {
		return s.Landing != nil && s.Status != workflow.Cancelled && s.Landing.PullRequest != nil
	})
}
