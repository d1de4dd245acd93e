package markup

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/batonqueue/baton/internal/support/escape"
)

// LineKind is the role of a line in a diff. Its value is also the line's CSS class.
type LineKind string

// The kinds of line in a unified diff.
const (
	Header  LineKind = "header"
	Hunk    LineKind = "hunk"
	Added   LineKind = "added"
	Removed LineKind = "removed"
	Context LineKind = "context"
)

// DiffLine is one line of a diff, with its control characters made visible.
type DiffLine struct {
	Kind LineKind
	Text string
}

var hunkHeader = regexp.MustCompile(`^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@`)

// Diff splits a unified diff into classified lines. It drops no line, so it also accepts a truncated diff, or
// text that is not a diff.
func Diff(diff string) []DiffLine {
	var lines []DiffLine
	// The lines left in the hunk tell a removed "-- comment" from a file's header.
	var oldLeft, newLeft int
	for line := range strings.Lines(escape.Controls(diff)) {
		kind, inHunk := Context, oldLeft > 0 || newLeft > 0
		switch counts := hunkHeader.FindStringSubmatch(line); {
		case counts != nil:
			kind = Hunk
			oldLeft, _ = strconv.Atoi(cmp.Or(counts[1], "1"))
			newLeft, _ = strconv.Atoi(cmp.Or(counts[2], "1"))
		case strings.HasPrefix(line, "diff "), !inHunk && (strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "index ")):
			kind, oldLeft, newLeft = Header, 0, 0
		case line[0] == '+':
			kind, newLeft = Added, newLeft-1
		case line[0] == '-':
			kind, oldLeft = Removed, oldLeft-1
		case line[0] != '\\':
			oldLeft, newLeft = oldLeft-1, newLeft-1
		}
		lines = append(lines, DiffLine{kind, strings.TrimSuffix(line, "\n")})
	}
	return lines
}
