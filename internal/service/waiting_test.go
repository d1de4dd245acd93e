package service_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/server"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func waitForWork(w *World) func() (workflow.ClaimResult, error) {
	return Background(func() (workflow.ClaimResult, error) { return Try(w, w.Queue.Claim, w.Worker, `{"wait_seconds": 50}`) })
}

func requireWork(t *testing.T, wait func() (workflow.ClaimResult, error)) *workflow.Package {
	t.Helper()
	result, err := wait()
	require.NoError(t, err)
	require.NotNil(t, result.Claimed)
	return result.Claimed
}

// settle gives waiters time to start waiting. A test that is too quick for them still passes.
func settle() { time.Sleep(100 * time.Millisecond) }

func TestMoreWaitersThanConnectionsAllGetWork(t *testing.T) {
	t.Parallel()
	w := Start(t)
	other := w.Replica()
	var waits []func() (workflow.ClaimResult, error)
	for range 20 {
		waits = append(waits, waitForWork(w), waitForWork(other))
	}
	settle()
	for range waits {
		w.Task(OneStage)
	}
	stages := map[int64]bool{}
	for _, wait := range waits {
		stages[requireWork(t, wait).Stage.ID] = true
	}
	assert.Len(t, stages, len(waits))
}

func TestWaitersWakeForResumesRoomAndReviews(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Configure(`"paused": true, "max_active": 1`)
	w.Task(OneStage)
	w.Task(OneStage)
	review := Background(func() (workflow.ReviewResult, error) {
		return Try(w, w.Queue.NextReview, w.Reviewer, `{"wait_seconds": 50}`)
	})
	first := waitForWork(w)
	settle()
	w.Configure(`"paused": false`)
	pack := requireWork(t, first)

	second := waitForWork(w)
	settle()
	w.Report(pack, "Done.")
	requireWork(t, second)
	reserved, err := review()
	require.NoError(t, err)
	assert.Equal(t, pack.Stage.ID, reserved.Review.Stage.ID)
}

func TestShutdownAnswersThoseWhoWait(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Exec("BEGIN; LOCK tasks")
	wait := Background(func() (Reply, error) {
		return w.RequestContext(t.Context(), w.Worker, "POST", "/api/v1/claims", `{"wait_seconds": 50}`)
	})
	Eventually(t, "the claim has arrived", func() bool {
		return Scalar[bool](w, `SELECT pg_stat_clear_snapshot() IS NOT NULL AND
			EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND query LIKE '-- name: LockNext%')`)
	})
	w.Exec("COMMIT")
	w.Stop()

	reply, err := wait()
	require.NoError(t, err)
	assert.JSONEq(t, `{"claimed": null}`, string(reply.Body))
}

func TestACallerThatHasGoneHoldsNothing(t *testing.T) {
	t.Parallel()
	w := Start(t)
	ctx, leave := context.WithCancel(t.Context())
	gone := Background(func() (workflow.ClaimResult, error) {
		return w.Queue.Claim(ctx, w.Worker.Actor, &workflow.ClaimArgs{NextArgs: workflow.NextArgs{WaitSeconds: 50}})
	})
	// The claim's commit waits for this lock, so the caller leaves at the worst moment.
	w.Exec(`CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END $$;
		CREATE TRIGGER hold BEFORE INSERT ON journal FOR EACH ROW WHEN (NEW.kind = 'claim') EXECUTE FUNCTION hold();
		SELECT pg_advisory_lock(1)`)
	task := w.Task(OneStage)
	Eventually(w.T, "the claim reaches its commit", func() bool {
		return Scalar[bool](w, "SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND objid = 1 AND locktype = 'advisory')")
	})
	leave()
	w.Exec("SELECT pg_advisory_unlock(1)")

	_, err := gone()
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, workflow.TaskReady, w.Get(task).Status)
}

func TestACutListenConnectionStarvesNobodyAndIsReplaced(t *testing.T) {
	t.Parallel()
	w := Start(t)
	proxy := StartProxy(t, w.Config.DatabaseURL)
	deaf := w.Replica(func(c *server.Config) { c.DatabaseURL = proxy.URL })
	Eventually(w.T, "it listens", proxy.Listening)
	wait := waitForWork(deaf)
	settle()

	proxy.SilenceListeners()
	w.Task(OneStage)
	requireWork(t, wait)
	Eventually(w.T, "it listens again", proxy.Listening)
}
