package git

import (
	"github.com/batonqueue/baton/internal/flags/find"
)

// Flags returns the flags of the change between two trees or commits. It starts three git commands, however many files have changed.
// It reads the objects as they are stored, so no attribute, filter or replacement can hide a change.
func (r *Repo) Flags(from, to string, rules find.Rules) (find.Result, error) {
	g := r.with("--no-replace-objects")
	before, err := g.treeFiles(from)
	if err != nil {
		return find.Result{}, err
	}
	after, err := g.treeFiles(to)
	if err != nil {
		return find.Result{}, err
	}
	blobs, err := g.openBlobs()
	if err != nil {
		return find.Result{}, err
	}
	defer blobs.close()
	return find.Flags(find.Change{Before: before, After: after, Contents: blobs}, rules)
}

// treeFiles lists all the files of a tree or commit.
func (g Client) treeFiles(tree string) ([]find.File, error) {
	entries, err := g.listTree(tree)
	if err != nil {
		return nil, err
	}
	modes := map[string]find.Mode{executableMode: find.Executable, linkMode: find.Link, submoduleMode: find.Submodule}
	files := make([]find.File, len(entries))
	for i, entry := range entries {
		files[i] = find.File{Path: entry.path, Mode: modes[entry.mode], ID: entry.id}
	}
	return files, nil
}
