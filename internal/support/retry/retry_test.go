package retry_test

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/batonqueue/baton/internal/support/retry"
)

var (
	series  = retry.Backoff{First: time.Second, Longest: 5 * time.Second}
	errAway = errors.New("away")
)

func TestPausesDoubleUpToTheLongest(t *testing.T) {
	for failures, seconds := range map[int]time.Duration{0: 0, 1: 1, 2: 2, 3: 4, 4: 5, 5: 5, 1 << 30: 5} {
		assert.Equal(t, seconds*time.Second, series.After(failures), "after %d failures", failures)
	}
}

// The clock is synctest's, so the times are exact and nothing really waits.
func TestDoStopsWhenThePolicySays(t *testing.T) {
	for name, test := range map[string]struct {
		policy   retry.Policy
		failures int
		// triedAt holds the second of each try.
		triedAt []int
		err     error
	}{
		"at a success":          {retry.Policy{}, 2, []int{0, 1, 3}, nil},
		"when tries run out":    {retry.Policy{Tries: 2}, 9, []int{0, 1}, errAway},
		"at a permanent error":  {retry.Policy{If: func(error) bool { return false }}, 9, []int{0}, errAway},
		"when the context ends": {retry.Policy{}, 9, []int{0, 1, 3, 7, 12}, errAway},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 15*time.Second)
			defer cancel()
			var triedAt []int
			start := time.Now()
			test.policy.Backoff = series
			err := retry.Do(ctx, test.policy, func() error {
				if triedAt = append(triedAt, int(time.Since(start).Seconds())); len(triedAt) > test.failures {
					return nil
				}
				return errAway
			})
			assert.Equal(t, test.err, err, name)
			assert.Equal(t, test.triedAt, triedAt, name)
		})
	}
}

func TestSleepReturnsWhyItsContextEnded(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errAway)
	assert.Equal(t, errAway, retry.Sleep(ctx, time.Hour))
}

func TestRetryAfterHoldsSecondsOrADate(t *testing.T) {
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	for value, want := range map[string]time.Duration{"120": 2 * time.Minute, "Sun, 01 Mar 2026 12:02:00 GMT": 2 * time.Minute, "": 0, "soon": 0} {
		pause, ok := retry.Asked(http.Header{"Retry-After": {value}}, now)
		assert.Equal(t, want, pause, value)
		assert.Equal(t, want > 0, ok, value)
	}
}
