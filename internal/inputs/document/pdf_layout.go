package document

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Distances between two glyphs, as shares of the larger one's size.
const (
	// wordGap and cellGap are the least gaps along a line that stand for a space and for a tab.
	wordGap = 0.22
	cellGap = 1.0
	// levelShift is the most by which baselines differ that are the same. Past stackShift one glyph is above the other, as
	// in a fraction, and past lineShift it is on another line.
	levelShift = 0.1
	stackShift = 0.45
	lineShift  = 0.75
)

// textOf returns the text of a page's glyphs. Whatever the page keeps apart stays apart, so that no two numbers become one.
func textOf(glyphs []glyph) string {
	glyphs = attachAccents(attachSlashes(glyphs))
	var lines [][]span
	var line []span
	var text strings.Builder
	// endCell makes a cell of the text so far, which the glyphs from first to just before next have drawn.
	first := 0
	endCell := func(next int) {
		line = append(line, span{text.String(), glyphs[first].start, glyphs[next-1].end})
		text.Reset()
		first = next
	}
	for i := 0; i < len(glyphs); i++ {
		g := glyphs[i]
		if i > 0 {
			switch between := separator(glyphs[i-1], g); between {
			case "\t":
				endCell(i)
			case "\n":
				endCell(i)
				lines = append(lines, line)
				line = nil
			default:
				text.WriteString(between)
			}
		}
		if isSyllableBreak(glyphs, i) {
			continue
		}
		g.writeTo(&text)
		if raised := raisedAfter(g, glyphs[i+1:]); len(raised) > 0 {
			var exponent strings.Builder
			for _, g := range raised {
				g.writeTo(&exponent)
			}
			text.WriteString(superscript(exponent.String()))
			// What follows is measured against the line, and not against the exponent.
			i += len(raised)
			glyphs[i].baseline = g.baseline
			glyphs[i].size = g.size
			glyphs[i].char = ')'
		}
	}
	if len(glyphs) > 0 {
		endCell(len(glyphs))
	}
	return norm.NFC.String(ligatures.Replace(joinLines(append(lines, line))))
}

var ligatures = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl")

// writeTo writes the glyph's character, or U+FFFD for a control or private-use character.
func (g glyph) writeTo(text *strings.Builder) {
	switch {
	case g.char == lineEndHyphen || g.char == '\u00AD':
		text.WriteByte('-')
	case unicode.IsControl(g.char) || g.char >= '\uE000' && unicode.Is(unicode.Co, g.char):
		text.WriteRune(unicode.ReplacementChar)
	default:
		text.WriteRune(g.char)
	}
	if g.accent != 0 {
		text.WriteRune(g.accent)
	}
}

// isSyllableBreak reports whether a glyph is a hyphen that splits a word at the end of a line.
func isSyllableBreak(glyphs []glyph, i int) bool {
	if glyphs[i].char != lineEndHyphen || i == 0 || i+1 == len(glyphs) {
		return false
	}
	return unicode.IsLower(glyphs[i-1].char) && unicode.IsLower(glyphs[i+1].char)
}

func sameDirection(a, b glyph) bool { return math.Cos(a.angle-b.angle) > 0.99 }

// separator returns what stands between two glyphs that follow each other: nothing, a space, a tab or a new line.
func separator(a, b glyph) string {
	size := max(a.size, b.size)
	shift := math.Abs(b.baseline-a.baseline) / size
	gap := max(b.start-a.end, a.start-b.end) / size
	switch {
	case a.char == lineEndHyphen && unicode.IsLetter(b.char):
		return ""
	// Chinese and Japanese may be written downwards.
	case shift > lineShift && shift < 2*lineShift && gap < 0 && !b.afterBreak && unicode.In(b.char, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return ""
	case shift > lineShift || !sameDirection(a, b):
		return "\n"
	case gap > cellGap:
		return "\t"
	case b.afterSpace || gap > wordGap || shift > stackShift:
		return " "
	case shift > levelShift && unicode.IsDigit(a.char) && (unicode.IsDigit(b.char) || b.size < a.size):
		return " "
	case shift > levelShift && b.baseline > a.baseline && unicode.IsDigit(b.char):
		return " "
	default:
		return ""
	}
}

// raisedAfter returns the glyphs that are drawn as base's exponent: right after it, in a smaller font and on a higher baseline.
// It returns none if anything is drawn under or above them, as in a fraction, since one line of text cannot say that.
func raisedAfter(base glyph, rest []glyph) []glyph {
	const (
		smaller   = 0.9
		leastRise = 0.2
		overlap   = 0.15
	)
	if len(rest) == 0 {
		return nil
	}
	first := rest[0]
	rise := (first.baseline - base.baseline) / base.size
	gap := (first.start - base.end) / base.size
	isSmaller := first.size < smaller*base.size
	isHigher := leastRise < rise && rise < lineShift
	isAdjacent := -overlap < gap && gap < wordGap
	if !isSmaller || !isHigher || !isAdjacent || !sameDirection(base, first) {
		return nil
	}
	level := func(a, b glyph) bool { return math.Abs(a.baseline-b.baseline) < levelShift*base.size }
	count := 1
	for count < len(rest) && level(first, rest[count]) && math.Abs(rest[count].start-rest[count-1].end) < wordGap*base.size {
		count++
	}
	if count < len(rest) {
		next := rest[count]
		isNear := math.Abs(next.baseline-base.baseline) < lineShift*base.size && next.start < rest[count-1].end+cellGap*base.size
		if isNear && !level(base, next) {
			return nil
		}
	}
	return rest[:count]
}

var raisedForms = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹",
	"+", "⁺", "-", "⁻", "−", "⁻", "–", "⁻")

// superscript returns raised text as ⁻¹² where Unicode has such forms, and otherwise as ^(2n). Marks such as ′ and * stay as they are.
func superscript(text string) string {
	switch {
	case strings.Trim(text, "0123456789+-−–") == "":
		return raisedForms.Replace(text)
	case strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }):
		return "^(" + text + ")"
	default:
		return text
	}
}

// combining maps each free-standing accent to its combining mark.
var combining = map[rune]rune{
	'`': '\u0300', '´': '\u0301', 'ˆ': '\u0302', '˜': '\u0303', '¯': '\u0304', '˘': '\u0306', '˙': '\u0307',
	'¨': '\u0308', '˚': '\u030A', '˝': '\u030B', 'ˇ': '\u030C', '¸': '\u0327',
}

// attachAccents joins each free-standing accent to the letter that it is drawn on, and returns the glyphs that are left.
// TeX's default fonts draw an accent apart from its letter, and PDFium may put it anywhere in the line.
func attachAccents(glyphs []glyph) []glyph {
	const (
		lineLength = 200
		// attached marks an accent that has joined its letter.
		attached = -1
	)
	for i, accent := range glyphs {
		if accent.char < '`' || 'a' <= accent.char && accent.char <= 'z' || combining[accent.char] == 0 {
			continue
		}
		near := glyphs[max(0, i-lineLength):min(len(glyphs), i+lineLength)]
		middle := (accent.start + accent.end) / 2
		found := slices.IndexFunc(near, func(g glyph) bool {
			isUnder := g.start < middle && middle < g.end && math.Abs(g.baseline-accent.baseline) < stackShift*g.size
			return isUnder && g.isBareLetter() && sameDirection(g, accent)
		})
		if found < 0 {
			continue
		}
		letter := &near[found]
		letter.accent = combining[accent.char]
		glyphs[i].char = attached
		if letter.char == 'ı' {
			letter.char = 'i'
		}
		if i+1 < len(glyphs) && letter == &glyphs[i+1] {
			letter.afterSpace = accent.afterSpace
		}
	}
	return slices.DeleteFunc(glyphs, func(g glyph) bool { return g.char == attached })
}

// isBareLetter reports whether the glyph is a letter that is no accent and has none.
func (g glyph) isBareLetter() bool {
	return unicode.IsLetter(g.char) && combining[g.char] == 0 && g.accent == 0
}

// negation is the combining slash that turns = into ≠.
const negation = '\u0338'

// attachSlashes joins each slash to the sign that it is drawn across, and returns the glyphs that are left. TeX draws ≠ and ∉ so.
func attachSlashes(glyphs []glyph) []glyph {
	for i := 0; i < len(glyphs); i++ {
		slash := glyphs[i]
		if slash.char != negation && slash.char != '/' {
			continue
		}
		// TeX's own slash has no width, and stands where the sign starts.
		middle := (slash.start+slash.end)/2 + levelShift*slash.size
		for _, j := range []int{i + 1, i - 1} {
			if j < 0 || j == len(glyphs) || !unicode.Is(unicode.Sm, glyphs[j].char) {
				continue
			}
			sign := &glyphs[j]
			if sign.start < middle && middle < sign.end && math.Abs(sign.baseline-slash.baseline) < stackShift*sign.size {
				sign.accent = negation
				sign.afterSpace = glyphs[min(i, j)].afterSpace
				glyphs = slices.Delete(glyphs, i, i+1)
				i--
				break
			}
		}
	}
	return glyphs
}
