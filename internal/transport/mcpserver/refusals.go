package mcpserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/batonqueue/baton/internal/transport/problem"
	"github.com/batonqueue/baton/internal/workflow"
)

// nextSteps is the advice that follows each kind of refusal. It keeps a model from retrying what cannot work,
// or looking for a way round.
var nextSteps = map[workflow.Reason]string{
	workflow.Unauthenticated: "Stop, and tell your person that you need a new credential.",
	workflow.Forbidden:       "Do not retry; use only the tools that are listed for you, or tell your person what you need.",
	workflow.PersonOnly:      "Leave this to a person and do not look for another way. You can note your view with tasks_comment.",
	workflow.OwnWork:         "Leave it to another reviewer; do not retry under another name.",
	workflow.NotFound:        "Check the name or id: tasks_projects_list, tasks_list and tasks_get show what exists.",
	workflow.WrongState:      "Read the task with tasks_get to see where it stands before you do anything else.",
	workflow.ClaimLost:       "Stop working on this stage, since another agent may have it. Ask for the next one instead.",
	workflow.StaleAttempt:    "Do not resend this verdict with another number. Call tasks_review_next and judge the current report.",
	workflow.ChecksFailed:    `Run them and pass checks: [{"name", "passed", "output"}]. If one fails, call tasks_stage_rework.`,
	workflow.Conflict:        "Read the current state, and send the change again only if it is still wanted.",
	workflow.TooLarge:        "Send less; put long material in a file and say where it is.",
	workflow.Invalid:         "Correct that and call again.",
	workflow.RateLimited:     "Wait a few seconds and send the same call again.",
	workflow.Unavailable:     "Wait a few seconds and send the same call again.",
}

func refusalText(p problem.Problem) string {
	return fmt.Sprintf("%s: %s. %s", p.Reason, p.Detail, cmp.Or(nextSteps[p.Reason], "Try once more, then tell your person."))
}

// refuseBatch answers a JSON-RPC batch, which only revision 2025-03-26 allows, and which mcp-go would call invalid JSON.
func refuseBatch(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusBadRequest)
	_ = json.NewEncoder(w).Encode(mcp.NewJSONRPCError(mcp.NewRequestId(nil), mcp.INVALID_REQUEST,
		"JSON-RPC batches are not supported, and nothing in this one was done; send each message in a request of its own", nil))
}
