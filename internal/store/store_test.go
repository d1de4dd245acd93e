package store_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/testing/pgtest"
)

func TestNoQueryIsCompiledHoweverCostlyItsEstimate(t *testing.T) {
	t.Parallel()
	var jit string
	require.NoError(t, open(t, pgtest.Migrated(t)).Pool().QueryRow(t.Context(), "SHOW jit").Scan(&jit))
	assert.Equal(t, "off", jit)
}
