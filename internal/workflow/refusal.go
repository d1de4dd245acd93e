package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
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
	// plain is Detail as [Refusal.ForPeople] returns it, or "" if that is the same.
	plain string
}

func (r *Refusal) Error() string { return string(r.Reason) + ": " + r.Detail }

func (r *Refusal) Unwrap() error { return r.Cause }

// ForPeople returns the detail in the words of a screen: a stage by its position rather than its id, and statuses spelt out.
func (r *Refusal) ForPeople() string { return cmp.Or(r.plain, r.Detail) }

// term is an argument of [Refuse] that people know by other words than programs do.
type term interface{ forPeople() string }

// Refuse returns a [Refusal].
func Refuse(reason Reason, format string, args ...any) error {
	plain := slices.Clone(args)
	for i, arg := range args {
		if known, ok := arg.(term); ok {
			plain[i] = known.forPeople()
		}
	}
	return &Refusal{Reason: reason, Detail: fmt.Sprintf(format, args...), plain: fmt.Sprintf(format, plain...)}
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
