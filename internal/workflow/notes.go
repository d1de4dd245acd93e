package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
)

const (
	// MaxNotes is how many of the notes that come with one report or verdict are kept.
	MaxNotes = 10
	// maxNoteBytes is the length at which a note is cut.
	maxNoteBytes = 2000
)

// WithNotes is embedded in the arguments of a report and of a verdict.
type WithNotes struct {
	Notes []string `json:"notes,omitempty" doc:"Noticed beyond the task"`
}

// cleanNotes drops blank and repeated notes, and cuts what is over the limits. It refuses nothing, since a side remark must not cost
// the report that it came with.
func (n *WithNotes) cleanNotes() { n.Notes = firstNotes(n.Notes, MaxNotes) }

// firstNotes returns up to count of the notes, each once, cleaned and cut.
func firstNotes(notes []string, count int) (kept []string) {
	for _, note := range notes {
		note = texts.CutMiddle(strings.TrimSpace(texts.Clean(note)), maxNoteBytes)
		if note != "" && !slices.Contains(kept, note) && len(kept) < count {
			kept = append(kept, note)
		}
	}
	return kept
}

// Note is something that a worker or a reviewer noticed beyond its task. A task keeps each text once.
type Note struct {
	ID        int64     `json:"id"`
	TaskID    int64     `json:"task_id"`
	TaskRef   TaskRef   `json:"task_ref"`
	Text      string    `json:"text"`
	Author    string    `json:"author"`
	CreatedAt time.Time `json:"created_at"`
	DraftID   int64     `json:"draft_id,omitempty"`
	Draft     TaskRef   `json:"draft,omitempty" doc:"The task that a person made of it"`
}

// DraftNoteArgs turns a note into a draft.
type DraftNoteArgs struct {
	Note int64 `json:"note" doc:"The note's id"`
	access.NeedsWrite
}

// Validate implements [access.Request].
func (a *DraftNoteArgs) Validate(v *validate.Validator) { v.Positive("note", a.Note) }

// DraftNote returns the move that makes a draft of one of this task's notes, or nil if the note has one already.
// The draft has this task's base and checks, and does not depend on it.
func (m *Move) DraftNote(note Note) (*Move, error) {
	if err := m.mayAskForDraft(); err != nil || note.Draft != "" {
		return nil, err
	}
	firstLine, _, _ := strings.Cut(note.Text, "\n")
	title := texts.Excerpt(texts.OneLine(firstLine), derivedTitleChars)
	stage := StageInput{Title: &title, Checks: m.Task.requiredChecks(nil)}
	draft := CreateTaskArgs{Title: title, Stages: m.Project.fitToPolicy([]StageInput{stage})}
	draft.Spec = new(fmt.Sprintf("%s\n\nNoticed by %s during %s.", note.Text, note.Author, m.Task.Ref))
	draft.Branch = &m.Task.Branch
	return Create(m.Actor, m.Now, m.Project, &draft, nil)
}

func (m *Move) mayAskForDraft() error { return m.Actor.RequirePerson("turn a note into a draft") }

func (m *Move) mayDraftNote() error { return cmp.Or(m.mayAskForDraft(), m.Project.checkTakesTasks()) }
