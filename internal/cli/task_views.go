package cli

import (
	"fmt"
	"strings"

	"github.com/batonqueue/baton/internal/cli/terminal"
	"github.com/batonqueue/baton/internal/workflow"
)

func viewTasks(p *page, r workflow.TasksResult) {
	table(p, r.Tasks, "No task matches. Make one with: baton task create -f FILE",
		row{"REF", "STATUS", "STAGE", "PRIORITY", "UPDATED", "TITLE"},
		func(task workflow.TaskSummary) row {
			stage := ""
			if task.CurrentStage != nil {
				stage = fmt.Sprintf("%d/%d", task.CurrentStage.Position, task.StageCount)
			}
			return row{task.Ref, withWait(task.Status, task.WaitingForPerson), stage, task.Priority, age(task.UpdatedAt), task.Title}
		})
	p.more(r.NextCursor)
}

func withWait[S ~string](status S, waitingForPerson bool) string {
	if waitingForPerson {
		return string(status) + " (needs a person)"
	}
	return string(status)
}

func viewTaskState(p *page, r workflow.TaskResult) {
	task := r.Task
	if task.ID == 0 {
		p.line("The task is valid, with %d stages. Nothing was stored.", len(task.Stages))
		return
	}
	p.rows(row{task.Ref, task.Status, task.Title})
	if task.Status == workflow.TaskDraft {
		p.hint("Start it with: baton task ready '%s'", task.Ref)
	}
}

func viewTask(p *page, r workflow.TaskResult) {
	task := r.Task
	p.rows(
		row{"Task", fmt.Sprintf("%s (id %d)", task.Ref, task.ID)},
		row{"Title", task.Title},
		row{"Status", withWait(task.Status, task.WaitingForPerson)},
		row{"Priority", task.Priority},
		row{"Branch", task.Branch},
		row{"Depends on", list(task.DependsOn)},
		row{"Usage", usageText(task.Usage)},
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
		return row{clock(&e.CreatedAt), e.ActorName, entryDeed(e), excerpt(e.Body)}
	})
}

func viewStageTexts(p *page, stage *workflow.Stage) {
	section := func(name, text string) { p.section(fmt.Sprintf("Stage %d: %s", stage.Position, name), text) }
	section("brief", stage.Brief)
	section("acceptance", stage.Acceptance)
	section("required checks", list(stage.Checks))
	section("latest remarks", stage.ReworkRemarks)
	section("report", stage.Report)
	section("result", stage.ResultRef)
	for _, result := range stage.CheckResults {
		section("check "+result.Name, fmt.Sprintf("passed: %t\n%s", result.Passed, result.Output))
	}
	for _, question := range stage.Questions {
		section("question from "+question.AskedBy, strings.Join(append([]string{question.Question}, question.Options...), "\n- "))
		section("answer from "+question.AnsweredBy, question.Answer)
	}
}

func viewStatus(p *page, status workflow.Status) {
	rows := []row{{"Task", status.Ref}, {"Status", withWait(status.Status, status.WaitingForPerson)}}
	if step := status.CurrentStep; step != nil {
		rows = append(rows,
			row{"Progress", fmt.Sprintf("%.0f%%", 100*step.Progress)},
			row{"Stage", fmt.Sprintf("%d. %s (id %d, %s, attempt %d)", step.Position, step.Name, step.ID, step.Status, step.Attempt)})
	}
	for _, checkpoint := range status.Checkpoints {
		rows = append(rows, row{"Accepted", fmt.Sprintf("%d. %s %s", checkpoint.Position, checkpoint.Name, checkpoint.ResultRef)})
	}
	rows = append(rows, row{"Usage", usageText(status.Resources.Used)})
	if left := status.Resources.Available.Tokens; left != nil {
		rows = append(rows, row{"Tokens left", *left})
	}
	for _, next := range status.NextActions {
		rows = append(rows, row{"Next", fmt.Sprintf("%s, by a %s", next.Action, next.By)})
	}
	p.rows(rows...)
}

func viewJournal(p *page, r workflow.JournalResult) {
	for _, entry := range r.Entries {
		p.line("%s %s: %s", clock(&entry.CreatedAt), entry.ActorName, entryDeed(entry))
		if text := entry.Text(); text != "" {
			p.WriteString(terminal.Indent(text) + "\n")
		}
	}
	p.more(r.NextCursor)
}

func entryDeed(e workflow.Entry) string {
	switch {
	case e.StageID == nil:
		return string(e.Kind)
	case e.Meta.To == "":
		return fmt.Sprintf("%s, stage %d", e.Kind, *e.StageID)
	default:
		return fmt.Sprintf("%s, stage %d → %s", e.Kind, *e.StageID, e.Meta.To)
	}
}

func excerpt(text string) string {
	const shownChars = 60
	return workflow.Excerpt(terminal.Line(text), shownChars)
}

func usageText(u workflow.Usage) string {
	return fmt.Sprintf("%d tokens, $%.2f, %.0fs", u.Tokens(), u.CostUSD, u.Seconds)
}
