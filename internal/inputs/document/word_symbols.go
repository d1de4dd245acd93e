package document

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
)

// signFonts holds what the fonts that draw signs in the places of letters have for each code. So the "m" of Symbol is a μ.
// Of Wingdings it has the signs that say something: ticks, boxes, arrows and faces.
var signFonts = map[string]map[rune]rune{
	"Symbol": signsOf(map[rune]string{
		0x20: " !∀#∃%&∍()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~",
		0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
		0xF1: "⟩∫",
	}),
	"Wingdings": signsOf(map[rune]string{
		0x20: " ", 0x43: "👍👎", 0x4A: "☺😐☹", 0x6C: "●", 0x6E: "■☐☐☐☐", 0x78: "☒", 0x81: "①②③④⑤⑥⑦⑧⑨⑩", 0x9F: "•", 0xA7: "▪☐", 0xAB: "★",
		0xDF: "←→↑↓", 0xE7: "←→↑↓", 0xEF: "⇦⇨⇧⇩⬄", 0xFB: "✗✓☒☑",
	}),
	"Wingdings 2": signsOf(map[rune]string{0x20: " ", 0x4F: "✗✓☒☑☒☒", 0xA3: "☐"}),
}

// signsOf returns a font's signs by their codes, given each stretch of them under its first code.
func signsOf(stretches map[rune]string) map[rune]rune {
	signs := map[rune]rune{}
	for code, stretch := range stretches {
		for _, sign := range stretch {
			signs[code] = sign
			code++
		}
	}
	return signs
}

// symbol returns a character that is given as a font and a hexadecimal code.
func symbol(font, code string) string {
	number, err := strconv.ParseUint(code, 16, 16)
	if err != nil || signFonts[font] == nil {
		return string(unicode.ReplacementChar)
	}
	return inFont(font, string(rune(number)))
}

// inFont returns what a font draws for a text. A sign that is not known becomes U+FFFD, and never the letter in whose place it is.
func inFont(font, text string) string {
	const privateUse = 0xF000
	if signFonts[font] == nil && !strings.HasPrefix(font, "Wingdings") && font != "Webdings" {
		return text
	}
	return strings.Map(func(code rune) rune {
		if code>>8 == privateUse>>8 {
			code -= privateUse
		}
		if code > 0xFF || unicode.IsControl(code) {
			return code
		}
		return cmp.Or(signFonts[font][code], unicode.ReplacementChar)
	}, text)
}
