// Package terminal prints to a terminal and reads from it. It escapes control characters, so that text that others wrote cannot act on it.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/batonqueue/baton/internal/support/escape"
)

// Line escapes text and puts it on one line, so that it cannot pass for another row of a table.
func Line(text string) string { return strings.Join(strings.Fields(escape.Controls(text)), " ") }

// Indent escapes text and indents each of its lines, so that none can pass for a line around it.
func Indent(text string) string {
	return "    " + strings.ReplaceAll(strings.TrimRight(escape.Controls(text), "\n"), "\n", "\n    ")
}

// Writer escapes the control characters in all that is written to it. A write must not end in the middle of a character.
type Writer struct{ To io.Writer }

func (w Writer) Write(text []byte) (int, error) {
	_, err := io.WriteString(w.To, escape.Controls(string(text)))
	return len(text), err
}

// RedirectedTo returns the path of the regular file that out writes to. It is "" if there is none, and on any system but Linux.
func RedirectedTo(out *os.File) string {
	if info, err := out.Stat(); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	path, _ := os.Readlink(fmt.Sprint("/proc/self/fd/", out.Fd()))
	return path
}
