package agent

import (
	"errors"
	"net/http"
	"regexp"
	"strconv"

	"github.com/batonqueue/baton/internal/workflow"
)

// Outage is a provider that is down or over its limit. Waiting cures it.
type Outage struct{ Cause string }

func (o *Outage) Error() string { return o.Cause }

// SetupError would fail every stage alike until a person mends it, as a wrong key does.
type SetupError struct{ Cause string }

func (e *SetupError) Error() string { return e.Cause }

var (
	statusInText = regexp.MustCompile(`(?i)(?:status|API Error)(?: code)?:? (\d{3})\b`)
	// limitPattern is also tried on what any program prints, which may be about rate limits without having met one.
	limitPattern  = regexp.MustCompile(`(?i)\b(usage|rate|session|weekly)[ _]limit[ _](reached|exceeded|error)\b|\bhit your (\w+ )?limit\b|\b429 too many requests`)
	outagePattern = regexp.MustCompile(`(?i)(usage|rate).limit|overloaded|high demand|at capacity|stream disconnected|error sending request|connection (error|refused|reset|failed)|unable to connect|request timed out|reconnecting`)
	setupPattern  = regexp.MustCompile(`(?i)not logged in|(invalid|incorrect) api key|missing environment variable|credit balance|quota exceeded|insufficient.quota`)
)

// classifyProviderError classes what a provider or its program said. status is 0 when only the text can tell.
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
		return &Outage{text}
	default:
		return errors.New(text)
	}
}
