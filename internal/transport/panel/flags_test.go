package panel_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/flags"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

var revisionField = regexp.MustCompile(`name="revision" value="(\d+)"`)

// shownRevision returns the revision that the forms of the first task's page name.
func shownRevision(w *World) string {
	match := revisionField.FindStringSubmatch(w.Page(w.Person, "/tasks/1").Text())
	require.NotNil(w.T, match)
	return match[1]
}

func TestAHeldLandingShowsItsFlagsFirstAndAsksOnlyAboutNewOnes(t *testing.T) {
	t.Parallel()
	w := Start(t)
	task := w.TaskHeldFor(WeakenedTest())
	assert.Contains(t, words(w, "/"), "Flagged Export orders as CSV shop#1 It lands once you accept its flags. The work changes an existing test.")
	assert.Regexp(t, `Review the flags before it lands Held just now 1 flag Changes an existing test orders/export_test.go, removed line 12 `+
		`The test TestExport expects something else. assert.* made its test pass.* The accountant copied .* All that would land .* Accept Send back`, words(w, "/tasks/1"))
	reader := w.Page(w.SignIn(w.Account("reader", account.MayView)), "/tasks/1").Text()
	assert.Contains(t, reader, "The test TestExport expects")
	assert.NotContains(t, reader, "<form")

	require.Equal(t, "ok", w.Post(w.Person, "/tasks/1/stages/2/accept", Form("attempt", "1", "revision", shownRevision(w))).Outcome())
	w.HoldLanding(WeakenedTest(), SilencedCheck())
	assert.Regexp(t, `1 new flag Changes what a check does Makefile, line 2 .* 1 accepted flag Changes an existing test .* Accepted by owner`, words(w, "/tasks/1"))
	assert.NotContains(t, words(w, "/"), "existing test")

	require.Equal(t, "ok", w.Post(w.Person, "/tasks/1/stages/2/accept", Form("attempt", "2", "revision", shownRevision(w))).Outcome())
	w.Land(w.ClaimLanding())
	assert.Equal(t, workflow.TaskDone, w.Get(task).Status)
	assert.Contains(t, words(w, "/"), "2 flags The work changes an existing test and changes what a check does.")
	assert.Contains(t, words(w, "/tasks/1"), "Flags 2 accepted flags")
	assert.Regexp(t, `worker held the landing for its flags .* owner accepted the flags`, words(w, "/tasks/1/journal"))
	assert.Regexp(t, `Landed tasks 1 Cost of a landed task – .* Flagged 1 of 1 Reverted 0 of 1`, words(w, "/usage"))
}

func TestWorkThatOnlyAPersonCanPassIsUnderWaitingWithItsReason(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ report, home, page string }{
		"unfinished": {`"left": "The header row."`, "The work is not finished.", "Is not finished The header row."},
		"empty":      {fmt.Sprintf(`"commit": {"start": %q, "base": %[1]q, "head": %[1]q}`, BaseCommit), "The work changes nothing.", "Changes nothing"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := Start(t)
			w.Configure(`"policy": {"landing": "merge", "guard": "off"}`)
			task := w.Task(OneStage)
			Do(w, w.Queue.Report, w.Worker, `{"stage": 1, "claim": %q, "report": "I tried.", %s}`, w.Claim().Claim, c.report)
			if !w.Get(task).WaitingForPerson {
				w.Accept(w.Get(task).Current())
			}
			assert.Contains(t, words(w, "/"), c.home)
			assert.NotContains(t, words(w, "/"), "Nothing needs you")
			assert.Contains(t, words(w, "/tasks/1"), c.page)
		})
	}
}

func TestFlagsThatHoldNothingAreShownAndStayText(t *testing.T) {
	t.Parallel()
	const hostile = "<b>bold</b> **strong** \u202e"
	w := Start(t)
	w.Task(OneStage)
	w.Accept(w.WorkWithFlags(flags.Flag{Kind: flags.Protected, Path: "<b>CODEOWNERS", Line: 1, Detail: hostile, Excerpt: "+" + hostile}))
	assert.Contains(t, words(w, "/"), "1 flag The work changes a protected file.")
	page := string(w.Page(w.Person, "/tasks/1").Body)
	assert.Equal(t, 2, strings.Count(page, `&lt;b&gt;bold&lt;/b&gt; **strong** \u202e`))
	assert.NotContains(t, page, "<b>")
	assert.NotContains(t, page, "&amp;path=", "the diff lacks the file, so nothing links to it")
}

func TestAFlagLeadsToItsLineHoweverFarDownThatIs(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(HumanStage)
	far := flags.Flag{Kind: flags.Tests, Path: "a&b #1.txt", Line: 1700}
	w.WorkWithDiff(FlaggedDiff+NewFileDiff(far.Path, NumberedLines("case %d", 2000)...),
		`"flags": [{"kind": "tests", "path": "a&b #1.txt", "line": 1700}, {"kind": "tests", "path": "orders/export_test.go", "line": 12, "removed": true}]`)
	open := func(flag flags.Flag) string {
		return w.Page(w.Person, strings.TrimSuffix(flag.Link("/tasks/1"), "#line")).Text()
	}
	for flag, want := range map[flags.Flag]string{far: `case 1700<`, WeakenedTest(): `Len`} {
		assert.Contains(t, w.Page(w.Person, "/tasks/1").Text(), `href="`+flag.Link("/tasks/1")+`"`)
		assert.Regexp(t, `id="line">.*`+want, open(flag))
		assert.Equal(t, 1, strings.Count(open(flag), `id="line"`))
	}
	assert.Contains(t, open(flags.Flag{Path: "Makefile", Line: 90}), "does not have that line")
	assert.Contains(t, open(flags.Flag{Path: "gone", Line: 1}), "does not have that file")
}

func TestADecisionOnAChangedTaskIsRefusedAndKeepsItsText(t *testing.T) {
	t.Parallel()
	reported := func(w *World) { w.Task(HumanStage); w.Work() }
	for move, given := range map[string]func(*World){
		"accept":   reported,
		"rework":   reported,
		"cancel":   func(w *World) { w.Task(`"stages": [{"title": "a"}, {"title": "b"}]`); w.Work() },
		"answer":   func(w *World) { w.Task(OneStage); w.Ask(w.Claim(), "Which?") },
		"rollback": func(w *World) { w.Task(OneStage); w.Accept(w.Work()) },
	} {
		t.Run(move, func(t *testing.T) {
			t.Parallel()
			w := Start(t)
			given(w)
			form := Form("attempt", "1", "text", "My words.", "revision", shownRevision(w))
			w.Exec("UPDATE tasks SET revision = revision + 1")
			refused := w.Post(w.Person, "/tasks/1/stages/1/"+move, form)
			assert.Contains(t, refused.Text(), "Task shop#1 has changed since you were shown it")
			assert.Contains(t, refused.Text(), "My words.")
			form.Set("revision", revisionField.FindStringSubmatch(refused.Text())[1])
			assert.Equal(t, "ok", w.Post(w.Person, "/tasks/1/stages/1/"+move, form).Outcome())
		})
	}
}

func TestAStageThatAnAgentHasPassedOnShowsItsFindings(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(`"stages": [{"title": "Build", "review_mode": "both"}]`)
	w.WorkWithFlags()
	assert.Contains(t, words(w, "/tasks/1"), "An agent will review stage 1")
	Do(w, w.Queue.Accept, w.Reviewer, `{"stage": 1, "attempt": 1, "note": "It holds.", "line_remarks": [{"path": "Makefile", "line": 2, "text": "This hides failures."}]}`)
	page := words(w, "/tasks/1")
	assert.Regexp(t, `Review stage 1: Build .* reviewer has accepted it, and you have the last word It holds. Makefile, line 2 .* This hides failures. Criteria`, page)
	assert.Contains(t, page, "reviewer accepted stage 1, and passed it to a person")
	assert.Contains(t, page, "Commit message Export orders as CSV The accountant")
}

func TestMayChangeIsTypedInLinesShownBeforeQueueingAndNotCopied(t *testing.T) {
	t.Parallel()
	w := Start(t)
	form := filledIn(w.Page(w.Person, "/tasks/new?project=shop"), "title", "Port", "stage[new1].title", "Do it", "stage[new1].review_mode", "both",
		"may_change", "tests/{a,b}/**\r\n\r\n Makefile \r\n[")
	assert.Regexp(t, `role="alert"[^>]*>“May change without a flag” is not a path pattern`, w.Post(w.Person, "/tasks/new", form).Text())
	form.Set("may_change", strings.TrimSuffix(form.Get("may_change"), "["))
	require.Equal(t, "ok", w.Post(w.Person, "/tasks/new", form).Outcome())
	task := Do(w, w.Queue.Task, w.Person, `{"task": "shop#1"}`).Task
	assert.Equal(t, []string{"tests/{a,b}/**", "Makefile"}, task.MayChange)
	assert.Equal(t, workflow.Both, task.Stages[0].ReviewMode)

	path := fmt.Sprint("/tasks/", task.ID)
	assert.Regexp(t, `Queue it Once queued, .* tests/\{a,b\}/\*\* Makefile`, words(w, path))
	assert.Empty(t, filledIn(w.Page(w.Person, fmt.Sprint("/tasks/new?copy=", task.ID))).Get("may_change"))
	require.Equal(t, "ok", w.Post(w.Person, path+"/edit", filledIn(w.Page(w.Person, path+"/edit"), "may_change", "")).Outcome())
	assert.Empty(t, w.Get(task).MayChange)
}

func TestAPlannersMayChangeCountsForEachPartThatThePageShowed(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Requested("Add orders.")
	w.SubmitPlan(w.ClaimPlan(), strings.ReplaceAll(ThreePartPlan, `"stages"`, `"may_change": ["fixtures/**"], "stages"`))
	heading, _, _ := strings.Cut(words(w, "/tasks/1"), "The plan is ready")
	assert.Equal(t, 3, strings.Count(heading, "fixtures/**"))
	queue := Form("revision", shownRevision(w))
	for _, part := range regexp.MustCompile(`name="parts" value="(.*?)"`).FindAllStringSubmatch(w.Page(w.Person, "/tasks/1").Text(), -1) {
		queue.Add("parts", part[1])
	}
	require.Equal(t, "ok", w.Post(w.Person, "/tasks/1/ready", queue).Outcome())
	for id := 1; id <= 3; id++ {
		assert.Equal(t, []string{"fixtures/**"}, Do(w, w.Queue.Task, w.Person, `{"task": %d}`, id).Task.MayChange)
	}
}

func TestTheGuardIsSetInTheProjectsSettings(t *testing.T) {
	t.Parallel()
	w := Start(t)
	const path = "/projects/shop/settings"
	require.Equal(t, "ok", w.Post(w.Person, path, filledIn(w.Page(w.Person, path), "guard", "off", "protected_paths", "db/**\r\n*.{pem,crt}")).Outcome())
	policy := Do(w, w.Queue.Project, w.Person, `{"project": "shop"}`).Project.Policy
	assert.Equal(t, workflow.GuardOff, policy.Guard)
	assert.Equal(t, []string{"db/**", "*.{pem,crt}"}, policy.ProtectedPaths)
	assert.Contains(t, words(w, "/projects/shop/history"), "Is merged unseen")
}

func TestAQuestionAboutASecretIsUnderWaitingAndAnsweredWithAButton(t *testing.T) {
	t.Parallel()
	w := Start(t)
	task := w.Task(OneStage)
	Do(w, w.Queue.Block, w.Worker, `{"stage": 1, "claim": %q, "question": "The work adds a secret. May it stay?", "secrets": ["f1"]}`, w.Claim().Claim)
	assert.Contains(t, words(w, "/"), "Question A task shop#1 The work adds a secret.")
	assert.Contains(t, w.Page(w.Person, "/tasks/1").Text(), `<button name="option" value="`+workflow.AnswerAllowSecret)
	answer := Form("option", workflow.AnswerAllowSecret, "revision", shownRevision(w))
	require.Equal(t, "ok", w.Post(w.Person, "/tasks/1/stages/1/answer", answer).Outcome())
	assert.Equal(t, []string{"f1"}, w.Get(task).AllowedSecrets())
}

func TestAllowingASecretWithRemarksIsRefusedAndNotTakenForItsOpposite(t *testing.T) {
	t.Parallel()
	w := Start(t)
	task := w.Task(OneStage)
	Do(w, w.Queue.Block, w.Worker, `{"stage": 1, "claim": %q, "question": "The work adds a secret. May it stay?", "secrets": ["f1"]}`, w.Claim().Claim)
	answer := Form("form", "answer-1", "option", workflow.AnswerAllowSecret, "text", "It is only a fixture.", "revision", shownRevision(w))
	refused := w.Post(w.Person, "/tasks/1/stages/1/answer", answer)
	require.Equal(t, workflow.Blocked, w.Get(task).Stages[0].Status)
	assert.Contains(t, refused.Text(), "“Your answer” must be empty")
	assert.Contains(t, refused.Text(), "It is only a fixture.")

	answer.Set("text", " ")
	require.Equal(t, "ok", w.Post(w.Person, "/tasks/1/stages/1/answer", answer).Outcome())
	assert.Equal(t, []string{"f1"}, w.Get(task).AllowedSecrets())
}
