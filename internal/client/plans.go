package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"

	"github.com/batonqueue/baton/internal/workflow"
)

// CreatePlan creates a draft from a request.
func (c *Client) CreatePlan(ctx context.Context, args workflow.CreatePlanArgs) (workflow.TaskResult, error) {
	args.RequestID = cmp.Or(args.RequestID, rand.Text())
	return call[workflow.TaskResult](ctx, c, idempotent, http.MethodPost, "/plans", &args)
}

// PlanTask offers a draft to planners.
func (c *Client) PlanTask(ctx context.Context, args workflow.PlanTaskArgs) (workflow.TaskResult, error) {
	args.RequestID = cmp.Or(args.RequestID, rand.Text())
	return call[workflow.TaskResult](ctx, c, idempotent, http.MethodPost, taskPath(args.OnTask, "/plan"), &args)
}

// SubmitPlan hands in a planner's plan.
func (c *Client) SubmitPlan(ctx context.Context, args workflow.SubmitPlanArgs) (workflow.TaskResult, error) {
	args.RequestID = cmp.Or(args.RequestID, rand.Text())
	return call[workflow.TaskResult](ctx, c, idempotent, http.MethodPost, taskPath(args.OnTask, "/planned"), &args)
}
