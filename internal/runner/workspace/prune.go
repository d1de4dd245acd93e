package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/batonqueue/baton/internal/workflow"
)

// Prune removes the checkouts that nobody uses: those of finished tasks if all in them is committed, and those only read.
func (p Place) Prune(finished func(workflow.TaskRef) bool) error {
	memos, err := fs.Glob(os.DirFS(p.Dir), "*/*.json")
	for _, name := range memos {
		top := filepath.Join(p.Dir, strings.TrimSuffix(name, ".json"))
		c := &Checkout{top: top, repo: &Repo{Git: Git{Env: p.Env}, home: filepath.Dir(top)}, lock: flock.New(top + ".lock")}
		if free, _ := c.lock.TryLock(); !free {
			continue
		}
		if c.recall(); c.Branch != "" && finished(c.Task) && c.clean() {
			c.Branch = ""
		}
		err = errors.Join(err, c.Close())
	}
	return err
}

func (c *Checkout) clean() bool {
	if _, err := os.Stat(c.top); errors.Is(err, fs.ErrNotExist) {
		return true
	}
	strays, err := c.strays()
	return c.registered() && err == nil && len(strays) == 0 && c.git().succeeds("diff", "--quiet", "--no-ext-diff", "--ignore-submodules", "HEAD")
}
