package machine

import (
	"io/fs"
	"os"
	"path/filepath"
)

// The endings of the names of the caches that checks and reviews have.
const (
	checksSuffix  = ".checks"
	reviewsSuffix = ".reviews"
)

// CacheDir returns the directory of the tool caches that the workers of all tasks of a project share.
func (m *Machine) CacheDir(project string) string { return filepath.Join(m.State.caches(), project) }

// cacheOf returns the directory of the tool caches for a target's programs. Checks and builds have their own, and so have reviews,
// so that neither a worker nor a reviewer can leave anything there for the others. No project's name has a dot.
func (m *Machine) cacheOf(target Target) string {
	switch {
	case target.ForChecks:
		return m.CacheDir(target.Project + checksSuffix)
	case target.Job == JobReview:
		return m.CacheDir(target.Project + reviewsSuffix)
	default:
		return m.CacheDir(target.Project)
	}
}

// writableCaches returns the caches that a target's programs use. The shared Python environment is among the workers'.
func (m *Machine) writableCaches(target Target) []string {
	if m.cacheOf(target) != m.CacheDir(target.Project) && !target.NoSharedPython {
		return []string{m.cacheOf(target), m.CacheDir(target.Project)}
	}
	return []string{m.cacheOf(target)}
}

// HasSharedPython reports whether a worker or a setup has made the project's shared Python environment.
func (m *Machine) HasSharedPython(project string) bool {
	return exists(filepath.Join(m.CacheDir(project), pythonCache, "bin"))
}

// Cache is one tool's cache for one project.
type Cache struct {
	Project string `json:"project"`
	Tool    string `json:"tool"`
	Path    string `json:"path"`
	Bytes   int64  `json:"bytes"`
}

// Caches lists the tool caches that hold anything, with their sizes.
func (s StateDir) Caches() []Cache {
	caches := []Cache{}
	names, _ := fs.Glob(os.DirFS(s.caches()), "*/*")
	for _, name := range names {
		cache := Cache{Project: filepath.Dir(name), Tool: filepath.Base(name), Path: filepath.Join(s.caches(), name)}
		_ = filepath.Walk(cache.Path, func(_ string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode().IsRegular() {
				cache.Bytes += info.Size()
			}
			return nil
		})
		if cache.Bytes > 0 {
			caches = append(caches, cache)
		}
	}
	return caches
}
