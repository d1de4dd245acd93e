package store_test

import (
	"log/slog"
	"os"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/testing/pgtest"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Run(m)) }

func open(t *testing.T, url string) *store.Store {
	st, err := store.Open(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(st.Close)
	return st
}

func TestReplicasMigrateTogether(t *testing.T) {
	t.Parallel()
	url := pgtest.Empty(t)
	results := make([]store.Migration, 4)
	var group sync.WaitGroup
	for i := range results {
		st := open(t, url)
		group.Go(func() {
			var err error
			results[i], err = st.Migrate(t.Context(), slog.Default())
			assert.NoError(t, err)
		})
	}
	group.Wait()

	applied := 0
	for _, result := range results {
		applied += result.Applied
	}
	assert.EqualValues(t, results[0].Version, applied, "each migration runs once")
}

func TestNewerSchemaIsRefused(t *testing.T) {
	t.Parallel()
	url := pgtest.Migrated(t)
	_, err := pgtest.Connect(t, url).Exec(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)")
	require.NoError(t, err)

	_, err = open(t, url).Migrate(t.Context(), slog.Default())
	require.ErrorContains(t, err, "schema is version 9999")
}

func TestPasswordStaysOutOfErrors(t *testing.T) {
	t.Parallel()
	for _, url := range []string{
		"postgres://me:hunter2@host:port/db",
		"postgres://me:hunter2@/db?host=" + t.TempDir(),
		"password=hunter2 nonsense",
	} {
		_, err := store.Open(t.Context(), url)
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
