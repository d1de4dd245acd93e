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
type checker struct{ err error }

func (c *checker) refuse(reason Reason, field, format string, args ...any) {
	if c.err == nil {
		c.err = RefuseField(reason, field, format, args...)
	}
}

func (c *checker) invalid(field, format string, args ...any) {
	c.refuse(Invalid, field, format, args...)
}

func (c *checker) text(field string, value *string) {
	if value == nil {
		return
	}
	if len(*value) > MaxTextBytes {
		c.refuse(TooLarge, field, "is %d bytes; a text may have %d (256 KiB)", len(*value), MaxTextBytes)
		return
	}
	*value = Clean(*value)
}

func (c *checker) line(field string, value *string, maxChars int) {
	if value == nil {
		return
	}
	*value = strings.TrimSpace(Clean(*value))
	if n := utf8.RuneCountInString(*value); n > maxChars {
		c.refuse(TooLarge, field, "has %d characters; the limit is %d", n, maxChars)
	}
}

func (c *checker) present(field string, value *string) {
	if value != nil && strings.TrimSpace(*value) == "" {
		c.invalid(field, "is required and cannot be blank")
	}
}

func (c *checker) requiredText(field string, value *string) {
	c.text(field, value)
	c.present(field, value)
}

func (c *checker) requiredLine(field string, value *string, maxChars int) {
	c.line(field, value, maxChars)
	c.present(field, value)
}

func (c *checker) positive(field string, value int64) {
	if value <= 0 {
		c.invalid(field, "is required, as a number from 1 up")
	}
}

// count reports whether a list is short enough to look at.
func (c *checker) count(field string, n, limit int) bool {
	if n > limit {
		c.refuse(TooLarge, field, "has %d items; the limit is %d", n, limit)
	}
	return n <= limit
}

func (c *checker) lines(field string, values []string, maxItems, maxChars int) {
	if !c.count(field, len(values), maxItems) {
		return
	}
	for i := range values {
		c.requiredLine(item(field, i), &values[i], maxChars)
	}
}

// project cleans a slug that names an existing project.
func (c *checker) project(field string, slug *string) {
	c.line(field, slug, maxNameChars)
	*slug = strings.ToLower(*slug)
}

func (c *checker) projects(field string, slugs []string) {
	for i := range slugs {
		c.project(item(field, i), &slugs[i])
	}
}

// unsafeBranch matches what git would read as an option or a revision expression.
var unsafeBranch = regexp.MustCompile(`^-|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{`)

func (c *checker) branch(field string, value *string) {
	c.line(field, value, maxNameChars)
	if value != nil && unsafeBranch.MatchString(*value) {
		c.invalid(field, "is not a valid git branch name")
	}
}

func between[N int | int64 | float64](c *checker, field string, value *N, low, high N) {
	if value != nil && (*value < low || *value > high || math.IsNaN(float64(*value))) {
		c.invalid(field, "must be from %d to %d, not %v", int64(low), int64(high), *value)
	}
}

// oneOf accepts any letter case, and "" for a value left out.
func oneOf[E ~string](c *checker, field string, value *E, allowed ...E) {
	*value = E(strings.ToLower(strings.TrimSpace(string(*value))))
	if *value != "" && !slices.Contains(allowed, *value) {
		c.invalid(field, "must be one of %s, not %q", join(allowed, ", "), Excerpt(string(*value), maxNameChars))
	}
}

// someOf returns the given values in the order of allowed, each once. There must be one.
func someOf[E ~string](c *checker, field string, given, allowed []E) []E {
	for i := range given {
		oneOf(c, field, &given[i], allowed...)
	}
	chosen := slices.DeleteFunc(slices.Clone(allowed), func(value E) bool { return !slices.Contains(given, value) })
	if len(chosen) == 0 {
		c.invalid(field, "must hold at least one of %s", join(allowed, ", "))
	}
	return chosen
}

func item(field string, index int) string { return fmt.Sprintf("%s[%d]", field, index) }

// assign copies a value that was given.
func assign[T any](target, value *T) {
	if value != nil {
		*target = *value
	}
}
