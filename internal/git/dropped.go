package git

import (
	"fmt"
	"slices"
)

// This file finds the commits that work rests on and that a person has taken off the base since, as with a forced push.

// DroppedCommitsError says that a task's work rests on commits that are no longer on the base, and that a person has to make a [Choice]
// for Tip, the newest of them: [MergeThem] or [LeaveThemOut].
type DroppedCommitsError struct {
	Branch, Base, Tip string
	// Subjects names the commits.
	Subjects []string
	// Conflicts is set if they cannot be left out, since the work changes these files on top of them.
	Conflicts []string
}

func (e DroppedCommitsError) Error() string {
	return fmt.Sprintf("the work rests on commits that are no longer on %s, up to %.12s", e.Base, e.Tip)
}

// RestsOnCommitsToLeaveOut reports whether one of the tips has commits that were taken off the base, and that a person has chosen to
// leave out, as [Repo.WorkCheckout] does. It returns a [DroppedCommitsError] for those that nobody has decided on.
func (r *Repo) RestsOnCommitsToLeaveOut(request WorkRequest, tips ...string) (bool, error) {
	found, err := r.findDropped(request, tips)
	return len(found.toLeaveOut) > 0, err
}

// droppedCommits is the search for the dropped commits of one request.
type droppedCommits struct {
	*inquiry
	request WorkRequest
	// baseRef is the ref that says what is on the base, and base its commit.
	baseRef, base string
	// toLeaveOut holds the newest commit of each line of dropped commits that a person has chosen to leave out.
	toLeaveOut []string
}

// findDropped looks for dropped commits in the tips. It returns a [DroppedCommitsError] if one has no choice yet.
func (r *Repo) findDropped(request WorkRequest, tips []string) (*droppedCommits, error) {
	d := &droppedCommits{inquiry: &inquiry{repo: r}, request: request}
	d.readBase()
	tips = slices.DeleteFunc(distinct(tips), func(tip string) bool { return tip == d.base })
	if d.base == "" || len(tips) == 0 {
		return d, d.err
	}
	var judged []string
	for _, commit := range d.formerBases(tips) {
		if d.anyContains(judged, commit) {
			continue
		}
		judged = append(judged, commit)
		choice := request.Choices[commit[:12]]
		switch {
		case choice == MergeThem:
		case choice == LeaveThemOut:
			d.toLeaveOut = append(d.toLeaveOut, commit)
		case !d.isOnlyRewritten(commit):
			return d, d.question(commit, nil)
		}
	}
	return d, d.err
}

// readBase takes origin's branch if the repository is shared, and otherwise the local one. Either stands in for the other.
func (d *droppedCommits) readBase() {
	refs := []string{branchRef(d.request.Base), trackingRef(d.request.Base)}
	if d.request.Shared {
		slices.Reverse(refs)
	}
	for _, ref := range refs {
		d.baseRef = ref
		d.base = d.commit(ref)
		if d.base != "" {
			return
		}
	}
}

// formerBases returns, newest first, the commits of the tips that the base lacks and is known to have been at. The reports and the
// trailers tell that on any machine. The base's reflog also tells it of work that has neither.
func (d *droppedCommits) formerBases(tips []string) (former []string) {
	commits := d.log(slices.Concat(tips, []string{"^" + d.base, "--"})...)
	if len(commits) == 0 {
		return nil
	}
	var inReflog []string
	for _, tip := range tips {
		forkPoint := answer(d.inquiry, func() (string, error) { return d.repo.lookUp("merge-base", "--fork-point", d.baseRef, tip) })
		inReflog = append(inReflog, forkPoint)
	}
	recorded := d.recordedBases(commits)
	for _, commit := range commits {
		// Work that does not land may rest on either copy of the base.
		isFormer := recorded[commit.id] && (d.request.Lands || !d.anyContains(d.bases(d.request.Base), commit.id))
		if isFormer || slices.Contains(inReflog, commit.id) {
			former = append(former, commit.id)
		}
	}
	return former
}

// recordedBases returns the commits of the base that the reports and the trailers of these commits name.
func (d *droppedCommits) recordedBases(commits []loggedCommit) map[string]bool {
	// A report may give only the start of an ID.
	reported := slices.Clone(d.request.ReportedBases)
	for _, dependency := range d.request.Dependencies {
		reported = append(reported, dependency.Base)
	}
	recorded := map[string]bool{}
	for _, id := range answer(d.inquiry, func() ([]string, error) { return d.repo.commits(reported...) }) {
		recorded[id] = true
	}
	for _, commit := range commits {
		recorded[commit.base] = true
	}
	return recorded
}

// isOnlyRewritten reports whether the base has all of a former commit in another form, as after a rebase or a squash.
// Where the history lands too, each commit must have its copy: one may add a secret that the next deletes.
func (d *droppedCommits) isOnlyRewritten(commit string) bool {
	eachHasCopy := d.run("rev-list", "--max-count=1", "--cherry-pick", "--right-only", d.base+"..."+commit, "--") == ""
	return eachHasCopy || !d.request.KeepsHistory && d.reached(d.base, commit)
}

// question returns the [DroppedCommitsError] for a commit, unless git has failed on the way.
func (d *droppedCommits) question(commit string, conflicts []string) error {
	subjects := answer(d.inquiry, func() ([]string, error) { return d.repo.Subjects(d.base, commit, nil) })
	if d.err != nil {
		return d.err
	}
	branch := d.repo.TaskBranch(d.request.Task)
	return DroppedCommitsError{Branch: branch, Base: d.request.Base, Tip: commit, Subjects: subjects, Conflicts: conflicts}
}

// areIn reports whether tip contains some of the commits to leave out.
func (d *droppedCommits) areIn(tip string) bool {
	return slices.ContainsFunc(d.toLeaveOut, func(dropped string) bool {
		shared := d.mergeBase(tip, dropped)
		return shared != "" && !d.contains(d.base, shared)
	})
}

// ownCommits returns the commits of tip that are neither the base's nor to be left out, with those that they are copies of.
func (d *droppedCommits) ownCommits(tip string) []string {
	args := slices.Concat([]string{"log", "--no-show-signature", originalsFormat, tip, "--not", d.base}, d.toLeaveOut, []string{"--"})
	return originalsIn(d.run(args...))
}

// move returns the files of tip as they are when its own work is moved from the commits to leave out onto another commit.
func (d *droppedCommits) move(tip, onto string) MergedTree {
	moved := MergedTree{Tree: tip + "^{tree}"}
	for _, dropped := range d.toLeaveOut {
		// With one parent for both sides, a merge takes all that onto lacks of it for deleted.
		parent := distinct([]string{d.mergeBase(tip, dropped)})
		ours := answer(d.inquiry, func() (string, error) { return d.repo.scratchCommit(moved.Tree, parent...) })
		theirs := answer(d.inquiry, func() (string, error) { return d.repo.scratchCommit(onto+"^{tree}", parent...) })
		moved = d.mergeTree(ours, theirs)
		if d.err != nil || len(moved.Conflicts) > 0 {
			break
		}
	}
	return moved
}

// placeFor returns the commit of the base that tip's work can move onto, and the files that it then has. That is the base as it is now,
// or else the newest commit of it that the work has already.
func (d *droppedCommits) placeFor(tip string) (onto, tree string, err error) {
	var moved MergedTree
	for _, onto := range distinct([]string{d.base, d.mergeBase(tip, d.base)}) {
		moved = d.move(tip, onto)
		if len(moved.Conflicts) == 0 {
			return onto, moved.Tree, d.err
		}
	}
	return "", "", d.question(d.toLeaveOut[0], moved.Conflicts)
}
