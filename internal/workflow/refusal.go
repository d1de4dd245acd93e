package workflow

import (
	"errors"
	"fmt"
)

// Reason is the stable, machine-readable cause of a refusal.
type Reason string

// The reasons are part of the public interface: programs branch on them.
const (
	Unauthenticated Reason = "unauthenticated"
	Forbidden       Reason = "forbidden"
	PersonOnly      Reason = "person_only"
	OwnWork         Reason = "own_work"
	NotFound        Reason = "not_found"
	WrongState      Reason = "wrong_state"
	ClaimLost       Reason = "claim_lost"
	StaleAttempt    Reason = "stale_attempt"
	ChecksFailed    Reason = "checks_failed"
	Conflict        Reason = "conflict"
	TooLarge        Reason = "too_large"
	Invalid         Reason = "invalid"
	RateLimited     Reason = "rate_limited"
	Unavailable     Reason = "unavailable"
)

// Refusal is an error whose text is safe to show to the caller.
type Refusal struct {
	Reason Reason
	Detail string
	// Field is the path of the argument at fault, such as "stages[1].title".
	Field string
	// Cause is the underlying error, if any. It is logged and never shown to the caller.
	Cause error
}

func (r *Refusal) Error() string { return string(r.Reason) + ": " + r.Detail }

func (r *Refusal) Unwrap() error { return r.Cause }

// Refuse returns a [Refusal].
func Refuse(reason Reason, format string, args ...any) error {
	return &Refusal{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

// RefuseField returns a [Refusal] whose detail starts with the field's name.
func RefuseField(reason Reason, field, format string, args ...any) error {
	return &Refusal{Reason: reason, Field: field, Detail: field + " " + fmt.Sprintf(format, args...)}
}

// ReasonOf returns the reason of a refusal, or "" for any other error and for nil.
func ReasonOf(err error) Reason {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Reason
	}
	return ""
}

// Missing returns the refusal for a thing that does not exist. A thing that the caller may not see gets the same one.
func Missing(kind string, name any) error {
	return Refuse(NotFound, "there is no %s %s", kind, Excerpt(fmt.Sprint(name), MaxNameChars))
}
