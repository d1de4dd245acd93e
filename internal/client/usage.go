package client

import (
	"context"
	"net/http"

	"github.com/batonqueue/baton/internal/workflow"
)

// Usage reads what was used in a period.
func (c *Client) Usage(ctx context.Context, args workflow.UsageArgs) (workflow.UsageResult, error) {
	return call[workflow.UsageResult](ctx, c, idempotent, http.MethodGet, "/usage", &args)
}

// Digest reads what has happened in a period.
func (c *Client) Digest(ctx context.Context, args workflow.DigestArgs) (workflow.Digest, error) {
	return call[workflow.Digest](ctx, c, idempotent, http.MethodGet, "/digest", &args)
}
