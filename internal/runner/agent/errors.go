package agent

import (
	"errors"
	"net/http"
	"regexp"
	"strconv"

	"github.com/batonqueue/baton/internal/workflow"
)

// OutageError is the error for a provider that is down or over its usage limit. The same request may succeed later.
type OutageError struct{ Cause string }

func (o *OutageError) Error() string { return o.Cause }

// SetupError is the error for a fault in the runner's set-up, such as a wrong key or a missing program. It would fail every stage
// until a person fixes it.
type SetupError struct{ Cause string }

func (e *SetupError) Error() string { return e.Cause }

var (
	statusInText = regexp.MustCompile(`(?i)(?:status|API Error)(?: code)?:? (\d{3})\b`)
	// limitPattern matches the notice of a usage or rate limit. It is narrow because it is also tried on the output of any program,
	// which may mention rate limits without having hit one.
	limitPattern  = regexp.MustCompile(`(?i)\b(usage|rate|session|weekly)[ _]limit[ _](reached|exceeded|error)\b|\bhit your (\w+ )?limit\b|\b429 too many requests`)
	outagePattern = regexp.MustCompile(`(?i)(usage|rate).limit|overloaded|high demand|at capacity|stream disconnected|error sending request|connection (error|refused|reset|failed)|unable to connect|request timed out|reconnecting`)
	setupPattern  = regexp.MustCompile(`(?i)not logged in|(invalid|incorrect) api key|missing environment variable|credit balance|quota exceeded|insufficient.quota`)
)

// classifyProviderError turns an error from a provider or its program into a [SetupError], an [OutageError] or a plain failure.
// status is the HTTP status, or 0 if only the text is known.
func classifyProviderError(status int, text string) error {
	const shownChars = 500
	if match := statusInText.FindStringSubmatch(text); match != nil && status == 0 {
		status, _ = strconv.Atoi(match[1])
	}
	text = workflow.Excerpt(text, shownChars)
	switch {
	case status >= http.StatusUnauthorized && status <= http.StatusNotFound, setupPattern.MatchString(text):
		return &SetupError{text}
	case status == http.StatusTooManyRequests, status == http.StatusRequestTimeout, status >= http.StatusInternalServerError,
		status == 0 && (limitPattern.MatchString(text) || outagePattern.MatchString(text)):
		return &OutageError{text}
	default:
		return errors.New(text)
	}
}
