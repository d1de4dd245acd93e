package runner

import (
	"context"
	"fmt"
	"time"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// stageGit is a claimed stage's side of git: it opens the repository, finds where the stage starts, and pushes its branch.
type stageGit struct {
	machine *machine.Machine
	claim   *claim
	remotes *stageRemotes
}

// openRepository opens the project's repository. With push on, it first fetches what other machines have pushed.
func (g *stageGit) openRepository(ctx context.Context) (*git.Repo, error) {
	return g.open(ctx, g.machine.Config.Push)
}

// openAsItIs is [stageGit.openRepository] with no fetch, for a job whose batch has just made one.
func (g *stageGit) openAsItIs(ctx context.Context) (*git.Repo, error) { return g.open(ctx, false) }

func (g *stageGit) open(ctx context.Context, fetches bool) (*git.Repo, error) {
	repo, err := g.machine.Repository(g.claim.pack.Project)
	if err != nil {
		return nil, blockingError{err}
	}
	if err := g.requireHiddenForgeToken(repo); err != nil {
		return nil, blockingError{err}
	}
	repo.OnWait = func(lockFile string, pid int) { g.announceWait(ctx, lockFile, pid) }
	if fetches {
		if err := g.callOrigin(ctx, repo.Fetch); err != nil {
			return nil, blockingError{err}
		}
	}
	// Reviewers and planners write no branch, and may have no right to push.
	if fetches && g.claim.role.key.Role == config.Worker {
		if err := g.callOrigin(ctx, repo.ReserveBranchNames); err != nil {
			return nil, blockingError{err}
		}
	}
	return repo, g.scopeSecrets(repo)
}

// announceWait says, on the screen and in the stage's progress note, that the job waits for a lock of another runner.
func (g *stageGit) announceWait(ctx context.Context, lockFile string, pid int) {
	holder := "another runner on this state directory"
	if pid != 0 {
		holder += fmt.Sprintf(" (process %d)", pid)
	}
	g.claim.say("waits for %s to let go of %s. If that runner is frozen, resume or end it", holder, lockFile)
	// The next regular heartbeat notices a lost claim.
	_ = g.claim.heartbeat(ctx, fmt.Sprintf("Waits for %s.", holder))
}

// pushBranch keeps the committed work from git gc, and pushes the task's branch if push is on. It first confirms the claim, because
// after a lost claim the branch may belong to another machine.
func (g *stageGit) pushBranch(checkout *git.Checkout) error {
	if err := checkout.KeepTip(); err != nil {
		return blockingError{err}
	}
	if !g.machine.Config.Push {
		return nil
	}
	if err := g.claim.confirm(); err != nil {
		return err
	}
	if err := g.callOrigin(g.claim.graceCtx, checkout.Push); err != nil {
		return blockingErrorf("the work is committed here, but %w", err)
	}
	return nil
}

// callOrigin runs a fetch or a push, and waits for as long as origin is away. It tries any other failure three times in all, since
// git has no words for some faults that pass, such as a ref that someone else is pushing.
func (g *stageGit) callOrigin(ctx context.Context, operation func(context.Context) error) error {
	policy := retry.Policy{
		Backoff: retry.Backoff{First: time.Second, Longest: 2 * time.Second},
		Tries:   3,
		If: func(err error) bool {
			return !git.IsOutage(err) && !wraps[git.UnfitCommitsError](err) && !wraps[git.SecretsError](err)
		},
	}
	return g.remotes.outlast(originRemote, func() error {
		return retry.Do(ctx, policy, func() error { return operation(ctx) })
	})
}

// requireHiddenForgeToken fails if this runner opens the project's pull requests, and its programs would be given the token for that.
func (g *stageGit) requireHiddenForgeToken(repo *git.Repo) error {
	m := g.machine
	if !m.Config.Land || g.claim.pack.Project.Policy.Landing != workflow.LandByPullRequest {
		return nil
	}
	if located, err := m.LocateForge(repo); err == nil {
		return m.Env.RequireHiddenForgeToken(m.Config, located.TokenName(), m.Secrets.Get)
	}
	// With no forge there is no token. The landing says why it has none.
	return nil
}

// baseBranch returns the branch that the task starts from and lands on.
func (g *stageGit) baseBranch(repo *git.Repo) (string, error) {
	branch, err := repo.BaseBranch(g.claim.pack.Task.Branch)
	return branch, blockOn(err)
}

// fetchMissing asks origin, if push is on, for those of the commits that the repository lacks.
func (g *stageGit) fetchMissing(ctx context.Context, repo *git.Repo, commits ...string) error {
	if !g.machine.Config.Push {
		return nil
	}
	return blockOn(g.callOrigin(ctx, func(ctx context.Context) error { return repo.FetchMissing(ctx, commits...) }))
}

// blockOn returns an error of git as a [blockingError], since no agent can mend the repository. It returns nil for nil.
func blockOn(err error) error {
	if err == nil {
		return nil
	}
	return blockingError{err}
}
