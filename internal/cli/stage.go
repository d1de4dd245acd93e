package cli

import (
	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/workflow"
)

// The attempt is never looked up, or a verdict could land on a report that its author has not read.
const attemptUsage = "`number` of the attempt that you judged"

func stageCommands() *cobra.Command {
	accept := newRemote("accept ID", "Accept a reported stage", (*client.Client).Accept, viewStageState, "stage").
		required("attempt", attemptUsage).option("note", "`text` for the journal")
	accept.Flags().Func("passed", "`name` of a check that you saw pass; may be repeated", func(name string) error {
		accept.args.Checks = append(accept.args.Checks, workflow.CheckResult{Name: name, Passed: true})
		return nil
	})

	stages := group("stage", "Judge, answer and take back stages", accept.Command,
		newRemote("rework ID", "Send a reported stage back", (*client.Client).Rework, viewStageState, "stage").
			required("attempt", attemptUsage).required("remarks", "`text` saying what to fix").Command,
		newRemote("answer ID TEXT", "Answer a blocked stage's question, as a person", (*client.Client).Unblock, viewStageState, "stage", "answer").Command,
		newRemote("release ID", "Take a stage from whoever holds it", (*client.Client).Release, viewStageState, "stage").
			option("reason", "`text` for the journal").Command,
		newRemote("cancel ID", "Skip a stage", (*client.Client).CancelStage, viewStageState, "stage").
			option("reason", "`text` for the journal").Command,
		newRemote("rollback ID", "Reopen an accepted stage and take back those after it, as a person", (*client.Client).Rollback, viewStageState, "stage").
			required("remarks", "`text` saying what to fix").Command)
	stages.Long = stages.Short + ".\n\n'baton queue' and 'baton task show' give a stage's ID and attempt."
	return stages
}

func viewStageState(p *page, r workflow.StageResult) {
	p.line("Stage %d (%s) is %s; %s is %s.", r.Stage.ID, r.Stage.Title, r.Stage.Status, r.Task.Ref, withWait(r.Task.Status, r.Task.WaitingForPerson))
}
