package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/cli/terminal"
	"github.com/batonqueue/baton/internal/workflow"
)

func viewTasks(p *printer, r workflow.TasksResult) {
	table(p, r.Tasks, "No task matches. Make one with: baton task create -f FILE",
		row{"REF", "STATUS", "STAGE", "PRIORITY", "UPDATED", "COST", "TITLE"},
		func(task workflow.TaskSummary) row {
			stage := ""
			if task.CurrentStage != nil {
				stage = fmt.Sprintf("%d/%d", task.CurrentStage.Position, task.StageCount)
			}
			return row{task.Ref, formatStatus(task.Status, task.WaitingForPerson), stage, task.Priority, formatAge(task.UpdatedAt), workflow.FormatCost(task.Usage.CostUSD), task.Title}
		})
	p.totalHint(r)
	p.nextPageHint(r.NextCursor)
}

func formatStatus[S ~string](status S, waitingForPerson bool) string {
	if waitingForPerson {
		return string(status) + " (needs a person)"
	}
	return string(status)
}

func viewTaskState(p *printer, r workflow.TaskResult) {
	task := r.Task
	if task.ID == 0 {
		p.line("The task is valid, with %d stages. Nothing was stored.", len(task.Stages))
		return
	}
	p.rows(row{task.Ref, task.Status, task.Title})
	p.warnings(r.Warnings)
	if task.Status == workflow.TaskDraft {
		p.hint("Start it with: baton task ready '%s'", task.Ref)
	}
}

func viewTask(p *printer, r workflow.TaskResult) {
	task := r.Task
	p.rows(
		row{"Task", fmt.Sprintf("%s (id %d)", task.Ref, task.ID)},
		row{"Title", task.Title},
		row{"Status", formatStatus(task.Status, task.WaitingForPerson)},
		row{"Priority", task.Priority},
		row{"Branch", task.Branch},
		row{"Depends on", commaList(task.DependsOn)},
		row{"Usage", formatUsage(task.Usage)},
		row{"Budget", orNone(int(task.BudgetTokens), " tokens")},
	)
	p.section("Spec", task.Spec)
	p.section("Acceptance", task.Acceptance)
	p.line("")
	table(p, task.Stages, "It has no stages yet.", row{"STAGE", "ID", "STATUS", "ATTEMPT", "REVIEW", "ASSIGNEE", "TITLE"},
		func(s *workflow.Stage) row {
			return row{s.Position, s.ID, s.Status, s.Attempt, s.ReviewMode, s.Assignee, s.Title}
		})
	for _, stage := range task.Stages {
		viewStageTexts(p, stage)
	}
	p.line("")
	table(p, task.Journal, "", row{"WHEN", "WHO", "WHAT", "TEXT"}, func(e workflow.Entry) row {
		return row{formatTime(&e.CreatedAt), e.ActorName, entryAction(e), excerpt(e.Body)}
	})
}

func viewStageTexts(p *printer, stage *workflow.Stage) {
	section := func(name, text string) { p.section(fmt.Sprintf("Stage %d: %s", stage.Position, name), text) }
	if stage.ClaimedAt != nil {
		section("claimed at", stage.ClaimedAt.UTC().Format(time.RFC3339Nano))
	}
	section("brief", stage.Brief)
	section("acceptance", stage.Acceptance)
	section("required checks", commaList(stage.Checks))
	section("latest remarks", stage.ReworkRemarks)
	if stage.ReportWithdrawn {
		section("report, withdrawn by a rollback", stage.Report)
	} else {
		section("report", stage.Report)
	}
	section("result", stage.ResultRef)
	for _, result := range stage.CheckResults {
		section("check "+result.Name, fmt.Sprintf("passed: %t\n%s", result.Passed, result.Output))
	}
	for _, question := range stage.Questions {
		section(fmt.Sprintf("question %d, from %s", question.Number, question.AskedBy), strings.Join(append([]string{question.Question}, question.Options...), "\n- "))
		section("answer from "+question.AnsweredBy, question.Answer)
	}
}

func viewStatus(p *printer, status workflow.Status) {
	rows := []row{{"Task", status.Ref}, {"Status", formatStatus(status.Status, status.WaitingForPerson)}}
	if step := status.CurrentStep; step != nil {
		rows = append(rows,
			row{"Progress", fmt.Sprintf("%.0f%%", 100*step.Progress)},
			row{"Stage", fmt.Sprintf("%d. %s (id %d, %s, attempt %d)", step.Position, step.Name, step.ID, step.Status, step.Attempt)})
	}
	for _, checkpoint := range status.Checkpoints {
		rows = append(rows, row{"Accepted", fmt.Sprintf("%d. %s %s", checkpoint.Position, checkpoint.Name, checkpoint.ResultRef)})
	}
	rows = append(rows, row{"Usage", formatUsage(status.Resources.Used)})
	if left := status.Resources.Available.Tokens; left != nil {
		rows = append(rows, row{"Tokens left", *left})
	}
	for _, next := range status.NextActions {
		rows = append(rows, row{"Next", fmt.Sprintf("%s, by a %s", next.Action, next.By)})
	}
	p.rows(rows...)
}

func viewJournal(p *printer, r workflow.JournalResult) {
	for _, entry := range r.Entries {
		p.line("%s %s: %s", formatTime(&entry.CreatedAt), entry.ActorName, entryAction(entry))
		if text := entry.Text(); text != "" {
			p.WriteString(terminal.Indent(text) + "\n")
		}
	}
	p.nextPageHint(r.NextCursor)
}

// entryAction describes what a journal entry did: its kind, and its stage and that stage's new status if it has them.
func entryAction(e workflow.Entry) string {
	switch {
	case e.StageID == nil:
		return string(e.Kind)
	case e.Meta.To == "":
		return fmt.Sprintf("%s, stage %d", e.Kind, *e.StageID)
	default:
		return fmt.Sprintf("%s, stage %d → %s", e.Kind, *e.StageID, e.Meta.To)
	}
}

// excerpt shortens a text to fit a table's cell.
func excerpt(text string) string {
	const shownChars = 60
	return workflow.Excerpt(terminal.Line(text), shownChars)
}

func formatUsage(u workflow.Usage) string {
	return fmt.Sprintf("%d tokens, $%.2f, %.0fs", u.Tokens(), u.CostUSD, u.Seconds)
}
