package git

import (
	"slices"
	"strings"
)

// The modes that git gives a file, a program, a link and a submodule.
const (
	fileMode       = "100644"
	executableMode = "100755"
	linkMode       = "120000"
	submoduleMode  = "160000"
)

// The stages of an entry: with no conflict, and as each side of a conflict has it.
const (
	mergedStage   = "0"
	ancestorStage = "1"
	oursStage     = "2"
	theirsStage   = "3"
)

// indexEntry is one version of a path in an index. Its stage is 0 unless the path has a conflict.
type indexEntry struct {
	mode, id, stage, path string
	// skipped is true if git does not look for the file, as for one that a sparse checkout leaves out.
	skipped bool
}

func parseIndexEntry(line string) indexEntry {
	var entry indexEntry
	about, path, _ := strings.Cut(line, "\t")
	entry.path = path
	entry.mode, about, _ = strings.Cut(about, " ")
	entry.id, entry.stage, _ = strings.Cut(about, " ")
	return entry
}

// parseTaggedEntry parses a line of git ls-files -t --stage.
func parseTaggedEntry(line string) indexEntry {
	tag, rest, _ := strings.Cut(line, " ")
	entry := parseIndexEntry(rest)
	entry.skipped = tag == "S"
	return entry
}

// String returns the entry as git update-index --index-info takes it.
func (e indexEntry) String() string { return e.mode + " " + e.id + " " + e.stage + "\t" + e.path }

func (e indexEntry) isFile() bool { return e.mode == fileMode || e.mode == executableMode }

// sameVersion reports whether both entries have the same mode and content. The zero entry stands for a path that is not there.
func (e indexEntry) sameVersion(other indexEntry) bool {
	return e.mode == other.mode && e.id == other.id
}

// removalEntry returns what has git update-index --index-info remove a path. Git wants any ID with that.
func removalEntry(path, anyID string) string { return "0 " + anyID + "\t" + path }

func (g Client) indexEntries() (entries []indexEntry, err error) {
	lines, err := g.list("ls-files", "-z", "-t", "--stage")
	for _, line := range lines {
		entries = append(entries, parseTaggedEntry(line))
	}
	return entries, err
}

// unmergedPaths returns each path that has a conflict, once.
func unmergedPaths(entries []indexEntry) (paths []string) {
	for _, entry := range entries {
		if entry.stage != mergedStage {
			paths = append(paths, entry.path)
		}
	}
	return slices.Compact(paths)
}

// submoduleLinks returns the commit of each submodule among the entries, by path.
func submoduleLinks(entries []indexEntry) map[string]string {
	links := map[string]string{}
	for _, entry := range entries {
		if entry.mode == submoduleMode {
			links[entry.path] = entry.id
		}
	}
	return links
}

// submoduleLinks returns the commit of each submodule in the index, by path.
func (g Client) submoduleLinks() (map[string]string, error) {
	entries, err := g.indexEntries()
	return submoduleLinks(entries), err
}

// byPath returns one entry for each path. Of the sides of a conflict it takes the first, whose file git leaves in the checkout.
func byPath(entries []indexEntry) map[string]indexEntry {
	chosen := make(map[string]indexEntry, len(entries))
	for _, entry := range entries {
		if earlier, seen := chosen[entry.path]; !seen || earlier.stage == ancestorStage {
			chosen[entry.path] = entry
		}
	}
	return chosen
}

// listTree returns all that a tree or a commit holds, in git's order.
func (g Client) listTree(tree string) ([]indexEntry, error) {
	lines, err := g.list("ls-tree", "-r", "-z", "--full-tree", "--end-of-options", tree)
	if err != nil {
		return nil, err
	}
	entries := make([]indexEntry, len(lines))
	for i, line := range lines {
		about, path, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about)
		entries[i] = indexEntry{mode: fields[0], id: fields[2], stage: mergedStage, path: path}
	}
	return entries, nil
}

// treeEntries is [Client.listTree] by path.
func (g Client) treeEntries(tree string) (map[string]indexEntry, error) {
	entries, err := g.listTree(tree)
	return byPath(entries), err
}

// changedEntry is a path that differs between two trees.
type changedEntry struct{ before, after indexEntry }

func (g Client) changedEntries(from, to string) (changed []changedEntry, err error) {
	fields, err := g.list("diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules=none", from, to)
	if err != nil {
		return nil, err
	}
	// Each file takes two fields: its modes, IDs and status, and then its path.
	for file := range slices.Chunk(fields, 2) {
		about := strings.Fields(strings.TrimPrefix(file[0], ":"))
		changed = append(changed, changedEntry{
			before: indexEntry{mode: about[0], id: about[2], path: file[1]},
			after:  indexEntry{mode: about[1], id: about[3], path: file[1]},
		})
	}
	return changed, nil
}

// setEntries puts entries into the index, with no conflict, and has git read their files anew.
func (g Client) setEntries(entries []indexEntry) error {
	var lines []string
	for _, entry := range entries {
		entry.stage = mergedStage
		lines = append(lines, entry.String())
	}
	return g.feed(lines, "update-index", "-z", "--index-info")
}

// removeEntries takes paths out of the index, and leaves their files.
func (g Client) removeEntries(paths []string) error {
	return g.feed(paths, "update-index", "--force-remove", "-z", "--stdin")
}

func pathsOf(entries []indexEntry) (paths []string) {
	for _, entry := range entries {
		paths = append(paths, entry.path)
	}
	return paths
}
