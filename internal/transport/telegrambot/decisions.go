package telegrambot

import (
	"context"
	"fmt"
	"time"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/notify/telegram"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// decision is a person before the attempt or the question that a message showed them.
type decision struct {
	actor workflow.Actor
	asked notify.Message
}

func (s *session) open(ctx context.Context, user telegram.User, taskID, moment int64) (d decision, err error) {
	if d.actor, err = s.auth.Telegram(ctx, user.ID); err != nil {
		return d, err
	}
	if d.asked, err = s.queue.CurrentMessage(ctx, d.actor, taskID, moment); err == nil && d.asked.Outcome != nil {
		err = workflow.Refuse(workflow.WrongState, "this is already decided. %s", d.asked.Outcome.Summary)
	}
	return d, err
}

func (d decision) verdict() workflow.Verdict {
	return workflow.Verdict{OnStage: workflow.OnStage{Stage: d.asked.Stage.ID}, Attempt: d.asked.Stage.Attempt}
}

func (s *session) answer(ctx context.Context, d decision, text string) (string, error) {
	_, err := s.queue.Unblock(ctx, d.actor, &workflow.UnblockArgs{OnStage: d.verdict().OnStage, Question: d.asked.Stage.Question, Answer: text})
	return "Answered. The stage is back in the queue.", err
}

func (s *session) tapped(ctx context.Context, tap *telegram.Tap) (string, error) {
	button, err := tap.Button()
	if err != nil {
		return "", err
	}
	d, err := s.open(ctx, tap.From, button.TaskID, button.Moment)
	switch {
	case err != nil:
		return "", err
	case button.Action == workflow.ActionAccept:
		_, err := s.queue.Accept(ctx, d.actor, &workflow.AcceptArgs{Verdict: d.verdict()})
		return "Accepted.", err
	case button.Action == workflow.ActionRework:
		return "Now reply with your remarks.", s.askForRemarks(ctx, d, tap)
	case button.Option >= 0 && button.Option < len(d.asked.Options):
		return s.answer(ctx, d, d.asked.Options[button.Option])
	default:
		return "", workflow.Refuse(workflow.Invalid, "the question has no such option")
	}
}

func (s *session) askForRemarks(ctx context.Context, d decision, tap *telegram.Tap) error {
	// Better refused now than after the remarks are typed.
	if err := d.actor.Require(new(workflow.ReworkArgs).Needs()...); err != nil {
		return err
	}
	prompt, err := s.api.Prompt(ctx, tap.Message, tap.From, fmt.Sprintf("reply to this with your remarks to send %s back.", d.asked.Task.Ref))
	if err != nil {
		return workflow.Refuse(workflow.Conflict, "I could not ask for your remarks (%v); please tap again", err)
	}
	return s.queue.AwaitRemarks(ctx, d.actor, d.asked, s.api.Ref(tap.Message), prompt)
}

// recordingDelay covers the moment in which a message is in the chat and not yet in the database.
const recordingDelay = 500 * time.Millisecond

// replied refuses with not_found a reply to a message that asks for nothing.
func (s *session) replied(ctx context.Context, reply *telegram.Message) (string, error) {
	ref := s.api.Ref(reply.ReplyTo)
	sent, err := s.queue.SentMessage(ctx, ref)
	if workflow.ReasonOf(err) == workflow.NotFound && reply.ReplyTo.From.ID == s.api.BotID() && retry.Sleep(ctx, recordingDelay) == nil {
		sent, err = s.queue.SentMessage(ctx, ref)
	}
	if err != nil {
		return "", err
	}
	notice := sent.Message.Notice
	d, err := s.open(ctx, reply.From, notice.TaskID, notice.Moment)
	switch {
	case err != nil:
		return "", err
	case reply.Text == "":
		return "", workflow.Refuse(workflow.Invalid, "an agent can only be handed text; please reply in words")
	case notice.Wait == workflow.WaitQuestion:
		return s.answer(ctx, d, reply.Text)
	case sent.RemarksFrom == d.actor.PersonID:
		_, err := s.queue.Rework(ctx, d.actor, &workflow.ReworkArgs{Verdict: d.verdict(), Remarks: reply.Text})
		return "Sent back with your remarks.", err
	default:
		// "Looks good" must not send the work back.
		return "Nothing has changed. Tap Accept, or tap Send back and then reply with your remarks.", nil
	}
}
