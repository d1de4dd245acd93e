package runner

import (
	"cmp"
	"slices"

	"github.com/batonqueue/baton/internal/machine/agent"
)

// goOnFrom completes a worker's answer with what its earlier runs have said, and keeps it for the next. A run that only mends a check
// need not repeat the notes or the commit message.
func (data *promptData) goOnFrom(answer *agent.Work) {
	answer.CommitMessage = cmp.Or(answer.CommitMessage, data.CommitMessageSoFar())
	if data.lastAnswer != nil {
		answer.Notes = slices.Concat(data.lastAnswer.Notes, answer.Notes)
		// The first reply to a remark is the one that is shown.
		answer.Replies = slices.Concat(answer.Replies, data.lastAnswer.Replies)
	}
	data.lastAnswer = answer
}

// CommitMessageSoFar returns the newest commit message that a worker of this stage has written, or "".
// A repair has one only if a person has asked for changes, and then starts with the task's.
func (data *promptData) CommitMessageSoFar() string {
	switch {
	case data.Landing != nil && !data.Landing.Repair.IsRequested():
		return ""
	case data.lastAnswer != nil:
		return data.lastAnswer.CommitMessage
	case data.BaseFailure != nil && data.BaseFailure.CommitMessage != "":
		return data.BaseFailure.CommitMessage
	case data.Landing != nil:
		return cmp.Or(data.Stage.CommitMessage, data.Landing.Message)
	default:
		return data.Stage.CommitMessage
	}
}

// EarlierCommitMessage returns the commit message that a worker is to go on from: this stage's, or else that of the stage before.
func (data *promptData) EarlierCommitMessage() string {
	message := data.CommitMessageSoFar()
	if message == "" && data.Landing == nil && len(data.Accepted) > 0 {
		return data.Accepted[len(data.Accepted)-1].CommitMessage
	}
	return message
}
