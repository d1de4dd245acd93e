package runner

import (
	"context"
	"slices"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/workflow"
)

// othersWork returns every known commit of the task's dependencies. It includes those that are in the base today, since a stage may
// have merged them before they got there.
func (g *stageGit) othersWork(request git.WorkRequest) (commits []string) {
	for _, dependency := range request.Dependencies {
		commits = append(commits, dependency.Commit)
	}
	for _, result := range g.claim.pack.Dependencies {
		if result.Commit != nil {
			commits = append(commits, result.Commit.Head)
		}
	}
	return commits
}

// dependencyCommits returns the commits of the tasks that this one builds on.
func (g *stageGit) dependencyCommits(ctx context.Context, repo *git.Repo, request git.WorkRequest) ([]git.Dependency, error) {
	direct := g.claim.pack.Dependencies
	if len(direct) == 0 {
		return nil, nil
	}
	base, err := repo.StartingBase(request)
	if err != nil {
		return nil, blockingError{err}
	}
	search := &dependencySearch{git: g, repo: repo, request: request, base: base, seen: map[workflow.TaskRef]bool{}}
	for _, result := range direct {
		if err := search.visit(ctx, result, true); err != nil {
			return nil, err
		}
	}
	return search.found, nil
}

// dependencySearch collects the commits of a task's dependencies.
type dependencySearch struct {
	git     *stageGit
	repo    *git.Repo
	request git.WorkRequest
	// base is the commit that the task starts from.
	base  string
	seen  map[workflow.TaskRef]bool
	found []git.Dependency
}

// visit adds the commits of a dependency: all if it is wanted, and otherwise those that the base has. It goes on to the dependency's own
// dependencies unless the base has its work: they stand in for one that has no commit here, and the base may have some of them.
func (s *dependencySearch) visit(ctx context.Context, result workflow.DependencyResult, wanted bool) error {
	task := string(result.Ref)
	isFound := slices.ContainsFunc(s.found, func(found git.Dependency) bool { return found.Task == task })
	if isFound || s.seen[result.Ref] && !wanted {
		return nil
	}
	s.seen[result.Ref] = true
	commits, err := s.commitsOf(ctx, result, wanted)
	if err != nil {
		return err
	}
	allInBase := len(commits) > 0
	for _, commit := range commits {
		inBase, err := s.repo.Reached(s.base, commit)
		if err != nil {
			return blockingError{err}
		}
		allInBase = allInBase && inBase
		if inBase || wanted {
			s.found = append(s.found, git.Dependency{Task: task, Commit: commit, InBase: inBase, Base: result.Commit.Base})
		}
	}
	if allInBase {
		return nil
	}
	if len(commits) > 0 {
		// Work that contains the base has already met whatever the base has of its dependencies. So a long chain is not walked again.
		isUpToDate, err := s.repo.Contains(commits[0], s.base)
		if err != nil || isUpToDate {
			return blockOn(err)
		}
	}
	indirect, err := s.git.dependenciesOf(ctx, result.Ref)
	if err != nil {
		return err
	}
	for _, next := range indirect {
		if err := s.visit(ctx, next, wanted && len(commits) == 0); err != nil {
			return err
		}
	}
	return nil
}

// commitsOf returns a dependency's accepted commit, if this repository has it. If the commit is wanted, what people have put
// on the dependency's branch since follows it, or replaces it if they rewrote it.
func (s *dependencySearch) commitsOf(ctx context.Context, result workflow.DependencyResult, wanted bool) ([]string, error) {
	if result.Commit == nil {
		return nil, nil
	}
	project, _ := result.Ref.Split()
	sameProject := project == s.git.claim.pack.Project.Slug
	if sameProject {
		if err := s.git.fetchMissing(ctx, s.repo, result.Commit.Head); err != nil {
			return nil, err
		}
	}
	head, err := s.repo.ResolveCommit(result.Commit.Head)
	isNeeded := sameProject && wanted
	switch {
	case wraps[git.MissingCommitError](err) && !isNeeded:
		return nil, nil
	case wraps[git.MissingCommitError](err) && result.Landed:
		const advice = "Put it there, or take the dependency off this task"
		return nil, blockingErrorf("this task builds on %s, which landed as %.12s, but %s does not have that commit. %s",
			result.Ref, result.Commit.Head, s.request.Base, advice)
	case err != nil:
		return nil, blockingErrorf("this task builds on %s, but %w", result.Ref, err)
	case result.Landed || !wanted:
		return []string{head}, nil
	}

	tip, toMerge, err := s.repo.ResumeCommits(git.WorkRequest{
		StartPoint: git.StartPoint{Task: result.Ref, Base: s.request.Base, Checkpoint: head},
		Shared:     s.request.Shared,
		Choices:    s.request.Choices,
	})
	if err != nil {
		return nil, blockingError{err}
	}
	continues, err := s.repo.Contains(tip, head)
	if err != nil {
		return nil, blockingError{err}
	}
	if continues && tip != head {
		return append([]string{head, tip}, toMerge...), nil
	}
	return append([]string{tip}, toMerge...), nil
}

// dependenciesOf reads the results of the tasks that a task directly depends on.
func (g *stageGit) dependenciesOf(ctx context.Context, ref workflow.TaskRef) (results []workflow.DependencyResult, err error) {
	task, err := g.claim.readTask(ctx, ref)
	if err != nil {
		return nil, err
	}
	for _, ref := range task.DependsOn {
		dependency, err := g.claim.readTask(ctx, ref)
		if err != nil {
			return nil, err
		}
		results = append(results, dependency.Result())
	}
	return results, nil
}
