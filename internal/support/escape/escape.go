// Package escape makes control characters visible, so that text that others wrote cannot act on a terminal or reorder a page.
package escape

import (
	"fmt"
	"regexp"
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

// colourCode matches the codes with which programs colour their output and clear the rest of a line.
var colourCode = regexp.MustCompile(`\x1b(\[[0-9;:]*[mK]|\(B)`)

// WithoutColours removes a terminal's colour codes, which hold no words. It leaves other control characters for [Controls].
func WithoutColours(text string) string { return colourCode.ReplaceAllString(text, "") }
