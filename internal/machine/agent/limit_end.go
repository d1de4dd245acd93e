package agent

import (
	"regexp"
	"strings"
	"time"
)

// This file reads when a provider's limit ends. Each function returns the zero time if it is not told.

// longestLimit is longer than any plan's period. An end that is further away is taken for a mistake.
const longestLimit = 32 * 24 * time.Hour

var (
	// endsAt matches Codex's words, which give the local time, and the date unless that is today's.
	endsAt = regexp.MustCompile(`(?i)try again at (?:([a-z]{3} \d{1,2})(?:st|nd|rd|th), (\d{4}) )?(\d{1,2}:\d\d [AP]M)`)
	// endsIn matches the words of OpenAI's and Gemini's APIs, such as "Please try again in 6m0s".
	endsIn = regexp.MustCompile(`(?i)(?:try again|retry) in ((?:[\d.]+(?:ms|h|m|s))+)\b`)
)

func endInWords(message string, now time.Time) time.Time {
	if match := endsIn.FindStringSubmatch(message); match != nil {
		if wait, err := time.ParseDuration(match[1]); err == nil {
			return now.Add(wait)
		}
	}
	match := endsAt.FindStringSubmatch(message)
	if match == nil {
		return time.Time{}
	}
	day := now.Format("Jan 2 2006")
	if match[1] != "" {
		day = match[1] + " " + match[2]
	}
	end, err := time.ParseInLocation("Jan 2 2006 3:04 PM", day+" "+strings.ToUpper(match[3]), now.Location())
	if err != nil {
		return time.Time{}
	}
	// The seconds were cut off.
	return end.Add(time.Minute)
}

// claudeLimit is the rate_limit_info of Claude Code's rate_limit_event, which also comes while all is well.
type claudeLimit struct {
	Status         string
	ResetsAt       float64
	IsUsingOverage bool
}

func (l claudeLimit) end() time.Time {
	if l.Status != "rejected" || l.IsUsingOverage || l.ResetsAt <= 0 {
		return time.Time{}
	}
	return time.Unix(int64(l.ResetsAt), 0)
}

// limitEnd returns when the limit behind an error ends, if that is to come and can be believed.
func (e providerError) limitEnd(now time.Time) time.Time {
	for _, end := range []time.Time{e.Until, endInWords(e.Message, now)} {
		if end.After(now) && end.Sub(now) < longestLimit {
			return end
		}
	}
	return time.Time{}
}
