//go:build chaos

package chaos_test

import (
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/reports"
	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// wallet is the clients' own count of what they have spent.
type wallet struct {
	mu     sync.Mutex
	byTask map[int64]*workflow.Usage
	// unreported counts the claims that have spent something, and are not through with saying so. Once closed, no claim spends.
	unreported int
	closed     bool
}

func (w *wallet) spend(task int64, usage workflow.Usage) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return false
	}
	if w.byTask == nil {
		w.byTask = map[int64]*workflow.Usage{}
	}
	if w.byTask[task] == nil {
		w.byTask[task] = new(workflow.Usage)
	}
	w.byTask[task].Add(&usage)
	w.unreported++
	return true
}

func (w *wallet) reported() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unreported--
}

// closeIfReported closes the wallet, and reports whether all that was spent has been reported.
func (w *wallet) closeIfReported() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	return w.unreported == 0
}

// spend has the claim of s use something. It is reported with the claim's move, with a run, or with both, and a run is finished before
// that move or after it. Give the returned usage to the move, and call afterMove once that is answered.
func (c *caller) spend(s step) (used workflow.WithUsage, afterMove func()) {
	wallet := &c.history.wallet
	// Costs are multiples of a power of two, so that their sums are exact in any order.
	usage := workflow.Usage{
		InputTokens: c.random.Int64N(1000), CachedTokens: c.random.Int64N(1000), OutputTokens: c.random.Int64N(100), CostUSD: float64(1+c.random.IntN(4096)) / 1024,
	}
	if !wallet.spend(s.task, usage) {
		return used, func() {}
	}
	used.Usage = &usage
	if c.overMCP || c.chance(50) {
		return used, wallet.reported
	}
	started, refused := call(c, "", c.rest.StartRun, runs.StartRunArgs{
		UnderClaim: workflow.UnderClaim{OnStage: workflow.OnStageID(s.stage), Claim: s.claim},
		RunPlan:    runs.RunPlan{Role: runs.RoleWorker}, Retryable: workflow.Retryable{RequestID: c.uniqueText()},
	})
	if !c.expect("a paid run", refused, refusal.ClaimLost) {
		return used, wallet.reported
	}
	finish := func() {
		args := runs.FinishRunArgs{OnRun: runs.OnRun{Run: started.Run.ID}, Claim: s.claim, Status: runs.RunSucceeded, WithUsage: workflow.WithUsage{Usage: &usage}}
		_, refused := call(c, "", c.rest.FinishRun, args)
		c.expect("the end of a paid run", refused)
	}
	if c.chance(30) {
		used = workflow.WithUsage{}
	}
	if c.chance(50) {
		finish()
		return used, wallet.reported
	}
	return used, func() {
		finish()
		wallet.reported()
	}
}

// checkSpending checks that each task, the usage report and the digest have counted exactly what the clients spent.
func (c *cluster) checkSpending(h *history) {
	t, reader := c.t, newCaller(c.t.Context(), c, h, 0, c.manager, false).rest
	expiries := map[int64]int64{}
	for _, task := range queryColumn[int64](c, "SELECT task_id FROM journal WHERE kind = 'expire'") {
		expiries[task]++
	}
	var spent workflow.Usage
	for id, usage := range h.wallet.byTask {
		spent.Add(usage)
		read, err := reader.Task(t.Context(), workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: workflow.TaskRefOfID(id)}})
		require.NoError(t, err)
		// A run that outlives its lease and never says what it used, as those with files do, counts as a cost that is not known.
		assert.LessOrEqual(t, read.Task.Usage.UnknownCosts, expiries[id], "task %d", id)
		read.Task.Usage.Seconds, read.Task.Usage.UnknownCosts = 0, 0
		assert.Equal(t, *usage, read.Task.Usage, "task %d", id)
	}
	report, err := reader.Usage(t.Context(), reports.UsageArgs{})
	require.NoError(t, err)
	digest, err := reader.Digest(t.Context(), reports.DigestArgs{})
	require.NoError(t, err)
	for _, sum := range []workflow.UsageSum{report.Total, digest.Usage} {
		counted := workflow.Usage{InputTokens: sum.InputTokens, CachedTokens: sum.CachedTokens, OutputTokens: sum.OutputTokens, CostUSD: sum.CostUSD}
		assert.Equal(t, spent, counted)
	}

	// A move that is refused for its lost claim is the only word of its usage, unless a run has carried that.
	late := map[string]int{}
	for _, s := range h.steps {
		if s.used.Usage != nil && s.refused == refusal.ClaimLost {
			late[s.disturbedBy]++
		}
	}
	for _, cause := range []string{byRedirect, byCancel, byExpiry} {
		assert.Positive(t, late[cause], "no usage came after %s", cause)
	}
	t.Logf("clients spent %s in %d tasks; late moves with usage, by cause: %v", workflow.FormatCost(spent.CostUSD), len(h.wallet.byTask), late)
}

// What can end a claim after it has spent something, and before it has said so.
const (
	byRedirect = "a redirect"
	byCancel   = "a cancel"
	byExpiry   = "an expiry"
)

// disturb now and then has a person end the claim of s. It returns how, or "".
func (c *caller) disturb(s step) string {
	person := newCaller(c.ctx, c.cluster, c.history, c.id, c.cluster.person, false)
	text, began := c.uniqueText(), time.Now()
	switch {
	case c.history.createdAs(s.task).cancelledWhenHeld:
		_, refused := call(person, "", person.rest.CancelTask, workflow.CancelTaskArgs{OnTask: workflow.OnTask{Task: workflow.TaskRefOfID(s.task)}, Reason: text})
		c.history.add(c.id, began, step{kind: workflow.KindCancel, task: s.task, text: text, refused: refused})
		return byCancel
	case c.chance(3):
		s.kind, s.text, s.forced, s.used = workflow.KindRelease, text, true, workflow.WithUsage{}
		s.refused = person.takeBack(s, true)
		c.history.add(c.id, began, s)
		return byRedirect
	default:
		return ""
	}
}

// takeBack ends the claim of s as a person, by a release or by a redirect.
func (c *caller) takeBack(s step, redirect bool) refusal.Reason {
	on, claimedAt := workflow.OnStageID(s.stage), s.claimedAt.Format(time.RFC3339Nano)
	if redirect {
		_, refused := call(c, "", c.rest.Redirect, workflow.RedirectArgs{OnStage: on, ClaimedAt: claimedAt, Instructions: s.text})
		return refused
	}
	_, refused := call(c, "", c.rest.Release, workflow.ReleaseArgs{OnStage: on, ClaimedAt: claimedAt, Reason: s.text})
	return refused
}
