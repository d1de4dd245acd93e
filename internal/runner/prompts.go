package runner

import (
	"cmp"
	"context"
	"embed"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/diff"
	"github.com/batonqueue/baton/internal/inputs"
	"github.com/batonqueue/baton/internal/machine/agent"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/support/markdown"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/workflow"
)

// promptData is what the templates in prompts/ are rendered with. They use its exported fields and methods by name.
type promptData struct {
	*workflow.Package
	Inputs inputs.Assignment
	Builds map[string]config.Build
	// Outputs are the patterns of the worker's files that are uploaded. serverFiles are all files of the task, as of the claim.
	Outputs     []string
	serverFiles []workflow.File
	stageHistory
	// Changes is what the stage has changed so far.
	Changes diff.Changes
	// AddedByHand is what people changed between the last accepted commit and the stage's start. It is for the reviewer.
	AddedByHand diff.Changes
	// Conflict is the merge that the worker is to resolve.
	Conflict *conflictData
	Checkout checkoutData
	// RunsChecks are the checks that this machine runs after the worker. WillLand says that the work is meant for the base.
	RunsChecks []namedCommand
	WillLand   bool
	// Failures are the checks that a worker is to mend. FailingOnBase are those that the base was seen to fail before it began.
	Failures      []checkFailure
	FailingOnBase []workflow.CheckResult
	// Checks has the results of all checks, for a reviewer or a pull request.
	Checks []workflow.CheckResult

	// Base is what the prompt takes from the base branch.
	Base baseFiles
	reviewData

	// Commit is what a review has checked out, or "".
	Commit string
	// LastReport is the worker's report from the run that led to Failures.
	LastReport string
	// lastAnswer is that of the worker's last run under this claim, or nil.
	lastAnswer *agent.Work
	// HasLineRemarks says that the worker has remarks on lines to reply to.
	HasLineRemarks bool
	// Landed lists the commits that the base has gained, for a repair.
	Landed string
	// Built lists the files that the builds have made in a reviewer's checkout. BuiltPages are pictures of their PDFs' pages,
	// and BuiltNotes say why any of those are missing.
	Built, BuiltNotes []string
	BuiltPages        []agent.Picture
	// seesFiles says that the agent can read files, and hasCheckout that it is given some.
	seesFiles, hasCheckout bool
}

// namedCommand is a check's name and command.
type namedCommand struct {
	Name    string
	Command config.Command
}

// newPromptData gathers the parts of a prompt that need no checkout: the stage's history and the inputs.
func newPromptData(ctx context.Context, c *claim) (*promptData, error) {
	journal, err := callServer(ctx, c, c.role.key.Client.WholeJournal, c.pack.Task.Ref)
	if err != nil {
		return nil, err
	}
	data := &promptData{
		Package: c.pack, Builds: c.machine.Config.Builds, Outputs: c.profile.config.Outputs,
		stageHistory: stageHistoryOf(c.pack, journal), seesFiles: c.profile.config.SeesFiles(), WillLand: c.willLand(),
		HasLineRemarks: lastSendBackHasLineRemarks(c.pack.Stage.ID, journal),
	}
	for _, name := range c.checkNames() {
		data.RunsChecks = append(data.RunsChecks, namedCommand{name, c.machine.Config.CheckCommand(name)})
	}
	return data, c.readInputs(ctx, data, journal)
}

// InCheckout reports whether the agent runs in a checkout and can read its files.
func (data *promptData) InCheckout() bool { return data.seesFiles && data.hasCheckout }

// HasCriteria reports whether there are acceptance criteria to judge: the stage's, at the last stage the task's, or those of any repair.
func (data *promptData) HasCriteria() bool {
	return data.Landing != nil || strings.TrimSpace(data.Stage.Acceptance) != "" || len(data.Later) == 0 && strings.TrimSpace(data.Task.Acceptance) != ""
}

// ReportSoFar returns the report that the worker's next one replaces, or "".
func (data *promptData) ReportSoFar() string {
	report := cmp.Or(data.Checkout.LastReport, data.LastReport)
	if report == "" && data.Stage.ReworkRemarks != "" {
		return data.Stage.PreviousReport
	}
	return report
}

// RepairDetail returns what the server knows of a repair's cause, unless the prompt has that elsewhere. A worker is shown the conflicts
// and the failures as they are now.
func (data *promptData) RepairDetail() string {
	repair := data.Landing.Repair
	isWorkers := data.Stage.Status != workflow.Review
	if isWorkers && repair.Cause == workflow.CauseConflict || repair.Cause == workflow.CauseChecks && len(data.Failures) > 0 {
		return ""
	}
	return repair.Detail
}

// HandedOver returns the remarks with which a person has handed a failure of the base to the worker, or "".
func (data *promptData) HandedOver() string {
	if data.BaseFailure == nil {
		return ""
	}
	return data.BaseFailure.Remarks
}

// TellsOfBase reports whether the worker is told that the base fails a check which the stage would wait for, and is asked whether it mends that.
func (data *promptData) TellsOfBase() bool {
	waits := slices.ContainsFunc(data.Failures, func(f checkFailure) bool { return f.waits })
	return data.HandedOver() == "" && (waits || len(data.FailingOnBase) > 0)
}

// Shorten cuts the report of an earlier stage or a dependency to an equal share of the space that the prompt has for them all.
func (data *promptData) Shorten(report string) string {
	const totalBytes, minBytes = 256 << 10, 1 << 10
	return texts.CutMiddle(report, max(totalBytes/max(len(data.Accepted)+len(data.Dependencies), 1), minBytes))
}

//go:embed prompts
var promptFiles embed.FS

var prompts = markdown.Parse(promptFiles, "prompts/*")
