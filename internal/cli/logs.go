package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/runner/runlog"
	"github.com/batonqueue/baton/internal/workflow"
)

type runsResult struct {
	Runs []runlog.Record `json:"runs"`
}

func logsCommand() *cobra.Command {
	var f machineFlags
	var number int
	command := newCommand("logs TASK", "Show the programs that this machine ran for a task", 0, func(command *cobra.Command, positional []string) error {
		record, err := f.runRecord()
		task := chosenTask(positional, record)
		if err != nil || task == "" {
			return cmp.Or(err, errNoTask())
		}
		runs, err := f.state().Runs().ListForTask(task)
		switch {
		case err != nil:
			return err
		case len(runs) == 0:
			return workflow.Refuse(workflow.NotFound, "%s holds no run of task %s", f.state().Runs(), task)
		case number < 0 || number > len(runs):
			return workflow.Refuse(workflow.Invalid, "--run must be from 1 to %d", len(runs))
		case number > 0:
			runs = runs[number-1 : number]
		}
		return printResult(command, runsResult{runs}, func(p *printer, r runsResult) { viewRuns(p, r.Runs, max(number, 1)) })
	})
	command.Args = cobra.MaximumNArgs(1)
	envFlags(command, f.defineState)
	command.Flags().StringVar(&f.runDir, "dir", "", "the `directory` of a baton run, instead of --state-dir")
	command.Flags().IntVar(&number, "run", 0, "show the run with this `number` (default: list all, and show the last agent's)")
	return command
}

// viewRuns lists the runs, numbered from first. It then shows the prompt and output of the last one that had a prompt,
// or else of the last one.
func viewRuns(p *printer, runs []runlog.Record, first int) {
	rows := []row{{"RUN", "STARTED", "STAGE", "ATTEMPT", "WHAT", "EXIT", "DURATION", "PEAK MEMORY", "TOKENS", "OUTCOME"}}
	for i, run := range runs {
		exit := ""
		if run.ExitCode != nil {
			exit = fmt.Sprint(*run.ExitCode)
		}
		rows = append(rows, row{
			first + i, formatTime(&run.StartedAt), run.Stage, run.Attempt, run.Kind + " " + run.Backend, exit,
			fmt.Sprintf("%.1fs", run.Usage.Seconds), formatMegabytes(run.PeakMemory), run.Usage.Tokens(), excerpt(run.Outcome),
		})
	}
	p.rows(rows...)
	shown := len(runs) - 1
	for i, run := range slices.Backward(runs) {
		if run.Prompt != "" {
			shown = i
			break
		}
	}
	p.section(fmt.Sprintf("Prompt of run %d", first+shown), runs[shown].Prompt)
	p.section(fmt.Sprintf("Output of run %d", first+shown), runs[shown].Output)
	p.hint("Its files are in %s. --run N shows another.", runs[shown].Dir)
}
