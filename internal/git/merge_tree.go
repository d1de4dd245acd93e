package git

import (
	"errors"
	"strings"
)

// MergedTree is the result of a merge without a checkout.
type MergedTree struct {
	// Tree holds the merged files, with the markers of any conflicts.
	Tree string
	// Conflicts are the paths that conflict. A conflict that belongs to no file, such as a directory that was split, has the path ".".
	Conflicts []string
	// sides are the versions of those paths, as an index lists them.
	sides []indexEntry
}

// MergeTree merges two commits without a checkout.
func (g Client) MergeTree(ours, theirs string) (MergedTree, error) {
	fields, err := g.list("merge-tree", "--write-tree", "--no-messages", "-z", "--allow-unrelated-histories", ours, theirs)
	if err == nil {
		return MergedTree{Tree: fields[0]}, nil
	}
	// Git exits with 1 for conflicts, and also for some faults, after which it prints no tree.
	failure, ran := errors.AsType[*Error](err)
	if !ran || failure.ExitCode != 1 || len(fields) == 0 {
		return MergedTree{}, err
	}
	merged := MergedTree{Tree: fields[0]}
	for _, line := range fields[1:] {
		merged.sides = append(merged.sides, parseIndexEntry(line))
	}
	merged.Conflicts = unmergedPaths(merged.sides)
	if len(merged.Conflicts) == 0 {
		merged.Conflicts = []string{"."}
	}
	return merged, nil
}

// mergeInto is [Client.MergeTree] for a commit of a task's branch, which it names in the markers and in files that it moves aside.
func (g Client) mergeInto(branch, ours, theirs string) (MergedTree, error) {
	if strings.HasPrefix(branch, "baton/") {
		// Git repeats the names that it is given. This one is in the form of git describe, so it shows the branch and means the commit.
		ours = branch + "-0-g" + ours
	}
	return g.MergeTree(ours, theirs)
}

// Conflicts reports whether merging the two commits leaves a conflict.
func (g Client) Conflicts(ours, theirs string) (bool, error) {
	merged, err := g.MergeTree(ours, theirs)
	return len(merged.Conflicts) > 0, err
}

// HasChangesOf reports whether merging commit into tip would change no file.
func (g Client) HasChangesOf(tip, commit string) (bool, error) {
	if tip == commit && isObjectID(tip) {
		return true, nil
	}
	merged, err := g.MergeTree(tip, commit)
	if err != nil || len(merged.Conflicts) > 0 {
		return false, err
	}
	tree, err := g.Tree(tip)
	return merged.Tree == tree, err
}
