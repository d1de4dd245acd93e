package runner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/machine/agent"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/support/validate"
	"github.com/batonqueue/baton/internal/workflow"
)

// maxVerdictPartBytes bounds a verdict's text, and also its remarks on lines. The server writes both out with the criteria, as one text.
const maxVerdictPartBytes = validate.MaxTextBytes / 4

// judge ends the claim with a reviewing agent's verdict.
func (c *claim) judge(review *agent.Review, checks []workflow.CheckResult) error {
	findings := review.Findings()
	onLines, others := c.fitLineRemarks(findings.LineRemarks)
	verdict := c.verdict(checks)
	verdict.LineRemarks = onLines
	verdict.Criteria = c.fitCriteria(findings.Criteria)
	verdict.Notes = c.journalTexts(review.Notes)
	verdict.ByDryRun = c.profile.isDryRun()
	text := paragraphs(append([]string{review.Remarks}, others...))
	if review.Approves() {
		return c.accept(verdict, text)
	}
	return c.rework(verdict, text)
}

// sendBack returns the stage to the worker for what the runner has found by itself.
func (c *claim) sendBack(remarks string, checks []workflow.CheckResult) error {
	return c.rework(c.verdict(checks), remarks)
}

// verdict returns the arguments that accept and rework share.
func (c *claim) verdict(checks []workflow.CheckResult) workflow.Verdict {
	verdict := workflow.Verdict{OnStage: c.underClaim().OnStage, Attempt: c.pack.Stage.Attempt, Claim: c.pack.Claim, Checks: checks, WithUsage: c.withUsage()}
	verdict.Agent = c.agentName()
	return verdict
}

// fitLineRemarks returns the remarks that the server takes as remarks on lines, and the others as paragraphs. So one that names no line,
// or is one too many, neither is lost nor fails the review.
func (c *claim) fitLineRemarks(remarks []workflow.LineRemark) (onLines []workflow.LineRemark, others []string) {
	room := maxVerdictPartBytes
	for _, remark := range remarks {
		remark.Path = strings.TrimPrefix(strings.TrimSpace(c.journalText(remark.Path)), "./")
		remark.Text = cmp.Or(strings.TrimSpace(c.journalText(remark.Text)), "Not said")
		size := len(remark.Place()) + len(remark.Text)
		hasPlace := remark.Line > 0 && remark.Path != "" && len(remark.Path) <= workflow.MaxLocationChars
		switch {
		case hasPlace && size <= room && len(onLines) < workflow.MaxLineRemarks:
			room -= size
			onLines = append(onLines, remark)
		case hasPlace:
			others = append(others, remark.Place()+": "+remark.Text)
		default:
			others = append(others, strings.TrimPrefix(remark.Path+": "+remark.Text, ": "))
		}
	}
	return onLines, others
}

func (c *claim) fitCriteria(criteria []workflow.Criterion) (fitted []workflow.Criterion) {
	if len(criteria) > workflow.MaxCriteria {
		// Those that are not met come first, since the worker needs them.
		unmet := slices.DeleteFunc(slices.Clone(criteria), func(criterion workflow.Criterion) bool { return criterion.Met })
		met := slices.DeleteFunc(slices.Clone(criteria), func(criterion workflow.Criterion) bool { return !criterion.Met })
		criteria = slices.Concat(unmet, met)[:workflow.MaxCriteria]
	}
	for _, criterion := range criteria {
		criterion.Criterion = cmp.Or(strings.TrimSpace(c.journalText(criterion.Criterion)), "Not named")
		criterion.Evidence = c.journalText(criterion.Evidence)
		fitted = append(fitted, criterion)
	}
	return fitted
}

// verdictText is [claim.journalText] for a note or remarks.
func (c *claim) verdictText(text string) string {
	return texts.CutMiddle(c.journalText(text), maxVerdictPartBytes)
}

func (c *claim) accept(verdict workflow.Verdict, note string) error {
	result, err := callServer(c.graceCtx, c, c.role.key.Client.Accept, workflow.AcceptArgs{Verdict: verdict, Note: c.verdictText(note)})
	switch {
	case err != nil:
	case result.Task.Landing != nil && !result.Task.WaitingForPerson:
		c.say("accepted; the task lands next")
	case result.Task.Status == workflow.TaskDone:
		c.say("accepted; the task is done")
	default:
		c.say("accepted%s", waitingSuffix(result))
	}
	return err
}

func (c *claim) rework(verdict workflow.Verdict, remarks string) error {
	result, err := callServer(c.graceCtx, c, c.role.key.Client.Rework, workflow.ReworkArgs{Verdict: verdict, Remarks: c.verdictText(remarks)})
	if err == nil {
		firstLine, _, _ := strings.Cut(result.Stage.ReworkRemarks, "\n")
		c.say("sent back%s: %s", waitingSuffix(result), firstLine)
	}
	return err
}
