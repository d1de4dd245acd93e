package demo

import (
	"context"
	"encoding/json"
	"fmt"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/workflow"
)

// agent is a scripted worker or reviewer. It has a key of its own, and connects as any MCP client does.
type agent struct {
	demo
	name string
	mcp  *mcpclient.Client
}

// runAgent creates a key with this scope, connects with it, and repeats step until ctx ends.
// A step that fails is only printed, since the user may have caused it, for example by cancelling the task.
func (d demo) runAgent(ctx context.Context, name string, scope workflow.Scope, step func(*agent, context.Context) error) error {
	key, err := d.Auth.CreateKey(ctx, workflow.Host(), &account.CreateKeyArgs{Name: name, Scopes: []workflow.Scope{scope}})
	if err != nil {
		return err
	}
	connection, err := mcpclient.NewStreamableHttpClient(d.URL+"/mcp", transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + key.Secret}))
	if err != nil {
		return err
	}
	defer connection.Close()
	if _, err := connection.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: name, Version: "1"}}}); err != nil {
		return err
	}
	for a := (&agent{d, name, connection}); pause(ctx); {
		if err := step(a, ctx); err != nil && ctx.Err() == nil {
			d.Say("%s: %v", name, err)
		}
	}
	return nil
}

// call calls an MCP tool and decodes its structured result.
func (a *agent) call(ctx context.Context, tool string, args, result any) error {
	reply, err := a.mcp.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}})
	if err != nil {
		return err
	}
	if reply.IsError {
		return fmt.Errorf("%s was refused: %s", tool, mcp.GetTextFromContent(reply.Content[0]))
	}
	structured, _ := json.Marshal(reply.StructuredContent)
	return json.Unmarshal(structured, result)
}

// work claims a stage and reports on it. On stage 2 it first asks a question.
func (a *agent) work(ctx context.Context) error {
	claim := workflow.ClaimArgs{NextArgs: workflow.NextArgs{WaitSeconds: workflow.MaxWaitSeconds}}
	claim.Agent = a.name
	var taken workflow.ClaimResult
	if err := a.call(ctx, "tasks_claim_next", claim, &taken); err != nil || taken.Claimed == nil {
		return err
	}
	stage := taken.Claimed.Stage
	a.Say("%s claims stage %d, %q, attempt %d", a.name, stage.Position, stage.Title, stage.Attempt)
	pause(ctx)
	underClaim := workflow.UnderClaim{OnStage: workflow.OnStage{Stage: stage.ID}, Claim: taken.Claimed.Claim}
	if stage.Position == 2 && len(stage.Questions) == 0 {
		question := workflow.BlockArgs{UnderClaim: underClaim, NeedsWork: claim.NeedsWork, Question: "Who should see the button?", Options: []string{"Only admins", "All staff"}}
		a.Say("%s asks: %s", a.name, question.Question)
		return a.call(ctx, "tasks_stage_block", question, new(workflow.StageResult))
	}
	a.Say("%s reports", a.name)
	report := workflow.ReportArgs{UnderClaim: underClaim, NeedsWork: claim.NeedsWork, Report: scriptedReport(stage) + "\n\n*Written by a script.*"}
	return a.call(ctx, "tasks_stage_report", report, new(workflow.StageResult))
}

func scriptedReport(stage workflow.PackedStage) string {
	switch {
	case stage.Position == 1 && stage.Attempt == 1:
		return "Added `GET /orders.csv`, which joins each order's fields with commas."
	case stage.Position == 1:
		return "Fields with commas, quotes or line breaks are now quoted, with a test for each."
	case stage.Position == 2:
		return "The list of orders has a **Download CSV** button. Who sees it: " + stage.Questions[0].Answer + "."
	case stage.Attempt == 1:
		return "The note:\n\n> You no longer need to copy orders by hand. Open **Orders**, choose the month, and press **Download CSV**."
	default:
		return "A real agent would start afresh here, with your remarks:\n\n" + stage.ReworkRemarks
	}
}

// review takes the next review and accepts it, except for the first attempt at stage 1, which it sends back.
func (a *agent) review(ctx context.Context) error {
	next := workflow.ReviewArgs{NextArgs: workflow.NextArgs{WaitSeconds: workflow.MaxWaitSeconds}}
	next.Agent = a.name
	var taken workflow.ReviewResult
	if err := a.call(ctx, "tasks_review_next", next, &taken); err != nil || taken.Review == nil {
		return err
	}
	stage := taken.Review.Stage
	pause(ctx)
	verdict := workflow.Verdict{OnStage: workflow.OnStage{Stage: stage.ID}, Attempt: stage.Attempt, NeedsReview: next.NeedsReview}
	if stage.Position == 1 && stage.Attempt == 1 {
		const remarks = "A name with a comma splits into two columns."
		a.Say("%s sends it back: %s", a.name, remarks)
		return a.call(ctx, "tasks_stage_rework", workflow.ReworkArgs{Verdict: verdict, Remarks: remarks}, new(workflow.StageResult))
	}
	a.Say("%s accepts stage %d", a.name, stage.Position)
	return a.call(ctx, "tasks_stage_accept", workflow.AcceptArgs{Verdict: verdict, Note: "Accepted by a script."}, new(workflow.StageResult))
}
