package batontest

import (
	"fmt"

	"github.com/batonqueue/baton/internal/workflow"
)

// The pages of the task that [World.TaskThatIs] makes.
const (
	CommitURL      = "https://git.example/shop/commit/" + CandidateCommit
	PullRequestURL = "https://git.example/shop/pulls/7"
)

// LandingScene names a state that [World.TaskThatIs] can bring a task into.
type LandingScene string

// The states of a landing.
const (
	WaitingToLand      LandingScene = "waiting"
	BeingChecked       LandingScene = "checking"
	BeingPushed        LandingScene = "pushing"
	OnTheBase          LandingScene = "landed"
	BeingRepaired      LandingScene = "repairing"
	RepairInReview     LandingScene = "repair-review"
	BehindAFailingBase LandingScene = "base-fails"
	Proposed           LandingScene = "pull-request"
	ProposalClosed     LandingScene = "pull-request-closed"
)

// LandingScenes returns every state, in an order in which one world can hold them all.
func LandingScenes() []LandingScene {
	return []LandingScene{OnTheBase, RepairInReview, BehindAFailingBase, Proposed, ProposalClosed, BeingChecked, BeingPushed, BeingRepaired, WaitingToLand}
}

const (
	workDiff = `diff --git a/orders/export.go b/orders/export.go
--- a/orders/export.go
+++ b/orders/export.go
@@ -18,2 +18,3 @@ func Export(w io.Writer, orders []Order) error {
+	out := csv.NewWriter(w)
 	for _, order := range orders {
-		fmt.Fprintln(w, order)
+		out.Write(order.Fields())
`
	repairDiff = `diff --git a/CHANGELOG.md b/CHANGELOG.md
--- a/CHANGELOG.md
+++ b/CHANGELOG.md
@@ -3,1 +3,2 @@
 - Prices round to the even cent.
+- Orders can be exported as CSV.
`
	workFile   = `{"path": "orders/export.go", "added": 2, "deleted": 1}`
	repairFile = `{"path": "CHANGELOG.md", "added": 1, "deleted": 0}`
	passedTest = `"checks": [{"name": "test", "passed": true}]`
)

// TaskThatIs switches landing on, and takes a new task through a person's accept into the scene, with the worker as the runner.
// It returns the task, and the runner's last claim on its land stage, if there was one.
// Each task lands on a base named after its scene, so that none waits for another's turn.
func (w *World) TaskThatIs(scene LandingScene) (*workflow.Task, *workflow.Package) {
	w.T.Helper()
	mode := workflow.LandByMerge
	if scene == Proposed || scene == ProposalClosed {
		mode = workflow.LandByPullRequest
	}
	w.Configure(fmt.Sprintf(`"policy": {"landing": %q, "landing_checks": ["test"]}`, mode))
	task := Do(w, w.Queue.CreateTask, w.Manager, `{"project": %q, "title": "Export orders as CSV", "spec": "Add a download of all orders.",
		"branch": "main-%s", "ready": true, "stages": [{"title": "Build the export", "review_mode": "human"}]}`, w.Slug(), scene).Task
	pack := w.Claim()
	Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": "Added the export.", "diff": %q, "files": [%s],
		"commit": {"branch": "baton/shop/export", "start": %q, "base": %[5]q, "head": %q}}`, pack.Stage.ID, pack.Claim, workDiff, workFile, BaseCommit, WorkCommit)
	Do(w, w.Queue.Accept, w.Person, `{"stage": %d, "attempt": 1}`, pack.Stage.ID)
	if scene == WaitingToLand {
		return w.Get(task), nil
	}
	pack = w.playLanding(scene, task.Branch)
	return w.Get(task), pack
}

func (w *World) playLanding(scene LandingScene, base string) (pack *workflow.Package) {
	w.T.Helper()
	step := func(format string, values ...any) { w.TellLanding(pack, fmt.Sprintf(format, values...)) }
	pack = w.ClaimLanding()
	switch scene {
	case BeingPushed, OnTheBase:
		step(`"step": "candidate", "commit": %q, "branch": %q, %s`, CandidateCommit, base, passedTest)
	case BeingRepaired, RepairInReview:
		step(`"step": "repair", "cause": "conflict", "commit": %q, "detail": "These files conflict:\n\n- CHANGELOG.md"`, BaseCommit)
	case BehindAFailingBase:
		step(`"step": "base_fails", "commit": %q, "detail": "The check test fails."`, BaseCommit)
	case Proposed, ProposalClosed:
		step(`"step": "proposed", "commit": %q, "pull_request": 7, "url": %q, %s`, WorkCommit, PullRequestURL, passedTest)
	}
	switch scene {
	case OnTheBase:
		step(`"step": "landed", "commit": %q, "url": %q`, CandidateCommit, CommitURL)
	case RepairInReview:
		Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": "Kept both entries of the changelog.", "diff": %q, "files": [%s], %s,
			"task_changes": {"diff": %q, "files": [%[4]s, %[7]s]}, "commit": {"branch": "baton/shop/export", "start": %q, "head": %q}}`,
			pack.Stage.ID, pack.Claim, repairDiff, repairFile, passedTest, repairDiff+workDiff, workFile, WorkCommit, RepairCommit)
	case ProposalClosed:
		step(`"step": "resume"`)
		pack = w.ClaimLanding()
		step(`"step": "closed"`)
	}
	return pack
}

// TellLanding records a step of the landing that the worker has claimed. fields are more members of the JSON arguments.
func (w *World) TellLanding(pack *workflow.Package, fields string) workflow.StageResult {
	w.T.Helper()
	return Do(w, w.Queue.Land, w.Worker, `{"stage": %d, "claim": %q, %s}`, pack.Stage.ID, pack.Claim, fields)
}
