package machine

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Packages returns the Python or Node packages in the cache, sorted, each as its name and version. Other caches have none.
// Programs can write a cache, so this follows no link out of it and runs nothing from it.
func (c Cache) Packages() []string {
	root, err := os.OpenRoot(c.Path)
	if err != nil {
		return nil
	}
	defer root.Close()
	var packages []string
	switch c.Tool {
	case pythonCache:
		packages = pythonPackages(root.FS())
	case "npm":
		packages = nodePackages(root.FS())
	}
	slices.Sort(packages)
	return slices.Compact(packages)
}

// pythonPackages lists what is installed in a virtual environment, where each package has a folder such as numpy-2.1.0.dist-info.
func pythonPackages(environment fs.FS) (packages []string) {
	folders, _ := fs.Glob(environment, "lib/python*/site-packages/*.dist-info")
	for _, folder := range folders {
		packages = append(packages, strings.Replace(strings.TrimSuffix(path.Base(folder), ".dist-info"), "-", " ", 1))
	}
	return packages
}

// npmArchive matches the address of a package's archive in the index of npm's cache, as in /@scope/name/-/name-1.2.3.tgz.
var npmArchive = regexp.MustCompile(`"key":"[^"]*?/((?:@[\w.-]+/)?[\w.-]+)/-/[\w.-]+?-(\d+\.\d+\.\d+[\w.+-]*)\.tgz"`)

// nodePackages lists the packages that npm has installed from its cache.
func nodePackages(cache fs.FS) (packages []string) {
	const maxEntries, maxEntryBytes = 10_000, 1 << 20
	entries, _ := fs.Glob(cache, "_cacache/index-v5/*/*/*")
	for _, entry := range entries[:min(len(entries), maxEntries)] {
		info, err := fs.Stat(cache, entry)
		if err != nil || !info.Mode().IsRegular() || info.Size() > maxEntryBytes {
			continue
		}
		content, _ := fs.ReadFile(cache, entry)
		if match := npmArchive.FindSubmatch(content); match != nil {
			packages = append(packages, fmt.Sprintf("%s %s", match[1], match[2]))
		}
	}
	return packages
}
