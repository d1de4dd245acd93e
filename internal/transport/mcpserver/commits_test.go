package mcpserver_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestWhatAnAgentReportsIsBuiltOnAndLands(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Configure(`"policy": {"landing": "merge"}`)
	w.Task(TwoStages)
	worker := w.MCP(w.Worker)
	work := func(start, head string) *workflow.Package {
		pack := Call[workflow.ClaimResult](worker, "tasks_claim_next", `{"agent": "a"}`).Claimed
		Call[workflow.StageResult](worker, "tasks_stage_report", fmt.Sprintf(`{"agent": "a", "stage": %d, "claim": %q, "report": "Done.", "diff": "+new",
			"checks": [{"name": "test", "passed": true}], "commit": {"branch": "a/shop-1", "start": %q, "head": %q, "base": %q}}`,
			pack.Stage.ID, pack.Claim, start, head, BaseCommit))
		return pack
	}
	assert.Empty(t, work(BaseCommit, WorkCommit).StartCommit)
	review := Call[workflow.ReviewResult](w.MCP(w.Reviewer), "tasks_review_next", `{"agent": "b"}`).Review.Stage
	assert.Equal(t, &workflow.Commit{Branch: "a/shop-1", Start: BaseCommit, Head: WorkCommit, Base: BaseCommit}, review.Commit)
	assert.Equal(t, "+new", review.Diff)
	assert.Equal(t, []workflow.CheckResult{{Name: "test", Passed: true}}, review.CheckResults)

	w.SendBack(&review.Stage)
	again := work(BaseCommit, WorkCommit)
	assert.Equal(t, WorkCommit, again.Stage.Commit.Head, "the guide starts a second attempt from this")
	w.Accept(&again.Stage.Stage)
	second := work(WorkCommit, RepairCommit)
	assert.Equal(t, WorkCommit, second.StartCommit)
	w.Accept(&second.Stage.Stage)

	assert.Nil(t, Call[workflow.ClaimResult](worker, "tasks_claim_next", `{"agent": "a"}`).Claimed, "landing is a runner's job")
	assert.Equal(t, workflow.LandingWaiting, Call[workflow.TasksResult](worker, "tasks_list", `{}`).Tasks[0].Landing.Status)
	assert.Equal(t, RepairCommit, w.ClaimLanding().Landing.Approved.Head)
}

func TestAFollowUpsClaimHasWhatItBuildsOn(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.TaskThatIs(OnTheBase)
	const followUp = `{"agent": "a", "task": "shop#1", "remarks": "Add a header row.", "request_id": "once"}`
	_, err := w.MCP(w.Worker).Try("tasks_follow_up", followUp)
	require.ErrorContains(t, err, "forbidden")
	for range 2 {
		assert.EqualValues(t, "shop#2", Call[workflow.TaskResult](w.MCP(w.Manager), "tasks_follow_up", followUp).Task.Ref)
	}
	assert.Equal(t, []workflow.DependencyResult{{
		Ref: "shop#1", Title: "Export orders as CSV", Spec: "Add a download of all orders.", Summary: "Added the export.", Landed: true,
		Commit: &workflow.Commit{Branch: "main-landed", Head: CandidateCommit, Base: CandidateCommit},
	}}, Call[workflow.ClaimResult](w.MCP(w.Worker), "tasks_claim_next", `{"agent": "a"}`).Claimed.Dependencies)
}

func TestAWorkerIsToldOfCommitsButNotOfWhatOnlyRunnersSend(t *testing.T) {
	t.Parallel()
	w := Start(t)
	listed := string(post(w, w.Worker, listTools).Body)
	for name, offered := range map[string]bool{
		"commit": true, "checks": true, "diff": true, "kinds": false, "files": false, "task_changes": false, "within_conflicts": false,
	} {
		assert.Equal(t, offered, strings.Contains(listed, `"`+name+`":`), name)
	}
	prompt, err := w.MCP(w.Worker).GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "work"})
	require.NoError(t, err)
	assert.Regexp(t, "(?s)a worktree and a branch of your own.*`start_commit`.*give `commit`", prompt.Messages[0].Content.(*mcp.TextContent).Text)
}

func TestDependenciesKeepTheirCommitsWhenTheirSummariesGiveWay(t *testing.T) {
	t.Parallel()
	w := Start(t)
	var ids []string
	for range 12 {
		ids = append(ids, fmt.Sprint(w.Task(OneStage).ID))
		pack := w.Claim()
		w.Accept(Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": %q, "commit": {"head": %q}}`,
			pack.Stage.ID, pack.Claim, strings.Repeat("r", 3000), WorkCommit).Stage)
	}
	w.Task(OneStage + `, "depends_on": [` + strings.Join(ids, ",") + `]`)
	encoded, err := w.MCP(w.Worker).Try("tasks_claim_next", `{"agent": "a"}`)
	require.NoError(t, err)
	assert.Less(t, len(encoded), 12_000)
	dependencies := Decode[workflow.ClaimResult](t, encoded).Claimed.Dependencies
	require.Len(t, dependencies, 12)
	assert.Contains(t, dependencies[0].Summary, "tasks_get task=shop#1]")
	for _, dependency := range dependencies {
		assert.Equal(t, WorkCommit, dependency.Commit.Head)
	}
}

func TestTheReviewOfALargeRepairFitsAClientAndCanBeReadWhole(t *testing.T) {
	t.Parallel()
	w := Start(t)
	_, pack := w.TaskThatIs(BeingChecked)
	conflicts, own, whole := strings.Repeat("file\n", 12_000), strings.Repeat("+own\n", 12_000), strings.Repeat("+all\n", 12_000)
	w.TellLanding(pack, fmt.Sprintf(`"step": "repair", "cause": "conflict", "commit": %q, "detail": %q`, BaseCommit, conflicts))
	var files []string
	for i := range 2000 {
		files = append(files, fmt.Sprintf(`{"path": "file%d", "added": 1, "deleted": 0}`, i))
	}
	Do(w, w.Queue.Report, w.Worker, `{"stage": 2, "claim": %q, "report": "Fixed.", "within_conflicts": true, "commit": {"head": %q},
		"diff": %q, "files": [%s], "task_changes": {"diff": %q, "files": [%[4]s]}}`, pack.Claim, RepairCommit, own, strings.Join(files, ","), whole)

	reviewer := w.MCP(w.Reviewer)
	encoded, err := reviewer.Try("tasks_review_next", `{"agent": "a", "kinds": ["land"]}`)
	require.NoError(t, err)
	assert.Less(t, len(encoded), 46_000)
	review := Decode[workflow.ReviewResult](t, encoded).Review
	require.NotNil(t, review)
	assert.Equal(t, own, readWhole(t, reviewer, review.Stage.Diff))
	assert.Equal(t, whole, readWhole(t, reviewer, review.Stage.TaskChanges.Diff))
	assert.Equal(t, conflicts, readWhole(t, reviewer, review.Landing.Repair.Detail))
	for _, part := range []string{"files", "task_files"} {
		hint := "read it with tasks_get task=shop#1 stage=2 part=" + part
		assert.Contains(t, Decode[struct{ Shortened string }](t, encoded).Shortened, "of 2000 files; "+hint)
		assert.Equal(t, 2000, strings.Count(readWhole(t, reviewer, "[shortened: 0 bytes in all; "+hint+"]"), " (+1 -0)\n"))
	}
}
