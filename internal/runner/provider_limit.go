package runner

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// This file deals with a provider's limit whose end is known, and is too far away for a job to wait for.

// longLimitError is the error for a stage whose profile, and every fallback of it, is under such a limit.
type longLimitError struct {
	until time.Time
	cause error
}

func (e longLimitError) Error() string {
	return fmt.Sprintf("its provider's limit lasts until %s: %v", formatEnd(e.until), e.cause)
}

func (e longLimitError) Unwrap() error { return e.cause }

// formatEnd names the zone, since the text is also read on other machines.
func formatEnd(end time.Time) string { return end.Format("Mon 2 Jan 15:04 MST") }

// longLimitOn returns a [longLimitError] if neither the profile nor a fallback can run within the time that a job waits, and otherwise nil.
func (r *runner) longLimitOn(role *roleClient, p *profile) error {
	var soonest longLimitError
	for _, candidate := range role.withFallbacks(p) {
		until, cause := candidate.state.outage.nextTry()
		if time.Until(until) <= r.longestOutage() || limitEndOf(cause).IsZero() {
			return nil
		}
		if soonest.cause == nil || until.Before(soonest.until) {
			soonest = longLimitError{until: until, cause: cause}
		}
	}
	if soonest.cause == nil {
		return nil
	}
	return soonest
}

// tellOfLimit has people told that the stage's profile takes no work for a long time. The server sends one notice for many such calls.
func (a *stageAgent) tellOfLimit(ctx context.Context, limit error) {
	if a.runner.attended {
		return
	}
	text := fmt.Sprintf("On %s, %s takes no work for now, since %v", a.machine.Config.RunnerName(), a.wanted.state.title, limit)
	a.claim.tellOfStoppedAgent(ctx, text)
}

// isOutOfUse reports whether a profile is stopped or under a long limit, with all its fallbacks. An idle runner does not wait for it.
func (r *runner) isOutOfUse(role *roleClient, p *profile) bool {
	return role.isLost(p) || r.longLimitOn(role, p) != nil
}

// limitFaults returns the long limits that keep the roles' agents from work, or nil if there is none.
func (r *runner) limitFaults() error {
	var faults []error
	for _, role := range r.roles {
		for _, p := range role.profiles {
			if limit := r.longLimitOn(role, p); limit != nil {
				faults = append(faults, fmt.Errorf("%s takes no work for now, since %w", p.state.title, limit))
			}
		}
	}
	return errors.Join(faults...)
}
