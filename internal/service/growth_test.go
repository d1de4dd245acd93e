package service_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jackc/pgx/v5"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestCallsThatWaitForOneTaskHoldUpNoOther(t *testing.T) {
	t.Parallel()
	w := Start(t)
	locked, free := w.Task(OneStage), w.Task(OneStage)
	conn, err := pgx.Connect(t.Context(), w.Config.DatabaseURL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), fmt.Sprintf("BEGIN; SELECT FROM tasks WHERE id = %d FOR UPDATE", locked.ID))
	require.NoError(t, err)

	var waiting []func() (workflow.EntryResult, error)
	for i := range 40 {
		waiting = append(waiting, Background(func() (workflow.EntryResult, error) {
			return Try(w, w.Queue.Comment, w.Worker, `{"task": %d, "body": "Number %d."}`, locked.ID, i)
		}))
	}
	const blocked = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
	Eventually(t, "a call waits", func() bool { return Scalar[int](w, blocked) > 0 })
	settle()
	Do(w, w.Queue.Comment, w.Worker, `{"task": %d, "body": "Meanwhile."}`, free.ID)
	assert.Equal(t, 1, Scalar[int](w, blocked), "the others wait without a connection")

	_, err = conn.Exec(t.Context(), "COMMIT")
	require.NoError(t, err)
	for _, wait := range waiting {
		_, err := wait()
		require.NoError(t, err)
	}
	assert.Equal(t, 41, w.Entries(workflow.KindComment))
}

func TestAnAcceptStartsMoreDependentsThanOneStatementTakes(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(OneStage)
	const dependents = 260
	for range dependents {
		w.Task(OneStage + `, "depends_on": [1]`)
	}
	w.Accept(w.Work())
	assert.Equal(t, dependents, Scalar[int](w, "SELECT count(*) FROM tasks t JOIN stages s ON s.id = t.stage_id WHERE t.lane = 'work' AND s.status = 'ready'"))
}

func TestASearchFollowsEdits(t *testing.T) {
	t.Parallel()
	w := Start(t)
	task := w.Task(`"stages": [{"title": "Quote commas"}]`)
	found := func(word string) int64 { return Do(w, w.Queue.Tasks, w.Worker, `{"query": %q}`, word).Total }
	Do(w, w.Queue.UpdateTask, w.Person, `{"task": 1, "stages": [{"id": %d, "title": "Escape tabs"}]}`, task.Stages[0].ID)
	assert.Equal(t, []int64{0, 1}, []int64{found("commas"), found("tabs")})
}

func TestARequestIsLookedUpByItsKeyAfterTheTableWasSeenEmpty(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Exec(`DO $$ BEGIN
		ANALYZE requests;
		SET LOCAL plan_cache_mode = force_generic_plan;
		CREATE TEMPORARY TABLE before ON COMMIT DROP AS SELECT seq_scan FROM pg_stat_xact_user_tables WHERE relname = 'requests';
		ASSERT NOT request_is_stored('key:1', 'work', 'first');
		INSERT INTO requests (credential, operation, request_id, result) VALUES ('key:1', 'work', 'first', '');
		ASSERT request_is_stored('key:1', 'work', 'first');
		ASSERT (SELECT seq_scan FROM pg_stat_xact_user_tables WHERE relname = 'requests') = (SELECT seq_scan FROM before), 'the table was scanned';
	END $$`)
	assert.Equal(t, 1, Scalar[int](w, "SELECT count(*) FROM requests"))
}
