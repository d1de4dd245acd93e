package server

import "github.com/batonqueue/baton/internal/server/localdb"

// DefaultDataDir returns the data directory that is used when none is named, or "" if the user has no home directory.
func DefaultDataDir() string {
	dir, err := localdb.DefaultDir()
	if err != nil {
		return ""
	}
	return dir
}
