package git

import (
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/batonqueue/baton/internal/support/retry"
)

// callOrigin is [Client.runRemote] for a command that talks to origin. If origin wants a login that git lacks, the repository uses the
// forge's token from then on. After a stall it is twice as patient, since some steps of a large transfer show no progress.
func (r *Repo) callOrigin(ctx context.Context, args ...string) error {
	err := r.runRemote(ctx, args...)
	if outage, ok := errors.AsType[OutageError](err); ok && outage.stalled {
		r.patience = max(r.patience, min(2*r.patience, maxPatience))
	}
	if !hasPrinted(err, loginWanted) || r.forgeToken == nil {
		return err
	}
	site, token, tokenErr := r.forgeToken(r.OriginURL())
	r.forgeToken = nil
	if tokenErr != nil || token == "" {
		return errors.Join(err, tokenErr)
	}
	// Every forge takes a token as the password, under any name.
	r.Client = r.withLogin(login{site: site, user: "x-access-token", password: token})
	return r.callOrigin(ctx, args...)
}

// Fetch updates the remote-tracking branches from origin, which brings in what other machines have pushed.
func (r *Repo) Fetch(ctx context.Context) error {
	err := r.fetchOrigin(ctx, "--prune", "origin", "+refs/heads/*:"+trackingRef("*"), "+"+ownersRefPrefix+"*:"+ownersRefPrefix+"*")
	if err != nil {
		return err
	}
	return r.readBranchNames()
}

// refInUse matches what a fetch says of a ref that another git has moved meanwhile.
var refInUse = regexp.MustCompile(`cannot lock ref|unable to update local ref`)

// fetchOrigin fetches in turn with the repository's other fetches, so that nothing is downloaded twice. It waits only a little for its
// turn, since the one before may hang.
func (r *Repo) fetchOrigin(ctx context.Context, args ...string) error {
	const longestWait = 5 * time.Second
	waitCtx, stopWaiting := context.WithTimeout(ctx, longestWait)
	defer stopWaiting()
	if lock, err := r.waitForLock(waitCtx, filepath.Join(r.checkoutsDir, "fetch")); err == nil {
		defer lock.Close()
	}
	policy := retry.Policy{
		Backoff: retry.Backoff{First: 10 * time.Millisecond, Longest: time.Second},
		Tries:   5,
		If:      func(err error) bool { return hasPrinted(err, refInUse) },
	}
	return retry.Do(ctx, policy, func() error { return r.callOrigin(ctx, fetchArgs(args)...) })
}

// FollowFetch fetches the base if programs have fetched more of it than the repository has, so that what they have merged or rebased
// onto does not count as their own work. Only origin can say what is on the base: a program can give its copy any commit.
func (c *Checkout) FollowFetch(ctx context.Context) error {
	fetched, err := c.readOwnRef(trackingRef(c.Base))
	if err != nil || !isObjectID(fetched) || slices.Contains(c.BasesBefore, fetched) {
		return err
	}
	q := &inquiry{repo: c.repo}
	isKnown := q.anyContains(q.bases(c.Base), fetched)
	if q.err != nil || isKnown {
		return q.err
	}
	return c.repo.fetchOrigin(ctx, "origin", "+"+branchRef(c.Base)+":"+trackingRef(c.Base))
}

// FetchMissing asks origin for those of the commits that the repository lacks, such as one that a forced push took off its branch.
// It fails if origin does not answer, and leaves it to [Client.ResolveCommit] to say that origin lacks one too.
func (r *Repo) FetchMissing(ctx context.Context, commits ...string) error {
	commits = distinct(commits)
	found, err := r.commits(commits...)
	if err != nil {
		return err
	}
	for i, commit := range commits {
		if found[i] != "" {
			continue
		}
		err := r.fetchOrigin(ctx, "--end-of-options", "origin", commit)
		if _, ran := errors.AsType[*Error](err); ran && !IsOutage(err) {
			// Each server has its own words for a commit that it lacks, so the test is whether it answers at all.
			err = r.callOrigin(ctx, "ls-remote", "--quiet", "origin", "HEAD")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (g Client) fetch(ctx context.Context, args ...string) error {
	return g.runRemote(ctx, fetchArgs(args)...)
}

func fetchArgs(args []string) []string {
	return slices.Concat([]string{"fetch", "--progress", "--no-tags", "--no-prune-tags", "--no-write-fetch-head", "--no-recurse-submodules"}, args)
}

// pushToOrigin runs git push with these options and refspecs. It takes no lock, so a push that hangs holds up no other task.
func (r *Repo) pushToOrigin(ctx context.Context, args ...string) error {
	return r.callOrigin(ctx, slices.Concat([]string{"push", "--quiet", "--progress", "--no-follow-tags", "--no-recurse-submodules", "origin"}, args)...)
}

// lease returns the option with which a push changes origin's branch only if it is at expected, or for "" does not exist.
func lease(branch, expected string) string {
	return "--force-with-lease=" + branchRef(branch) + ":" + expected
}

// push sets origin's branch to commit, but only if it is at expected, which is "" for a branch that must not exist yet.
// It does not ask that commit contains expected.
func (r *Repo) push(ctx context.Context, commit, branch, expected string, moreRefspecs ...string) error {
	if err := r.preparePush(ctx, commit); err != nil {
		return err
	}
	return r.pushPrepared(ctx, commit, branch, expected, moreRefspecs...)
}

// preparePush sends the commit's files in Git LFS. If pushing the commit would bring a secret to origin, it sends nothing and returns a [SecretsError].
func (r *Repo) preparePush(ctx context.Context, commit string) error {
	secrets, err := r.unpushedSecrets(r.SecretScope, commit)
	if err != nil {
		return err
	}
	if len(secrets) > 0 {
		return r.secretsError(commit, secrets)
	}
	return r.pushLFSObjects(ctx, commit)
}

// pushPrepared is the part of [Repo.push] that moves the branch.
func (r *Repo) pushPrepared(ctx context.Context, commit, branch, expected string, moreRefspecs ...string) error {
	if err := r.pushToOrigin(ctx, append([]string{lease(branch, expected), commit + ":" + branchRef(branch)}, moreRefspecs...)...); err != nil {
		return err
	}
	// Git notes a push only for the branches that the config fetches. A fetch may have noted a later commit by now.
	noted, err := r.TrackingCommit(branch)
	if err != nil || noted != expected {
		return err
	}
	return r.with("-c", "core.filesRefLockTimeout=5000").do("update-ref", trackingRef(branch), commit)
}

// Push pushes the branch and its abandoned refs to origin. It replaces only what the checkout has seen there: if someone has pushed
// to the branch since, it fails with an [UnfitCommitsError].
func (c *Checkout) Push(ctx context.Context) error {
	abandoned, err := c.repo.abandonedRefspecs(c.Branch)
	if err != nil {
		return err
	}
	pushErr := c.repo.push(ctx, c.Tip, c.Branch, c.pushed, abandoned...)
	if pushErr == nil {
		c.pushed = c.Tip
		return nil
	}
	if IsOutage(pushErr) || c.repo.Fetch(ctx) != nil {
		return pushErr
	}
	now, err := c.repo.TrackingCommit(c.Branch)
	if err != nil || now == c.pushed {
		return errors.Join(pushErr, err)
	}
	q := &inquiry{repo: c.repo}
	losesNothing := now == "" || q.contains(c.Tip, now)
	byHand := !losesNothing && !q.logOf(now).intact
	switch {
	case q.err != nil:
		return errors.Join(pushErr, q.err)
	case byHand:
		return UnfitCommitsError{Branch: c.Branch, Tip: now}
	case losesNothing:
		// The next try may replace it.
		c.pushed = now
	}
	return pushErr
}
