package runner

import (
	"cmp"
	"context"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/workflow"
)

// workRequest describes the stage to git: what it builds on, and which of the commits on the task's branch still count.
// The checkpoint of a land stage is its approved commit.
func (g *stageGit) workRequest(ctx context.Context, repo *git.Repo, history stageHistory) (git.WorkRequest, error) {
	pack := g.claim.pack
	base, err := g.baseBranch(repo)
	if err != nil {
		return git.WorkRequest{}, err
	}
	request := git.WorkRequest{
		StartPoint:    git.StartPoint{Task: pack.Task.Ref, Base: base},
		Round:         history.round,
		Withdrawn:     history.withdrawn,
		ReportedBases: history.bases,
		KeepsHistory:  landsWithHistory(pack),
		Choices:       history.choices,
		Shared:        g.machine.Config.Push,
		Lands:         g.claim.willLand(),
	}
	reported := cmp.Or(pack.Stage.ResultCommit(), new(workflow.Commit))
	if err := g.fetchMissing(ctx, repo, pack.StartCommit, reported.Head, reported.Start, reported.Base); err != nil {
		return request, err
	}
	if err := repo.Keep(pack.Task.Ref, pack.StartCommit, reported.Head, reported.Start); err != nil {
		return request, blockingError{err}
	}
	if pack.StartCommit != "" {
		request.Checkpoint, err = repo.ResolveCommit(pack.StartCommit)
		if err != nil {
			return request, blockingErrorf("an earlier stage was accepted, but %w", err)
		}
	}
	if pack.Stage.Kind == workflow.LandStage {
		request.Start = request.Checkpoint
		return request, nil
	}

	// A report whose commit is not in this repository is redone from the start.
	request.Reported, err = commitIfPresent(repo, reported.Head)
	if err != nil {
		return request, err
	}
	if request.Reported != "" {
		request.Start, err = commitIfPresent(repo, reported.Start)
		if err != nil {
			return request, err
		}
	}
	if request.Checkpoint == "" {
		request.Dependencies, err = g.dependencyCommits(ctx, repo, request)
	}
	return request, err
}

// landsWithHistory reports whether the task's own commits may reach the base. Whoever merges a pull request chooses how.
func landsWithHistory(pack *workflow.Package) bool {
	mode := pack.Project.Policy.Landing
	method := pack.Project.Policy.LandingMethod
	if pack.Landing != nil {
		mode = pack.Landing.Mode
		method = pack.Landing.Method
	}
	return mode == workflow.LandByPullRequest || mode == workflow.LandByMerge && method == workflow.MergeCommit
}

// commitIfPresent returns the full ID of a commit, or "" if the repository lacks it.
func commitIfPresent(repo *git.Repo, commit string) (string, error) {
	id, err := repo.ResolveCommit(commit)
	if wraps[git.MissingCommitError](err) {
		return "", nil
	}
	return id, blockOn(err)
}
