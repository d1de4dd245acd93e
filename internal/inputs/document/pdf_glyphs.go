package document

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// glyph is one visible character. Its place is measured along and across its own direction of writing, so a rotated page
// gives the same numbers as an upright one.
type glyph struct {
	char rune
	// accent is a combining mark that is drawn on the character, or 0.
	accent rune
	// afterSpace and afterBreak say that PDFium puts a space or a new line before the glyph.
	afterSpace, afterBreak bool
	// angle is the direction of writing in radians, and size the font's size as it is drawn.
	angle, size          float64
	start, end, baseline float64
}

// lineEndHyphen is how PDFium marks a hyphen that ends a line.
const lineEndHyphen = '\x02'

// textPage reads the characters of one page.
type textPage struct {
	engine pdfium.Pdfium
	handle references.FPDF_TEXTPAGE
	// lastBox and last are those of the glyph that was placed last.
	lastBox structs.FPDF_FS_RECTF
	last    glyph
}

// pageText returns a page's text. PDFium orders text as if it ran from left to right, so a page that is mostly written sideways
// is turned upright and read again.
func (p *pdfFile) pageText(page requests.Page) (string, error) {
	glyphs, err := p.pageGlyphs(page)
	if err != nil {
		return textOf(glyphs), err
	}
	shown, err := p.engine.FPDFPage_GetRotation(&requests.FPDFPage_GetRotation{Page: page})
	if err != nil {
		return textOf(glyphs), err
	}
	upright := uprightRotation(glyphs)
	if upright == shown.PageRotation {
		return textOf(glyphs), nil
	}
	if err := p.rotate(page, upright); err != nil {
		return textOf(glyphs), err
	}
	glyphs, err = p.pageGlyphs(page)
	// The page is turned back even after an error, since its picture is still to be drawn.
	turnBackErr := p.rotate(page, shown.PageRotation)
	return textOf(glyphs), cmp.Or(err, turnBackErr)
}

func (p *pdfFile) rotate(page requests.Page, rotation enums.FPDF_PAGE_ROTATION) error {
	_, err := p.engine.FPDFPage_SetRotation(&requests.FPDFPage_SetRotation{Page: page, Rotate: rotation})
	return err
}

// uprightRotation returns the rotation of the page in which most glyphs run from left to right.
func uprightRotation(glyphs []glyph) enums.FPDF_PAGE_ROTATION {
	var counts [4]int
	for _, g := range glyphs {
		quarterTurns := int(math.Round(g.angle / (math.Pi / 2)))
		counts[quarterTurns&3]++
	}
	return enums.FPDF_PAGE_ROTATION(slices.Index(counts[:], slices.Max(counts[:])))
}

func (p *pdfFile) pageGlyphs(page requests.Page) ([]glyph, error) {
	shown, err := p.engine.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: page})
	if err != nil {
		return nil, err
	}
	loaded, err := p.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, err
	}
	text := &textPage{engine: p.engine, handle: loaded.TextPage}
	glyphs, err := text.glyphs(shown.Rect)
	_, closeErr := p.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage})
	return glyphs, cmp.Or(err, closeErr)
}

// glyphs returns the characters that lie in the part of the page that is shown.
func (t *textPage) glyphs(shown structs.FPDF_FS_RECTF) ([]glyph, error) {
	count, err := t.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: t.handle})
	if err != nil {
		return nil, err
	}
	glyphs := make([]glyph, 0, max(count.Count, 0))
	var afterSpace, afterBreak bool
	for i := range count.Count {
		code, err := t.engine.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: t.handle, Index: i})
		if err != nil {
			return glyphs, err
		}
		char := rune(code.Unicode)
		switch last := len(glyphs) - 1; {
		case char == '\r' || char == '\n':
			afterBreak = true
			continue
		case char == ' ' || unicode.IsSpace(char) && !t.isUnnamed(i):
			afterSpace = true
			continue
		// A letter beyond U+FFFF, as in Word's equations, comes as two halves.
		case utf16.IsSurrogate(char) && last >= 0 && utf16.DecodeRune(glyphs[last].char, char) != unicode.ReplacementChar:
			glyphs[last].char = utf16.DecodeRune(glyphs[last].char, char)
			continue
		}
		box, err := t.engine.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: t.handle, Index: i})
		if err != nil {
			return glyphs, err
		}
		if b := box.Rect; b.Right < shown.Left || b.Left > shown.Right || b.Top < shown.Bottom || b.Bottom > shown.Top {
			afterSpace = true
			continue
		}
		g, err := t.place(i, box.Rect)
		if err != nil {
			return glyphs, err
		}
		g.char = char
		g.afterSpace = afterSpace
		g.afterBreak = afterBreak
		if t.isUnnamed(i) {
			g.char = t.unnamedChar(i, char)
		}
		glyphs = append(glyphs, g)
		afterSpace = false
		afterBreak = false
	}
	return glyphs, nil
}

// isUnnamed reports whether a character's font does not say which letter it draws. PDFium then gives the glyph's number, which
// can pass for a letter or a digit. TeX's bitmap fonts, which have no name, are the exception: their numbers are the letters.
func (t *textPage) isUnnamed(index int) bool {
	mapping, err := t.engine.FPDFText_HasUnicodeMapError(&requests.FPDFText_HasUnicodeMapError{TextPage: t.handle, Index: index})
	if err != nil || !mapping.HasUnicodeMapError {
		return false
	}
	font, err := t.engine.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: t.handle, Index: index})
	return err == nil && font.FontName != ""
}

// unnamedChar returns what an unnamed character stands for: the slash of TeX's font of signs, and otherwise U+FFFD.
func (t *textPage) unnamedChar(index int, number rune) rune {
	const slashNumber = 54
	font, err := t.engine.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: t.handle, Index: index})
	if err == nil && number == slashNumber && (strings.Contains(font.FontName, "CMSY") || strings.Contains(font.FontName, "LMMathSymbols")) {
		return negation
	}
	return unicode.ReplacementChar
}

// place returns a glyph with the position of the character that has this box.
func (t *textPage) place(index int, box structs.FPDF_FS_RECTF) (glyph, error) {
	// Most characters go on in the upright line and the font of the last one. Asking no more about them saves most of the time.
	goesOn := t.last.size != 0 && t.last.angle == 0 && box.Top == t.lastBox.Top && box.Bottom == t.lastBox.Bottom
	if !goesOn {
		measured, err := t.measure(index)
		if err != nil {
			return glyph{}, err
		}
		t.last = measured
	}
	t.lastBox = box
	g := t.last
	sin, cos := math.Sincos(g.angle)
	left := float64(box.Left) * cos
	right := float64(box.Right) * cos
	bottom := float64(box.Bottom) * sin
	top := float64(box.Top) * sin
	g.start = min(left, right) + min(bottom, top)
	g.end = max(left, right) + max(bottom, top)
	return g, nil
}

// measure returns a glyph with a character's angle, size and baseline.
func (t *textPage) measure(index int) (glyph, error) {
	origin, err := t.engine.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: t.handle, Index: index})
	if err != nil {
		return glyph{}, err
	}
	matrix, err := t.engine.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: t.handle, Index: index})
	if err != nil {
		return glyph{}, err
	}
	font, err := t.engine.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: t.handle, Index: index})
	if err != nil {
		return glyph{}, err
	}
	m := matrix.Matrix
	angle := math.Atan2(float64(m.B), float64(m.A))
	sin, cos := math.Sincos(angle)
	return glyph{
		angle:    angle,
		size:     math.Abs(font.FontSize * (float64(m.D)*cos - float64(m.C)*sin)),
		baseline: origin.Y*cos - origin.X*sin,
	}, nil
}
