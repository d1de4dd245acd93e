package ingest

import (
	"slices"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/responses"
	"golang.org/x/text/unicode/norm"
)

// glyph is one character with its position on the page.
type glyph = *responses.GetPageTextStructuredChar

// textOf returns the text of a page's glyphs, with accents and exponents restored.
func textOf(glyphs []glyph) string {
	attachAccents(glyphs)
	raiseExponents(glyphs)
	var text strings.Builder
	for _, g := range glyphs {
		text.WriteString(g.Text)
	}
	return text.String()
}

const cedilla = "¸"

// combining maps each free-standing accent to its combining mark.
var combining = map[string]string{
	"`": "\u0300", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "¯": "\u0304", "˘": "\u0306", "˙": "\u0307",
	"¨": "\u0308", "˚": "\u030A", "˝": "\u030B", "ˇ": "\u030C", cedilla: "\u0327",
}

// attachAccents joins each free-standing accent to the letter that it is drawn on.
// TeX's default fonts draw an accent apart from its letter, and PDFium may put it anywhere in the line.
func attachAccents(glyphs []glyph) {
	for _, accent := range glyphs {
		mark, loose := combining[accent.Text]
		if !loose {
			continue
		}
		if i := slices.IndexFunc(glyphs, func(letter glyph) bool { return hasAccent(letter, accent) }); i >= 0 {
			glyphs[i].Text, accent.Text = strings.ReplaceAll(glyphs[i].Text, "ı", "i")+mark, ""
		}
	}
}

// hasAccent reports whether accent is drawn just above letter, or for a cedilla just below it.
func hasAccent(letter, accent glyph) bool {
	a, l := accent.PointPosition, letter.PointPosition
	middle, gap, reach := (a.Left+a.Right)/2, a.Bottom-l.Top, (l.Top-l.Bottom)/2
	if accent.Text == cedilla {
		gap = l.Bottom - a.Top
	}
	return letter != accent && l.Left < middle && middle < l.Right && -reach < gap && gap < reach && strings.ContainsFunc(letter.Text, unicode.IsLetter)
}

var superscript = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹",
	"+", "⁺", "-", "⁻", "−", "⁻", "–", "⁻", "\r", "", "\n", "")

// raiseExponents turns raised digits and their sign into superscript characters, so that 10³ is not read as 103.
func raiseExponents(glyphs []glyph) {
	for i, base := range glyphs {
		if !strings.ContainsFunc(base.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == ')' }) {
			continue
		}
		// PDFium may take the exponent for a new line.
		end := i + 1
		for end < len(glyphs) && strings.ContainsAny(glyphs[end].Text, "\r\n") {
			end++
		}
		if end < len(glyphs) && strings.ContainsAny(glyphs[end].Text, "+-−–") {
			end++
		}
		for next := i + 1; end < len(glyphs) && raisedDigit(glyphs[end], base); end++ {
			for ; next <= end; next++ {
				glyphs[next].Text = superscript.Replace(glyphs[next].Text)
			}
		}
	}
}

// raisedDigit reports whether g is a digit that is drawn as an exponent of base.
func raisedDigit(g, base glyph) bool {
	// A digit beside a letter with a descender is already a third of its height above its foot.
	const least, most = 0.38, 1.3
	rise := (g.PointPosition.Bottom - base.PointPosition.Bottom) / (base.PointPosition.Top - base.PointPosition.Bottom)
	return strings.ContainsFunc(g.Text, unicode.IsDigit) && least < rise && rise < most && g.PointPosition.Left > base.PointPosition.Left
}

// plainText spells out ligatures, and drops the \x02 or U+FFFE with which PDFium marks a hyphen at a line's end.
var plainText = strings.NewReplacer("\r\n", "\n", "\x02", "", "\uFFFE", "", "ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl")

// normalizePage returns a page's text in plain, composed form. Control and private-use characters become U+FFFD.
func normalizePage(page string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Co) {
			return unicode.ReplacementChar
		}
		return r
	}, norm.NFC.String(plainText.Replace(page))))
}
