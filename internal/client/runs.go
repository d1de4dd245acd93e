package client

import (
	"context"
	"fmt"
	"net/http"

	"github.com/batonqueue/baton/internal/workflow"
)

// try makes a request once. It is for callers that repeat a call at their own pace, and must not be held up by an outage.
func try[R any](ctx context.Context, c *Client, path string, args workflow.Request) (result R, err error) {
	err = c.callOnce(ctx, http.MethodPost, path, args, &result)
	return result, err
}

func runPath(on workflow.OnRun) string { return fmt.Sprint("/runs/", on.Run) }

// StartRun records a run under a claim. It tries once.
func (c *Client) StartRun(ctx context.Context, args workflow.StartRunArgs) (workflow.RunResult, error) {
	return try[workflow.RunResult](ctx, c, fmt.Sprintf("/stages/%d/runs", args.Stage), &args)
}

// AppendEvents adds a chunk of events to a run. It tries once.
func (c *Client) AppendEvents(ctx context.Context, args workflow.AppendEventsArgs) (workflow.AppendEventsResult, error) {
	return try[workflow.AppendEventsResult](ctx, c, runPath(args.OnRun)+"/events", &args)
}

// FinishRun says how a run ended. It tries once.
func (c *Client) FinishRun(ctx context.Context, args workflow.FinishRunArgs) (workflow.RunResult, error) {
	return try[workflow.RunResult](ctx, c, runPath(args.OnRun)+"/finish", &args)
}

// AnnounceRunner says that a runner plays a role. It tries once.
func (c *Client) AnnounceRunner(ctx context.Context, args workflow.AnnounceRunnerArgs) (workflow.AnnounceRunnerResult, error) {
	return try[workflow.AnnounceRunnerResult](ctx, c, "/runners", &args)
}

// Runners lists runners.
func (c *Client) Runners(ctx context.Context, args workflow.RunnersArgs) (workflow.RunnersResult, error) {
	return call[workflow.RunnersResult](ctx, c, idempotent, http.MethodGet, "/runners", &args)
}

// RunsAfter reads every run of a task whose id is above afterID, oldest first.
func (c *Client) RunsAfter(ctx context.Context, task workflow.TaskRef, afterID int64) (all workflow.RunsResult, err error) {
	args := workflow.RunsArgs{OnTask: workflow.OnTask{Task: task}, After: afterID}
	for {
		page, err := call[workflow.RunsResult](ctx, c, idempotent, http.MethodGet, taskPath(args.OnTask, "/runs"), &args)
		if all.Runs, all.TaskStatus = append(all.Runs, page.Runs...), page.TaskStatus; err != nil || page.NextCursor == nil {
			return all, err
		}
		args.Cursor = *page.NextCursor
	}
}

// Run reads a run with its prompt.
func (c *Client) Run(ctx context.Context, args workflow.GetRunArgs) (workflow.RunResult, error) {
	return call[workflow.RunResult](ctx, c, idempotent, http.MethodGet, runPath(args.OnRun), &args)
}

// RunEvents reads a page of a run's events.
func (c *Client) RunEvents(ctx context.Context, args workflow.RunEventsArgs) (workflow.RunEventsResult, error) {
	return call[workflow.RunEventsResult](ctx, c, idempotent, http.MethodGet, runPath(args.OnRun)+"/events", &args)
}

// Redirect stops a stage's holder, and tells the next one what to do instead.
func (c *Client) Redirect(ctx context.Context, args workflow.RedirectArgs) (workflow.StageResult, error) {
	return call[workflow.StageResult](ctx, c, args.ClaimedAt != "", http.MethodPost, fmt.Sprintf("/stages/%d/redirect", args.Stage), &args)
}
