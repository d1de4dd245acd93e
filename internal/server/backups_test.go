package server_test

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/server"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/pgtest"
)

func backups(storage server.Storage, key string) server.Backups {
	return server.Backups{Storage: storage, SecretKey: key, Log: slog.New(slog.DiscardHandler)}
}

// shortDir returns a temporary directory whose path is short enough for a socket. A longer one would be reached through /proc.
func shortDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "baton-")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func save(t *testing.T, from server.Backups, withKey bool) string {
	path := filepath.Join(t.TempDir(), "backup.zip")
	_, err := from.Save(t.Context(), path, withKey)
	require.NoError(t, err)
	return path
}

func TestABackupMovesDataAndKeyToAPrivateDatabaseAndOnToAnExternalOne(t *testing.T) {
	t.Parallel()
	fixture := fixtures(t)[0]
	private, external := server.Storage{DataDir: filepath.Join(shortDir(t), "with space")}, server.Storage{DatabaseURL: pgtest.Empty(t) + "&pool_max_conns=4"}

	restored, err := backups(private, "").Restore(t.Context(), save(t, backups(load(t, fixture), SecretKey), true))
	require.NoError(t, err)
	assert.False(t, restored.NeedsKey)
	second := save(t, backups(private, ""), true)
	assertIntact(t, fixture, server.Config{Storage: private})

	restored, err = backups(external, "").Restore(t.Context(), second)
	require.NoError(t, err)
	assert.True(t, restored.NeedsKey)
	assertIntact(t, fixture, server.Config{Storage: external, SecretKey: SecretKey})
}

func TestABackupIsPrivateAndCanLeaveOutTheKey(t *testing.T) {
	t.Parallel()
	from := backups(Start(t).Config.Storage, SecretKey)
	path := save(t, from, true)
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode())
	assert.Contains(t, string(read(t, path)), SecretKey)
	assert.NotContains(t, string(read(t, save(t, from, false))), SecretKey)
}

func TestARefusedRestoreChangesNothing(t *testing.T) {
	t.Parallel()
	w := Start(t)
	good := save(t, backups(w.Config.Storage, SecretKey), true)
	w.Task(OneStage)
	before := w.Fingerprint()
	_, err := backups(w.Config.Storage, SecretKey).Restore(t.Context(), good)
	require.ErrorContains(t, err, "is not empty")
	assert.Equal(t, before, w.Fingerprint())

	w.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)")
	whole := read(t, good)
	empty := server.Storage{DatabaseURL: pgtest.Empty(t)}
	for _, c := range []struct {
		file       []byte
		key, cause string
	}{
		{whole[:len(whole)/2], "", "not a whole backup"},
		{bytes.Replace(whole, []byte("CREATE TABLE"), []byte("CREATE TABLF"), 1), "", "checksum"},
		{whole, strings.Repeat("A", 43) + "=", "the secret key here is not the backup's"},
		{read(t, save(t, backups(w.Config.Storage, ""), true)), "", "schema is version 9999"},
	} {
		path := filepath.Join(t.TempDir(), "backup.zip")
		require.NoError(t, os.WriteFile(path, c.file, 0o600))
		_, err := backups(empty, c.key).Restore(t.Context(), path)
		require.ErrorContains(t, err, c.cause)
	}
	_, err = backups(empty, "").Save(t.Context(), filepath.Join(t.TempDir(), "backup.zip"), true)
	require.ErrorContains(t, err, "holds none of Baton's data")
	_, err = backups(empty, "").Restore(t.Context(), good)
	require.NoError(t, err)
}
