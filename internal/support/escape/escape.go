// Package escape makes control characters visible, so that text that others wrote cannot act on a terminal or reorder a page.
package escape

import (
	"fmt"
	"strings"
	"unicode"
)

// Controls writes each control character, other than a line feed or a tab, as \uXXXX. JSON stays the same JSON.
func Controls(text string) string {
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
