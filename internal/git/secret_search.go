package git

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/leaks"
)

// secretSearch looks for the secrets that commits add. It reads their objects as a push would send them, so no attribute, filter or
// setting of a diff can hide one.
type secretSearch struct {
	repo *Repo
	// git ignores replacement refs, as a push does.
	git       Client
	finder    *leaks.Finder
	allowance *leaks.Allowance
	// trusted are the commits whose history is not searched, and whose files excuse a secret.
	trusted []string
}

func (r *Repo) newSecretSearch(scope SecretScope) (*secretSearch, error) {
	q := &inquiry{repo: r}
	var bases []string
	switch {
	case scope.Base == "":
	case scope.Lands:
		bases = []string{answer(q, func() (string, error) { return r.Base(scope.Base, scope.Shared) })}
	default:
		bases = q.bases(scope.Base)
	}
	if len(bases) > 1 {
		// A copy that is behind may have a secret which has been taken off the base since.
		bases = q.newestOf(bases)
	}
	others := answer(q, func() ([]string, error) { return r.commits(scope.Others...) })
	trusted := distinct(slices.Concat(bases, others))
	return &secretSearch{repo: r, git: r.with("--no-replace-objects"), finder: r.finder, allowance: scope.Allowance, trusted: trusted}, q.err
}

// searchedObject is a commit, for its message, or a file that a commit adds or changes.
type searchedObject struct {
	id, commit string
	// path is "" for the commit itself. before has the file's versions in the commit's parents.
	path   string
	before []string
}

// addedBy returns the secrets that tip and its history add, oldest first. limits are more arguments for git rev-list.
func (s *secretSearch) addedBy(tip string, limits ...string) ([]AddedSecret, error) {
	commits, err := s.git.Run(slices.Concat([]string{"rev-list", "--topo-order", "--reverse", tip}, negated(s.trusted), limits, []string{"--"})...)
	if err != nil || commits == "" {
		return nil, err
	}
	objects, err := s.objectsOf(commits)
	if err != nil {
		return nil, err
	}
	found, err := s.search(objects)
	if err != nil {
		return nil, err
	}
	added, err := s.withoutEarlier(objects, found)
	if err != nil || len(added) == 0 {
		return nil, err
	}
	added, err = s.withoutTrusted(added)
	if err != nil {
		return nil, err
	}
	var secrets []leaks.Secret
	for _, secret := range added {
		secrets = append(secrets, secret.Secret)
	}
	s.repo.finder.Hide(secrets)
	return slices.DeleteFunc(added, func(secret AddedSecret) bool { return s.allowance.Allows(secret.Secret) }), nil
}

func negated(commits []string) (args []string) {
	for _, commit := range commits {
		args = append(args, "^"+commit)
	}
	return args
}

// objectsOf returns these commits, one on each line, with the files in which each differs from all its parents.
func (s *secretSearch) objectsOf(commits string) (objects []searchedObject, err error) {
	output, err := s.git.runWithInput(commits+"\n",
		"diff-tree", "--stdin", "--always", "--root", "-r", "-c", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=all")
	if err != nil {
		return nil, err
	}
	var commit string
	records := splitAtNUL(output)
	for i := 0; i < len(records); i++ {
		if !strings.HasPrefix(records[i], ":") {
			commit = records[i]
			objects = append(objects, searchedObject{id: commit, commit: commit})
			continue
		}
		// A record has the modes of the parents and the commit, their IDs, and a status. The path follows it.
		fields := strings.Fields(records[i])
		sides := len(fields) / 2
		i++
		file := searchedObject{id: fields[2*sides-1], commit: commit, path: records[i]}
		for side := range sides - 1 {
			if isBlobMode(fields[side]) {
				file.before = append(file.before, fields[sides+side])
			}
		}
		if isBlobMode(fields[sides-1]) {
			objects = append(objects, file)
		}
	}
	return objects, nil
}

// isBlobMode reports whether a mode in a raw diff is that of a file or a link, and not of a submodule or of nothing.
func isBlobMode(mode string) bool {
	mode = strings.TrimLeft(mode, ":")
	return mode != submoduleMode && mode != "000000"
}

// search returns the secrets in each of the objects, which it reads through one git command without holding any in memory.
func (s *secretSearch) search(objects []searchedObject) ([][]leaks.Secret, error) {
	if len(objects) == 0 {
		return nil, nil
	}
	var ids strings.Builder
	for _, object := range objects {
		ids.WriteString(object.id + "\n")
	}
	output := s.git.pipe(strings.NewReader(ids.String()), "cat-file", "--batch=%(objectsize)", "--buffer")
	defer output.Close()

	reader := bufio.NewReader(output)
	found := make([][]leaks.Secret, len(objects))
	for i, object := range objects {
		var err error
		found[i], err = s.searchNext(reader, object.path)
		if err != nil {
			return nil, fmt.Errorf("the object %s cannot be searched for secrets: %w", object.id, err)
		}
	}
	return found, nil
}

// searchNext searches the next object that git cat-file prints, and the file in Git LFS that it may stand for.
func (s *secretSearch) searchNext(reader *bufio.Reader, path string) ([]leaks.Secret, error) {
	const maxPointerBytes = 1024
	var size int64
	if _, err := fmt.Fscanf(reader, "%d\n", &size); err != nil {
		return nil, err
	}
	start, err := reader.Peek(int(min(size, maxPointerBytes)))
	if err != nil {
		return nil, err
	}
	inLFS, err := s.searchLFS(path, string(start))
	if err != nil {
		return nil, err
	}
	found, err := s.finder.Find(path, io.LimitReader(reader, size))
	if err != nil {
		return nil, err
	}
	_, err = reader.Discard(len("\n"))
	return append(found, inLFS...), err
}

// searchLFS searches the file that a pointer names. One that this repository lacks cannot be pushed from here.
func (s *secretSearch) searchLFS(path, pointer string) ([]leaks.Secret, error) {
	_, rest, _ := strings.Cut(pointer, "oid sha256:")
	if len(rest) < sha256Length || !isObjectID(rest[:sha256Length]) {
		return nil, nil
	}
	id := rest[:sha256Length]
	file, err := os.Open(filepath.Join(s.repo.lfsObjectsDir(), id[:2], id[2:4], id))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return s.finder.Find(path, file)
}

// withoutEarlier returns what was found in the objects, apart from the secrets that a file had before its commit.
func (s *secretSearch) withoutEarlier(objects []searchedObject, found [][]leaks.Secret) (added []AddedSecret, err error) {
	var earlier []searchedObject
	for i, object := range objects {
		if len(found[i]) == 0 {
			continue
		}
		for _, id := range object.before {
			earlier = append(earlier, searchedObject{id: id, commit: object.commit, path: object.path})
		}
	}
	foundEarlier, err := s.search(earlier)
	if err != nil {
		return nil, err
	}
	type place struct{ commit, path, value string }
	had := map[place]bool{}
	for i, object := range earlier {
		for _, secret := range foundEarlier[i] {
			had[place{object.commit, object.path, secret.Value}] = true
		}
	}
	for i, object := range objects {
		for _, secret := range found[i] {
			if !had[place{object.commit, object.path, secret.Value}] {
				added = append(added, AddedSecret{Secret: secret, Commit: object.commit, Path: object.path})
			}
		}
	}
	return added, nil
}

// withoutTrusted leaves out the secrets that a trusted commit has in any file.
func (s *secretSearch) withoutTrusted(secrets []AddedSecret) ([]AddedSecret, error) {
	if len(s.trusted) == 0 {
		return secrets, nil
	}
	var lines []string
	for _, secret := range secrets {
		lines = append(lines, linesOf(secret.Value)...)
	}
	slices.Sort(lines)
	// The values go through the input, where no other user of the machine can see them.
	git := s.git.with("-c", "grep.lineNumber=false", "-c", "grep.column=false")
	args := []string{"grep", "--fixed-strings", "--text", "--no-textconv", "--no-color", "--only-matching", "-h", "-f", "-"}
	output, err := git.runWithInput(strings.Join(slices.Compact(lines), "\n")+"\n", slices.Concat(args, s.trusted, []string{"--"})...)
	if err != nil && !isNo(err) {
		return nil, err
	}
	trusted := map[string]bool{}
	for _, line := range linesOf(output) {
		trusted[line] = true
	}
	return slices.DeleteFunc(secrets, func(secret AddedSecret) bool {
		return !slices.ContainsFunc(linesOf(secret.Value), func(line string) bool { return !trusted[line] })
	}), nil
}

func linesOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
}
