package runner

import (
	"context"
	"slices"

	"github.com/batonqueue/baton/internal/runner/workspace"
	"github.com/batonqueue/baton/internal/workflow"
)

// dependencies reads the tasks that task directly depends on.
func (j *stageJob) dependencies(ctx context.Context, task *workflow.Task) (tasks []*workflow.Task, err error) {
	for _, ref := range task.DependsOn {
		result, err := callServer(ctx, j, j.role.client.Task, workflow.GetTaskArgs{OnTask: workflow.OnTask{Task: ref}})
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, result.Task)
	}
	return tasks, nil
}

// LastCommit returns the commit of the task's last accepted stage that has one, or "".
func LastCommit(task *workflow.Task) string {
	for _, stage := range slices.Backward(task.Stages) {
		if commit := workspace.CommitIn(stage.ResultRef); commit != "" && stage.Status == workflow.Done {
			return commit
		}
	}
	return ""
}

// startPoint returns what the stage's work builds on: the commit of the last accepted stage that has one, or else the base branch
// and the results of the dependencies. dependencies are the task's direct ones.
func (j *stageJob) startPoint(ctx context.Context, repo *workspace.Repo, dependencies []*workflow.Task) (start workspace.StartPoint, err error) {
	start.Task, start.Base = j.pack.Task.Ref, j.pack.Task.Branch
	for _, accepted := range slices.Backward(j.pack.Accepted) {
		if commit := workspace.CommitIn(accepted.ResultRef); commit != "" {
			if start.Checkpoint, err = repo.ResolveCommit(commit); err != nil {
				return start, blockingErrorf("stage %d was accepted, but %w", accepted.Position, err)
			}
			return start, nil
		}
	}
	queue := slices.Clone(dependencies)
	for seen := map[int64]bool{}; len(queue) > 0; queue = queue[1:] {
		task := queue[0]
		if seen[task.ID] {
			continue
		}
		seen[task.ID] = true
		commit, missing := repo.ResolveCommit(LastCommit(task))
		if missing == nil {
			start.Dependencies = append(start.Dependencies, workspace.Dependency{Task: string(task.Ref), Commit: commit})
			continue
		}
		if LastCommit(task) != "" && task.Project == j.pack.Project.Slug {
			return start, blockingErrorf("this task builds on %s, but %w", task.Ref, missing)
		}
		// This dependency has no commit in this repository, so its own dependencies take its place.
		indirect, err := j.dependencies(ctx, task)
		if err != nil {
			return start, err
		}
		queue = append(queue, indirect...)
	}
	return start, nil
}
