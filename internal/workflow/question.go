package workflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
)

// Block ends the claim with a question for a person. It costs no attempt.
func (m *Move) Block(args *BlockArgs) error {
	stage, err := m.stage(args.Stage)
	if err != nil {
		return err
	}
	receipt := m.blockReceipt(args)
	if stage.hasReceipt(receipt) {
		return nil
	}
	if err := cmp.Or(m.checkHolder(stage, args.Claim), stage.requireStatus("blocked", InProgress)); err != nil {
		return err
	}
	stage.addReceipt(receipt)
	stage.Setbacks.resetStreaks()
	stage.outdateBaseWait()
	entry := m.ask(m.Actor, stage, args.question())
	m.addUsage(entry, args)
	m.updateTaskState()
	return nil
}

// ask blocks the stage with a new question, and returns the journal entry.
func (m *Move) ask(by access.Actor, stage *Stage, question Question) *Entry {
	question.Number = len(stage.Questions) + 1
	question.AskedBy = by.Label()
	stage.Questions = appendCopy(stage.Questions, question)
	entry := m.setStatus(by, stage, Blocked, KindBlock, question.Question)
	entry.Meta.Options = question.Options
	entry.Meta.Limit = question.Limit
	return entry
}

// Unblock answers the open question and returns the stage to the queue.
func (m *Move) Unblock(args *UnblockArgs) error {
	stage, err := m.stage(args.Stage)
	if err != nil {
		return err
	}
	refused := cmp.Or(m.mayUnblock(stage), stage.checkQuestion(args.Question), m.mayAllowSecrets(stage, args.Answer))
	isNew, err := m.isNew(stage, numberedMove{kind: KindUnblock, text: args.Answer, named: args.Question, current: len(stage.Questions), refusal: refused})
	if !isNew {
		return err
	}
	if err := m.answer(stage, args.Answer); err != nil {
		return err
	}
	m.passOnRemarks(m.entries[0], stage, args.LineRemarks)
	return nil
}

// answer records the actor's answer to the open question, and acts on it.
func (m *Move) answer(stage *Stage, answer string) error {
	question := m.recordAnswer(stage, answer)
	if question.IsAboutBudget() {
		return m.answerAboutBudget(stage, question, answer)
	}
	if question.Limit == LimitLanding {
		return m.answerWhetherToLand(stage, answer)
	}
	if question.Limit == LimitBase && !IsOption(answer, AnswerTryAgain) {
		stage.handFailureToWorker(answer)
	}
	m.renewAllowance(stage, question)
	m.setStatus(m.Actor, stage, stage.queueStatus(), KindUnblock, answer)
	m.updateTaskState()
	return nil
}

// recordAnswer notes the actor's answer on the open question, and returns that.
func (m *Move) recordAnswer(stage *Stage, answer string) *Question {
	stage.Questions = slices.Clone(stage.Questions)
	question := stage.OpenQuestion()
	question.Answer = answer
	question.AnsweredBy = m.Actor.Label()
	question.Allowed = question.allowsSecrets(answer)
	return question
}

// IsOption reports whether an answer is this option, however it was typed.
func IsOption(answer, option string) bool {
	return strings.EqualFold(strings.TrimSpace(answer), option)
}

func (m *Move) mayUnblock(stage *Stage) error {
	return cmp.Or(m.Actor.RequirePerson("answer a question"), stage.requireStatus("answered", Blocked))
}

// checkQuestion refuses a move that names another question than the open one. 0 names none.
func (s *Stage) checkQuestion(number int) error {
	open := s.OpenQuestion()
	switch {
	case number == 0:
		return nil
	case open == nil:
		return refusal.New(refusal.Conflict, "question %d is no longer open, and %s is now %s", number, s.name(), s.Status)
	case open.Number != number:
		return refusal.New(refusal.Conflict, "%s now waits for an answer to question %d, not %d", s.name(), open.Number, number)
	default:
		return nil
	}
}
