package workflow

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/support/refusal"
)

// Seen is embedded in the arguments of a move, so that its caller can bind it to the task as they read it.
type Seen struct {
	Revision int `json:"revision,omitempty" doc:"The task.revision that you read; refuses the move if the task has changed since"`
}

// SeenRevision returns the revision that the caller names, or 0.
func (s *Seen) SeenRevision() int { return s.Revision }

// SeenByProgram is [Seen] for the moves of workers, whose MCP tools have no room for it.
type SeenByProgram struct {
	Revision int `json:"revision,omitempty" doc:"The task.revision that you read; refuses the move if the task has changed since" mcp:"hidden"`
}

// SeenRevision returns the revision that the caller names, or 0.
func (s *SeenByProgram) SeenRevision() int { return s.Revision }

// Revise raises the task's revision if the move has changed its state or its texts, and notes that on the entries which say how.
// The write path calls it on every move that it stores. A second call changes nothing.
func (m *Move) Revise() {
	if m.Before == nil {
		return
	}
	revises := slices.ContainsFunc(m.entries, (*Entry).revises) || m.changedInputs || m.Task.WaitingReason != m.Before.WaitingReason
	if !revises && slices.Equal(m.Task.Flags, m.Before.Flags) {
		return
	}
	m.Task.Revision = m.Before.Revision + 1
	for _, entry := range m.entries {
		if entry.revises() {
			entry.Meta.Revision = m.Task.Revision
		}
	}
}

// revises reports an entry about a change that a decision could rest on. Reviewers come and go without one.
func (e *Entry) revises() bool {
	switch e.Kind {
	case KindComment, KindHeartbeat, KindStall, KindUndelivered, KindUsage, KindReserve, KindRelease, KindExpire:
		return e.Meta.To != ""
	default:
		return true
	}
}

// Outdated reports whether a move that has been decided, with this refusal or none, rests on another revision than the task's.
// 0 names none. A repeat changes nothing, and so is never outdated. Nor is a move that would be refused at any revision.
func (m *Move) Outdated(revision int, refused error) bool {
	if revision == 0 || revision == m.Before.Revision {
		return false
	}
	if refused == nil {
		return len(m.entries) > 0 || !reflect.DeepEqual(m.Before, m.Task)
	}
	aboutState := []refusal.Reason{refusal.WrongState, refusal.StaleAttempt, refusal.Conflict, refusal.ChecksFailed, refusal.Flagged}
	return slices.Contains(aboutState, refusal.ReasonOf(refused))
}

// MaxChangesNamed is how many changes the refusal of an outdated move names.
const MaxChangesNamed = 5

// RefuseOutdated returns the refusal of a move that is [Move.Outdated]. since are the entries of later revisions, oldest first.
func (m *Move) RefuseOutdated(revision int, since []Entry) error {
	var deeds []string
	for _, entry := range since {
		deeds = append(deeds, entry.ActorName+" "+entry.deed())
	}
	deeds = slices.Compact(deeds)
	if len(deeds) > MaxChangesNamed {
		deeds = append(deeds[:MaxChangesNamed], "and more followed")
	}
	meanwhile := ""
	if len(deeds) > 0 {
		meanwhile = ": meanwhile " + strings.Join(deeds, ", ")
	}
	return refusal.New(refusal.Conflict, "task %s %s%s; read it again", m.Task.Ref, revisions{m.Before.Revision, revision}, meanwhile)
}

// revisions words a mismatch of two revisions. A screen shows neither number, so people are told only of the change.
type revisions struct{ current, named int }

func (r revisions) String() string {
	return fmt.Sprintf("is at revision %d, not %d", r.current, r.named)
}

// ForPeople returns the words for a screen.
func (revisions) ForPeople() string { return "has changed since you were shown it" }

// deed says what the entry's actor did, in words that follow their name.
func (e *Entry) deed() string {
	if e.Kind == KindEdit && len(e.Meta.Fields) > 0 {
		return "changed its " + strings.Join(e.Meta.Fields, " and ")
	}
	if e.Kind == KindCancel && e.StageID == nil {
		return "cancelled it"
	}
	return cmp.Or(map[EntryKind]string{
		KindReady: "queued it", KindOpen: "opened a stage", KindWait: "had a stage wait", KindClaim: "claimed a stage", KindReport: "reported",
		KindBlock: "asked a question", KindUnblock: "answered", KindRelease: "released a stage", KindExpire: "ended a claim",
		KindAccept: "accepted a stage", KindRework: "sent a stage back", KindCancel: "cancelled a stage", KindRollback: "rolled it back",
		KindDone: "finished it", KindRetry: "had it try again", KindPlan: "asked for a plan", KindPlanned: "planned it",
		KindLanding: "took its landing further", KindLanded: "landed it", KindRevert: "reverted it", KindReopen: "reopened it",
	}[e.Kind], "changed it")
}
