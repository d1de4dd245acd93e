package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/cli/terminal"
	"github.com/batonqueue/baton/internal/support/escape"
	"github.com/batonqueue/baton/internal/support/texts"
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
			return row{
				task.Ref, formatTaskStatus(task.Status, task.Landing, task.WaitingForPerson) + dryRunMark(task.DryRun), stage, task.Priority, formatAge(task.UpdatedAt),
				task.Usage.Cost(), task.Title,
			}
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

// formatTaskStatus is [formatStatus] for a task, which while it is landing says where that stands.
func formatTaskStatus(status workflow.TaskStatus, landing *workflow.Landing, waitingForPerson bool) string {
	if landing != nil && !status.Closed() {
		return formatStatus(landing.Status.Words(), waitingForPerson)
	}
	return formatStatus(status, waitingForPerson)
}

// dryRunMark returns what follows the status of a dry run's work.
func dryRunMark(isDryRun bool) string {
	if isDryRun {
		return " (dry run)"
	}
	return ""
}

// landingRows returns the rows that say where a landing stands, or none for nil.
func landingRows(landing *workflow.Landing) (rows []row) {
	if landing == nil {
		return nil
	}
	rows = []row{{"Landing", landing.Detail}}
	if landing.Commit != "" {
		rows = append(rows, row{"Commit", landing.Commit})
	}
	if landing.URL != "" {
		rows = append(rows, row{"Link", landing.URL})
	}
	return rows
}

func viewTaskState(p *printer, r workflow.TaskResult) {
	task := r.Task
	p.warnings(r.Warnings)
	if task.ID == 0 {
		p.line("The task is valid, with %d stages. Nothing was stored.", len(task.Stages))
		return
	}
	p.rows(row{task.Ref, formatTaskStatus(task.Status, task.Landing, false) + dryRunMark(task.DryRun), task.Title})
	if r.Existing {
		p.hint("The project had a task with this external_ref, so nothing was created.")
	}
	if task.Status == workflow.TaskDraft {
		p.hint("Start it with: baton task ready '%s'", task.Ref)
	}
}

func viewTask(p *printer, r workflow.TaskResult) {
	task := r.Task
	p.rows(taskRows(task)...)
	p.warnings(r.Warnings)
	viewFlags(p, task)
	if task.Assignment != nil {
		p.section("Assignment", *task.Assignment)
	}
	p.section("Spec", task.Spec)
	p.section("Acceptance", task.Acceptance)
	p.line("")
	table(p, task.Stages, "It has no stages yet.", row{"STAGE", "ID", "STATUS", "ATTEMPT", "REVIEW", "ASSIGNEE", "TITLE"},
		func(s *workflow.Stage) row {
			review := s.ReviewMode
			switch {
			case s.PassedToPerson && review != workflow.Both:
				review = workflow.Human
			case !s.Kind.IsWork() && s.Status != workflow.Review:
				// A land stage is reviewed only for a repair or for flags, and a plan stage never.
				review = ""
			}
			return row{s.Position, s.ID, string(s.Status) + dryRunMark(s.DryRun && !s.ReportWithdrawn), s.Attempt, review, s.Assignee, s.Title}
		})
	for _, stage := range task.Stages {
		viewStageTexts(p, stage)
	}
	for _, note := range task.Notes {
		heading := fmt.Sprintf("Note %d, from %s", note.ID, note.Author)
		if note.Draft != "" {
			heading += fmt.Sprint(", now ", note.Draft)
		}
		p.section(heading, note.Text)
	}
	p.line("")
	table(p, task.Journal, "", row{"WHEN", "WHO", "WHAT", "TEXT"}, func(e workflow.Entry) row {
		return row{formatTime(&e.CreatedAt), e.ActorName, entryAction(e), excerpt(e.Body)}
	})
}

// taskRows returns a row for each of a task's short fields.
func taskRows(task *workflow.Task) []row {
	rows := []row{
		{"Task", fmt.Sprintf("%s (id %d)", task.Ref, task.ID)},
		{"Title", task.Title},
		{"Status", formatTaskStatus(task.Status, task.Landing, task.WaitingForPerson) + dryRunMark(task.DryRun)},
	}
	rows = append(rows, landingRows(task.Landing)...)
	rows = append(rows, revertRows(task)...)
	rows = append(rows, surroundingRows(task)...)
	rows = append(rows, partRows(task)...)
	rows = append(rows,
		row{"Revision", task.Revision},
		row{"Priority", task.Priority},
		row{"Branch", task.Branch},
		row{"Depends on", commaList(task.DependsOn)},
		row{"Usage", formatUsage(task.Usage)},
		row{"Budget", formatBudgets(task.BudgetTokens, task.BudgetUSD)},
	)
	mayChange := "May change"
	if task.MayChangeProposed {
		mayChange = "May change (proposed)"
	}
	optional := filledRows(
		row{mayChange, strings.Join(task.MayChange, ", ")},
		row{"Profile", task.Profile},
		row{"Review profile", task.ReviewProfile},
		row{"External ref", task.ExternalRef},
	)
	return append(rows, optional...)
}

func viewStageTexts(p *printer, stage *workflow.Stage) {
	section := func(name, text string) { p.section(fmt.Sprintf("Stage %d: %s", stage.Position, name), text) }
	if stage.ClaimedAt != nil {
		section("claimed at", stage.ClaimedAt.UTC().Format(time.RFC3339Nano))
	}
	section("brief", stage.Brief)
	section("acceptance", stage.Acceptance)
	section("required checks", commaList(stage.Checks))
	section("profile", stage.Profile)
	section("review profile", stage.ReviewProfile)
	section("latest remarks", stage.ReworkRemarks)
	switch {
	case stage.Kind == workflow.LandStage:
		section("last repair", stage.Report)
	case stage.ReportWithdrawn:
		section("report, withdrawn by a rollback", stage.Report)
	default:
		section("report", stage.Report)
	}
	section("left to do", stage.Left)
	section("commit message", stage.CommitMessage)
	section("result", stage.ResultRef)
	section("commit", formatCommit(stage.Commit))
	section("changed files", workflow.FilesText(stage.Files))
	section("diff", stage.Diff)
	if whole := stage.TaskChanges; whole != nil && whole.Diff != stage.Diff {
		section("changed files of the whole task", workflow.FilesText(whole.Files))
		section("diff of the whole task", whole.Diff)
	}
	for _, result := range stage.CheckResults {
		section("check "+result.Name, formatCheckResult(result))
	}
	if stage.WaitsForBase() {
		section("next try", fmt.Sprintf("At %s, or now with: baton stage retry %d", formatTime(stage.BaseWait.RetryAt), stage.ID))
		for _, result := range stage.BaseWait.Checks {
			section("check "+result.Name+", which the base fails too", formatCheckResult(result))
		}
	}
	for _, question := range stage.Questions {
		lines := append([]string{question.Question}, question.Options...)
		section(fmt.Sprintf("question %d, from %s", question.Number, question.AskedBy), strings.Join(lines, "\n- "))
		section("answer from "+question.AnsweredBy, question.Answer)
	}
}

func formatCheckResult(result workflow.CheckResult) string {
	outcome := fmt.Sprintf("passed: %t", result.Passed)
	if result.Flaky {
		outcome += "\nflaky: it failed once, and then passed"
	}
	return outcome + "\n" + escape.WithoutColours(result.Output)
}

// formatCommit gives each known part of a commit a line, and returns "" for nil.
func formatCommit(commit *workflow.Commit) (text string) {
	if commit == nil {
		return ""
	}
	for _, part := range [][2]string{{"branch", commit.Branch}, {"head", commit.Head}, {"start", commit.Start}, {"base", commit.Base}} {
		if part[1] != "" {
			text += fmt.Sprintf("%-6s  %s\n", part[0], part[1])
		}
	}
	return text
}

func viewStatus(p *printer, status workflow.Status) {
	rows := []row{{"Task", status.Ref}, {"Status", formatTaskStatus(status.Status, status.Landing, status.WaitingForPerson) + dryRunMark(status.DryRun)}}
	rows = append(rows, landingRows(status.Landing)...)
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
	if left := status.Resources.Available.CostUSD; left != nil {
		rows = append(rows, row{"Cost left", workflow.FormatCost(*left)})
	}
	for _, next := range status.NextActions {
		rows = append(rows, row{"Next", fmt.Sprintf("%s, by a %s", next.Action, next.By)})
	}
	p.rows(rows...)
}

func viewJournal(p *printer, r workflow.JournalResult) {
	for _, entry := range r.Entries {
		p.line("%s %s: %s", formatTime(&entry.CreatedAt), entry.ActorName, entryAction(entry))
		text := strings.Trim(escape.WithoutColours(entry.Text())+"\n"+entry.Meta.URL, "\n")
		if text != "" {
			p.WriteString(terminal.Indent(text) + "\n")
		}
	}
	p.nextPageHint(r.NextCursor)
}

// entryAction describes what a journal entry did: its kind or its step of a landing, and its stage and that stage's new status if it has them.
func entryAction(e workflow.Entry) string {
	action := string(e.Kind)
	if e.Kind == workflow.KindLanding && e.Meta.Step != "" {
		action += " (" + strings.ReplaceAll(string(e.Meta.Step), "_", " ") + ")"
	}
	switch {
	case e.StageID == nil:
		return action
	case e.Meta.To == "":
		return fmt.Sprintf("%s, stage %d", action, *e.StageID)
	default:
		return fmt.Sprintf("%s, stage %d → %s", action, *e.StageID, e.Meta.To)
	}
}

// excerpt shortens a text to fit a table's cell.
func excerpt(text string) string {
	const shownChars = 60
	return texts.Excerpt(terminal.Line(text), shownChars)
}

func formatUsage(u workflow.Usage) string {
	cost := u.Cost()
	switch {
	case cost == "":
		return fmt.Sprintf("no tokens reported, %.0fs", u.Seconds)
	case u.CostUSD == 0 && u.UnknownCosts > 0:
		cost = "cost " + cost
	}
	return fmt.Sprintf("%d tokens, %s, %.0fs", u.Tokens(), cost, u.Seconds)
}

// formatBudgets formats a budget in tokens and one in dollars, of which 0 is none.
func formatBudgets(tokens int64, usd float64) string {
	switch {
	case usd == 0:
		return orNone(int(tokens), " tokens")
	case tokens == 0:
		return workflow.FormatCost(usd)
	default:
		return fmt.Sprintf("%d tokens, %s", tokens, workflow.FormatCost(usd))
	}
}

// filledRows returns those rows of a label and a text whose text is not empty.
func filledRows(rows ...row) []row {
	return slices.DeleteFunc(rows, func(r row) bool { return r[1] == "" })
}

// surroundingRows returns the rows that say why a task waits, and what waits for it.
func surroundingRows(task *workflow.Task) (rows []row) {
	for _, hold := range task.Holds {
		rows = append(rows, row{"Waits", hold.Detail})
	}
	if len(task.Dependents) > 0 {
		rows = append(rows, row{"Needed by", commaList(task.Dependents)})
	}
	return rows
}

// revertRows returns the rows that lead from a task to its revert and back, and that name what was built on it.
func revertRows(task *workflow.Task) []row {
	revertedBy := "Being reverted by"
	if task.Reverted {
		revertedBy = "Reverted by"
	}
	var builtOn []workflow.TaskRef
	for _, built := range task.BuiltOn {
		builtOn = append(builtOn, built.Ref)
	}
	return filledRows(row{"Reverts", string(task.Reverts)}, row{revertedBy, string(task.RevertedBy)}, row{"Built on by", commaList(builtOn)})
}

// totalHint says how many tasks match on all pages.
func (p *printer) totalHint(r workflow.TasksResult) {
	switch {
	case r.TotalCapped:
		p.hint("%d of more than %d tasks.", len(r.Tasks), r.Total)
	case r.Total > 1:
		p.hint("%d of %d tasks.", len(r.Tasks), r.Total)
	case r.Total == 1:
		p.hint("%d of 1 task.", len(r.Tasks))
	}
}
