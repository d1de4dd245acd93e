package runner

import (
	"cmp"
	"context"
	"time"

	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
	"github.com/batonqueue/baton/internal/workflow"
)

// underClaim returns the arguments that name this job's stage and claim in a move.
func (c *claim) underClaim() workflow.UnderClaim {
	return workflow.UnderClaim{OnStage: workflow.OnStageID(c.pack.Stage.ID), Claim: c.pack.Claim}
}

// withUsage returns the arguments that report what this job has used so far, in tokens, cost and time, and with which model.
func (c *claim) withUsage() workflow.WithUsage {
	usage := c.usage.Bounded()
	usage.Seconds = time.Since(c.startedAt).Seconds()
	return c.usedBy(c.model, usage)
}

// usedBy returns the arguments that report usage of the agent that runs now. model is the one that its backend has named.
func (c *claim) usedBy(model string, usage workflow.Usage) workflow.WithUsage {
	model = texts.Excerpt(c.journalText(cmp.Or(c.profile.config.Model, model)), validate.MaxNameChars)
	return workflow.WithUsage{Usage: &usage, Model: model, Free: c.profile.config.IsFree()}
}

// reportLate tells the server what a claim has used that ended without a move. It does so with a release, which the server refuses
// and counts. So it does no harm if the server has counted some or all of it.
func (c *claim) reportLate(token string, used workflow.WithUsage) {
	if !used.Usage.Counts() {
		return
	}
	args := workflow.ReleaseArgs{OnStage: c.underClaim().OnStage, Claim: token, WithUsage: used}
	args.Agent = c.agentName()
	_, err := callServer(c.graceCtx, c, c.role.key.Client.Release, args)
	if err != nil && !mayMeanLostClaim(err) {
		c.say("cannot report what it has used: %v", err)
	}
}

// journalText makes text fit for the journal: it redacts secrets, cleans the text, and cuts it to the length that the
// server accepts.
func (c *claim) journalText(text string) string {
	return texts.CutMiddle(texts.Clean(c.machine.Redact(text)), validate.MaxTextBytes)
}

func (c *claim) journalTexts(list []string) (fitted []string) {
	for _, text := range list {
		fitted = append(fitted, c.journalText(text))
	}
	return fitted
}

func (c *claim) commitMessageText(message string) string {
	return texts.Excerpt(c.journalText(message), workflow.MaxCommitMessageChars)
}

func (c *claim) report(args workflow.DetailedReportArgs) error {
	args.UnderClaim = c.underClaim()
	args.WithUsage = c.withUsage()
	args.Agent = c.agentName()
	args.Report = c.journalText(args.Report)
	args.Left = c.journalText(args.Left)
	args.CommitMessage = c.commitMessageText(args.CommitMessage)
	args.Notes = c.journalTexts(args.Notes)
	for i, reply := range args.Replies {
		args.Replies[i].Text = c.journalText(reply.Text)
	}
	args.Diff = c.machine.Redact(args.Diff)
	args.Flags = c.redactFlags(args.Flags)
	if args.TaskChanges != nil {
		args.TaskChanges.Diff = c.machine.Redact(args.TaskChanges.Diff)
	}
	result, err := callServer(c.graceCtx, c, c.role.key.Client.Report, args)
	if refusal.ReasonOf(err) == refusal.TooLarge && args.TaskChanges != nil {
		// The stage can be judged without the task's list of files.
		args.TaskChanges = nil
		args.ChangesSince = nil
		result, err = callServer(c.graceCtx, c, c.role.key.Client.Report, args)
	}
	if refusal.ReasonOf(err) == refusal.TooLarge {
		return blockingErrorf("its %d changed files are too many to report; have git ignore those that are generated, and take them off the branch: %w", len(args.Files), err)
	}
	if err == nil {
		c.say("reported%s", waitingSuffix(result))
	}
	return err
}

// block ends the claim with a question for a person.
// secrets are the fingerprints of those that it asks about.
func (c *claim) block(question string, options []string, secrets ...string) error {
	return c.sendQuestion(workflow.BlockArgs{Secrets: secrets}, question, options)
}

// blockOnFault is [claim.block] for a question about the runner or the repository, which agents need not hear of.
func (c *claim) blockOnFault(question string, options []string) error {
	return c.sendQuestion(workflow.BlockArgs{Fault: true}, question, options)
}

func (c *claim) sendQuestion(args workflow.BlockArgs, question string, options []string) error {
	args.UnderClaim = c.underClaim()
	args.Question = c.journalText(question)
	args.WithUsage = c.withUsage()
	for _, option := range options[:min(len(options), workflow.MaxOptions)] {
		args.Options = append(args.Options, texts.Excerpt(c.journalText(option), workflow.MaxTitleChars))
	}
	args.Agent = c.agentName()
	_, err := callServer(c.graceCtx, c, c.role.key.Client.Block, args)
	if err == nil {
		c.say("asks a person: %s", question)
	}
	return err
}

// release gives the stage back with no result. If failed is true, that counts towards the task's limit of attempts.
func (c *claim) release(reason string, failed bool) error {
	held := c.underClaim()
	args := workflow.ReleaseArgs{OnStage: held.OnStage, Claim: held.Claim, Reason: c.journalText(reason), Failed: failed, WithUsage: c.withUsage()}
	args.Agent = c.agentName()
	ctx := c.graceCtx
	if ctx.Err() != nil {
		// Another move has used up the grace. The release gets a moment of its own, since an expired lease counts against the stage.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
	}
	result, err := callServer(ctx, c, c.role.key.Client.Release, args)
	if err == nil {
		c.say("released%s. %s", waitingSuffix(result), reason)
	}
	return err
}

// waitingSuffix returns the words to add to a message if the move left the task waiting for a person.
func waitingSuffix(result workflow.StageResult) string {
	if result.Task.WaitingForPerson {
		return ", and waits for a person"
	}
	return ""
}
