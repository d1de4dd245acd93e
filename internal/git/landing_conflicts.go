package git

import (
	"regexp"
	"slices"
	"strings"
)

// WithinConflicts reports whether head is approved merged with base, and differs from git's own merge only where the two conflicted.
// Where a conflict left no markers, head must have the base's side.
func (r *Repo) WithinConflicts(approved, base, head string) (bool, error) {
	if base == "" {
		return false, nil
	}
	merged, err := r.MergeTree(approved, base)
	if err != nil {
		return false, err
	}
	markerless, err := r.markerlessConflicts(merged)
	if err != nil {
		return false, err
	}
	files, err := r.treeEntries(head)
	if err != nil {
		return false, err
	}
	for path, conflict := range markerless {
		if conflict.sideOf(files[path]) != IncomingSide {
			return false, nil
		}
	}
	changed, err := r.changedEntries(merged.Tree, head)
	if err != nil {
		return false, err
	}
	for _, change := range changed {
		if _, isJudged := markerless[change.before.path]; isJudged {
			continue
		}
		if !slices.Contains(merged.Conflicts, change.before.path) {
			return false, nil
		}
		resolves, err := r.resolvesOnly(change.before, change.after)
		if err != nil || !resolves {
			return false, err
		}
	}
	return true, nil
}

// conflictRegion matches one conflict with its markers.
var conflictRegion = regexp.MustCompile(`(?ms)^<{7} .*?^>{7} [^\n]*\n?`)

// resolvesOnly reports whether the change of a file with markers is no more than a resolution: it keeps all text outside them.
func (r *Repo) resolvesOnly(before, after indexEntry) (bool, error) {
	if !before.isFile() || after.mode != before.mode {
		return false, nil
	}
	merged, err := r.readBlob(before.id)
	if err != nil {
		return false, err
	}
	resolved, err := r.readBlob(after.id)
	if err != nil {
		return false, err
	}
	kept := conflictRegion.Split(merged, -1)
	return len(kept) > 1 && containsInOrder(resolved, kept), nil
}

// containsInOrder reports whether text is the parts in their order, with anything between them but nothing before or after.
func containsInOrder(text string, parts []string) bool {
	rest, found := strings.CutPrefix(text, parts[0])
	if !found {
		return false
	}
	for _, part := range parts[1 : len(parts)-1] {
		_, rest, found = strings.Cut(rest, part)
		if !found {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}
