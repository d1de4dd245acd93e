package telegrambot

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/notify/telegram"
	"github.com/batonqueue/baton/internal/service"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// decision is a pending verdict or answer: who is deciding, and the message about the attempt or question that they were shown.
type decision struct {
	actor   access.Actor
	message notify.Message
	// shown is the revision of the task that their message showed. It is 0 for a message from before tasks had one, which showed no flags.
	shown int
}

// revision returns the revision that the decision names. An old message stands for the task as it was loaded just now.
func (d decision) revision() int { return cmp.Or(d.shown, d.message.Task.Revision) }

// isOutdated reports a decision whose message no longer shows the task as it is.
func (d decision) isOutdated() bool { return d.revision() != d.message.Task.Revision }

// loadDecision authenticates the Telegram user, and loads the message about this moment of the task. It
// refuses if that is already decided.
func (p *poller) loadDecision(ctx context.Context, user telegram.User, taskID, moment int64, shown int) (d decision, err error) {
	d.shown = shown
	if d.actor, err = p.auth.AuthenticateTelegram(ctx, user.ID); err != nil {
		return d, err
	}
	d.message, err = p.queue.CurrentMessage(ctx, d.actor, taskID, moment)
	if err == nil && d.message.Outcome != nil {
		err = refusal.New(refusal.WrongState, "this is already decided. %s", d.message.Outcome.Summary)
	}
	return d, err
}

func (d decision) verdict() workflow.Verdict {
	return workflow.Verdict{OnStage: workflow.OnStageID(d.message.Stage.ID), Seen: workflow.Seen{Revision: d.revision()}, Attempt: d.message.Stage.Attempt}
}

func (p *poller) answerQuestion(ctx context.Context, d decision, text string) (string, error) {
	if d.message.HidesSecrets && workflow.IsOption(text, workflow.AnswerAllowSecret) {
		return "", refusal.New(refusal.Invalid, "this message does not show the whole question, so allow the secret in the panel")
	}
	result, err := p.queue.Unblock(ctx, d.actor, &workflow.UnblockArgs{
		OnStage:  d.verdict().OnStage,
		Seen:     d.verdict().Seen,
		Question: d.message.Stage.Question,
		Answer:   text,
	})
	if err == nil && result.Task.Status == workflow.TaskCancelled {
		return "Answered. The task is cancelled, and its branch is kept.", nil
	}
	if err == nil && result.Stage.Status == workflow.Cancelled {
		return "Answered. The task is done without landing.", nil
	}
	return "Answered. The stage is back in the queue.", err
}

func (p *poller) accept(ctx context.Context, d decision) (string, error) {
	if d.message.Notice.Wait == workflow.WaitQuestion {
		return "", refusal.New(refusal.Invalid, "this message asks for an answer")
	}
	if d.shown == 0 && d.message.AcceptsFlags {
		return "", refusal.New(refusal.Conflict, "the task has flags that this message does not show")
	}
	result, err := p.queue.Accept(ctx, d.actor, &workflow.AcceptArgs{Verdict: d.verdict()})
	if err == nil && result.Task.Landing != nil {
		return "Accepted. The task has yet to land.", nil
	}
	return "Accepted.", err
}

// retry has a task that waits for its base try again. That decides nothing, so it is not tied to the moment of the message.
func (p *poller) retry(ctx context.Context, user telegram.User, taskID int64) (string, error) {
	actor, err := p.auth.AuthenticateTelegram(ctx, user.ID)
	if err != nil {
		return "", err
	}
	read, err := p.queue.Task(ctx, actor, &workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: workflow.TaskRefOfID(taskID)}})
	if err != nil {
		return "", err
	}
	stage := read.Task.Current()
	if stage == nil || !stage.WaitsForBase() {
		return "", refusal.New(refusal.WrongState, "%s is not waiting for its base just now", read.Task.Ref)
	}
	_, err = p.queue.Retry(ctx, actor, &workflow.RetryArgs{OnStage: workflow.OnStageID(stage.ID)})
	return "The task tries again. If it passes, the others that wait try too.", err
}

// handleTap acts on a pressed button, and returns what to tell the person.
func (p *poller) handleTap(ctx context.Context, tap *telegram.Tap) (string, error) {
	button, err := tap.Button()
	if err != nil {
		return "", err
	}
	if button.Action == workflow.ActionRetry {
		return p.retry(ctx, tap.From, button.TaskID)
	}
	d, err := p.loadDecision(ctx, tap.From, button.TaskID, button.Moment, button.Revision)
	if err != nil {
		return "", err
	}
	answer, err := p.decideByTap(ctx, d, button, tap)
	return answer, p.renewIfOutdated(ctx, d, tap.Message, err)
}

// renewIfOutdated follows the refusal of a decision on a task that has changed. The chat gets the message anew, since the old one
// would be refused for ever. It returns refused.
func (p *poller) renewIfOutdated(ctx context.Context, d decision, in *telegram.Message, refused error) error {
	if reason := refusal.ReasonOf(refused); reason != refusal.Conflict && reason != refusal.Flagged {
		return refused
	}
	if err := p.queue.NotifyAgain(ctx, d.message.Notice, notify.Chat(in.Chat.ID, in.Topic())); err != nil {
		return err
	}
	return refused
}

func (p *poller) decideByTap(ctx context.Context, d decision, button telegram.Button, tap *telegram.Tap) (string, error) {
	switch {
	case button.Action == workflow.ActionAccept:
		return p.accept(ctx, d)
	case button.Action == workflow.ActionRework:
		return "Now reply with your remarks.", p.askForRemarks(ctx, d, tap)
	case button.Option >= 0 && button.Option < len(d.message.Options):
		return p.answerQuestion(ctx, d, d.message.Options[button.Option])
	default:
		return "", refusal.New(refusal.Invalid, "the question has no such option")
	}
}

// askForRemarks prompts the person for remarks, and records that their reply is to send the stage back.
func (p *poller) askForRemarks(ctx context.Context, d decision, tap *telegram.Tap) error {
	// Check the permission and the revision now, so that the person is not refused after typing their remarks.
	if err := d.actor.Require(new(workflow.ReworkArgs).Needs()...); err != nil {
		return err
	}
	if d.isOutdated() {
		return refusal.New(refusal.Conflict, "task %s has changed since you were shown it; read it again", d.message.Task.Ref)
	}
	prompt, err := p.api.Prompt(ctx, tap.Message, tap.From, fmt.Sprintf("reply to this with your remarks to send %s back.", d.message.Task.Ref))
	if err != nil {
		return refusal.New(refusal.WrongState, "I could not ask for your remarks (%v); please tap again", err)
	}
	return p.queue.AwaitRemarks(ctx, d.actor, d.message, p.api.Ref(tap.Message), prompt)
}

// recordingDelay is how long to wait before looking a message up again. A new message is in the chat a moment
// before it is in the database.
const recordingDelay = 500 * time.Millisecond

// handleReply takes a reply to one of the bot's messages as an answer or as remarks, and returns what to tell the person.
// It refuses with not_found if the message replied to asks for nothing.
func (p *poller) handleReply(ctx context.Context, reply *telegram.Message) (string, error) {
	ref := p.api.Ref(reply.ReplyTo)
	sent, err := p.queue.SentMessage(ctx, ref)
	if refusal.ReasonOf(err) == refusal.NotFound && reply.ReplyTo.From.ID == p.api.BotID() {
		if err := retry.Sleep(ctx, recordingDelay); err != nil {
			return "", err
		}
		sent, err = p.queue.SentMessage(ctx, ref)
	}
	if err != nil {
		return "", err
	}
	notice := sent.Message.Notice
	d, err := p.loadDecision(ctx, reply.From, notice.TaskID, notice.Moment, sent.Message.Task.Revision)
	if err != nil {
		return "", err
	}
	answer, err := p.decideByReply(ctx, d, sent, reply)
	return answer, p.renewIfOutdated(ctx, d, reply, err)
}

func (p *poller) decideByReply(ctx context.Context, d decision, sent service.SentMessage, reply *telegram.Message) (string, error) {
	switch {
	case reply.Text == "":
		return "", refusal.New(refusal.Invalid, "an agent can only be handed text; please reply in words")
	case d.message.Notice.Wait == workflow.WaitQuestion:
		return p.answerQuestion(ctx, d, reply.Text)
	case sent.RemarksFrom == d.actor.PersonID:
		_, err := p.queue.Rework(ctx, d.actor, &workflow.ReworkArgs{Verdict: d.verdict(), Remarks: reply.Text})
		return "Sent back with your remarks.", err
	default:
		// "Looks good" must not send the work back.
		return "Nothing has changed. Tap Accept, or tap Send back and then reply with your remarks.", nil
	}
}
