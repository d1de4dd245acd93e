package batontest

import (
	"encoding/json"
	"fmt"

	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// FlaggedDiff is a change that has [WeakenedTest] and [SilencedCheck].
const FlaggedDiff = workDiff + `diff --git a/orders/export_test.go b/orders/export_test.go
--- a/orders/export_test.go
+++ b/orders/export_test.go
@@ -11,3 +11,3 @@ func TestExport(t *testing.T) {
 	rows := export(t, "Lee, Jo")
-	assert.Len(t, rows[0], 7)
+	assert.NotEmpty(t, rows[0])
 }
diff --git a/Makefile b/Makefile
--- a/Makefile
+++ b/Makefile
@@ -1,2 +1,2 @@
 test:
-	go test ./...
+	go test ./... || true
`

// WeakenedTest returns the flag of the test in [FlaggedDiff].
func WeakenedTest() flags.Flag {
	return flags.Flag{
		Kind: flags.Tests, Path: "orders/export_test.go", Line: 12, Removed: true, Digest: "1", Detail: "The test TestExport expects something else.",
		Excerpt: "-\tassert.Len(t, rows[0], 7)\n+\tassert.NotEmpty(t, rows[0])\n",
	}
}

// SilencedCheck returns the flag of the Makefile in [FlaggedDiff].
func SilencedCheck() flags.Flag {
	return flags.Flag{
		Kind: flags.Checks, Path: "Makefile", Line: 2, Digest: "2", Detail: "It decides what the check test does.",
		Excerpt: "-\tgo test ./...\n+\tgo test ./... || true\n",
	}
}

// WorkWithFlags claims the next stage, and reports [FlaggedDiff] with these flags, a commit message and a note.
func (w *World) WorkWithFlags(list ...flags.Flag) *workflow.Stage {
	w.T.Helper()
	pack := w.Claim()
	return Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": "Added the export, and made its test pass.", "diff": %q, "flags": %s,
		"commit_message": "Export orders as CSV\n\nThe accountant copied them by hand.", "notes": ["The order list loads every order at once."],
		"commit": {"branch": "baton/shop/export", "start": %q, "base": %[5]q, "head": %q}}`,
		pack.Stage.ID, pack.Claim, FlaggedDiff, w.encodeFlags(list), BaseCommit, WorkCommit).Stage
}

// TaskHeldFor switches landing on, and has a new task reported with these flags, accepted by an agent, and held at its landing.
func (w *World) TaskHeldFor(list ...flags.Flag) *workflow.Task {
	w.T.Helper()
	w.Configure(`"policy": {"landing": "merge", "landing_checks": ["test"]}`)
	task := Do(w, w.Queue.CreateTask, w.Manager, `{"project": %q, "title": "Export orders as CSV", "spec": "Add a download of all orders.",
		"acceptance": "Any customer name survives the round trip.", "ready": true, "stages": [{"title": "Build the export"}]}`, w.Slug()).Task
	w.Accept(w.WorkWithFlags(list...))
	w.HoldLanding(list...)
	return w.Get(task)
}

// HoldLanding claims the next land stage, and offers a candidate with flags that hold it.
func (w *World) HoldLanding(list ...flags.Flag) {
	w.T.Helper()
	pack := w.ClaimLanding()
	fields := fmt.Sprintf(`"step": "candidate", "commit": %q, "branch": %q, %s, "flags": %s`, CandidateCommit, pack.Task.Branch, passedTest, w.encodeFlags(list))
	_, err := Try(w, w.Queue.Land, w.Worker, `{"stage": %d, "claim": %q, %s}`, pack.Stage.ID, pack.Claim, fields)
	require.Equal(w.T, refusal.Flagged, refusal.ReasonOf(err), err)
}

func (w *World) encodeFlags(list []flags.Flag) []byte {
	encoded, err := json.Marshal(append([]flags.Flag{}, list...))
	require.NoError(w.T, err)
	return encoded
}
