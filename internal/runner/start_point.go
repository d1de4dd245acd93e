package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/batonqueue/baton/internal/runner/workspace"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// openRepository opens the project's, with all that other machines have pushed.
func (j *stageJob) openRepository(ctx context.Context) (*workspace.Repo, error) {
	repo, err := j.Repository(j.pack.Project)
	if err == nil && j.Config.Push {
		err = retryRemote(ctx, repo.Fetch)
	}
	if err != nil {
		return nil, blockingError{err}
	}
	return repo, nil
}

// retryRemote runs a fetch or a push up to four times in seven seconds, which outlasts a short fault of the git remote.
func retryRemote(ctx context.Context, operation func(context.Context) error) error {
	policy := retry.Policy{Backoff: retry.Backoff{First: time.Second, Longest: 4 * time.Second}, Tries: 4}
	return retry.Do(ctx, policy, func() error { return operation(ctx) })
}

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

// startPoint says what the stage builds on. dependencies are the task's own.
func (j *stageJob) startPoint(ctx context.Context, repo *workspace.Repo, dependencies []*workflow.Task) (start workspace.StartPoint, err error) {
	start.Task, start.Base = j.pack.Task.Ref, j.pack.Task.Branch
	for _, accepted := range slices.Backward(j.pack.Accepted) {
		if commit := workspace.CommitIn(accepted.ResultRef); commit != "" {
			if start.Checkpoint, err = repo.Require(commit); err != nil {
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
		commit, missing := repo.Require(LastCommit(task))
		if missing == nil {
			start.Dependencies = append(start.Dependencies, workspace.Dependency{Task: string(task.Ref), Commit: commit})
			continue
		}
		if LastCommit(task) != "" && task.Project == j.pack.Project.Slug {
			return start, blockingErrorf("this task builds on %s, but %w", task.Ref, missing)
		}
		// A task with no work in this repository passes on that of its own dependencies.
		indirect, err := j.dependencies(ctx, task)
		if err != nil {
			return start, err
		}
		queue = append(queue, indirect...)
	}
	return start, nil
}

// stageHistory is what the journal says of the stage.
type stageHistory struct {
	// round is that of [workspace.WorkRequest].
	round string
	// LastFailure is why the last run failed, if it did.
	LastFailure string
}

func stageHistoryOf(pack *workflow.Package, journal []workflow.Entry) (history stageHistory) {
	roundStart := pack.Task.CreatedAt
	for _, entry := range journal {
		switch {
		case entry.StageID == nil || *entry.StageID != pack.Stage.ID:
		case entry.Kind == workflow.KindRollback:
			roundStart, history.LastFailure = entry.CreatedAt, ""
		case entry.Meta.From == workflow.InProgress && entry.Meta.Failed:
			history.LastFailure = entry.Body
		case entry.Meta.From == workflow.InProgress:
			history.LastFailure = ""
		}
	}
	history.round = fmt.Sprintf("stage %d since %s", pack.Stage.ID, roundStart.UTC().Format(time.RFC3339Nano))
	return history
}
