// Package problem converts refusals to and from HTTP problem details (RFC 9457), for the transports and the client.
package problem

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"github.com/batonqueue/baton/internal/workflow"
)

// MediaType is the content type of a [Problem].
const MediaType = "application/problem+json"

// Problem is the body of every refusal.
type Problem struct {
	Type   string          `json:"type"`
	Title  string          `json:"title"`
	Status int             `json:"status"`
	Reason workflow.Reason `json:"reason" doc:"Stable, for programs to branch on"`
	Detail string          `json:"detail"`
	Field  string          `json:"field,omitempty" doc:"The argument at fault, such as stages[1].title"`
}

// internal is the reason given for a fault of the server's own.
const internal workflow.Reason = "internal"

var statuses = map[workflow.Reason]int{
	workflow.Unauthenticated: http.StatusUnauthorized,
	workflow.Forbidden:       http.StatusForbidden,
	workflow.PersonOnly:      http.StatusForbidden,
	workflow.OwnWork:         http.StatusForbidden,
	workflow.NotFound:        http.StatusNotFound,
	workflow.WrongState:      http.StatusConflict,
	workflow.ClaimLost:       http.StatusConflict,
	workflow.StaleAttempt:    http.StatusConflict,
	workflow.ChecksFailed:    http.StatusConflict,
	workflow.Conflict:        http.StatusConflict,
	workflow.TooLarge:        http.StatusRequestEntityTooLarge,
	workflow.Invalid:         http.StatusUnprocessableEntity,
	workflow.RateLimited:     http.StatusTooManyRequests,
	workflow.Unavailable:     http.StatusServiceUnavailable,
	internal:                 http.StatusInternalServerError,
}

// outageLogLimit allows one log line a second about an unavailable database, so that an outage does not flood the log.
var outageLogLimit = rate.Sometimes{Interval: time.Second}

// Of returns the Problem to show the caller for err. An error that is not a refusal becomes "internal".
// The underlying cause is logged, and never shown.
func Of(ctx context.Context, log *slog.Logger, err error) Problem {
	refusal, refused := errors.AsType[*workflow.Refusal](err)
	if !refused {
		refusal = &workflow.Refusal{Reason: internal, Detail: "the server failed; its log says why", Cause: err}
	}
	if refusal.Cause != nil && !errors.Is(refusal.Cause, context.Canceled) {
		logCause := func() { log.ErrorContext(ctx, "a request failed", "error", refusal.Cause) }
		if refusal.Reason == workflow.Unavailable {
			outageLogLimit.Do(logCause)
		} else {
			logCause()
		}
	}
	status := statuses[refusal.Reason]
	return Problem{"about:blank", http.StatusText(status), status, refusal.Reason, refusal.Detail, refusal.Field}
}

// Write answers a request with the [Problem] for err.
func Write(w http.ResponseWriter, r *http.Request, log *slog.Logger, err error) {
	problem := Of(r.Context(), log, err)
	problem.AdviseRetry(w.Header())
	w.Header().Set("Content-Type", MediaType)
	w.WriteHeader(problem.Status)
	_ = json.NewEncoder(w).Encode(problem)
}

// Temporary reports whether the same request may succeed if it is sent again later.
func (p Problem) Temporary() bool {
	return p.Reason == workflow.RateLimited || p.Reason == workflow.Unavailable
}

// AdviseRetry sets Retry-After if the problem is temporary and the header is not set already.
func (p Problem) AdviseRetry(header http.Header) {
	if p.Temporary() && header.Get("Retry-After") == "" {
		header.Set("Retry-After", "1")
	}
}

// Refusal turns the problem back into an error.
func (p Problem) Refusal() *workflow.Refusal {
	return &workflow.Refusal{Reason: p.Reason, Detail: p.Detail, Field: p.Field}
}
