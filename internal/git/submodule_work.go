package git

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// This file finds what programs have done in submodules. It runs no git in their repositories, whose config an agent can write.

// isRepository reports whether a directory of the checkout has a repository of its own.
func (c *Checkout) isRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(c.top, dir, ".git"))
	return err == nil && c.isPlainDir(dir)
}

// dropAccidentalSubmodules deletes from wanted the repositories that .gitmodules does not name. Git makes a submodule of any
// directory in which git init has run, but no clone could fetch that, so its files are committed instead.
func (c *Checkout) dropAccidentalSubmodules(wanted map[string]indexEntry) error {
	var added []string
	for path := range wanted {
		if _, isKnown := c.Submodules[path]; !isKnown && c.isRepository(path) {
			added = append(added, path)
		}
	}
	if len(added) == 0 {
		return nil
	}
	declared, err := c.declaredSubmodules()
	if err != nil {
		return err
	}
	for _, path := range added {
		if !slices.Contains(declared, path) {
			delete(wanted, path)
		}
	}
	return nil
}

// declaredSubmodules returns the paths in the checkout's .gitmodules.
func (c *Checkout) declaredSubmodules() (paths []string, err error) {
	root, err := os.OpenRoot(c.top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if !isRegularFile(root, ".gitmodules") {
		return nil, nil
	}
	settings, err := c.repo.readConfig("--no-includes", "--file", filepath.Join(c.top, ".gitmodules"))
	for name, value := range settings {
		if strings.HasSuffix(name, ".path") {
			paths = append(paths, value)
		}
	}
	return paths, err
}

// keepUnmovedSubmodules puts the staged commit back into the runner's index for each submodule that programs have not moved, and
// records the others. A merge changes that commit and not the submodule's own checkout, which would otherwise undo it.
func (c *Checkout) keepUnmovedSubmodules(entries []indexEntry, wanted map[string]indexEntry) error {
	if c.Submodules == nil {
		c.Submodules = map[string]checkedOutSubmodule{}
	}
	maps.DeleteFunc(c.Submodules, func(path string, _ checkedOutSubmodule) bool { return !c.isRepository(path) })
	var unmoved []indexEntry
	for path, commit := range submoduleLinks(entries) {
		record := c.Submodules[path]
		if c.isRepository(path) && (record.Moved || record.Commit != commit) {
			c.Submodules[path] = checkedOutSubmodule{Commit: commit, At: record.At, Moved: true}
		} else if wanted[path].mode == submoduleMode && wanted[path].id != commit {
			unmoved = append(unmoved, wanted[path])
		}
	}
	return c.git().setEntries(unmoved)
}

// changesInSubmodules returns the paths inside submodules, and inside former ones, that differ from the submodule's commit.
func (c *Checkout) changesInSubmodules() (paths []string, err error) {
	commits, err := c.git().submoduleLinks()
	if err != nil {
		return nil, err
	}
	for dir, record := range c.Submodules {
		if c.isRepository(dir) {
			commits[dir] = record.Commit
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(commits)) {
		changed, err := c.changesInSubmodule(dir, commits[dir])
		if err != nil {
			return nil, err
		}
		paths = append(paths, changed...)
	}
	return paths, nil
}

// changesInSubmodule returns what programs have changed in one submodule since it was checked out, apart from what the setup did.
func (c *Checkout) changesInSubmodule(dir, commit string) ([]string, error) {
	paths, err := c.differencesFrom(dir, commit)
	return slices.DeleteFunc(paths, func(path string) bool {
		written := c.modTime(path)
		isAsCheckedOut := written != 0 && written <= c.Submodules[dir].At.UnixNano()
		return isAsCheckedOut || c.isLeftOut(path)
	}), err
}

// differencesFrom returns the paths below dir that differ from a commit of the submodule there, with those in its own submodules.
func (c *Checkout) differencesFrom(dir, commit string) (paths []string, err error) {
	if !c.isRepository(dir) {
		return c.pathsIn(dir)
	}
	git, err := c.borrowSubmodule(dir, commit)
	if _, ran := errors.AsType[*Error](err); ran {
		// Without its commit, none of what is there is known to be safe elsewhere.
		return c.pathsIn(dir)
	}
	if err != nil {
		return nil, err
	}
	lines, err := git.list("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	if err != nil {
		return nil, err
	}
	for _, line := range lines {
		paths = append(paths, path.Join(dir, line[len("XY "):]))
	}
	links, err := git.submoduleLinks()
	if err != nil {
		return nil, err
	}
	for _, inner := range slices.Sorted(maps.Keys(links)) {
		changed, err := c.differencesFrom(path.Join(dir, inner), links[inner])
		if err != nil {
			return nil, err
		}
		paths = append(paths, changed...)
	}
	return paths, nil
}

// pathsIn returns what a directory of the checkout holds, if it is one.
func (c *Checkout) pathsIn(dir string) (paths []string, err error) {
	if !c.isPlainDir(dir) {
		return nil, nil
	}
	entries, err := os.ReadDir(filepath.Join(c.top, dir))
	for _, entry := range entries {
		paths = append(paths, path.Join(dir, entry.Name()))
	}
	return paths, err
}

// borrowSubmodule returns a client for a submodule's files, in a repository of the runner's that is at commit and borrows its objects.
func (c *Checkout) borrowSubmodule(dir, commit string) (Client, error) {
	files := filepath.Join(c.top, dir)
	theirs, err := c.repo.Run("rev-parse", "--resolve-git-dir", filepath.Join(files, ".git"))
	if err != nil {
		return Client{}, err
	}
	git, err := c.scratchRepository(c.privatePath(uniqueName(dir)), commit)
	if err != nil {
		return git, err
	}
	git = c.repo.withUsersFilters(git.with("--work-tree", files)).withEnv(fmt.Sprintf("GIT_ALTERNATE_OBJECT_DIRECTORIES=%q", filepath.Join(theirs, "objects")))
	git.Dir = files
	if err := git.do("update-ref", "--no-deref", "HEAD", commit); err != nil {
		return git, err
	}
	return git, git.do("read-tree", "--reset", commit)
}

// scratchRepository returns a client for a bare repository that can hold commit. It makes that if it is missing.
func (c *Checkout) scratchRepository(gitDir, commit string) (Client, error) {
	git := Client{Dir: c.privatePath(""), Env: c.repo.Env}
	err := git.do("init", "--quiet", "--bare", "--template=", "--object-format="+objectFormatOf(commit), gitDir)
	return git.with("--git-dir", gitDir), err
}

// UnfetchableSubmodules returns a line on each submodule that programs have moved to a commit which no other checkout could fetch.
func (c *Checkout) UnfetchableSubmodules(ctx context.Context, base string) (lines []string, err error) {
	links, err := c.git().submoduleLinks()
	if err != nil {
		return nil, err
	}
	for _, dir := range slices.Sorted(maps.Keys(links)) {
		record := c.Submodules[dir]
		if !record.Moved {
			continue
		}
		fetchable, err := c.canFetchSubmodule(ctx, base, dir, record.Commit)
		if err != nil {
			return nil, err
		}
		if !fetchable {
			lines = append(lines, fmt.Sprintf("%s: this submodule is at the commit %.12s, which its repository does not have", dir, record.Commit))
			continue
		}
		record.Moved = false
		c.Submodules[dir] = record
	}
	return lines, c.saveState()
}

// canFetchSubmodule reports whether a new checkout would get a submodule's commit. It is true for a submodule that stays empty there.
func (c *Checkout) canFetchSubmodule(ctx context.Context, base, dir, commit string) (bool, error) {
	known, err := c.trustedSubmodules(base)
	if err != nil || known[dir] == "" {
		return err == nil, err
	}
	scratch := c.privatePath("fetched")
	defer os.RemoveAll(scratch)
	git, err := c.scratchRepository(scratch, commit)
	if err != nil {
		return false, err
	}
	usersCopy := filepath.Join(c.repo.Dir, dir, ".git")
	if !isMissing(usersCopy) && git.fetch(ctx, "--depth=1", usersCopy, commit) == nil {
		return true, nil
	}
	address := withoutLogins(known[dir])
	git = git.withHiddenLogin(address, known[dir])
	if git.fetch(ctx, "--depth=1", "--", address, commit) == nil {
		return true, nil
	}
	// The commit is to blame only if the repository answers.
	return false, git.runRemote(ctx, "ls-remote", "--", address, "HEAD")
}
