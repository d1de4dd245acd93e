package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"net/url"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/workflow"
)

// Projects lists projects.
func (c *Client) Projects(ctx context.Context, args workflow.ListProjectsArgs) (workflow.ProjectsResult, error) {
	return call[workflow.ProjectsResult](ctx, c, idempotent, http.MethodGet, "/projects", &args)
}

// CreateProject creates a project.
func (c *Client) CreateProject(ctx context.Context, args workflow.CreateProjectArgs) (workflow.ProjectResult, error) {
	return call[workflow.ProjectResult](ctx, c, notIdempotent, http.MethodPost, "/projects", &args)
}

// Project reads a project.
func (c *Client) Project(ctx context.Context, args workflow.GetProjectArgs) (workflow.ProjectResult, error) {
	return call[workflow.ProjectResult](ctx, c, idempotent, http.MethodGet, projectPath(args.InProject), &args)
}

// BriefProject reads a project without what has to be summed from its usage.
func (c *Client) BriefProject(ctx context.Context, slug string) (workflow.ProjectResult, error) {
	return c.Project(ctx, workflow.GetProjectArgs{InProject: workflow.InProject{Project: slug}, Brief: true})
}

// UpdateProject changes a project.
func (c *Client) UpdateProject(ctx context.Context, args workflow.UpdateProjectArgs) (workflow.ProjectResult, error) {
	return call[workflow.ProjectResult](ctx, c, args.Version == nil, http.MethodPatch, projectPath(args.InProject), &args)
}

// ProjectHistory reads a page of a project's changes.
func (c *Client) ProjectHistory(ctx context.Context, args workflow.ProjectHistoryArgs) (workflow.ProjectHistoryResult, error) {
	return call[workflow.ProjectHistoryResult](ctx, c, idempotent, http.MethodGet, projectPath(args.InProject)+"/history", &args)
}

// DeleteProject deletes an archived project.
func (c *Client) DeleteProject(ctx context.Context, args workflow.DeleteProjectArgs) (workflow.ProjectResult, error) {
	return call[workflow.ProjectResult](ctx, c, notIdempotent, http.MethodDelete, projectPath(args.InProject), &args)
}

// Tasks lists tasks.
func (c *Client) Tasks(ctx context.Context, args workflow.ListTasksArgs) (workflow.TasksResult, error) {
	return call[workflow.TasksResult](ctx, c, idempotent, http.MethodGet, "/tasks", &args)
}

// CreateTask creates a task.
func (c *Client) CreateTask(ctx context.Context, args workflow.CreateTaskArgs) (workflow.TaskResult, error) {
	args.RequestID = cmp.Or(args.RequestID, rand.Text())
	return call[workflow.TaskResult](ctx, c, idempotent, http.MethodPost, "/tasks", &args)
}

// CreateTasks creates several tasks, either all or none.
func (c *Client) CreateTasks(ctx context.Context, args workflow.CreateTasksArgs) (workflow.CreateTasksResult, error) {
	args.RequestID = cmp.Or(args.RequestID, rand.Text())
	return call[workflow.CreateTasksResult](ctx, c, idempotent, http.MethodPost, "/tasks/batch", &args)
}

// Task reads a task.
func (c *Client) Task(ctx context.Context, args workflow.GetTaskArgs) (workflow.TaskResult, error) {
	return call[workflow.TaskResult](ctx, c, idempotent, http.MethodGet, taskPath(args.OnTask, ""), &args)
}

// UpdateTask edits a task.
func (c *Client) UpdateTask(ctx context.Context, args workflow.UpdateTaskArgs) (workflow.TaskResult, error) {
	return call[workflow.TaskResult](ctx, c, notIdempotent, http.MethodPatch, taskPath(args.OnTask, ""), &args)
}

// ReadyTask puts a draft in the queue.
func (c *Client) ReadyTask(ctx context.Context, args workflow.ReadyTaskArgs) (workflow.TaskResult, error) {
	return call[workflow.TaskResult](ctx, c, notIdempotent, http.MethodPost, taskPath(args.OnTask, "/ready"), &args)
}

// CancelTask cancels a task.
func (c *Client) CancelTask(ctx context.Context, args workflow.CancelTaskArgs) (workflow.TaskResult, error) {
	return call[workflow.TaskResult](ctx, c, idempotent, http.MethodPost, taskPath(args.OnTask, "/cancel"), &args)
}

// FollowUp queues a task that changes the work of one that is done.
func (c *Client) FollowUp(ctx context.Context, args workflow.FollowUpArgs) (workflow.TaskResult, error) {
	args.RequestID = cmp.Or(args.RequestID, rand.Text())
	return call[workflow.TaskResult](ctx, c, idempotent, http.MethodPost, taskPath(args.OnTask, "/follow-up"), &args)
}

// Comment adds to a task's journal.
func (c *Client) Comment(ctx context.Context, args workflow.CommentArgs) (workflow.EntryResult, error) {
	args.RequestID = cmp.Or(args.RequestID, rand.Text())
	return call[workflow.EntryResult](ctx, c, idempotent, http.MethodPost, taskPath(args.OnTask, "/comments"), &args)
}

// Journal reads a page of a task's journal.
func (c *Client) Journal(ctx context.Context, args workflow.JournalArgs) (workflow.JournalResult, error) {
	return call[workflow.JournalResult](ctx, c, idempotent, http.MethodGet, taskPath(args.OnTask, "/journal"), &args)
}

// Diff reads one of the diffs of a stage's report.
func (c *Client) Diff(ctx context.Context, args workflow.DiffArgs) (workflow.DiffResult, error) {
	return call[workflow.DiffResult](ctx, c, idempotent, http.MethodGet, taskPath(args.OnTask, "/diff"), &args)
}

// WholeJournal reads all pages of a task's journal.
func (c *Client) WholeJournal(ctx context.Context, task workflow.TaskRef) (entries []workflow.Entry, err error) {
	args := workflow.JournalArgs{OnTask: workflow.OnTask{Task: task}, Paging: workflow.Paging{Limit: workflow.MaxPageRows}}
	for {
		page, err := c.Journal(ctx, args)
		entries = append(entries, page.Entries...)
		if err != nil || page.NextCursor == nil {
			return entries, err
		}
		args.Cursor = *page.NextCursor
	}
}

// Status reads a task's status document.
func (c *Client) Status(ctx context.Context, args workflow.StatusArgs) (workflow.Status, error) {
	return call[workflow.Status](ctx, c, idempotent, http.MethodGet, taskPath(args.OnTask, "/status"), &args)
}

// Queue lists the active stages.
func (c *Client) Queue(ctx context.Context, args workflow.QueueArgs) (workflow.QueueResult, error) {
	return call[workflow.QueueResult](ctx, c, idempotent, http.MethodGet, "/queue", &args)
}

// Claim claims the next stage.
func (c *Client) Claim(ctx context.Context, args workflow.ClaimArgs) (workflow.ClaimResult, error) {
	args.RequestID = cmp.Or(args.RequestID, rand.Text())
	return call[workflow.ClaimResult](ctx, c, idempotent, http.MethodPost, "/claims", &args)
}

// NextReview reserves the next review.
func (c *Client) NextReview(ctx context.Context, args workflow.ReviewArgs) (workflow.ReviewResult, error) {
	args.RequestID = cmp.Or(args.RequestID, rand.Text())
	return call[workflow.ReviewResult](ctx, c, idempotent, http.MethodPost, "/reviews", &args)
}

// Heartbeat renews a claim.
func (c *Client) Heartbeat(ctx context.Context, args workflow.HeartbeatArgs) (workflow.HeartbeatResult, error) {
	return call[workflow.HeartbeatResult](ctx, c, idempotent, http.MethodPost, stagePath(args.OnStage, "heartbeat"), &args)
}

// Report hands in a stage.
func (c *Client) Report(ctx context.Context, args workflow.DetailedReportArgs) (workflow.StageResult, error) {
	args = args.Packed()
	return call[workflow.StageResult](ctx, c, idempotent, http.MethodPost, stagePath(args.OnStage, "report"), &args)
}

// Block asks a person a question.
func (c *Client) Block(ctx context.Context, args workflow.BlockArgs) (workflow.StageResult, error) {
	return call[workflow.StageResult](ctx, c, idempotent, http.MethodPost, stagePath(args.OnStage, "block"), &args)
}

// BaseFails ends a claim or a review with a wait for the base.
func (c *Client) BaseFails(ctx context.Context, args workflow.BaseFailsArgs) (workflow.StageResult, error) {
	return call[workflow.StageResult](ctx, c, idempotent, http.MethodPost, stagePath(args.OnStage, "base-fails"), &args)
}

// BaseMoved says where the base of a waiting stage is now.
func (c *Client) BaseMoved(ctx context.Context, args workflow.BaseMovedArgs) (workflow.StageResult, error) {
	return call[workflow.StageResult](ctx, c, idempotent, http.MethodPost, stagePath(args.OnStage, "base-moved"), &args)
}

// Retry ends a wait for the base. With remarks it is not idempotent, since a repeat could hand over a later failure.
func (c *Client) Retry(ctx context.Context, args workflow.RetryArgs) (workflow.StageResult, error) {
	return call[workflow.StageResult](ctx, c, args.Remarks == "", http.MethodPost, stagePath(args.OnStage, "retry"), &args)
}

// Unblock answers a question.
func (c *Client) Unblock(ctx context.Context, args workflow.UnblockArgs) (workflow.StageResult, error) {
	return call[workflow.StageResult](ctx, c, args.Question != 0, http.MethodPost, stagePath(args.OnStage, "unblock"), &args)
}

// Release ends a claim with no result. It counts as idempotent only if it names the claim, since a retry could otherwise end
// the next one.
func (c *Client) Release(ctx context.Context, args workflow.ReleaseArgs) (workflow.StageResult, error) {
	namesClaim := idempotency(args.Claim != "" || args.ClaimedAt != "")
	return call[workflow.StageResult](ctx, c, namesClaim, http.MethodPost, stagePath(args.OnStage, "release"), &args)
}

// Accept accepts an attempt.
func (c *Client) Accept(ctx context.Context, args workflow.AcceptArgs) (workflow.StageResult, error) {
	return call[workflow.StageResult](ctx, c, idempotent, http.MethodPost, stagePath(args.OnStage, "accept"), &args)
}

// Rework sends an attempt back.
func (c *Client) Rework(ctx context.Context, args workflow.ReworkArgs) (workflow.StageResult, error) {
	return call[workflow.StageResult](ctx, c, idempotent, http.MethodPost, stagePath(args.OnStage, "rework"), &args)
}

// CancelStage skips a stage.
func (c *Client) CancelStage(ctx context.Context, args workflow.CancelStageArgs) (workflow.StageResult, error) {
	return call[workflow.StageResult](ctx, c, idempotent, http.MethodPost, stagePath(args.OnStage, "cancel"), &args)
}

// Rollback reopens an accepted stage.
func (c *Client) Rollback(ctx context.Context, args workflow.RollbackArgs) (workflow.StageResult, error) {
	return call[workflow.StageResult](ctx, c, args.Attempt != 0, http.MethodPost, stagePath(args.OnStage, "rollback"), &args)
}

// Land records a step of a landing.
func (c *Client) Land(ctx context.Context, args workflow.LandingArgs) (workflow.StageResult, error) {
	return call[workflow.StageResult](ctx, c, idempotent, http.MethodPost, stagePath(args.OnStage, "landing"), &args)
}

// AllLandings reads the landings that runners have to watch, in one project or, for "", in all.
func (c *Client) AllLandings(ctx context.Context, project string) ([]workflow.WatchedLanding, error) {
	return allWatched(ctx, c, "/landings", project, func(page workflow.LandingsResult) ([]workflow.WatchedLanding, *string) {
		return page.Landings, page.NextCursor
	})
}

// AllBaseWaits reads the stages that wait for their base, in one project or, for "", in all.
func (c *Client) AllBaseWaits(ctx context.Context, project string) ([]workflow.WaitingStage, error) {
	return allWatched(ctx, c, "/base-waits", project, func(page workflow.BaseWaitsResult) ([]workflow.WaitingStage, *string) {
		return page.Stages, page.NextCursor
	})
}

// allWatched reads all pages of a list that runners watch. split returns a page's items and its next cursor.
func allWatched[Page, Item any](ctx context.Context, c *Client, path, project string, split func(Page) ([]Item, *string)) ([]Item, error) {
	args := workflow.WatchArgs{Project: project, Paging: workflow.Paging{Limit: workflow.MaxPageRows}}
	var all []Item
	for {
		page, err := call[Page](ctx, c, idempotent, http.MethodGet, path, &args)
		items, next := split(page)
		all = append(all, items...)
		if err != nil || next == nil {
			return all, err
		}
		args.Cursor = *next
	}
}

// Me returns who the client's credential is, and what it may do.
func (c *Client) Me(ctx context.Context, args access.MeArgs) (access.Me, error) {
	return call[access.Me](ctx, c, idempotent, http.MethodGet, "/me", &args)
}

// CreateKey creates a key and returns its secret. It needs an admin.
func (c *Client) CreateKey(ctx context.Context, args account.CreateKeyArgs) (account.KeyResult, error) {
	return call[account.KeyResult](ctx, c, notIdempotent, http.MethodPost, "/keys", &args)
}

// Keys lists the keys, without their secrets. It needs an admin.
func (c *Client) Keys(ctx context.Context, args account.ListKeysArgs) (account.KeysResult, error) {
	return call[account.KeysResult](ctx, c, idempotent, http.MethodGet, "/keys", &args)
}

// RevokeKey revokes a key and releases its claims. It needs an admin.
func (c *Client) RevokeKey(ctx context.Context, args account.RevokeKeyArgs) (account.KeyResult, error) {
	return call[account.KeyResult](ctx, c, notIdempotent, http.MethodDelete, "/keys/"+url.PathEscape(args.Key), &args)
}

func projectPath(in workflow.InProject) string { return "/projects/" + url.PathEscape(in.Project) }

func taskPath(on workflow.OnTask, rest string) string {
	return "/tasks/" + url.PathEscape(string(on.Task)) + rest
}

func stagePath(on workflow.OnStage, move string) string {
	return "/stages/" + url.PathEscape(string(on.Stage)) + "/" + move
}
