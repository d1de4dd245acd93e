package git

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ForgetProject removes a project's checkouts with all that is in them, and the refs that keep its tasks' commits in the repositories
// of those and of the roots. It leaves the tasks' branches.
func (w Workspace) ForgetProject(project string) error {
	stateFiles, err := fs.Glob(os.DirFS(w.Dir), "*/*"+stateEnding)
	if err != nil {
		return err
	}
	var repositories []Client
	for _, name := range stateFiles {
		repo, err := w.removeCheckoutOf(project, filepath.Join(w.Dir, strings.TrimSuffix(name, stateEnding)))
		if err != nil {
			return err
		}
		if repo != nil && !isMissing(repo.commonDir) {
			repositories = append(repositories, repo.Client)
		}
	}
	for _, clone := range w.FindClones(w.Dir) {
		if !isMissing(filepath.Join(w.Dir, uniqueName(clone.Dir), "unsettled", project)) {
			repositories = append(repositories, Client{Dir: clone.Dir, Env: w.Env})
		}
	}
	for _, repository := range repositories {
		if err := repository.deleteKeptRefs(project); err != nil {
			return err
		}
	}
	unsettled, _ := fs.Glob(os.DirFS(w.Dir), "*/unsettled/"+project)
	for _, dir := range unsettled {
		if err := os.RemoveAll(filepath.Join(w.Dir, dir)); err != nil {
			return err
		}
	}
	return nil
}

// removeCheckoutOf removes the checkout if it is one of the project's, and then returns its repository. It leaves one that is in use.
func (w Workspace) removeCheckoutOf(project, top string) (*Repo, error) {
	lock, err := tryLock(top)
	if err != nil || lock == nil {
		return nil, err
	}
	defer lock.Close()
	c := &Checkout{top: top}
	if err := c.loadState(); err != nil {
		return nil, err
	}
	if owner, _ := c.Task.Split(); owner != project {
		return nil, nil
	}
	c.repo = w.repoAt(c.repositoryDir())
	if err := c.convert(); err != nil {
		return nil, err
	}
	return c.repo, c.remove()
}

func (g Client) deleteKeptRefs(project string) error {
	refs, err := g.Run("for-each-ref", "--format=%(refname)", "refs/baton/kept/"+project+"/")
	if err != nil {
		return err
	}
	for ref := range strings.FieldsSeq(refs) {
		if _, err := g.Run("update-ref", "-d", ref); err != nil {
			return err
		}
	}
	return nil
}
