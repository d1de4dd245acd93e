package runner

import (
	"time"

	"github.com/batonqueue/baton/internal/workflow"
)

func (h *hold) holding() workflow.UnderClaim {
	return workflow.UnderClaim{OnStage: workflow.OnStage{Stage: h.pack.Stage.ID}, Claim: h.pack.Claim}
}

func (h *hold) spending() workflow.WithUsage {
	usage := h.usage.Bounded()
	usage.Seconds = time.Since(h.began).Seconds()
	return workflow.WithUsage{Usage: &usage}
}

// text is fit for the journal: it holds no secret, and is not refused for its length.
func (h *hold) text(text string) string {
	return workflow.CutMiddle(workflow.Clean(h.Redact(text)), workflow.MaxTextBytes)
}

func (h *hold) report(args workflow.DetailedReportArgs) error {
	args.UnderClaim, args.WithUsage, args.Agent = h.holding(), h.spending(), h.seat.agent
	args.Report, args.Diff = h.text(args.Report), h.Redact(args.Diff)
	result, err := call(h.settling, h, h.seat.client.Report, args)
	if err == nil {
		h.say("reported%s", waits(result))
	}
	return err
}

func (h *hold) block(question string, options []string) error {
	args := workflow.BlockArgs{UnderClaim: h.holding(), Question: h.text(question), WithUsage: h.spending()}
	for _, option := range options[:min(len(options), workflow.MaxOptions)] {
		args.Options = append(args.Options, workflow.Excerpt(h.text(option), workflow.MaxTitleChars))
	}
	args.Agent = h.seat.agent
	_, err := call(h.settling, h, h.seat.client.Block, args)
	if err == nil {
		h.say("asks a person: %s", question)
	}
	return err
}

func (h *hold) release(reason string, failed bool) error {
	holding := h.holding()
	args := workflow.ReleaseArgs{OnStage: holding.OnStage, Claim: holding.Claim, Reason: h.text(reason), Failed: failed, WithUsage: h.spending()}
	args.Agent = h.seat.agent
	result, err := call(h.settling, h, h.seat.client.Release, args)
	if err == nil {
		h.say("released%s. %s", waits(result), reason)
	}
	return err
}

func (h *hold) verdict(checks []workflow.CheckResult) workflow.Verdict {
	verdict := workflow.Verdict{OnStage: h.holding().OnStage, Attempt: h.pack.Stage.Attempt, Checks: checks, WithUsage: h.spending()}
	verdict.Agent = h.seat.agent
	return verdict
}

func (h *hold) accept(note string, checks []workflow.CheckResult) error {
	result, err := call(h.settling, h, h.seat.client.Accept, workflow.AcceptArgs{Verdict: h.verdict(checks), Note: h.text(note)})
	switch {
	case err != nil:
	case result.Task.Status == workflow.TaskDone:
		h.say("accepted; the task is done")
	default:
		h.say("accepted")
	}
	return err
}

func (h *hold) sendBack(remarks string, checks []workflow.CheckResult) error {
	result, err := call(h.settling, h, h.seat.client.Rework, workflow.ReworkArgs{Verdict: h.verdict(checks), Remarks: h.text(remarks)})
	if err == nil {
		h.say("sent back%s: %s", waits(result), remarks)
	}
	return err
}

func waits(result workflow.StageResult) string {
	if result.Task.WaitingForPerson {
		return ", and waits for a person"
	}
	return ""
}
