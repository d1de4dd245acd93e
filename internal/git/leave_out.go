package git

// This file takes the commits that a person has dropped from the base out of a task's work, with their history.

// leaveOutDropped rebuilds the branch without the dropped commits, and returns what is to be merged into it without them too.
// It changes nothing if it fails with a [DroppedCommitsError] for commits that nobody has decided on.
func (c *Checkout) leaveOutDropped(request WorkRequest, incoming []Incoming) ([]Incoming, error) {
	tips := []string{c.Tip}
	for _, next := range incoming {
		tips = append(tips, next.Commit)
	}
	dropped, err := c.repo.findDropped(request, tips)
	if err != nil {
		return nil, err
	}
	if dropped.areIn(c.Tip) {
		err = c.rebuildWithout(dropped)
	} else {
		err = c.followRebuiltStart()
	}
	if err != nil {
		return nil, err
	}
	var rest []Incoming
	for _, next := range incoming {
		if dropped.areIn(next.Commit) {
			next.Commit, err = c.copyWithout(dropped, next.Commit)
		}
		if err != nil {
			return nil, err
		}
		if next.Commit != "" {
			rest = append(rest, next)
		}
	}
	return rest, dropped.err
}

// rebuildWithout replaces the branch with up to two commits on the base: the work from before the round, and the round's.
// So the round's diff stays its own work.
func (c *Checkout) rebuildWithout(dropped *droppedCommits) error {
	onto, tree, err := dropped.placeFor(c.Tip)
	if err != nil {
		return err
	}
	if err := c.abandonAnyUnfinished(); err != nil {
		return err
	}
	start := c.Start
	c.Start = ""
	tip := onto
	if start != "" && start != c.Tip {
		// If the earlier work cannot move by itself, it counts as the round's.
		if moved := dropped.move(start, onto); len(moved.Conflicts) == 0 {
			tip, err = c.copyOnto(dropped, start, moved.Tree, onto)
		}
		if err != nil {
			return err
		}
		c.Start = tip
	}
	tip, err = c.copyOnto(dropped, c.Tip, tree, tip)
	if err != nil {
		return err
	}
	if tip != onto {
		if err := c.abandon(c.Tip, c.Branch); err != nil {
			return err
		}
	}
	return c.advanceTo(tip)
}

// followRebuiltStart takes the round's start from the branch, if an earlier claim has rebuilt that since the round's last report.
func (c *Checkout) followRebuiltStart() error {
	q := &inquiry{repo: c.repo}
	if c.Start == "" || q.contains(c.Tip, c.Start) {
		return q.err
	}
	last := q.logOf(c.Tip)
	isRoundsOwn := last.intact && last.checksum != "" && last.round == c.Round
	if isRoundsOwn && (last.start == "" || q.contains(c.Tip, last.start)) {
		c.Start = last.start
	}
	return q.err
}

// copyWithout returns a copy of a commit that is to be merged, or "" if it has nothing but dropped commits.
func (c *Checkout) copyWithout(dropped *droppedCommits, commit string) (string, error) {
	onto, tree, err := dropped.placeFor(commit)
	if err != nil {
		return "", err
	}
	copied, err := c.copyOnto(dropped, commit, tree, onto)
	if copied == onto {
		return "", err
	}
	return copied, err
}

// copyOnto commits tree on top of parent, in the place of all the own commits of original. Its message names them, so that they count
// as present on any machine. It returns parent if there are none.
func (c *Checkout) copyOnto(dropped *droppedCommits, original, tree, parent string) (string, error) {
	commits := dropped.ownCommits(original)
	if dropped.err != nil || len(commits) == 0 {
		return parent, dropped.err
	}
	return c.commitTree(tree, withCopyTrailers("Keep the work without the commits that were taken off "+c.Base, commits), parent)
}
