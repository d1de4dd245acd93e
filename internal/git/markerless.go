package git

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/diff"
	"github.com/batonqueue/baton/internal/workflow"
)

// This file deals with conflicts that leave no markers: in a binary file or one that git may not merge, in a link, a mode or a
// submodule, and where a side has deleted or moved a file. Git leaves one side in place, so doing nothing drops the other unseen.

// Side is what the resolution of a conflict has kept.
type Side string

// The sides. BothSides is a result that differs from each of the others.
const (
	TaskSide     Side = "task"
	IncomingSide Side = "incoming"
	BothSides    Side = "both"
)

// Resolution says which side was kept at a path, which is relative to the top of the repository.
type Resolution struct {
	Path string
	Kept Side
}

// ResolvedConflict is a conflict that left no markers, with the side that a later commit has.
type ResolvedConflict struct {
	Resolution
	merge mergePair
}

// mergePair names the two commits of a merge.
type mergePair struct{ task, incoming string }

// markerlessConflict holds the two versions of a path. One is zero if its side has nothing there.
type markerlessConflict struct{ task, incoming indexEntry }

func (m markerlessConflict) sideOf(result indexEntry) Side {
	switch {
	case result.sameVersion(m.task):
		return TaskSide
	case result.sameVersion(m.incoming):
		return IncomingSide
	default:
		return BothSides
	}
}

// markerlessConflicts returns those of a merge's conflicts that markers do not show in full, by path.
func (g Client) markerlessConflicts(merged MergedTree) (map[string]markerlessConflict, error) {
	if len(merged.sides) == 0 {
		return nil, nil
	}
	conflicts := map[string]markerlessConflict{}
	hasAncestor := map[string]bool{}
	for _, side := range merged.sides {
		conflict := conflicts[side.path]
		switch side.stage {
		case oursStage:
			conflict.task = side
		case theirsStage:
			conflict.incoming = side
		default:
			hasAncestor[side.path] = true
			continue
		}
		conflicts[side.path] = conflict
	}
	files, err := g.treeEntries(merged.Tree)
	if err != nil {
		return nil, err
	}
	for path, conflict := range conflicts {
		modesMerge := hasAncestor[path] || conflict.task.mode == conflict.incoming.mode
		if !conflict.task.isFile() || !conflict.incoming.isFile() || !modesMerge || files[path].id == conflict.task.id {
			continue
		}
		content, err := g.readBlob(files[path].id)
		if err != nil {
			return nil, err
		}
		if conflictStart.MatchString(content) {
			delete(conflicts, path)
		}
	}
	return conflicts, nil
}

var conflictStart = regexp.MustCompile(`(?m)^<{7,} `)

// MarkerlessConflicts returns those of Conflicts that have left no markers.
func (c *Checkout) MarkerlessConflicts() ([]string, error) {
	merged, err := c.repo.mergeInto(c.Branch, c.Tip, c.Merging)
	if err != nil {
		return nil, err
	}
	conflicts, err := c.repo.markerlessConflicts(merged)
	return slices.Sorted(maps.Keys(conflicts)), err
}

// ResolvedConflicts returns the conflicts without markers that a stage's work has resolved, in the order of their paths.
// It finds them in the commits alone, by merging again. dependencies are commits whose work is not the stage's.
func (r *Repo) ResolvedConflicts(commit workflow.Commit, dependencies ...string) ([]ResolvedConflict, error) {
	merges, err := r.mergesIn(commit, dependencies)
	if err != nil {
		return nil, err
	}
	resolved := map[string]ResolvedConflict{}
	for _, merge := range merges {
		conflicts, err := r.resolutionsOf(merge, commit)
		if err != nil {
			return nil, err
		}
		for _, conflict := range conflicts {
			if _, isNewer := resolved[conflict.Path]; !isNewer {
				resolved[conflict.Path] = conflict
			}
		}
	}
	return slices.SortedFunc(maps.Values(resolved), func(a, b ResolvedConflict) int { return cmp.Compare(a.Path, b.Path) }), nil
}

// mergesIn returns the merges in a stage's work, the newest first. The last is that of its start and its base, which stands for a rebase.
func (r *Repo) mergesIn(commit workflow.Commit, dependencies []string) (merges []mergePair, err error) {
	q := &inquiry{repo: r}
	others := distinct(slices.Concat([]string{commit.Start, commit.Base}, dependencies))
	listing := q.run(slices.Concat([]string{"rev-list", "--ignore-missing", "--first-parent", "--merges", "--parents", commit.Head, "--not"}, others)...)
	for line := range strings.Lines(listing) {
		parents := strings.Fields(line)[1:]
		for _, incoming := range parents[1:] {
			merges = append(merges, mergePair{parents[0], incoming})
		}
	}
	withBase := mergePair{commit.Start, commit.Base}
	if commit.Base != "" && !slices.Contains(merges, withBase) && !q.contains(commit.Start, commit.Base) {
		merges = append(merges, withBase)
	}
	return merges, q.err
}

// resolutionsOf returns a merge's conflicts without markers, as a later commit has resolved them.
func (r *Repo) resolutionsOf(merge mergePair, later workflow.Commit) (resolved []ResolvedConflict, err error) {
	merged, err := r.mergeInto(later.Branch, merge.task, merge.incoming)
	if err != nil {
		return nil, err
	}
	conflicts, err := r.markerlessConflicts(merged)
	if err != nil || len(conflicts) == 0 {
		return nil, err
	}
	files, err := r.treeEntries(later.Head)
	if err != nil {
		return nil, err
	}
	for path, conflict := range conflicts {
		resolved = append(resolved, ResolvedConflict{Resolution{path, conflict.sideOf(files[path])}, merge})
	}
	return resolved, nil
}

// DroppedChanges returns what one side had changed in the conflicts whose resolution is not that side's version. There is a diff for each merge.
func (r *Repo) DroppedChanges(conflicts []ResolvedConflict, side Side) (dropped []diff.Changes, err error) {
	var merges []mergePair
	paths := map[mergePair][]string{}
	for _, conflict := range conflicts {
		if conflict.Kept == side {
			continue
		}
		if paths[conflict.merge] == nil {
			merges = append(merges, conflict.merge)
		}
		paths[conflict.merge] = append(paths[conflict.merge], conflict.Path)
	}
	for _, merge := range merges {
		changes, err := r.changesOfSide(merge, side, paths[merge])
		if err != nil {
			return nil, err
		}
		dropped = append(dropped, changes)
	}
	return dropped, nil
}

func (r *Repo) changesOfSide(merge mergePair, side Side, paths []string) (diff.Changes, error) {
	own, other := merge.task, merge.incoming
	if side == IncomingSide {
		own, other = other, own
	}
	ancestor, err := r.MergeBase(own, other)
	if err != nil {
		return diff.Changes{}, err
	}
	return r.readDiff(append([]string{"--ignore-submodules=none", cmp.Or(ancestor, other), own, "--"}, firstPaths(paths)...)...)
}

// unconfirmedConflicts returns the conflicts without markers that a commit of tree would resolve, unless the worker has said
// which side it kept and is right. If it names a path twice, the later counts.
func (c *Checkout) unconfirmedConflicts(tree string, parents []string, said []Resolution) (unconfirmed []Resolution, err error) {
	if slices.Equal(parents, []string{c.Tip}) {
		return nil, nil
	}
	head, err := c.repo.scratchCommit(tree, parents...)
	if err != nil {
		return nil, err
	}
	q := &inquiry{repo: c.repo}
	base := q.newestShared(head, q.bases(c.Base))
	if q.err != nil {
		return nil, q.err
	}
	conflicts, err := c.repo.ResolvedConflicts(workflow.Commit{Branch: c.Branch, Start: c.Tip, Head: head, Base: base})
	kept := map[string]Side{}
	for _, resolution := range said {
		kept[resolution.Path] = resolution.Kept
	}
	for _, conflict := range conflicts {
		if kept[conflict.Path] != conflict.Kept {
			unconfirmed = append(unconfirmed, conflict.Resolution)
		}
	}
	return unconfirmed, err
}
