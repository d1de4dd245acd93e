package store

import (
	"encoding/json"
	"math"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/reports"
	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// Delivery is the arguments of the River job that takes one notice to one destination.
// Jobs are inserted by SQL, so that they cost a move no round trip of their own.
type Delivery struct {
	Destination int64           `json:"destination"`
	Notice      workflow.Notice `json:"notice"`
	// Rewrites is the ref of a message that was sent for the notice, and is now to say how it ended.
	Rewrites string `json:"rewrites,omitempty"`
	// Digest is set for a daily digest, which is about no one task.
	Digest *reports.Digest `json:"digest,omitempty"`
	// Projects are those that the digest covers, or nil for all.
	Projects []string `json:"projects,omitzero"`
}

// Kind returns the job's name in River.
func (Delivery) Kind() string { return "deliver" }

// maxJobAttempts is the highest limit that River takes, which leaves giving up to the worker, who journals it.
const maxJobAttempts = math.MaxInt16

// QueueDelivery queues one delivery.
func (tx *Tx) QueueDelivery(delivery Delivery) {
	args, _ := json.Marshal(delivery)
	queueExec(tx, (*db.Queries).QueueDelivery, db.QueueDeliveryParams{Kind: Delivery{}.Kind(), MaxAttempts: maxJobAttempts, Args: args})
}

// queueNotices queues the deliveries that a move calls for, in the move's own transaction.
func (tx *Tx) queueNotices(m *workflow.Move) {
	if m.EndedWait() {
		tx.QueueRewrites(m.Before.Notice())
	}
	if notice, raised := m.RaisedNotice(); raised {
		encoded, _ := json.Marshal(notice)
		queueExec(tx, (*db.Queries).QueueNotice, db.QueueNoticeParams{
			Kind: Delivery{}.Kind(), MaxAttempts: maxJobAttempts, Notice: encoded, Event: string(notice.Event), Project: m.Project.Slug,
		})
	}
}

// QueueRewrites has every message that was sent for the notice rewritten, once. The caller holds the task's lock.
func (tx *Tx) QueueRewrites(notice workflow.Notice) {
	queueExec(tx, (*db.Queries).QueueRewrites, db.QueueRewritesParams{
		Kind: Delivery{}.Kind(), MaxAttempts: maxJobAttempts, TaskID: notice.TaskID, Moment: notice.Moment,
	})
}

// SentMessage is a message that people can reply to.
type SentMessage struct {
	Message notify.Message
	// RemarksFrom is the person whose reply sends the stage back, or 0.
	RemarksFrom int64
}

// InsertSentMessage keeps a message under its channel's ref. With no destination it is never rewritten.
func (tx *Tx) InsertSentMessage(ref string, destinationID int64, sent SentMessage) {
	queueExec(tx, (*db.Queries).InsertSentMessage, db.InsertSentMessageParams{
		Ref: ref, TaskID: sent.Message.Notice.TaskID, DestinationID: destinationID, Message: sent.Message, RemarksFrom: sent.RemarksFrom,
	})
}

// AwaitRemarks makes this person's reply to the message count as remarks.
func (tx *Tx) AwaitRemarks(ref string, personID int64) {
	queueExec(tx, (*db.Queries).AwaitRemarks, db.AwaitRemarksParams{Ref: ref, RemarksFrom: personID})
}

// SentMessage finds a message by its ref.
func (tx *Tx) SentMessage(ref string) (SentMessage, error) {
	row, err := fetch(tx, (*db.Queries).FindSentMessage, ref)
	return SentMessage(row), orMissing(err, refusal.Missing("message", ref))
}

// DeleteOldMessages forgets the messages that were decided a week ago.
func (tx *Tx) DeleteOldMessages() { queueExec(tx, noArgsExec((*db.Queries).DeleteOldMessages), none{}) }

// EndOfWait returns the entry that ended the wait for a verdict or an answer.
func (tx *Tx) EndOfWait(notice workflow.Notice) (workflow.Entry, error) {
	row, err := fetch(tx, (*db.Queries).EndOfWait, db.EndOfWaitParams{TaskID: notice.TaskID, Since: notice.Time()})
	return entryOf(row, ""), orMissing(err, refusal.New(refusal.NotFound, "this message is about nothing that Baton knows"))
}
