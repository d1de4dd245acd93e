package panel_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/account"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

var tag = regexp.MustCompile(`<[^>]*>`)

// words returns what a person reads on a page, on one line.
func words(w *World, path string) string {
	page := w.Page(w.Person, path)
	require.Equal(w.T, "ok", page.Outcome(), path)
	return strings.Join(strings.Fields(tag.ReplaceAllString(page.Text(), " ")), " ")
}

func TestATasksPageAndRowSayWhereItsLandingStands(t *testing.T) {
	t.Parallel()
	for scene, want := range map[LandingScene]struct{ row, card, journal, link string }{
		WaitingToLand:      {"Waiting to land", "waits for its turn on a runner", "queued the landing", ""},
		BeingChecked:       {"Landing", "running the checks", "worker claimed the landing", ""},
		BeingPushed:        {"Landing", "has yet to say whether its push arrived", "worker began to push the task", ""},
		BeingRepaired:      {"Repairing", "The work conflicts with the base. A worker is repairing it.", "worker began a repair", ""},
		RepairInReview:     {"Needs a person", "Review a repair", "worker reported on the repair", ""},
		BehindAFailingBase: {"Stalled", "The base fails by itself at " + BaseCommit[:12], "worker found that the base fails", ""},
		Proposed:           {"Pull request open", "Pull request #7 is open", "worker proposed the work", PullRequestURL + `" rel="noreferrer">Open the pull request`},
		ProposalClosed:     {"Needs a person", "A question about the landing", "worker resumed the landing", PullRequestURL + `" rel="noreferrer">Open the pull request`},
		OnTheBase:          {"Landed", "Landed on main-landed as " + CandidateCommit[:12], "worker landed the task", CommitURL + `" rel="noreferrer">Open the commit`},
	} {
		t.Run(string(scene), func(t *testing.T) {
			t.Parallel()
			w := Start(t)
			w.TaskThatIs(scene)
			assert.Contains(t, words(w, "/tasks"), "shop#1 "+want.row)
			page := words(w, "/tasks/1")
			assert.Contains(t, page, want.card)
			assert.Contains(t, page, "Commit "+WorkCommit[:12]+" on baton/shop/export , from "+BaseCommit[:12])
			assert.Contains(t, words(w, "/tasks/1/journal"), want.journal)
			assert.Contains(t, w.Page(w.Person, "/tasks/1").Text(), want.link)
			for _, aboutWork := range []string{"depends on", "waits for an agent", "Cancel stage", "none of its own"} {
				assert.NotContains(t, page, aboutWork)
			}
			assert.Equal(t, scene == OnTheBase, strings.Contains(page, "Follow up"))
			assert.Equal(t, scene != OnTheBase, strings.Contains(page, "Roll back"))
			assert.NotContains(t, w.Page(w.SignIn(w.Account("reader", account.MayView)), "/tasks/1").Text(), "<form")
		})
	}
}

func TestARepairIsJudgedAsItsOwnDiff(t *testing.T) {
	t.Parallel()
	w := Start(t)
	task, _ := w.TaskThatIs(RepairInReview)
	assert.Contains(t, words(w, "/"), "A repair that the task needs")
	assert.Regexp(t, `Cause The work conflicts with the base\. These files conflict: CHANGELOG\.md .*Kept both entries.*`+
		`This repair 1 changed Whole task 2 changed .* 1 file \+1 −0 CHANGELOG\.md \+1 −0 .*exported as CSV`, words(w, "/tasks/1"))
	assert.Regexp(t, `2 files \+3 −1 .*out ?\. ?Write`, words(w, linkOn(w, "/tasks/1", "Whole task")))

	require.Equal(t, "ok", w.Post(w.Person, "/tasks/1/stages/2/rework", Form("attempt", "1", "text", "Sort them.")).Outcome())
	assert.Contains(t, words(w, "/tasks/1"), "The repair waits for a worker.")
	pack := w.ClaimLanding()
	Do(w, w.Queue.Report, w.Worker, `{"stage": 2, "claim": %q, "report": "Sorted.", "commit": {"head": %q}}`, pack.Claim, RepairCommit)
	assert.Contains(t, words(w, "/tasks/1"), "owner on attempt 1 Sort them.")

	require.Equal(t, "ok", w.Post(w.Person, "/tasks/1/stages/2/accept", Form("attempt", "2")).Outcome())
	page := words(w, "/tasks/1")
	assert.Regexp(t, `shop #1 Waiting to land .*owner accepted the repair`, page)
	assert.NotContains(t, page, "is done.")
	assert.Equal(t, workflow.TaskReady, w.Get(task).Status)

	w.Ask(w.ClaimLanding(), "A change is in the way.")
	assert.NotContains(t, words(w, "/tasks/1"), "Judging needs", "an accepted repair is not up for a verdict again")
}

func TestTheQuestionWhetherToLandOffersOnlyItsOptions(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.TaskThatIs(ProposalClosed)
	assert.Regexp(t, `Should the task still land\? Land it Finish without landing Open the pull request`, words(w, "/tasks/1"))
	require.Equal(t, "ok", w.Post(w.Person, "/tasks/1/stages/2/answer", Form("question", "1", "option", workflow.AnswerSkip)).Outcome())
	assert.Contains(t, words(w, "/tasks/1"), "This task is done. Its work is commit "+WorkCommit[:12]+" on baton/shop/export , which Baton has not landed.")
}

func TestAMoveThatWaitsForAPushSaysSoUntilThePushEnds(t *testing.T) {
	t.Parallel()
	for move, path := range map[string]string{"cancel": "/tasks/1/cancel", "rollback": "/tasks/1/stages/1/rollback"} {
		w := Start(t)
		_, pack := w.TaskThatIs(BeingPushed)
		assert.Equal(t, 2, strings.Count(words(w, "/tasks/1"), "so this waits"), "above both buttons")
		assert.Contains(t, w.Submit(w.Person, path, Form("text", "No.")).Text(), "The "+move+" has not happened yet.")
		w.TellLanding(pack, fmt.Sprintf(`"step": "landed", "commit": %q`, CandidateCommit))
		page := words(w, "/tasks/1")
		assert.NotContains(t, page, "has not happened yet")
		assert.Regexp(t, "could not stop the landing .* The "+move+" by owner came too late.*owner asked to stop the landing", page)
	}
}

func TestFinishingWithoutLandingWarnsOfAPushThatNobodyAnswersFor(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.TaskThatIs(BeingPushed)
	Do(w, w.Queue.Release, w.Person, `{"stage": 2}`)
	assert.NotContains(t, words(w, "/tasks/1"), "without landing")
	w.Exec("UPDATE tasks SET active_at = active_at - interval '2 hours'")
	assert.Regexp(t, `its work may be there already.*Finish this task without landing`, words(w, "/tasks/1"))
	Do(w, w.Queue.CancelTask, w.Person, `{"task": 1}`)
	assert.Contains(t, words(w, "/tasks/1"), "makes the cancel that waits instead")
}

func TestTheTaskFormLeavesOutLandStages(t *testing.T) {
	t.Parallel()
	w := Start(t)
	task, _ := w.TaskThatIs(WaitingToLand)
	save := func(pairs ...string) {
		form := filledIn(w.Page(w.Person, "/tasks/1/edit"), pairs...)
		require.False(t, form.Has("stage[2].title"))
		require.Equal(t, "ok", w.Post(w.Person, "/tasks/1/edit", form).Outcome())
	}
	save("title", "Renamed")
	assert.NotNil(t, w.Get(task).Landing)

	save("stages", "1 new1 new2", "stage[new1].title", "b", "stage[new1].review_mode", "auto", "stage[new2].title", "c", "stage[new2].review_mode", "auto")
	assert.Nil(t, w.Get(task).Landing)
	assert.Contains(t, w.Page(w.Person, "/tasks/1/edit").Text(), `value="up 4"`)
	save("stages", "1 4 3")
	assert.Contains(t, words(w, "/tasks/1"), "✓ Build the export Done · a person reviews ↓ Land Cancelled 3 c Ready 4 b Pending")
}

func TestARollbackWarnsAboveItsButtonAndAFollowUpKeepsTheWork(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(TwoStages)
	assert.Equal(t, "wrong_state", w.Post(w.Person, "/tasks/1/follow-up", Form("text", "Too early.")).Outcome())
	w.Accept(w.Work())
	w.Accept(w.Work())
	assert.Contains(t, words(w, "/tasks/1"), "A rollback discards the work of stages 1 and 2, and the next agent starts without it. "+
		"To keep the work and change it, make a follow-up instead. Roll back to this stage")

	assert.Contains(t, w.Post(w.Person, "/tasks/1/follow-up", Form("form", "follow-up", "text", " ")).Text(), "“What to change” is required")
	assert.Equal(t, "/tasks/2", w.Post(w.Person, "/tasks/1/follow-up", Form("text", "Add a header row.")).Header.Get("Location"))
	pack := w.Claim()
	assert.Equal(t, "Add a header row.", pack.Stage.Brief)
	assert.Equal(t, []workflow.TaskRef{"shop#1"}, pack.Task.DependsOn)
}

func TestTheLandingPolicyIsSetInBothProjectForms(t *testing.T) {
	t.Parallel()
	w := Start(t)
	policy := func() workflow.Policy { return Do(w, w.Queue.Project, w.Person, `{"project": "docs"}`).Project.Policy }
	save := func(path string, pairs ...string) string {
		return w.Submit(w.Person, path, filledIn(w.Page(w.Person, path), pairs...)).Text()
	}
	const settings, untested = "/projects/docs/settings", "lands untested"
	assert.Contains(t, save("/projects/new", "slug", "docs", "landing", "merge"), untested)

	assert.NotContains(t, save(settings, "landing", "pull_request", "landing_method", "merge_commit", "landing_checks", "test, lint,", "repairs", "person", "landing_batch", "4"), untested)
	assert.Equal(t, workflow.Policy{
		Independence: "credential", HumanReview: "any", Landing: "pull_request", LandingMethod: "merge_commit", LandingChecks: []string{"test", "lint"}, Repairs: "person",
		Guard: "on", ProtectedPaths: []string{}, LandingBatch: 4,
	}, policy())
	assert.Contains(t, words(w, "/projects/docs/history"), "Open a pull request")

	assert.Contains(t, save(settings, "landing_checks", strings.Repeat("x", 201)), "“Landing checks” ")
	assert.Contains(t, save(settings, "landing_checks", ""), untested)
	assert.Empty(t, policy().LandingChecks)
}

func TestHomeExplainsTheStallsOfALanding(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.TaskThatIs(BehindAFailingBase)
	w.TaskThatIs(WaitingToLand)
	w.Exec("UPDATE tasks SET active_at = active_at - interval '2 hours'")
	assert.Regexp(t, `shop#1 The base branch of shop fails its checks.*shop#2 Work is ready to land in shop, and no runner`, words(w, "/"))
}
