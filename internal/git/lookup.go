package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Commit returns the full ID of the commit that name resolves to, or "" if there is none.
func (g Client) Commit(name string) (string, error) {
	ids, err := g.commits(name)
	if err != nil {
		return "", err
	}
	return ids[0], nil
}

// commits is [Client.Commit] for several names at once.
func (g Client) commits(names ...string) ([]string, error) {
	peeled := make([]string, len(names))
	for i, name := range names {
		if name != "" {
			peeled[i] = name + "^{commit}"
		}
	}
	// A partial clone has all its commits, and would ask origin for any other.
	return g.withEnv("GIT_NO_LAZY_FETCH=1").objects(peeled...)
}

// objects returns the ID of the object that each name resolves to, and "" for a name that resolves to none.
func (g Client) objects(names ...string) ([]string, error) {
	ids := make([]string, len(names))
	var asked []int
	var questions, answers strings.Builder
	for i, name := range names {
		if name != "" && !strings.ContainsAny(name, "\n\x00") {
			asked = append(asked, i)
			questions.WriteString(name + "\n")
		}
	}
	if len(asked) == 0 {
		return ids, nil
	}
	stderr, err := g.stream(context.Background(), strings.NewReader(questions.String()), &answers, "cat-file", "--batch-check=%(objectname)")
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimSuffix(answers.String(), "\n"), "\n")
	// Git calls an object that it cannot read missing, and tells the difference only on stderr.
	if reportsError(stderr) || len(lines) != len(asked) {
		return nil, &Error{Command: "cat-file", Stderr: strings.TrimSpace(stderr), ending: "cannot look up " + strings.Join(names, ", ")}
	}
	for line, i := range asked {
		if isObjectID(lines[line]) {
			ids[i] = lines[line]
		}
	}
	return ids, nil
}

// The lengths of an object's ID in the two formats of repositories.
const (
	sha1Length   = 40
	sha256Length = 64
)

// objectFormatOf returns the format of the repositories that can hold the object with this ID.
func objectFormatOf(id string) string {
	if len(id) == sha256Length {
		return "sha256"
	}
	return "sha1"
}

// isObjectID reports whether text has the form of an object's full ID.
func isObjectID(text string) bool {
	return (len(text) == sha1Length || len(text) == sha256Length) && strings.Trim(text, "0123456789abcdef") == ""
}

// ResolveCommit returns the full ID of a commit, given its ID or a prefix of it. It returns a [MissingCommitError] if the repository
// lacks that commit.
func (g Client) ResolveCommit(commit string) (string, error) {
	id, err := g.Commit(commit)
	if err != nil {
		return "", err
	}
	// The prefix is compared because a branch can be named like a commit.
	if id == "" || !strings.HasPrefix(id, commit) {
		return "", MissingCommitError{Commit: commit, Dir: g.Dir}
	}
	return id, nil
}

// MissingCommitError says that the repository in Dir lacks a commit.
type MissingCommitError struct{ Commit, Dir string }

func (e MissingCommitError) Error() string {
	return fmt.Sprintf("the commit %s is not in %s; runners on several machines need push: true", e.Commit, e.Dir)
}

// Contains reports whether commit is tip or one of its ancestors. It is false for a commit that the repository lacks, and if either is "".
func (g Client) Contains(tip, commit string) (bool, error) {
	if tip == "" || commit == "" {
		return false, nil
	}
	if tip == commit && isObjectID(tip) {
		return true, nil
	}
	contained, err := g.ask("merge-base", "--is-ancestor", "--end-of-options", commit, tip)
	if err == nil {
		return contained, nil
	}
	// Git fails in the same way for a commit that it does not have as for any other fault.
	found, lookupErr := g.commits(tip, commit)
	if lookupErr == nil && found[0] != "" && found[1] == "" {
		return false, nil
	}
	return false, err
}

// MergeBase returns the newest commit that both commits contain. It is "" if they share none, and if either is "".
func (g Client) MergeBase(a, b string) (string, error) {
	if a == "" || b == "" {
		return "", nil
	}
	if a == b && isObjectID(a) {
		return a, nil
	}
	return g.lookUp("merge-base", "--end-of-options", a, b)
}

// Tree returns the ID of a commit's tree.
func (g Client) Tree(commit string) (string, error) {
	return g.Run("rev-parse", "--verify", "--end-of-options", commit+"^{tree}")
}

// distinct returns the values that are not empty, each once.
func distinct(values []string) (result []string) {
	for _, value := range values {
		if value != "" && !slices.Contains(result, value) {
			result = append(result, value)
		}
	}
	return result
}
