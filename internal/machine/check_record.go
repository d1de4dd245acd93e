package machine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/machine/config"
)

// checkRecord is the file that holds the last result of one check on one tree, with one set-up.
// It is among the runs, which the sandbox keeps from every program and which are pruned once they are old.
type checkRecord string

// checkRecordOf returns the record whose name is a hash of all that Baton gives to a check.
func (m *Machine) checkRecordOf(request CheckRequest, name string) (checkRecord, error) {
	tree, err := request.Repo.Tree(request.Commit)
	if err != nil {
		return "", err
	}
	c := m.Config
	command := c.CheckCommand(name)
	files, err := m.filesBehindCheck(request.Repo, command)
	if err != nil {
		return "", err
	}
	given, err := json.Marshal([]any{
		request.Target.Project, request.Repo.Workdir, tree, command, c.Setup, m.Env.Allowed(c.Env), c.Sandbox, c.Wrap,
		request.Lands, request.usableInputs().Files(), stampsOf(files), m.installedVersions(),
	})
	if err != nil {
		return "", err
	}
	// No project's name starts with an underscore.
	return checkRecord(filepath.Join(string(m.State.Runs()), "_checks", fmt.Sprintf("%x", sha256.Sum256(given)))), nil
}

// filesBehindCheck returns the files outside the commit that are known to decide a check: those that the config copies,
// and the programs and scripts that the check and the setup name.
func (m *Machine) filesBehindCheck(repo *git.Repo, check config.Command) (files []string, err error) {
	for _, pattern := range m.Config.Copy {
		matches, err := repo.MatchInWorkdir(pattern)
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			files = append(files, filesIn(filepath.Join(repo.Workdir, match))...)
		}
	}
	for _, command := range []config.Command{check, m.Config.Setup} {
		if len(command) == 0 {
			continue
		}
		for _, dir := range filepath.SplitList(m.Env["PATH"]) {
			files = append(files, filepath.Join(dir, command[0]))
		}
		files = append(files, command...)
	}
	return slices.DeleteFunc(files, func(file string) bool { return !filepath.IsAbs(file) }), nil
}

// stampsOf returns the name, size and time of each path that leads to a regular file.
func stampsOf(paths []string) (stamps []string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			stamps = append(stamps, fmt.Sprint(path, info.Size(), info.ModTime().UnixNano()))
		}
	}
	return stamps
}

// filesIn returns path and all that is below it. It leaves out what cannot be read.
func filesIn(path string) (paths []string) {
	target, _ := filepath.EvalSymlinks(path)
	_ = filepath.WalkDir(target, func(name string, _ fs.DirEntry, _ error) error {
		paths = append(paths, name)
		return nil
	})
	return paths
}

// lock waits until no other job on this machine runs the record's check. It creates the record, empty, if there is none.
func (r checkRecord) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(string(r)), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(string(r))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return func() { _ = lock.Close() }, nil
}

// read returns the last result. That of a record which is missing, empty or half written is never trusted.
func (r checkRecord) read() (last Checked) {
	content, _ := os.ReadFile(string(r))
	if err := json.Unmarshal(content, &last); err != nil {
		return Checked{}
	}
	return last
}

// write replaces the last result. It writes in place, since the file is also the lock.
func (r checkRecord) write(last Checked) error {
	content, err := json.Marshal(last)
	if err != nil {
		return err
	}
	return os.WriteFile(string(r), content, 0o600)
}
