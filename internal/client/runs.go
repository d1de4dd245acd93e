package client

import (
	"context"
	"fmt"
	"net/http"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/workflow"
)

// try makes a request once. It is for callers that repeat a call at their own pace, and must not be held up by an outage.
func try[R any](ctx context.Context, c *Client, path string, args access.Request) (result R, err error) {
	err = c.callOnce(ctx, http.MethodPost, path, args, &result)
	return result, err
}

func runPath(on runs.OnRun) string { return fmt.Sprint("/runs/", on.Run) }

// StartRun records a run under a claim. It tries once.
func (c *Client) StartRun(ctx context.Context, args runs.StartRunArgs) (runs.RunResult, error) {
	return try[runs.RunResult](ctx, c, stagePath(args.OnStage, "runs"), &args)
}

// AppendEvents adds a chunk of events to a run. It tries once.
func (c *Client) AppendEvents(ctx context.Context, args runs.AppendEventsArgs) (runs.AppendEventsResult, error) {
	return try[runs.AppendEventsResult](ctx, c, runPath(args.OnRun)+"/events", &args)
}

// FinishRun says how a run ended. It tries once.
func (c *Client) FinishRun(ctx context.Context, args runs.FinishRunArgs) (runs.RunResult, error) {
	return try[runs.RunResult](ctx, c, runPath(args.OnRun)+"/finish", &args)
}

// AnnounceRunner says that a runner plays a role. It tries once.
func (c *Client) AnnounceRunner(ctx context.Context, args runs.AnnounceRunnerArgs) (runs.AnnounceRunnerResult, error) {
	return try[runs.AnnounceRunnerResult](ctx, c, "/runners", &args)
}

// CheckIn tells of a runner's machine, and takes its orders. It tries once.
func (c *Client) CheckIn(ctx context.Context, args runs.CheckInArgs) (runs.CheckInResult, error) {
	return try[runs.CheckInResult](ctx, c, "/runners/check-ins", &args)
}

// Order asks something of a runner.
func (c *Client) Order(ctx context.Context, args runs.OrderArgs) (runs.OrderResult, error) {
	return call[runs.OrderResult](ctx, c, idempotent, http.MethodPost, "/runners/orders", &args)
}

// Pause pauses all projects, or resumes those that were paused so.
func (c *Client) Pause(ctx context.Context, args workflow.PauseArgs) (workflow.PauseResult, error) {
	return call[workflow.PauseResult](ctx, c, idempotent, http.MethodPost, "/pause", &args)
}

// Runners lists runners.
func (c *Client) Runners(ctx context.Context, args runs.RunnersArgs) (runs.RunnersResult, error) {
	return call[runs.RunnersResult](ctx, c, idempotent, http.MethodGet, "/runners", &args)
}

// RunsAfter reads every run of a task whose id is above afterID, oldest first.
func (c *Client) RunsAfter(ctx context.Context, task workflow.TaskRef, afterID int64) (all runs.RunsResult, err error) {
	args := runs.RunsArgs{OnTask: workflow.OnTask{Task: task}, After: afterID}
	for {
		page, err := call[runs.RunsResult](ctx, c, idempotent, http.MethodGet, taskPath(args.OnTask, "/runs"), &args)
		all.Runs = append(all.Runs, page.Runs...)
		all.TaskStatus = page.TaskStatus
		if err != nil || page.NextCursor == nil {
			return all, err
		}
		args.Cursor = *page.NextCursor
	}
}

// Run reads a run with its prompt.
func (c *Client) Run(ctx context.Context, args runs.GetRunArgs) (runs.RunResult, error) {
	return call[runs.RunResult](ctx, c, idempotent, http.MethodGet, runPath(args.OnRun), &args)
}

// RunEvents reads a page of a run's events.
func (c *Client) RunEvents(ctx context.Context, args runs.RunEventsArgs) (runs.RunEventsResult, error) {
	return call[runs.RunEventsResult](ctx, c, idempotent, http.MethodGet, runPath(args.OnRun)+"/events", &args)
}

// Redirect stops a stage's holder, and tells the next one what to do instead.
func (c *Client) Redirect(ctx context.Context, args workflow.RedirectArgs) (workflow.StageResult, error) {
	return call[workflow.StageResult](ctx, c, args.ClaimedAt != "", http.MethodPost, stagePath(args.OnStage, "redirect"), &args)
}
