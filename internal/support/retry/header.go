package retry

import (
	"net/http"
	"time"
)

// Asked returns the pause that an answer asks for with Retry-After, which holds seconds or a date. ok is false if it asks for none.
func Asked(header http.Header, now time.Time) (pause time.Duration, ok bool) {
	value := header.Get("Retry-After")
	if pause, err := time.ParseDuration(value + "s"); err == nil {
		return pause, true
	}
	if end, err := http.ParseTime(value); err == nil {
		return end.Sub(now), true
	}
	return 0, false
}
