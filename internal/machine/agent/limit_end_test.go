package agent

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/support/process"
)

func TestTheEndOfALimitIsReadFromWordsAndHeaders(t *testing.T) {
	now := time.Date(2027, time.March, 1, 14, 0, 0, 0, time.FixedZone("", 2*60*60))
	for message, wait := range map[string]time.Duration{
		"You've hit your usage limit. Try again at 3:04 PM.":                  65 * time.Minute,
		"Upgrade to Pro, or try again at Mar 3rd, 2027 2:00 PM.":              48*time.Hour + time.Minute,
		"Rate limit reached for requests. Please try again in 6m0s.":          6 * time.Minute,
		"Quota exceeded for metric: generate_content. Please retry in 22.5s.": 22500 * time.Millisecond,
	} {
		assert.Equal(t, wait, providerError{Message: message}.limitEnd(now).Sub(now), message)
	}
	for _, message := range []string{"Try again later.", "Try again at 9:00 AM.", "Try again at Mar 3rd, 2029 2:00 PM.", "retry in 9999999999h"} {
		assert.Zero(t, providerError{Message: message}.limitEnd(now), message)
	}
}

func TestClaudeCodeSaysWhenItsLimitEnds(t *testing.T) {
	end := time.Now().Add(72 * time.Hour).Truncate(time.Second)
	for status, want := range map[string]time.Time{"rejected": end, "allowed_warning": {}} {
		parser := &claudeParser{}
		parser.parseLine(fmt.Sprintf(`{"type": "rate_limit_event", "rate_limit_info": {"status": %q, "resetsAt": %d}}`, status, end.Unix()))
		parser.parseLine(`{"type": "result", "subtype": "success", "is_error": true, "api_error_status": 429, "result": "You've hit your weekly limit"}`)
		_, err := parser.reply(process.Result{})
		outage, ok := errors.AsType[*OutageError](err)
		require.True(t, ok, err)
		assert.Equal(t, want, outage.Until, status)
	}
}
