// Package terminal keeps text that others wrote from acting on the terminal that shows it.
package terminal

import (
	"io"
	"strings"

	"github.com/batonqueue/baton/internal/support/escape"
)

// Line escapes text and puts it on one line, so that it cannot pass for another row of a table.
func Line(text string) string { return strings.Join(strings.Fields(escape.Controls(text)), " ") }

// Indent escapes text and sets all its lines off from those around it.
func Indent(text string) string {
	return "    " + strings.ReplaceAll(strings.TrimRight(escape.Controls(text), "\n"), "\n", "\n    ")
}

// Writer escapes all that passes through it. A write must not end in the middle of a character.
type Writer struct{ To io.Writer }

func (w Writer) Write(text []byte) (int, error) {
	_, err := io.WriteString(w.To, escape.Controls(string(text)))
	return len(text), err
}
