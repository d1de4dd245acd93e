package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// This file finds the user's clones, and makes the runner's own.

const (
	// searchDepth is how many folders below a root a clone may be.
	searchDepth = 4
	// maxSearchedDirs keeps the search of a root such as a home short.
	maxSearchedDirs = 20_000
)

// Clone is a repository on this machine.
type Clone struct {
	Dir string
	Remotes
}

// FindClones lists the repositories in the roots, those nearest to a root first. It follows no link, and does not look into hidden
// folders, into node_modules, or into the folder skipped. It passes over what it cannot read, as a search of a home must.
func (w Workspace) FindClones(skipped string) (clones []Clone) {
	if resolved, err := filepath.EvalSymlinks(skipped); err == nil {
		skipped = resolved
	}
	var level []string
	for _, root := range w.Roots {
		if resolved, err := filepath.EvalSymlinks(root); err == nil {
			level = append(level, resolved)
		}
	}
	seen := map[string]bool{skipped: true}
	for depth := 0; depth <= searchDepth; depth++ {
		var below []string
		for _, dir := range level {
			if seen[dir] || len(seen) > maxSearchedDirs {
				continue
			}
			seen[dir] = true
			_, err := os.Stat(filepath.Join(dir, ".git"))
			isRepository := err == nil
			if isRepository {
				if remotes, err := (Client{Dir: dir, Env: w.Env}).Remotes(); err == nil {
					clones = append(clones, Clone{Dir: dir, Remotes: remotes})
				}
			}
			// A home may itself be a repository. One that is inside any other is a submodule or a dependency.
			if depth < searchDepth && (!isRepository || depth == 0) {
				below = append(below, foldersToSearch(dir)...)
			}
		}
		level = below
	}
	return clones
}

func foldersToSearch(dir string) (folders []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "node_modules" {
			folders = append(folders, filepath.Join(dir, entry.Name()))
		}
	}
	return folders
}

// CloneName returns the name of the folder for the runner's own clone of the repository at this address.
func CloneName(address string) string { return uniqueName(address + "/" + RepositoryName(address)) }

// Clone clones the repository at address into dir, unless that has been done. dir appears only once the clone is whole.
func (w Workspace) Clone(ctx context.Context, address, dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	// The files of Git LFS are fetched when a checkout needs them.
	client := Client{Dir: filepath.Dir(dir), Env: w.Env}.withEnv("GIT_LFS_SKIP_SMUDGE=1")
	remote := &Repo{Client: client, Config: Config{"remote.origin.url": address}, forgeToken: w.ForgeToken}
	lock, err := remote.waitForLock(ctx, dir)
	if err != nil {
		return err
	}
	defer lock.Close()
	if !isMissing(dir) {
		return nil
	}
	partial := dir + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return err
	}
	err = remote.callOrigin(ctx, "clone", "--progress", "--origin=origin", "--no-local", "--no-recurse-submodules", "--", address, partial)
	if err != nil {
		return fmt.Errorf("cannot clone %s: %w", address, err)
	}
	client.Dir = partial
	if err := client.dropLocalBranch(); err != nil {
		return fmt.Errorf("cannot use the clone of %s: %w", address, err)
	}
	return os.Rename(partial, dir)
}

// dropLocalBranch deletes a new clone's local branch, which nobody would keep up to date. Origin's branches stay.
func (g Client) dropLocalBranch() error {
	branch, err := g.lookUp("symbolic-ref", "--quiet", "HEAD")
	if err != nil || branch == "" {
		return err
	}
	head, err := g.Commit(branch)
	if err != nil {
		return err
	}
	if head == "" {
		return errors.New("its default branch has no commit")
	}
	if err := g.do("update-ref", "--no-deref", "HEAD", head); err != nil {
		return err
	}
	return g.do("update-ref", "-d", branch)
}
