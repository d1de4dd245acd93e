package machine

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/git"
)

// KeptProjects returns the slugs of the projects that have runs or caches on this machine.
func (s StateDir) KeptProjects() (slugs []string) {
	for _, dir := range []string{string(s.Runs()), s.caches()} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			slug, _, _ := strings.Cut(entry.Name(), ".")
			if entry.IsDir() && slug != "" && !strings.HasPrefix(slug, "_") && !slices.Contains(slugs, slug) {
				slugs = append(slugs, slug)
			}
		}
	}
	return slugs
}

// ForgetProject removes a deleted project's checkouts, refs, caches and runs, and reports whether it did. The branches of its tasks stay,
// since they are in the user's repository. So does everything, if a project of that name has run here since: that one is another server's.
func (m *Machine) ForgetProject(slug string, deletedAt time.Time) (bool, error) {
	// lastRunSlack allows for a run that was still being stopped, and for two clocks.
	const lastRunSlack = time.Minute
	runsDir := filepath.Join(string(m.State.Runs()), slug)
	if !slices.Contains(m.State.KeptProjects(), slug) || hasChangedSince(runsDir, deletedAt.Add(lastRunSlack)) {
		return false, nil
	}
	if err := m.Workspace().ForgetProject(slug); err != nil {
		return false, err
	}
	for _, dir := range []string{m.CacheDir(slug), m.CacheDir(slug + checksSuffix), m.CacheDir(slug + reviewsSuffix), runsDir} {
		if err := git.RemoveAll(dir); err != nil {
			return false, err
		}
	}
	return true, nil
}

// hasChangedSince reports whether anything directly in dir is newer than the time.
func hasChangedSince(dir string, since time.Time) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		info, err := entry.Info()
		return err == nil && info.ModTime().After(since)
	})
}
