package workflow

import (
	"cmp"
	"fmt"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
)

// NewFile returns the file that args would store, with no content yet, or refuses an actor who may not store it now.
func (m *Move) NewFile(args *PutFileArgs) (*File, error) {
	file := &File{
		TaskID:     m.Task.ID,
		Path:       args.Path,
		Kind:       InputFile,
		Bytes:      args.Bytes,
		Executable: args.Executable,
		AddedBy:    m.Actor.Label(),
		CreatedAt:  m.Now,
	}
	if args.Claim == "" {
		return file, cmp.Or(m.mayChangeInputs(), checkInputName(args.Path))
	}
	stage, err := m.stageTakingOutputs(args.Claim)
	if err != nil {
		return nil, err
	}
	file.Kind = OutputFile
	file.StageID = new(stage.ID)
	file.Attempt = new(stage.Attempt)
	return file, nil
}

// AddFile admits a file from [Move.NewFile] whose content has arrived. It replaces others.InTheWay, if there is one.
// A repeat of the same upload changes nothing, and then added is false.
func (m *Move) AddFile(file *File, others OtherFiles) (added bool, err error) {
	if err := others.CheckRoom(file); err != nil {
		return false, err
	}
	switch old := others.InTheWay; {
	case old == nil:
		m.noteFileChange("Added", file)
	case old.SHA256 == file.SHA256 && old.Executable == file.Executable:
		return false, nil
	default:
		m.noteFileChange("Replaced", file)
	}
	return true, nil
}

// DeleteFile admits the deletion of one of the task's files, by whoever could replace it.
func (m *Move) DeleteFile(args *DeleteFileArgs, file *File) error {
	if err := m.mayDeleteFile(file, args.Claim); err != nil {
		return err
	}
	m.noteFileChange("Deleted", file)
	return nil
}

func (m *Move) mayDeleteFile(file *File, claim string) error {
	if file.Kind == InputFile {
		return m.mayChangeInputs()
	}
	stage := m.Task.Stage(*file.StageID)
	if stage.Attempt != *file.Attempt || stage.ReportAttempt == stage.Attempt || !stage.Status.Open() {
		return refuseFixedOutputs(stage)
	}
	_, err := m.stageTakingOutputs(claim)
	return err
}

// noteFileChange marks the task as changed, and notes a change to an input.
func (m *Move) noteFileChange(verb string, file *File) {
	m.Task.UpdatedAt = m.Now
	if file.Kind == InputFile {
		m.noteInputChange(fmt.Sprintf("%s the input %q.", verb, file.Path))
	}
}

// noteInputChange journals a change to a queued task's inputs, as one to its spec is. A draft's are not, since a folder may bring thousands.
func (m *Move) noteInputChange(body string) {
	m.changedInputs = true
	cleared := m.clearMayChangeAfterEdit()
	if m.Task.Status == TaskDraft && !cleared {
		return
	}
	entry := m.addEntry(m.Actor, nil, KindEdit, body)
	entry.Meta.Fields = []string{"inputs"}
	if cleared {
		entry.Meta.Fields = append(entry.Meta.Fields, "may_change")
	}
	m.Task.Current().outdateBaseWait()
	m.updateTaskState()
}

// mayChangeInputs guards a task's inputs exactly as its spec is guarded.
func (m *Move) mayChangeInputs() error {
	if err := m.Actor.Require(access.ScopeWrite); err != nil {
		return err
	}
	if err := m.mayEdit(); err != nil {
		return err
	}
	if m.Task.Status == TaskDraft {
		return nil
	}
	return m.mayChangeTerms("inputs", "inputs")
}

// stageTakingOutputs returns the stage that the actor holds under this token, unless its attempt has been reported.
func (m *Move) stageTakingOutputs(token string) (*Stage, error) {
	if err := m.Actor.Require(access.ScopeWork); err != nil {
		return nil, err
	}
	stage := m.Task.Current()
	if stage == nil {
		return nil, refusal.New(refusal.ClaimLost, "you do not hold a stage of task %s, which is %s", m.Task.Ref, m.Task.Status)
	}
	if err := m.checkHolder(stage, token); err != nil {
		return nil, err
	}
	if stage.Kind == PlanStage {
		return nil, refusal.New(refusal.WrongState, "%s has no outputs", stage.name())
	}
	if stage.Status != InProgress || stage.ReportAttempt == stage.Attempt {
		return nil, refuseFixedOutputs(stage)
	}
	return stage, nil
}

func refuseFixedOutputs(stage *Stage) error {
	return refusal.New(refusal.WrongState, "that attempt at %s is over, so its outputs can no longer change", stage.name())
}
