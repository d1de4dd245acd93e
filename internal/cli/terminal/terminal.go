// Package terminal keeps text that others wrote from acting on the terminal that shows it.
package terminal

import (
	"fmt"
	"io"
	"strings"
	"unicode"
)

// Escape writes each control character, other than a line feed or a tab, as \uXXXX. JSON stays the same JSON.
func Escape(text string) string {
	var escaped strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// Line escapes text and puts it on one line, so that it cannot pass for another row of a table.
func Line(text string) string { return strings.Join(strings.Fields(Escape(text)), " ") }

// Indent escapes text and sets all its lines off from those around it.
func Indent(text string) string {
	return "    " + strings.ReplaceAll(strings.TrimRight(Escape(text), "\n"), "\n", "\n    ")
}

// Writer escapes all that passes through it. A write must not end in the middle of a character.
type Writer struct{ To io.Writer }

func (w Writer) Write(text []byte) (int, error) {
	_, err := io.WriteString(w.To, Escape(string(text)))
	return len(text), err
}
