package workflow

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// checker cleans arguments in place and keeps the first fault. Its methods skip a nil value,
// which is a field left out.
type Validator struct{ Err error }

func (v *Validator) refuse(reason Reason, field, format string, args ...any) {
	if v.Err == nil {
		v.Err = RefuseField(reason, field, format, args...)
	}
}

func (v *Validator) Invalid(field, format string, args ...any) {
	v.refuse(Invalid, field, format, args...)
}

func (v *Validator) Text(field string, value *string) {
	if value == nil {
		return
	}
	if len(*value) > MaxTextBytes {
		v.refuse(TooLarge, field, "is %d bytes; a text may have %d (256 KiB)", len(*value), MaxTextBytes)
		return
	}
	*value = Clean(*value)
}

func (v *Validator) Line(field string, value *string, maxChars int) {
	if value == nil {
		return
	}
	*value = strings.TrimSpace(Clean(*value))
	if n := utf8.RuneCountInString(*value); n > maxChars {
		v.refuse(TooLarge, field, "has %d characters; the limit is %d", n, maxChars)
	}
}

func (v *Validator) Present(field string, value *string) {
	if value != nil && strings.TrimSpace(*value) == "" {
		v.Invalid(field, "is required and cannot be blank")
	}
}

func (v *Validator) RequiredText(field string, value *string) {
	v.Text(field, value)
	v.Present(field, value)
}

func (v *Validator) RequiredLine(field string, value *string, maxChars int) {
	v.Line(field, value, maxChars)
	v.Present(field, value)
}

func (v *Validator) Positive(field string, value int64) {
	if value <= 0 {
		v.Invalid(field, "is required, as a number from 1 up")
	}
}

// count reports whether a list is short enough to look at.
func (v *Validator) Count(field string, n, limit int) bool {
	if n > limit {
		v.refuse(TooLarge, field, "has %d items; the limit is %d", n, limit)
	}
	return n <= limit
}

func (v *Validator) Lines(field string, values []string, maxItems, maxChars int) {
	if !v.Count(field, len(values), maxItems) {
		return
	}
	for i := range values {
		v.RequiredLine(ItemField(field, i), &values[i], maxChars)
	}
}

// project cleans a slug that names an existing project.
func (v *Validator) Slug(field string, slug *string) {
	v.Line(field, slug, MaxNameChars)
	*slug = strings.ToLower(*slug)
}

func (v *Validator) Slugs(field string, slugs []string) {
	for i := range slugs {
		v.Slug(ItemField(field, i), &slugs[i])
	}
}

// unsafeBranch matches what git would read as an option or a revision expression.
var unsafeBranch = regexp.MustCompile(`^-|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{`)

func (v *Validator) Branch(field string, value *string) {
	v.Line(field, value, MaxNameChars)
	if value != nil && unsafeBranch.MatchString(*value) {
		v.Invalid(field, "is not a valid git branch name")
	}
}

func Between[N int | int64 | float64](v *Validator, field string, value *N, low, high N) {
	if value != nil && (*value < low || *value > high || math.IsNaN(float64(*value))) {
		v.Invalid(field, "must be from %d to %d, not %v", int64(low), int64(high), *value)
	}
}

// oneOf accepts any letter case, and "" for a value left out.
func OneOf[E ~string](v *Validator, field string, value *E, allowed ...E) {
	*value = E(strings.ToLower(strings.TrimSpace(string(*value))))
	if *value != "" && !slices.Contains(allowed, *value) {
		v.Invalid(field, "must be one of %s, not %q", join(allowed, ", "), Excerpt(string(*value), MaxNameChars))
	}
}

// someOf returns the given values in the order of allowed, each once. There must be one.
func SomeOf[E ~string](v *Validator, field string, given, allowed []E) []E {
	for i := range given {
		OneOf(v, field, &given[i], allowed...)
	}
	chosen := slices.DeleteFunc(slices.Clone(allowed), func(value E) bool { return !slices.Contains(given, value) })
	if len(chosen) == 0 {
		v.Invalid(field, "must hold at least one of %s", join(allowed, ", "))
	}
	return chosen
}

func ItemField(field string, index int) string { return fmt.Sprintf("%s[%d]", field, index) }

// assign copies a value that was given.
func Assign[T any](target, value *T) {
	if value != nil {
		*target = *value
	}
}
