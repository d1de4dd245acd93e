package runner_test

import (
	"archive/zip"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/runs"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/pdftest"
	"github.com/batonqueue/baton/internal/workflow"
)

const withPlanner = "planner: {backend: command, command: [sh, worker.sh]}"

func TestTheRunnerPlansADraftInItsRepositoryAndPlansItAgain(t *testing.T) {
	h := newHarness(t, `task() { echo "\"title\": \"$1\", \"spec\": \"S\", \"acceptance\": \"A\", \"stages\": [{\"title\": \"s\", \"brief\": \"b\", \"acceptance\": \"a\", \"checks\": [$2]}]"; }
		[ "$AGENT_JOB" = plan ] && sees "Add orders." || exit 1
		if sees "Make it one task." && sees 'shop#2: `+"`Second`"+`'; then echo "{$(task Whole)}"
		elif sees 'names "lint"'; then echo "{$(task "$(cat name baton-inputs/data/kind)"), \"more_tasks\": [{$(task Second), \"after\": [1]}], \"usage\": {\"cost_usd\": 0.5}}"
		else echo "{$(task First '"lint"'), \"usage\": {\"cost_usd\": 0.25}}"; fi`, "", withPlanner)
	h.repo.Commit("name", "Shop ")
	draft := Do(h.World, h.Queue.CreatePlan, h.Person, `{"project": "shop", "prompt": "Add orders."}`).Task
	h.PutInput(draft, "data/kind", "orders")
	Do(h.World, h.Queue.PlanTask, h.Person, `{"task": 1}`)
	h.run()
	planned := h.Get(draft)
	assert.Equal(t, []any{"Shop orders", workflow.TaskDraft, 0.75}, []any{planned.Title, planned.Status, planned.Usage.CostUSD})
	require.Len(t, planned.Parts, 1)
	assert.Equal(t, runs.RolePlanner, h.Runs(draft)[1].Role)

	Do(h.World, h.Queue.PlanTask, h.Person, `{"task": 1, "remarks": "Make it one task."}`)
	h.run()
	assert.Equal(t, "Whole", h.Get(draft).Title)
	assert.Empty(t, h.Get(draft).Parts)
	assert.Zero(t, h.repo.Worktrees())
}

// plans defines plan, which prints the fields of a task with this title.
const plans = `plan() { echo "\"title\": \"$1\", \"spec\": \"S\", \"acceptance\": \"A\", \"stages\": [{\"title\": \"s\", \"brief\": \"b\", \"acceptance\": \"a\"}]"; }
`

// request stores a request as a draft that nobody has asked a plan for.
func (h *harness) request() *workflow.Task {
	return Do(h.World, h.Queue.CreatePlan, h.Person, `{"project": "shop", "prompt": "Add orders."}`).Task
}

// requestPlan stores a request as a draft that waits for a runner's planner.
func (h *harness) requestPlan() *workflow.Task {
	draft := h.request()
	Do(h.World, h.Queue.PlanTask, h.Person, `{"task": %d}`, draft.ID)
	return draft
}

func TestAPlanThatTheServerRefusesEndsItsClaimWithTheCause(t *testing.T) {
	h := newHarness(t, plans+`if [ $CALL = 2 ]; then touch "$TESTDIR/started"; until [ -e "$TESTDIR/queued" ]; do sleep 0.05; done; fi
		echo "{$(plan First), \"more_tasks\": [{$(plan Second), \"after\": [1]}], \"usage\": {\"cost_usd\": 0.5}}"`, "", withPlanner)
	draft := h.requestPlan()
	h.run()
	Do(h.World, h.Queue.PlanTask, h.Person, `{"task": %d}`, draft.ID)
	_, wait := h.start()
	Do(h.World, h.Queue.ReadyTask, h.Person, `{"task": "shop#2"}`)
	WriteFiles(t, h.dir, "queued", "")
	wait()

	assert.Contains(t, h.question(draft), "shop#2 of this plan has been queued")
	assert.Zero(t, h.Entries(workflow.KindExpire))
	assert.Equal(t, 2, h.calls("planner"))
	assert.InDelta(t, 1, h.Get(draft).Usage.CostUSD, 1e-9)
}

// planHere plans a draft as baton plan does, with this caller's credential.
func (h *harness) planHere(caller Caller, draft *workflow.Task, maxTasks int) error {
	c, err := client.New(h.URL, caller.Secret)
	require.NoError(h.T, err)
	settings, err := h.config()
	require.NoError(h.T, err)
	return runner.PlanDraft(h.T.Context(), h.machine(settings), c, draft.Ref, maxTasks)
}

func TestACommandPlansItsDraftAsARunnerWould(t *testing.T) {
	h := newHarness(t, plans+`[ "$AGENT_MODEL" = a ] && exit 75
		echo "{$(plan "$AGENT_MODEL"), \"more_tasks\": [{$(plan Second)}], \"usage\": {\"cost_usd\": 0.5}}"`, "",
		profiles("a fallback: b", "b"), "planner: {profile: a}")
	other, draft := h.requestPlan(), h.request()
	require.NoError(t, h.planHere(h.Manager, draft, workflow.MaxPlannedTasks))

	planned := h.Get(draft)
	assert.Equal(t, "b", planned.Title, "the fallback has planned")
	assert.Len(t, planned.Parts, 1)
	assert.InDelta(t, 0.5, planned.Usage.CostUSD, 1e-9)
	assert.Len(t, h.Runs(draft), 2)
	assert.Equal(t, workflow.Ready, h.Get(other).Planning().Status)
}

func TestACommandGetsThePlannersFailureAndNoQuestionIsAsked(t *testing.T) {
	h := newHarness(t, plans+`! sees 'Split a large one' && echo "{$(plan First), \"more_tasks\": [{$(plan Second)}], \"usage\": {\"cost_usd\": 0.5}}"`, "", withPlanner, "retries: 1")
	h.Configure(`"max_attempts": 1`)
	draft := h.request()
	assert.ErrorContains(t, h.planHere(h.Manager, draft, 1), "no valid plan in 2 tries. The last fault: invalid: more_tasks has 1 items, and may have 0")
	assert.False(t, h.Get(draft).WaitingForPerson)
	assert.Nil(t, Do(h.World, h.Queue.Claim, h.Worker, `{"kinds": ["plan"]}`).Claimed, "no runner gets a command's draft")
	assert.InDelta(t, 1, h.Get(draft).Usage.CostUSD, 1e-9)
}

func TestACommandWaitsForAFullProjectButNotForAPausedOne(t *testing.T) {
	h := newHarness(t, plans+`echo "{$(plan First)}"`, "", withPlanner)
	h.Configure(`"max_active": 1`)
	h.Task(OneStage)
	held, draft := h.Claim(), h.request()
	planned := Background(func() (struct{}, error) { return struct{}{}, h.planHere(h.Manager, draft, 1) })
	h.awaitScreen("shop#2 plan waits until its project has room")
	Do(h.World, h.Queue.Release, h.Person, `{"stage": %d}`, held.Stage.ID)
	_, err := planned()
	require.NoError(t, err)
	assert.Equal(t, "First", h.Get(draft).Title)

	h.Configure(`"paused": true`)
	assert.ErrorContains(t, h.planHere(h.Manager, h.request(), 1), "shop#3 cannot be planned now. Project shop is paused")
	assert.Equal(t, 1, h.calls("planner"))
}

func TestAPlannerThatCannotBeUsedStopsNoWork(t *testing.T) {
	h := newHarness(t, "done_", "accept", "planner: {backend: chat, model: m, base_url: 'http://127.0.0.1:1', api_key_secret: MISSING}")
	task := h.Task(OneStage)
	h.run()
	h.requireDone(task)
	assert.Contains(t, h.screen.String(), "this runner plans nothing")
}

// pageBuild fails until the worker has written the file fixed. The two spaces keep its message from matching the command, which prompts quote.
const pageBuild = "command: [sh, -c, 'test -e fixed || { echo Undefined  control; exit 1; }; cp fixed page.txt']"

func TestAFailingBuildGoesBackToTheWorkerOnlyWhereItGates(t *testing.T) {
	const worker = `touch draft; if sees "Undefined control"; then echo mended > fixed; fi; done_`
	for name, c := range map[string]struct {
		task, gate  string
		workerCalls int
	}{
		"an assignment": {`"assignment": "Write it up.", ` + OneStage, "false", 2},
		"gate: true":    {OneStage, "true", 2},
		"neither":       {OneStage, "false", 1},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, worker, `if sees "What the builds made"; then cp page.txt "$TESTDIR/seen"; fi; accept`, "builds: {page: {"+pageBuild+", gate: "+c.gate+"}}")
			task := h.Task(c.task)
			h.run()
			h.requireDone(task)
			assert.Equal(t, c.workerCalls, h.calls("worker"))
			outputs := h.Files(task, workflow.OutputFile)
			if c.workerCalls == 1 {
				assert.Contains(t, outputs["logs/page.log"], "Undefined control")
				return
			}
			assert.Equal(t, []string{"mended\n", "mended\n"}, []string{outputs["page.txt"], h.read("seen")})
			assert.NotContains(t, outputs, "logs/page.log")
		})
	}
}

func TestAReviewerSeesThePagesOfABuiltPDF(t *testing.T) {
	h := newHarness(t, "touch draft; done_", `sees "baton-inputs/_built/" && test -s baton-inputs/_built/report.pdf/page-002.jpg && accept`,
		"builds: {report: {command: [cp, source, report.pdf], gate: true}}")
	pdftest.ShareEngine(t, h.state().InputCache())
	h.repo.Commit("source", pdftest.OfText("One", "Two"))
	task := h.Task(OneStage)
	h.run()
	h.requireDone(task)
}

func TestABuildThatStillFailsIsSentBackWithNoReviewerAsked(t *testing.T) {
	h := newHarness(t, "touch draft; done_", "accept", "builds: {page: {"+pageBuild+", gate: true}}")
	h.Configure(`"max_attempts": 1`)
	task := h.Task(OneStage)
	h.run()
	assert.Contains(t, h.question(task), "sent this stage back")
	assert.Contains(t, h.stage(task, 1).ReworkRemarks, "Undefined control")
	assert.Zero(t, h.calls("reviewer"))
}

func TestAGatingBuildWithNoProgramAsksAPerson(t *testing.T) {
	h := newHarness(t, "touch draft; done_", "accept", "builds: {page: {command: [no-such-program], gate: true}}")
	task := h.Task(OneStage)
	h.run()
	assert.Contains(t, h.question(task), "the build page needs no-such-program")
	assert.Equal(t, 1, h.calls("worker"))
}

func TestAnAssignmentsLastStageUploadsAnExportWithNoSecret(t *testing.T) {
	h := newHarness(t, `echo mended > fixed; echo "$API_TOKEN" > leak; done_`, "accept", "env: [TESTDIR, API_TOKEN]", "builds: {page: {"+pageBuild+"}}")
	h.env["API_TOKEN"] = "a-long-and-secret-token"
	// The worker may copy a secret that the base has.
	h.repo.Commit("old-leak", h.env["API_TOKEN"])
	task := h.Task(`"assignment": "Write it up.", "spec": "The planner's words.", ` + OneStage)
	h.PutInput(task, "data.csv", "1,2\n")
	h.run()
	outputs := h.Files(task, workflow.OutputFile)
	assert.Regexp(t, `(?s)Write it up\..*1,2.*mended`, outputs[workflow.ReviewPromptPath])
	assert.NotRegexp(t, "planner's words|secret-token", outputs[workflow.ReviewPromptPath])

	archive, err := zip.NewReader(strings.NewReader(outputs[workflow.ExportPath]), int64(len(outputs[workflow.ExportPath])))
	require.NoError(t, err)
	var names []string
	for _, file := range archive.File {
		names = append(names, file.Name)
	}
	assert.ElementsMatch(t, []string{"result/fixed", "result/baton-inputs/data.csv", "builds/page/page.txt", "final_review_prompt.md"}, names)
	page, _ := fs.ReadFile(archive, "builds/page/page.txt")
	assert.Equal(t, "mended\n", string(page))
}

func TestAnExportLeavesOutTheFilesThatTheTaskDeleted(t *testing.T) {
	h := newHarness(t, `rm -r notes old.txt; echo joined > notes; done_`, "accept")
	h.repo.Commit("notes/first.txt", "one", "old.txt", "unrelated")
	task := h.Task(`"assignment": "Join the notes.", ` + OneStage)
	h.run()
	h.requireDone(task)
	prompt := h.Files(task, workflow.OutputFile)[workflow.ReviewPromptPath]
	assert.Contains(t, prompt, "joined")
	assert.NotRegexp(t, "first.txt|old.txt", prompt)
}
