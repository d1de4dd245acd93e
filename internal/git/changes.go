package git

import (
	"io"
	"slices"

	"github.com/batonqueue/baton/internal/diff"
	"github.com/batonqueue/baton/internal/workflow"
)

// Changes returns the difference between two trees or commits. It reads no git attributes from an agent's checkout, with which a
// worker could pass its files off as binary.
func (r *Repo) Changes(from, to string) (diff.Changes, error) {
	return r.readDiff(diffArgs(from, to)...)
}

func diffArgs(from, to string) []string {
	return []string{"--find-renames", "--ignore-submodules=none", "--end-of-options", from, to}
}

// readDiff reads what git diff-tree prints with these arguments, without holding all of it in memory.
func (g Client) readDiff(args ...string) (diff.Changes, error) {
	output := g.streamDiff(args...)
	defer output.Close()
	return diff.Read(output)
}

// streamDiff starts git diff-tree, and returns its output. Closing that ends it.
func (g Client) streamDiff(args ...string) io.ReadCloser {
	return g.pipe(nil, append([]string{"diff-tree", "-r", "-p"}, args...)...)
}

// OwnChanges returns a stage's own work: the difference between [Repo.ownChangesFrom] and its head.
func (r *Repo) OwnChanges(commit workflow.Commit, dependencies ...string) (diff.Changes, error) {
	from, err := r.ownChangesFrom(commit, dependencies...)
	if err != nil {
		return diff.Changes{}, err
	}
	return r.Changes(from, commit.Head)
}

// WholeDiff returns the text of [Repo.OwnChanges] uncut, and false if that is longer than maxBytes.
func (r *Repo) WholeDiff(commit workflow.Commit, maxBytes int64, dependencies ...string) (text string, fits bool, err error) {
	from, err := r.ownChangesFrom(commit, dependencies...)
	if err != nil {
		return "", false, err
	}
	output := r.streamDiff(diffArgs(from, commit.Head)...)
	defer output.Close()
	content, err := io.ReadAll(io.LimitReader(output, maxBytes+1))
	return string(content), int64(len(content)) <= maxBytes, err
}

// ownChangesFrom returns a commit with the files that the stage's head would have if nobody had done anything but merge: its start,
// merged with its base and with those of the dependencies that the head contains. Conflicts keep their markers, so that their resolution
// counts as the stage's work. The head need not contain the start, as after a rebase. No branch is read.
func (r *Repo) ownChangesFrom(commit workflow.Commit, dependencies ...string) (string, error) {
	q := &inquiry{repo: r}
	from := commit.Start
	for _, incoming := range slices.Concat([]string{commit.Base}, dependencies) {
		if q.contains(from, incoming) || !q.contains(commit.Head, incoming) {
			continue
		}
		if q.contains(incoming, from) {
			from = incoming
			continue
		}
		merged := q.mergeTree(from, incoming)
		from = answer(q, func() (string, error) { return r.scratchCommit(merged.Tree, from, incoming) })
	}
	return from, q.err
}

// TaskChanges returns all that landing the commit would change. It is empty for a commit that shares no history with its base.
func (r *Repo) TaskChanges(commit workflow.Commit) (*diff.Changes, error) {
	if commit.Base == "" {
		return &diff.Changes{}, nil
	}
	changes, err := r.Changes(commit.Base, commit.Head)
	return &changes, err
}

// FilesChangedByTask returns the files of the last commit that the task's stages added or changed. commits are theirs, in order.
func (r *Repo) FilesChangedByTask(start StartPoint, commits []workflow.Commit) ([]string, error) {
	first := commits[0]
	whole := commits[len(commits)-1]
	var err error
	whole.Start, err = r.Commit(first.Start)
	if err != nil {
		return nil, err
	}
	if whole.Start == "" {
		return r.filesChangedByUnrecordedTask(start, whole.Head)
	}
	if whole.Base != first.Base {
		mergedEarly, err := r.Contains(whole.Base, first.Head)
		if err != nil {
			return nil, err
		}
		if mergedEarly {
			// The base has taken in some of the task's work, which still counts.
			whole.Base = first.Base
		}
	}
	from, err := r.ownChangesFrom(whole)
	if err != nil {
		return nil, err
	}
	return r.filesWritten(from, whole.Head)
}

func (r *Repo) filesWritten(from, to string) ([]string, error) {
	return r.list("diff-tree", "-r", "-z", "--name-only", "--diff-filter=d", from, to)
}
