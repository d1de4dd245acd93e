package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/workflow"
)

// TemporaryCheckout returns a fresh checkout of exactly this commit, which is gone once it is closed. purpose tells it from the task's others.
func (r *Repo) TemporaryCheckout(ctx context.Context, task workflow.TaskRef, purpose, commit string) (*Checkout, error) {
	project, number := task.Split()
	c, err := r.lockCheckout(ctx, fmt.Sprintf("%s-%d.%s", project, number, purpose))
	if err != nil {
		return nil, err
	}
	if err := c.create(ctx, task, commit); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Tracked lists the commit's files, from [Checkout.Top].
func (c *Checkout) Tracked() ([]string, error) { return c.git().listPaths("ls-files", "-z") }

// Top is the top of the checkout, which [Checkout.Dir] may be below.
func (c *Checkout) Top() string { return c.top }

// instructionName matches what agents load as orders: instruction files, and directories of settings, hooks and skills.
// Outside Linux, a file system finds them in any letter case.
var instructionName = regexp.MustCompile(map[bool]string{false: "(?i)"}[runtime.GOOS == "linux"] +
	`^((AGENTS|CLAUDE|GEMINI)(\.\w+)?\.md|\.(claude|codex|agents|gemini|cursor|cursorrules|mcp\.json))$`)

// HideInstructions deletes them from the checkout, though not from its commit, and returns those that git tracks.
func (c *Checkout) HideInstructions() ([]string, error) {
	tracked, err := c.Tracked()
	if err != nil {
		return nil, err
	}
	hidden := slices.DeleteFunc(tracked, func(path string) bool {
		return !slices.ContainsFunc(strings.Split(path, "/"), instructionName.MatchString)
	})
	if _, err := c.git().runWithInput(strings.Join(append(hidden, ""), "\x00"), "update-index", "--skip-worktree", "-z", "--stdin"); err != nil {
		return nil, err
	}
	// The setup and the checks ran the worker's code, which may have written more of them.
	return hidden, filepath.WalkDir(c.top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !instructionName.MatchString(entry.Name()) {
			return err
		}
		if err := os.RemoveAll(path); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	})
}
