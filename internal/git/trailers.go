package git

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/batonqueue/baton/internal/workflow"
)

// The runner's commits carry these trailers, so that any machine can tell from the branch alone what is on it.
const (
	// roundTrailer names the task and the round. See [WorkRequest].
	roundTrailer = "Baton-Round"
	// startTrailer names the commit that the round began from.
	startTrailer = "Baton-Start"
	// buildsOnTrailer names the newest of the commits that a person had put on the branch when the runner went on from there.
	buildsOnTrailer = "Baton-Builds-On"
	// baseTrailer names the newest commit of the base that the commit has taken in, which tells later that it once was on the base.
	baseTrailer = "Baton-Base"
	// copyOfTrailer names a commit whose work this one has without its history. See [Checkout.copyOnto].
	copyOfTrailer = "Baton-Copy-Of"
	// checksumTrailer is a hash of the commit's tree, parents and subject. A copy that was amended or rebased keeps the value,
	// which then tells both that it is a copy and of what.
	checksumTrailer = "Baton-Checksum"
)

func checksum(tree, parents, subject string) string {
	words := strings.Fields(tree + " " + parents + " " + subject)
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(words, " "))))
}

// commitTree makes a commit of the runner with the trailers of the checkout's round.
func (c *Checkout) commitTree(tree, message string, parents ...string) (string, error) {
	if c.byHand {
		return c.repo.CommitTree(tree, message, parents...)
	}
	base, err := c.baseIn(parents)
	if err != nil {
		return "", err
	}
	message = strings.TrimSpace(message)
	subject, _, _ := strings.Cut(message, "\n\n")
	lines := []string{message, ""}
	trailers := []struct{ key, value string }{
		{roundTrailer, c.Round},
		{startTrailer, c.Start},
		{buildsOnTrailer, c.BuildsOn},
		{baseTrailer, base},
		{checksumTrailer, checksum(tree, strings.Join(parents, " "), subject)},
	}
	for _, trailer := range trailers {
		if trailer.value != "" {
			lines = append(lines, trailer.key+": "+trailer.value)
		}
	}
	return c.repo.CommitTree(tree, strings.Join(lines, "\n"), parents...)
}

// withCopyTrailers returns the message for a commit that has the work of these commits without their history.
func withCopyTrailers(message string, originals []string) string {
	lines := []string{strings.TrimSpace(message), ""}
	for _, commit := range originals {
		lines = append(lines, copyOfTrailer+": "+commit)
	}
	return strings.Join(lines, "\n")
}

// originalsFormat has git log print what [originalsIn] reads.
const originalsFormat = "--format=" + copyOfTrailer + ": %H%n%B"

// originalsIn returns the commits of a log in [originalsFormat], with those that they are copies of.
func originalsIn(log string) (commits []string) {
	for line := range strings.Lines(log) {
		commit, isNamed := strings.CutPrefix(strings.TrimSpace(line), copyOfTrailer+": ")
		if isNamed && isObjectID(commit) {
			commits = append(commits, commit)
		}
	}
	return commits
}

// baseIn returns the newest commit of the base that the last of the parents contains, or "". The base may have been rewritten during the run.
func (c *Checkout) baseIn(parents []string) (string, error) {
	bases, err := c.repo.commits(append([]string{c.Base, trackingRef(c.Base)}, c.BasesBefore...)...)
	bases = distinct(bases)
	if err != nil || len(bases) == 0 || len(parents) == 0 {
		return "", err
	}
	return c.repo.lookUp(append([]string{"merge-base", parents[len(parents)-1]}, bases...)...)
}

// loggedCommit is a commit with its trailers.
type loggedCommit struct {
	id, round, start, buildsOn, checksum, base string
	// intact is true if a runner made this very commit, and false for a person's commit and for a rewritten copy.
	intact bool
}

// log returns the commits that git log finds with these arguments, children before their parents.
func (q *inquiry) log(args ...string) (commits []loggedCommit) {
	var parts []string
	for _, key := range []string{roundTrailer, startTrailer, buildsOnTrailer, checksumTrailer, baseTrailer} {
		parts = append(parts, "%(trailers:key="+key+",valueonly,separator=%x02)")
	}
	format := "--format=%H%n%T%n%P%n%at%n%ct%n%s%n" + strings.Join(parts, "%x01")
	for _, record := range q.list(append([]string{"log", "-z", "--topo-order", "--no-show-signature", format}, args...)...) {
		commits = append(commits, parseLoggedCommit(record))
	}
	return commits
}

func parseLoggedCommit(record string) loggedCommit {
	lines := strings.SplitN(record, "\n", 7)
	id, tree, parents, authored, committed, subject := lines[0], lines[1], lines[2], lines[3], lines[4], lines[5]
	trailers := strings.Split(lines[6], "\x01")
	for i, values := range trailers {
		// Of several trailers with one key, the last counts.
		trailers[i] = values[strings.LastIndex(values, "\x02")+1:]
	}
	commit := loggedCommit{id: id, round: trailers[0], start: trailers[1], buildsOn: trailers[2], checksum: trailers[3], base: trailers[4]}
	commit.intact = commit.checksum == checksum(tree, parents, subject)
	if commit.checksum == "" && commit.round != "" {
		// The first release wrote no checksum. Rewriting a commit changes the committer's time and not the author's.
		commit.intact = authored == committed
	}
	return commit
}

// logOf returns one commit.
func (q *inquiry) logOf(commit string) loggedCommit {
	commits := q.log("--no-walk", commit, "--")
	if len(commits) == 0 {
		return loggedCommit{}
	}
	return commits[0]
}

// namingRoundOf returns the options with which git log and git rev-list take only the commits that name a round of the task.
func namingRoundOf(task workflow.TaskRef) []string {
	return []string{"--basic-regexp", "--grep", fmt.Sprintf("^%s: %s ", roundTrailer, task)}
}

// taskLog returns the commits that name a round of the task, and that tip contains and since does not.
func (q *inquiry) taskLog(task workflow.TaskRef, tip, since string) []loggedCommit {
	if tip == since {
		return nil
	}
	return q.log(append(namingRoundOf(task), tip, "^"+since, "--")...)
}

// mentions reports whether the message of a commit that tip contains and since does not has this trailer.
func (q *inquiry) mentions(tip, since, key, value string) bool {
	return q.run("rev-list", "--max-count=1", "--fixed-strings", "--grep", key+": "+value, tip, "^"+since, "--") != ""
}

// holds reports whether tip has the work of commit: the commit itself, a rewritten copy of it, or all its changes.
func (q *inquiry) holds(tip, commit string) bool {
	if q.contains(tip, commit) || q.mentions(tip, commit, buildsOnTrailer, commit) || q.hasCopy(tip, commit) {
		return true
	}
	return answer(q, func() (bool, error) { return q.repo.HasChangesOf(tip, commit) })
}

// hasCopy reports whether tip contains a copy of commit: one that says so, or one whose message was taken from that of a runner's commit.
func (q *inquiry) hasCopy(tip, commit string) bool {
	original := q.logOf(commit)
	args := []string{"rev-list", "--max-count=1", "--fixed-strings", "--grep", copyOfTrailer + ": " + cmp.Or(original.id, commit)}
	switch {
	case !original.intact:
	case original.checksum == "":
		args = append(args, "--grep", roundTrailer+": "+original.round)
	default:
		args = append(args, "--grep", checksumTrailer+": "+original.checksum)
	}
	return q.run(append(args, tip, "^"+commit, "--")...) != ""
}
