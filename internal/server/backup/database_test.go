package backup

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestThePasswordStaysOffTheCommandLine(t *testing.T) {
	for given, want := range map[string]string{
		"postgres://me:p%40ss@db:5432/baton?sslmode=require&pool_max_conns=4&statement_timeout=1": "postgres://me@db:5432/baton?sslmode=require",
		"postgresql:///baton?password=p%40ss&host=/a+b":                                           "postgresql:///baton?host=%2Fa%20b",
	} {
		address, password, err := forLibpq(given)
		require.NoError(t, err)
		assert.Equal(t, want, address)
		assert.Equal(t, "p@ss", password)
	}
	_, _, err := forLibpq("host=db password=hunter2")
	require.EqualError(t, err, "write the database URL as postgres://user:password@host:5432/database")
}
