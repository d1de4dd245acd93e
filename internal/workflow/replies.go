package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/diff"
	"github.com/batonqueue/baton/internal/support/texts"
)

// maxReplyBytes is the length at which a reply is cut.
const maxReplyBytes = 2000

// Reply is a worker's answer to a remark on a line, which it names as the remark does.
type Reply struct {
	Path string `json:"path"`
	Line int    `json:"line" doc:"The number in the remark"`
	Text string `json:"text" doc:"What you did about it, or why you did not"`
}

// cleanReplies fits a report's replies to their limits. It refuses none, since they only help a reviewer.
func cleanReplies(replies []Reply) (cleaned []Reply) {
	for _, reply := range replies {
		reply.Path = texts.Excerpt(texts.Clean(reply.Path), MaxLocationChars)
		reply.Text = texts.CutMiddle(strings.TrimSpace(texts.Clean(reply.Text)), maxReplyBytes)
		if reply.Text != "" && len(cleaned) < MaxLineRemarks {
			cleaned = append(cleaned, reply)
		}
	}
	return cleaned
}

// EarlierRemark is a remark on a line of an earlier attempt, with what has become of it.
type EarlierRemark struct {
	LineRemark
	By      string
	Attempt int
	// Reply is the worker's, or "".
	Reply string
	// Known is false if the report was not compared with that attempt. Changed and Now then say nothing.
	Known, Changed bool
	// Now is where the line is in the reported work, or what has taken its place.
	Now diff.Place
}

// FollowRemarks returns the remarks on lines in a verdict or an answer. reports are the stage's reports, oldest first, and since is
// what the last of them changes against the attempt that was remarked on, or nil.
func FollowRemarks(verdict Entry, reports []Entry, since *diff.Changes) (followed []EarlierRemark) {
	var replies []Reply
	if i := slices.IndexFunc(reports, func(report Entry) bool { return report.ID > verdict.ID }); i >= 0 {
		replies = reports[i].Meta.Replies
	}
	var files []diff.File
	if since != nil {
		files = since.ByFile()
	}
	for _, remark := range verdict.Meta.LineRemarks {
		earlier := EarlierRemark{LineRemark: remark, By: verdict.ActorName, Attempt: verdict.Meta.Attempt, Now: diff.Place{Path: remark.Path, Line: remark.Line}}
		if i := slices.IndexFunc(replies, func(reply Reply) bool { return reply.Path == remark.Path && reply.Line == remark.Line }); i >= 0 {
			earlier.Reply = replies[i].Text
		}
		// A removed line has no number in the attempt that the comparison starts from.
		if since != nil && !remark.Removed {
			earlier.Now, earlier.Changed, earlier.Known = diff.Follow(files, earlier.Now)
		}
		followed = append(followed, earlier)
	}
	return followed
}

// passOnRemarks sees that an agent gets what a person has said beside an accept or an answer, where no send-back carries it. Every later
// claim has a comment. If no stage of work is left to claim, each remark on a line becomes a note, of which a person can make a draft.
func (m *Move) passOnRemarks(entry *Entry, stage *Stage, remarks []LineRemark) {
	if len(remarks) == 0 || !m.Actor.IsPerson() {
		return
	}
	workIsLeft := m.Task.find(func(s *Stage) bool { return s.Kind.IsWork() && s.Status.Open() }) != nil
	if workIsLeft || entry.Kind == KindUnblock {
		findings := Findings{LineRemarks: remarks}
		comment := m.addEntry(m.Actor, stage, KindComment, findings.WrittenAfter(""))
		comment.Meta.Findings = findings
		comment.Meta.Attempt = cmp.Or(stage.ReportAttempt, stage.Attempt)
		return
	}
	notes := slices.Clone(entry.Meta.Notes)
	for _, remark := range remarks {
		notes = append(notes, fmt.Sprintf("In %s: %s", remark.Place(), remark.Text))
	}
	entry.Meta.Notes = firstNotes(notes, MaxNotes+MaxLineRemarks)
}
