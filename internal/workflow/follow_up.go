package workflow

import (
	"fmt"
	"strings"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
)

// FollowUpArgs asks for a change to the work of a task that is done.
type FollowUpArgs struct {
	OnTask
	Seen
	Remarks string `json:"remarks" doc:"Markdown: what to change, for an agent that has seen nothing else"`
	Retryable
	access.NeedsWrite
}

// Validate implements [access.Request].
func (a *FollowUpArgs) Validate(v *validate.Validator) {
	a.Task.Validate(v, "task")
	v.RequiredText("remarks", &a.Remarks)
	a.ValidateRequestID(v)
}

// FollowUp returns the move that makes and queues a task of one stage, which builds on this one's work.
// It is a copy of this task with new texts and that stage. This task stays as it is.
func (m *Move) FollowUp(args *FollowUpArgs) (*Move, error) {
	if err := m.mayFollowUp(); err != nil {
		return nil, err
	}
	done := m.Task
	spec := fmt.Sprintf("This is a follow-up to %s, which is done. Make only the change that the stage asks for. That task's spec was:\n\n%s", done.Ref, done.Spec)

	next := done.Plan()
	next.Title = texts.Excerpt("Follow-up: "+strings.TrimPrefix(done.Title, "Follow-up: "), MaxTitleChars)
	next.Spec = new(texts.CutMiddle(spec, validate.MaxTextBytes))
	next.Acceptance = nil
	next.Stages = m.Project.fitToPolicy([]StageInput{m.followUpStage(args.Remarks)})
	next.Ready = true
	if done.Assignment != nil {
		assignment := strings.TrimSpace(*done.Assignment + "\n\nA change that was asked for later:\n\n" + args.Remarks)
		next.Assignment = new(texts.CutMiddle(assignment, MaxAssignmentBytes))
	}
	return Create(m.Actor, m.Now, m.Project, &next, []Dependency{done.AsDependency()})
}

// followUpStage returns the stage that makes the change. It has all the task's checks, and its last stage's review mode.
func (m *Move) followUpStage(remarks string) StageInput {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(remarks), "\n")
	stage := StageInput{
		Title:      new(texts.Excerpt(strings.TrimSpace(firstLine), derivedTitleChars)),
		Brief:      &remarks,
		Acceptance: new(fmt.Sprintf("The change that this stage asks for is made, and the rest of the work of %s still holds.", m.Task.Ref)),
		Checks:     m.Task.requiredChecks(nil),
	}
	// A revert has no stage of work.
	if last := m.Task.lastStage(); last != nil {
		stage.ReviewMode = last.ReviewMode
	}
	return stage
}

func (m *Move) mayFollowUp() error {
	if m.Task.Status != TaskDone {
		return refusal.New(refusal.WrongState, "task %s is %s; only a task that is done takes a follow-up", m.Task.Ref, m.Task.Status)
	}
	return m.Project.checkTakesTasks()
}
