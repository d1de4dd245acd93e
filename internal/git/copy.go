package git

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Copy copies a file or a directory from the workdir to a path in the checkout, and marks it to be left out of every commit.
// Files that git tracks stay as they are, and a link in the checkout cannot lead the copy out of it.
func (c *Checkout) Copy(from, to string) error {
	files, err := c.filesToCopy(from, c.fromTop(to))
	if err != nil {
		return err
	}
	// They are marked first, so that a crash leaves no file that a later run would commit.
	for _, file := range files {
		c.Copied[file.target] = true
	}
	if err := c.saveState(); err != nil {
		return err
	}

	root, err := os.OpenRoot(c.top)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range files {
		if err := root.MkdirAll(path.Dir(file.target), 0o755); err != nil {
			return err
		}
		err := copyEntry(root, file.source, file.target, file.entry)
		c.copiedAt[file.target] = c.modTime(file.target)
		if err != nil {
			return err
		}
	}
	return nil
}

// fileToCopy is a file of the workdir, with the path from the top of the checkout that its copy gets.
type fileToCopy struct {
	source, target string
	entry          fs.DirEntry
}

// filesToCopy returns the files that [Checkout.Copy] writes. to is a path from the top of the checkout.
func (c *Checkout) filesToCopy(from, to string) (files []fileToCopy, err error) {
	source, err := filepath.EvalSymlinks(c.InWorkdir(from))
	if err != nil {
		return nil, err
	}
	tracked, err := c.TrackedFiles()
	if err != nil {
		return nil, err
	}
	err = filepath.WalkDir(source, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		// Behind a link, the file has another path, and that one has to be left out of commits.
		target, err := c.resolveParent(path.Join(to, filepath.ToSlash(strings.TrimPrefix(name, source))))
		if err != nil {
			return err
		}
		if _, isTracked := slices.BinarySearch(tracked, target); !isTracked {
			files = append(files, fileToCopy{source: name, target: target, entry: entry})
		}
		return nil
	})
	return files, err
}

// MatchInWorkdir returns the paths in the workdir that match a pattern, relative to the workdir. A path that exists matches only itself.
// Otherwise the pattern is one of git's globs, in which ** spans directories, and it matches files that git does not track.
func (r *Repo) MatchInWorkdir(pattern string) ([]string, error) {
	if _, err := os.Lstat(filepath.Join(r.Workdir, pattern)); err == nil || !strings.ContainsAny(pattern, "*?[") {
		return []string{pattern}, nil
	}
	git := r.with("--no-literal-pathspecs")
	git.Dir = r.Workdir
	paths, err := git.list("ls-files", "-z", "--others", "--", ":(glob)"+pattern, ":(glob)"+strings.TrimSuffix(pattern, "/")+"/**")
	return slices.DeleteFunc(paths, isRepositoryPath), err
}

// MatchInWorkdir is [Repo.MatchInWorkdir] for the repository that the checkout was made from.
func (c *Checkout) MatchInWorkdir(pattern string) ([]string, error) {
	return c.repo.MatchInWorkdir(pattern)
}

// InWorkdir returns the path of the original that [Checkout.Copy] takes for this name.
func (c *Checkout) InWorkdir(name string) string { return filepath.Join(c.repo.Workdir, name) }

// copyEntry copies a regular file or a symbolic link to target inside root, and skips anything else.
func copyEntry(root *os.Root, source, target string, entry fs.DirEntry) error {
	if link, err := os.Readlink(source); err == nil {
		if err := root.RemoveAll(target); err != nil {
			return err
		}
		return root.Symlink(link, target)
	}
	info, err := entry.Info()
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	original, err := os.Open(source)
	if err != nil {
		return err
	}
	defer original.Close()
	return createFile(root, target, info.Mode().Perm(), copyOf(original))
}
