//go:build browser

package browser

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/flags"
	. "github.com/batonqueue/baton/internal/testing/batontest"
)

func held(w *World) { w.TaskHeldFor(WeakenedTest()) }

func noted(w *World) {
	w.Task(HumanStage)
	w.WorkWithFlags()
}

// remarked makes a person's remark the journal's sixth entry.
func remarked(w *World) {
	reported(w)
	Do(w, w.Queue.Rework, w.Person, `{"stage": 1, "attempt": 1, "remarks": "Quote it."}`)
}

func waitingForBase(w *World) {
	w.Task(OneStage)
	w.BlameBase(w.Worker, w.Claim())
}

func renamedByAColleague(w *World) {
	Do(w, w.Queue.UpdateTask, colleague(w), `{"task": 1, "title": "Theirs"}`)
}

var guardFormCases = []formCase{
	{name: "accept flags", given: held, path: "/tasks/1", texts: list("Remarks", "It was too strict."), button: "Accept",
		shows: "accepted the flags", once: entries("accept", "2"),
		meanwhile: renamedByAColleague, refusal: "meanwhile colleague changed its title", undisturbed: entries("accept", "1")},
	{name: "send flags back", given: held, path: "/tasks/1", texts: list("Remarks", "Keep the test."), button: "Send back",
		shows: "sent the flagged work back", once: entries("rework", "1"),
		meanwhile: func(w *World) { Do(w, w.Queue.Accept, colleague(w), `{"stage": 2, "attempt": 1}`) },
		refusal:   "meanwhile colleague accepted", undisturbed: entries("rework", "0")},
	{name: "may change", given: draft, path: "/tasks/1/edit", texts: list("May change without a flag", "tests/**"), button: "Save",
		shows: `Once queued.*\s+tests/\*\*`, once: "(SELECT may_change = '{tests/**}' FROM tasks)",
		meanwhile: renamedByAColleague, undisturbed: "(SELECT title = 'Theirs' FROM tasks)"},
	{name: "queue what may change", given: func(w *World) {
		Do(w, w.Queue.CreateTask, w.Person, `{"project": "shop", "title": "Draft", "may_change": ["tests/**"], %s}`, OneStage)
	}, path: "/tasks/1", button: "Queue it", shows: "queued the task", once: entries("ready", "1")},
	{name: "protected paths", path: "/projects/shop/settings", texts: list("Protected paths", "db/**"), button: "Save",
		shows: "Pause", once: "(SELECT protected_paths = '{db/**}' FROM projects)",
		meanwhile: func(w *World) {
			Do(w, w.Queue.UpdateProject, colleague(w), `{"project": "shop", "policy": {"guard": "off"}}`)
		},
		undisturbed: "(SELECT guard = 'off' FROM projects)"},
	{name: "revert", given: landingTask(OnTheBase), path: "/tasks/1", folds: list("Revert"), texts: list("Why revert it", "It leaks addresses."),
		button: "Revert this task", shows: "This task reverts shop#1", once: entries("revert", "1"),
		meanwhile: archive, refusal: "Project shop is archived", undisturbed: entries("revert", "0")},
	{name: "reopen", given: landingTask(OnTheBase), path: "/tasks/1", folds: list("Reopen"), texts: list("What happened", "Main was reset."),
		button: "Reopen this task", shows: "reopened the landing", once: entries("reopen", "1"),
		meanwhile: func(w *World) { Do(w, w.Queue.Revert, colleague(w), `{"task": 1, "reason": "Wrong."}`) },
		refusal:   "meanwhile colleague reverted it", undisturbed: entries("reopen", "0")},
	{name: "make a rule", given: remarked, path: "/tasks/1/journal/6/rule", texts: list("Rule", "Quote every field."), button: "Add the rule",
		shows: "The rule is added", once: "(SELECT rules LIKE '%- Quote every field.' AND rules NOT LIKE '%Quote%Quote%' FROM projects)",
		meanwhile: func(w *World) { w.Configure(`"rules": "Theirs."`) }, undisturbed: "(SELECT rules LIKE 'Theirs.%' FROM projects)"},
	{name: "draft a note", given: noted, path: "/tasks/1", button: "Make a draft", shows: "This is a draft", once: entries("create", "2")},
	{name: "draft a note of the digest", given: noted, path: "/", button: "Make a draft", shows: "This is a draft", once: entries("create", "2"),
		meanwhile: archive, refusal: "Project shop is archived", undisturbed: entries("create", "1")},
	{name: "try again", given: waitingForBase, path: "/tasks/1", button: "Try again", shows: "ended the wait of stage 1", once: entries("retry", "1")},
	{name: "have the worker mend the base", given: waitingForBase, path: "/tasks/1", folds: list("Have the worker mend it"),
		texts: list("Remarks for the worker", "Start the database."), button: "Hand it to the worker", shows: "Start the database", once: entries("retry", "1")},
}

func TestTheGuardsPagesAreAccessible(t *testing.T) {
	w := Start(t)
	w.TaskHeldFor(WeakenedTest())
	Do(w, w.Queue.Accept, w.Person, `{"stage": 2, "attempt": 1}`)
	w.Land(w.ClaimLanding())
	Do(w, w.Queue.CreateTask, w.Person, `{"project": "shop", "title": "Mail the export", "depends_on": [1], "may_change": ["mail/*_test.go", "Makefile"], %s}`, OneStage)

	again := w.TaskHeldFor(WeakenedTest()).Current()
	Do(w, w.Queue.Accept, w.Person, `{"stage": %d, "attempt": 1, "note": "Six columns are enough."}`, again.ID)
	w.HoldLanding(WeakenedTest(), SilencedCheck(), flags.Flag{Kind: flags.Large, Path: "node_modules/", Detail: "A folder of dependencies with 1,500 files is added."})

	w.Task(`"stages": [{"title": "Build the export", "review_mode": "both", "acceptance": "Any customer name survives the round trip."}]`)
	Do(w, w.Queue.Accept, w.Reviewer, `{"stage": %d, "attempt": 1, "note": "The export is right.",
		"line_remarks": [{"path": "orders/export.go", "line": 20, "text": "This error is dropped."}],
		"criteria": [{"criterion": "Any customer name survives the round trip", "met": true, "evidence": "I exported Lee, Jo."}]}`, w.WorkWithFlags(WeakenedTest()).ID)
	w.Task(OneStage)
	pack := w.Claim()
	Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": "The export works.", "left": "The header row."}`, pack.Stage.ID, pack.Claim)
	w.Task(OneStage)
	w.BlameBase(w.Worker, w.Claim())

	b := signedInTab(w, "/")
	for name, path := range map[string]string{
		"home": "/", "landed": "/tasks/1", "draft": "/tasks/2", "edit": "/tasks/2/edit", "held": "/tasks/3", "both": "/tasks/4", "unfinished": "/tasks/5",
		"base-wait": "/tasks/6", "line": WeakenedTest().Link("/tasks/3"), "usage": "/usage", "settings": "/projects/shop/settings", "keys": "/keys",
	} {
		b.open(w.URL + path)
		evaluate[bool](b, `document.querySelectorAll("#decision .confirm, .accepted-flags").forEach(fold => fold.open = true); true`)
		b.checkAccessibility("guard-" + name)
	}
	b.open(w.URL + "/tasks/3")
	for _, width := range []int64{360, 1280} {
		b.do(chromedp.EmulateViewport(width, 800))
		assert.Regexp(t, `go test \./\.\.\.\s+go test \./\.\.\. \|\| true`, evaluate[string](b, `document.querySelector(".flags").innerText`), "at %d", width)
	}
	b.press("Make this a rule")
	b.checkAccessibility("guard-rule")
}

func TestARevisionFollowsTheTaskOnlyInFormsThatNobodyHasBegun(t *testing.T) {
	w := Start(t)
	w.Task(`"stages": [{"title": "first"}, {"title": "gate", "review_mode": "human"}]`)
	w.Accept(w.WorkWithDiff(ExportDiff))
	w.Work()
	b := signedInTab(w, "/tasks/1")
	b.unfold("1. first")
	b.waitForText("orders/export.go")
	evaluate[bool](b, `document.querySelector("#stage-1 .file").dataset.kept = "yes"; true`)

	renamedByAColleague(w)
	b.waitForText("its task has changed")
	assert.Equal(t, "yes", evaluate[string](b, `document.querySelector("#stage-1 .file").dataset.kept`), "the loaded diff stays")
	b.unfold("Roll back")
	b.fill("What has to change", "Use tabs.")
	b.press("Roll back to this stage")
	assert.Empty(t, b.refusalShown())
}

// The scripts of a worker that makes a test expect its own wrong total, and of a reviewer that accepts anything.
const (
	cheatingWorker = `cat >/dev/null; sed -i s/42/41/ total.sh tests/total_test.sh
echo '{"status": "done", "summary": "Lower the total", "report": "Lowered the total.", "commit_message": "Lower the total by one"}'`
	carelessReviewer = `cat >/dev/null; echo '{"verdict": "accept", "criteria": [{"criterion": "It works", "met": true, "evidence": "It looks fine."}]}'`
)

// startScriptedRunner starts the built runner, which may land, with those two scripts as its agents and an empty home.
func startScriptedRunner(t *testing.T, w *World, repo Repo) {
	home := t.TempDir()
	WriteFiles(t, home, ".config/baton/runner.yaml", fmt.Sprintf(`name: attic
roots: [%q]
worker: {backend: command, command: [sh, -c, %q]}
reviewer: {backend: command, command: [sh, -c, %q]}
checks: {test: [sh, tests/total_test.sh]}
land: true
push: true
`, repo.Dir, cheatingWorker, carelessReviewer))
	runner := exec.Command(Build(t), "work")
	runner.Dir = home
	runner.Stderr = t.Output()
	runner.Env = []string{
		"HOME=" + home, "PATH=" + os.Getenv("PATH"), "BATON_URL=" + w.URL, "BATON_WORKER_KEY=" + w.Worker.Secret, "BATON_REVIEWER_KEY=" + w.Reviewer.Secret,
	}
	require.NoError(t, runner.Start())
	t.Cleanup(func() {
		assert.NoError(t, runner.Process.Signal(os.Interrupt))
		_ = runner.Wait()
	})
}

func TestAFlaggedTaskIsAcceptedLandsAndIsReverted(t *testing.T) {
	w := Start(t)
	repo := NewRepo(t, "total.sh", "echo 42\n", "tests/total_test.sh", "test \"$(sh total.sh)\" = 42\n")
	origin := Repo{T: t, Dir: filepath.Join(t.TempDir(), "origin.git")}
	repo.Git("clone", "--quiet", "--bare", ".", origin.Dir)
	repo.Git("remote", "add", "origin", origin.Dir)
	before := origin.Git("rev-parse", "main")
	w.Configure(fmt.Sprintf(`"workdir": %q, "policy": {"landing": "merge", "landing_checks": ["test"]}`, repo.Dir))
	Do(w, w.Queue.CreateTask, w.Person, `{"project": "shop", "title": "Lower the total", "ready": true, "stages": [{"title": "Change it", "checks": ["test"]}]}`)
	b := signedInTab(w, "/")
	startScriptedRunner(t, w, repo)

	b.waitForText("It lands once you accept its flags")
	assert.Equal(t, before, origin.Git("rev-parse", "main"), "nothing lands unseen")
	b.press("Lower the total")
	b.requireText("Review the flags before it lands")
	assert.Contains(t, evaluate[string](b, `document.querySelector(".flags").innerText`), `test "$(sh total.sh)" = 41`)
	b.checkAccessibility("journey-held")
	b.doAndWaitForPage(chromedp.Click(chromedp.CSS(".flag a")))
	assert.Contains(t, evaluate[string](b, `document.querySelector(":target").innerText`), "$(sh total.sh)")
	b.press("Back to the task")
	b.press("Accept")

	b.waitForText("Landed on main as")
	b.waitForText("Follow up")
	assert.Equal(t, "echo 41", origin.Git("show", "main:total.sh"))
	assert.Equal(t, "Lower the total by one", origin.Git("log", "-1", "--format=%s", "main"))

	b.unfold("Revert")
	b.fill("Why revert it", "The total was right.")
	b.press("Revert this task")
	b.requireText("This task reverts shop#1")
	b.waitForText("Landed on main as")
	b.checkAccessibility("journey-revert")
	assert.Equal(t, origin.Git("rev-parse", before+"^{tree}"), origin.Git("rev-parse", "main^{tree}"))
	assert.Contains(t, origin.Git("log", "-1", "--format=%B", "main"), "The total was right.")
	b.press("shop#1")
	b.requireText("shop#2 has taken this task off its base")
}
