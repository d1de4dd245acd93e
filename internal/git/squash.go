package git

import (
	"errors"
	"slices"
	"strings"
)

// This file takes commits out of a task's history, and keeps their changes.

// squashPlan describes the one commit that takes the place of some of a branch's commits and of all that follow them.
type squashPlan struct {
	tree              string
	replaced, parents []string
}

// SquashUnshared replaces with one commit those that the round has made and that origin lacks, so that what was committed and then
// taken back is in no history. kept are more commits whose history stays, such as that of the last report. No file changes.
// Call it after [Checkout.Save] has succeeded.
func (c *Checkout) SquashUnshared(message string, kept ...string) error {
	canSquash, err := c.canSquash()
	if err != nil {
		return err
	}
	if !canSquash {
		return errors.New("the branch cannot be squashed while the checkout has unfinished work")
	}
	kept, err = c.repo.commits(slices.Concat(kept, c.repo.SecretScope.Others, []string{c.Start, c.pushed, c.Base, trackingRef(c.Base)})...)
	if err != nil {
		return err
	}
	plan, err := c.repo.planSquash(c.Tip, distinct(kept), func(string) bool { return true })
	if err != nil || len(plan.replaced) == 0 {
		return err
	}
	return c.squash(plan, message)
}

// canSquash reports whether Tip has all that programs have done, so that showing them another commit loses nothing.
func (c *Checkout) canSquash() (bool, error) {
	if c.unsaved || c.unresolved || c.Merging != "" {
		return false, nil
	}
	open, err := c.Unfinished()
	return !open.Any, err
}

// planSquash plans to replace the unwanted commits of tip and those that follow them. It leaves the history of kept alone.
// What the replaced commits have merged stays merged.
func (r *Repo) planSquash(tip string, kept []string, isUnwanted func(commit string) bool) (squashPlan, error) {
	var plan squashPlan
	q := &inquiry{repo: r}
	plan.tree = q.run("rev-parse", tip+"^{tree}")
	isReplaced := map[string]bool{}
	var boundary []string
	for line := range strings.Lines(q.run(slices.Concat([]string{"rev-list", "--topo-order", "--reverse", "--parents", tip}, negated(kept), []string{"--"})...)) {
		ids := strings.Fields(line)
		commit, parents := ids[0], ids[1:]
		if !isUnwanted(commit) && !slices.ContainsFunc(parents, func(parent string) bool { return isReplaced[parent] }) {
			continue
		}
		isReplaced[commit] = true
		plan.replaced = append(plan.replaced, commit)
		boundary = append(boundary, slices.DeleteFunc(parents, func(parent string) bool { return isReplaced[parent] })...)
	}
	newest := q.newestOf(boundary)
	plan.parents = slices.DeleteFunc(distinct(boundary), func(commit string) bool { return !slices.Contains(newest, commit) })
	return plan, q.err
}

// squash carries out a plan. The new commit names those that it replaces, so that they count as present on any machine.
func (c *Checkout) squash(plan squashPlan, message string) error {
	messages, err := c.repo.runWithInput(strings.Join(plan.replaced, "\n")+"\n", "log", "--stdin", "--no-walk", "--no-show-signature", originalsFormat)
	if err != nil {
		return err
	}
	tip, err := c.commitTree(plan.tree, withCopyTrailers(message, originalsIn(messages)), plan.parents...)
	if err != nil {
		return err
	}
	c.unsaved = true
	if err := c.setTip(tip); err != nil {
		return err
	}
	return c.updateBranch()
}
