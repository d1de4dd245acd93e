package runner

import (
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/workflow"
)

// NewComments returns the claim's comments, without the runner's own account of a failure that the prompt has elsewhere.
func (data *promptData) NewComments() []workflow.ClaimComment {
	return slices.DeleteFunc(slices.Clone(data.Comments), func(comment workflow.ClaimComment) bool {
		return comment.ActorType != access.TypePerson && comment.Body == data.LastFailure
	})
}

// answeredQuestion is a question as a prompt shows it.
type answeredQuestion struct {
	Text, Answer string
	// IsAgents is false for a question about a fault or a limit.
	IsAgents bool
}

// IsOneLine reports whether the answer can stand in the prompt's own line, where it cannot pass for a heading.
func (q answeredQuestion) IsOneLine() bool { return texts.OneLine(q.Answer) == q.Answer }

// AnsweredQuestions returns the stage's questions that bear on the work. One about a fault or a limit does so only if the person
// answered in words of their own, and the prompt does not have those elsewhere.
func (data *promptData) AnsweredQuestions() (questions []answeredQuestion) {
	for _, question := range data.Stage.Questions {
		isAnswer := func(text string) bool {
			return strings.EqualFold(strings.TrimSpace(text), strings.TrimSpace(question.Answer))
		}
		isAgents := !question.Fault && question.Limit == ""
		saysNothingNew := slices.ContainsFunc(question.Options, isAnswer) || isAnswer(data.HandedOver())
		if isAgents || !saysNothingNew {
			questions = append(questions, answeredQuestion{question.Question, question.Answer, isAgents})
		}
	}
	return questions
}

// commentsOfOthers returns the ids of the claim's comments, apart from this runner's own releases. An answer is out of date once they differ.
func (c *claim) commentsOfOthers() (ids []int64) {
	for _, comment := range c.pack.Comments {
		if comment.ActorType == access.TypePerson || !strings.HasSuffix(comment.ActorName, c.role.signature) {
			ids = append(ids, comment.ID)
		}
	}
	return ids
}

// lastSendBackHasLineRemarks reports whether the stage was last sent back with remarks on lines.
func lastSendBackHasLineRemarks(stageID int64, journal []workflow.Entry) bool {
	for _, entry := range slices.Backward(journal) {
		if entry.Kind == workflow.KindRework && entry.StageID != nil && *entry.StageID == stageID {
			return len(entry.Meta.LineRemarks) > 0
		}
	}
	return false
}
