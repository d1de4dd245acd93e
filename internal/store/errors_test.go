package store_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/testing/pgtest"
)

func TestAnErrorNamesItsQueryAndNoArgument(t *testing.T) {
	t.Parallel()
	for fault, sql := range map[string]string{
		"as it is prepared": "ALTER TABLE requests RENAME result TO renamed",
		"as it runs":        "ALTER TABLE requests ADD CHECK (false)",
	} {
		url := pgtest.Migrated(t)
		_, err := pgtest.Connect(t, url).Exec(t.Context(), sql)
		require.NoError(t, err)

		// The query that fails is in the middle of its batch.
		err = open(t, url).Write(t.Context(), func(tx *store.Tx) error {
			tx.LockGraph()
			tx.SaveResult(store.Request{RequestID: "hunter2"}, []byte("{}"))
			tx.DeleteOldMessages()
			return nil
		})
		require.ErrorContains(t, err, "query SaveRequestResults: ", fault)
		assert.NotContains(t, err.Error(), "hunter2", fault)
	}
}
