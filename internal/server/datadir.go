package server

import (
	"cmp"
	"path/filepath"

	"github.com/batonqueue/baton/internal/server/localdb"
)

// PrivateDatabaseDir returns the directory of the private PostgreSQL in dataDir, or in the default data directory if that is empty.
func PrivateDatabaseDir(dataDir string) string {
	defaultDir, _ := localdb.DefaultDir()
	return filepath.Join(cmp.Or(dataDir, defaultDir), "postgres")
}
