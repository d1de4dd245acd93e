package workspace

import (
	"slices"
	"strings"
)

// Save commits all that is in the checkout, and makes no commit if nothing has changed.
func (c *Checkout) Save(message string) error {
	git := c.git()
	head, err := c.reclaimBranch()
	if err != nil {
		return err
	}
	strays, err := c.strays()
	if err != nil {
		return err
	}
	if _, err := git.Run("add", "--update"); err != nil {
		return err
	}
	files := slices.DeleteFunc(strays, func(path string) bool { return strings.HasSuffix(path, "/") })
	if _, err := git.feed(strings.Join(append(files, ""), "\x00"), "update-index", "--add", "--replace", "-z", "--stdin"); err != nil {
		return err
	}
	// Even commits that the agent made itself get one on top, to name their round.
	if head == c.Tip && git.succeeds("diff-index", "--quiet", "--cached", head) {
		return nil
	}
	if _, err := git.feed(message+"\n\n"+roundTrailer+": "+c.Round+"\n", "commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file", "-"); err != nil {
		return err
	}
	c.Tip = git.Commit("HEAD")
	return c.remember()
}

// reclaimBranch puts HEAD back on the branch and leaves the files alone. It keeps commits that the agent made,
// unless they rewrite the branch or hold a copied file.
func (c *Checkout) reclaimBranch() (head string, err error) {
	git := c.git()
	if head = git.Commit("HEAD"); head != c.Tip && (head == "" || !git.contains(head, c.Tip) || c.commitsCopies(head)) {
		head = c.Tip
	}
	if _, err := git.Run("symbolic-ref", "HEAD", "refs/heads/"+c.Branch); err != nil {
		return "", err
	}
	_, err = git.Run("reset", "--quiet", "--mixed", head)
	return head, err
}

func (c *Checkout) commitsCopies(head string) bool {
	if len(c.Copied) == 0 {
		return false
	}
	commits, err := c.git().Run(append([]string{"rev-list", "--full-history", head, "--not", c.Tip, "--"}, c.Copied...)...)
	return err != nil || commits != ""
}

// Unsaved returns what [Checkout.Save] cannot commit: repositories that the agent made inside this one.
func (c *Checkout) Unsaved() []string {
	strays, _ := c.strays()
	return strays
}
