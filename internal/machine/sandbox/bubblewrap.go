package sandbox

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/support/process"
)

// Bubblewrap is the sandbox that shows a program only the policy's paths, and its own processes. Its value is the path of bwrap.
// Unless the policy gives a program /tmp, it has an empty one of its own.
type Bubblewrap string

func findBubblewrap(path string) (Sandbox, error) {
	for _, dir := range filepath.SplitList(path) {
		program, err := exec.LookPath(filepath.Join(dir, "bwrap"))
		if err == nil && filepath.IsAbs(program) {
			return Bubblewrap(program), nil
		}
	}
	return nil, errors.New("it is not installed")
}

func (b Bubblewrap) String() string { return string(b) }

// Run implements [Sandbox].
func (b Bubblewrap) Run(ctx context.Context, policy Policy, spec process.Spec) (result process.Result, err error) {
	// Where this user cannot create a directory, no secret of theirs can appear in it either.
	for _, dir := range policy.Frozen {
		_ = os.MkdirAll(dir, 0o700)
	}
	// A mount fails if its file is removed at that very moment, so there are further tries.
	const tries = 3
	for range tries {
		result, err = runBehind(ctx, append([]string{string(b)}, policy.bubblewrapArguments()...), spec)
		if !errors.Is(err, process.ErrNoSandbox) {
			break
		}
		// The failed try has used up the input, so that is rewound. A pipe cannot be, but only the program itself reads one.
		if input, ok := spec.Stdin.(io.Seeker); ok {
			_, _ = input.Seek(0, io.SeekStart)
		}
	}
	return result, err
}

// temporaryDirs are empty and the program's own, unless the policy gives it the real ones.
var temporaryDirs = []string{"/tmp", "/var/tmp"}

// mountList is the arguments of bubblewrap as they are being built.
type mountList struct {
	args []string
	// rules are all of the policy's, and applied those that took effect. Both are sorted.
	rules, applied []rule
	// frozen holds the directories to freeze.
	frozen []string
	// covered holds the directories that are made read-only once everything inside them is mounted.
	covered []string
}

func (p Policy) bubblewrapArguments() []string {
	list := mountList{rules: p.rules()}
	list.frozen = p.frozenDirs(list.rules)
	if root := (rule{"/", accessAt(list.rules, "/")}); root.access == hidden {
		list.covered = []string{"/"}
	} else {
		list.bind(root)
	}
	// In a /proc of its own, a program cannot get at hidden files through the open files or the environment of another process.
	list.add("--unshare-pid", "--as-pid-1", "--proc", "/proc", "--chdir", resolve(p.Dir))
	list.limitDevicesAndRoot()
	for _, dir := range temporaryDirs {
		if accessAt(list.rules, dir) == hidden {
			list.add("--tmpfs", dir)
		}
	}
	for _, path := range list.paths() {
		list.apply(rule{path, accessAt(list.rules, path)})
	}
	list.restoreLinks(slices.Concat(p.Readable, p.Writable))
	for _, dir := range list.covered {
		list.add("--remount-ro", dir)
	}
	return append(list.args, "--")
}

// frozenDirs returns the policy's frozen directories, and each read-only one with a hole in it. The system's are left out, since freezing
// takes a mount for each entry.
func (p Policy) frozenDirs(rules []rule) (dirs []string) {
	for _, dir := range p.Frozen {
		dirs = append(dirs, resolve(dir))
	}
	system := System().Readable
	for _, r := range rules {
		parent := filepath.Dir(r.path)
		isSystem := slices.ContainsFunc(system, func(dir string) bool { return within(dir, parent) })
		if r.access == hidden && accessAt(rules, parent) == readable && !isSystem {
			dirs = append(dirs, parent)
		}
	}
	return dirs
}

// paths returns the paths that may need a mount, with each directory before what is inside it.
func (l *mountList) paths() []string {
	paths := slices.Clone(l.frozen)
	for _, r := range l.rules {
		paths = append(paths, r.path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (l *mountList) add(args ...string) { l.args = append(l.args, args...) }

// limitDevicesAndRoot gives the program a reduced /dev, unless it is an ordinary user's and may write everywhere. Root could read hidden
// files from the disk's device, or undo a mount.
func (l *mountList) limitDevicesAndRoot() {
	isRoot := os.Geteuid() == 0
	if isRoot {
		l.add("--ro-bind-try", "/sys", "/sys", "--cap-drop", "ALL")
		for _, name := range slices.Sorted(maps.Keys(process.RootCapabilities)) {
			l.add("--cap-add", name)
		}
	}
	if !isRoot && accessAt(l.rules, "/dev") == writable {
		return
	}
	l.add("--dev", "/dev", "--unshare-ipc")
	for _, device := range computeDevices() {
		l.add("--dev-bind-try", device, device)
	}
}

// apply adds the mounts for a rule, unless there is nothing at its path or a rule around it has had its effect.
func (l *mountList) apply(r rule) {
	info, err := os.Lstat(r.path)
	if err != nil || r.path == "/" {
		return
	}
	isShown := accessAt(l.applied, r.path) != hidden
	switch {
	case r.access != hidden && slices.Contains(l.frozen, r.path):
		l.freeze(r)
	case r.access != hidden && r.access != accessAt(l.applied, r.path):
		l.bind(r)
	case r.access != hidden:
	// In a temporary directory of the program's own, the cover keeps a write from seeming to succeed.
	case info.IsDir() && (isShown || l.isInTemporaryDir(r.path)):
		l.cover(r)
	case isShown && info.Mode()&(fs.ModeSymlink|fs.ModeDevice) == 0 && !slices.Contains(l.covered, filepath.Dir(r.path)):
		// Opening a device on this kind of mount is refused.
		l.add("--ro-bind", os.DevNull, r.path)
	}
}

// isInTemporaryDir reports whether path is below a temporary directory, with no mount between the two.
func (l *mountList) isInTemporaryDir(path string) bool {
	isBelow := slices.ContainsFunc(temporaryDirs, func(dir string) bool { return dir != path && within(dir, path) })
	return isBelow && !slices.ContainsFunc(l.applied, func(r rule) bool { return within(r.path, path) })
}

func (l *mountList) bind(r rule) {
	l.add(bindOption(r.access), r.path, r.path)
	l.applied = append(l.applied, r)
}

func bindOption(a access) string {
	if a == readable {
		return "--ro-bind-try"
	}
	return "--dev-bind-try"
}

// cover puts an empty directory over the rule's.
func (l *mountList) cover(r rule) {
	l.add("--tmpfs", r.path)
	l.covered = append(l.covered, r.path)
	l.applied = append(l.applied, r)
}

// freeze covers a directory, and brings back each of its entries that no rule hides.
func (l *mountList) freeze(r rule) {
	// A directory that cannot be listed stays empty.
	entries, _ := os.ReadDir(r.path)
	l.cover(r)
	for _, entry := range entries {
		path := filepath.Join(r.path, entry.Name())
		isHidden := slices.Contains(l.rules, rule{path, hidden})
		target, err := os.Readlink(path)
		switch {
		case isHidden:
		case err == nil:
			l.add("--symlink", target, path)
		default:
			l.add(bindOption(r.access), path, path)
		}
	}
}

// restoreLinks makes the links on the way to the paths that no mount has brought along, such as /bin or a home that is a link.
func (l *mountList) restoreLinks(paths []string) {
	links := map[string]string{}
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			collectLinks(links, filepath.Clean(path))
		}
	}
	for _, link := range slices.Sorted(maps.Keys(links)) {
		isTheKernels := strings.HasPrefix(link, "/proc/") || strings.HasPrefix(link, "/dev/")
		if accessAt(l.applied, link) == hidden && !isTheKernels {
			l.add("--symlink", links[link], link)
		}
	}
}
