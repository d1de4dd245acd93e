// Package texts cleans users' text for storage, and shortens it without splitting a character.
package texts

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean replaces NUL and invalid UTF-8, which PostgreSQL cannot store, so that pasted terminal output never fails a move.
func Clean(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// Excerpt returns at most maxChars characters, the last being an ellipsis if any were dropped.
func Excerpt(text string, maxChars int) string {
	if utf8.RuneCountInString(text) <= maxChars {
		return text
	}
	return string([]rune(text)[:maxChars-1]) + "…"
}

// Prefix returns the longest start of text that fits maxBytes without splitting a character.
func Prefix(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	for maxBytes > 0 && !utf8.RuneStart(text[maxBytes]) {
		maxBytes--
	}
	return text[:maxBytes]
}

// CutMiddle fits text into maxBytes by replacing its middle with a marker. It keeps both ends, because a failure is usually last.
func CutMiddle(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	const markerRoom = 64
	half := (maxBytes - markerRoom) / 2
	head := Prefix(text, half)
	tail := text[len(Prefix(text, len(text)-half)):]
	return head + "\n" + CutMarker(len(text)-len(head)-len(tail)) + "\n" + tail
}

// CutMarker returns the line that stands for the bytes that were cut from a text, without its line break.
func CutMarker(bytes int) string { return fmt.Sprintf("[… %d bytes cut …]", bytes) }

var cutMarker = regexp.MustCompile(`(?m)^\[… \d+ bytes cut …\]$`)

// WasCut reports a text that has a [CutMarker] on a line of its own.
func WasCut(text string) bool { return cutMarker.MatchString(text) }

// OneLine replaces each run of spaces and control characters with one space, and trims the ends.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Join is [strings.Join] for any type of string.
func Join[S ~string](values []S, separator string) string {
	plain := make([]string, len(values))
	for i, value := range values {
		plain[i] = string(value)
	}
	return strings.Join(plain, separator)
}

// Capitalize returns the text with its first letter in upper case.
func Capitalize(text string) string {
	letters := []rune(text)
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}
