package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Save commits all of the agent's changes to the checkout's branch. It makes no commit if nothing has changed.
func (c *Checkout) Save(message string) error {
	if err := c.commit(message + c.trailer()); err != nil {
		return err
	}
	return c.attach()
}

func (c *Checkout) trailer() string { return "\n\n" + roundTrailer + ": " + c.Round }

// attach points the task's branch at HEAD and checks it out.
func (c *Checkout) attach() error {
	_, err := c.git().Run("checkout", "--quiet", "--no-track", "-B", c.Branch)
	c.unsaved = err != nil
	return err
}

// commit commits the agent's changes on a detached HEAD and updates Tip. It moves no branch.
func (c *Checkout) commit(message string) error {
	if c.unsaved = true; !c.exists() {
		return fmt.Errorf("the checkout %s was deleted while it was in use", c.top)
	}
	// An index.lock can only be stale, since this process holds the checkout's lock and nothing runs in it.
	_ = os.Remove(filepath.Join(c.GitDir, "index.lock"))
	git, head := c.git(), c.commitParent()
	if err := c.detach(head); err != nil {
		return err
	}
	if _, err := git.Run("reset", "--quiet", "--mixed"); err != nil {
		return err
	}
	untracked, err := c.untrackedFiles()
	if err != nil {
		return err
	}
	if _, err := git.Run("add", "--update"); err != nil {
		return err
	}
	files := slices.DeleteFunc(untracked, func(path string) bool { return strings.HasSuffix(path, "/") })
	if _, err := git.runWithInput(strings.Join(append(files, ""), "\x00"), "update-index", "--add", "--replace", "-z", "--stdin"); err != nil {
		return err
	}
	// Even commits that the agent made itself get one on top, to name their round.
	if head == c.Tip && git.succeeds("diff-index", "--quiet", "--cached", head) {
		return nil
	}
	if _, err := git.runWithInput(message+"\n", "commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file", "-"); err != nil {
		return err
	}
	c.Tip = git.Commit("HEAD")
	return c.saveState()
}

// commitParent returns the commit that the runner's next one goes on top of. That is HEAD, which keeps the agent's own commits,
// unless they rewrite the branch or include a copied file; then it is Tip. The files stay as they are either way.
func (c *Checkout) commitParent() string {
	git := c.git()
	head := git.Commit("HEAD")
	if head == c.Tip || head == "" || !git.contains(head, c.Tip) {
		return c.Tip
	}
	committed, err := git.listPaths("log", "-z", "-m", "--name-only", "--no-show-signature", "--format=", head, "--not", c.Tip)
	if err != nil || slices.ContainsFunc(committed, func(path string) bool { return c.Copied[path] }) {
		return c.Tip
	}
	return head
}
