package ingest

import (
	"slices"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/responses"
	"golang.org/x/text/unicode/norm"
)

// TeX's default fonts draw an accent apart from its letter, and PDFium may put it anywhere in the line.
const looseAccents = "¨´ˆ˜ˇ˚"

var combining = strings.NewReplacer("¨", "\u0308", "´", "\u0301", "ˆ", "\u0302", "˜", "\u0303", "ˇ", "\u030C", "˚", "\u030A")

type glyph = *responses.GetPageTextStructuredChar

// attachAccents joins each loose accent to the letter that it is drawn over.
func attachAccents(glyphs []glyph) string {
	for _, accent := range glyphs {
		if accent.Text == "" || !strings.Contains(looseAccents, accent.Text) {
			continue
		}
		if i := slices.IndexFunc(glyphs, func(letter glyph) bool { return under(accent, letter) }); i >= 0 {
			glyphs[i].Text, accent.Text = strings.ReplaceAll(glyphs[i].Text, "ı", "i")+combining.Replace(accent.Text), ""
		}
	}
	var text strings.Builder
	for _, g := range glyphs {
		text.WriteString(g.Text)
	}
	return text.String()
}

func under(accent, letter glyph) bool {
	a, l := accent.PointPosition, letter.PointPosition
	middle, gap, reach := (a.Left+a.Right)/2, a.Bottom-l.Top, (l.Top-l.Bottom)/2
	return letter != accent && l.Left < middle && middle < l.Right && -reach < gap && gap < reach && strings.ContainsFunc(letter.Text, unicode.IsLetter)
}

// PDFium marks a hyphen at a line's end with \x02 or U+FFFE.
var plain = strings.NewReplacer("\r\n", "\n", "\x02", "", "\uFFFE", "", "ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl")

// tidy marks what is no character as U+FFFD.
func tidy(page string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Co) {
			return unicode.ReplacementChar
		}
		return r
	}, norm.NFC.String(plain.Replace(page))))
}
