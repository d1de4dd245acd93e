package document

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const listLevels = 9

// wordLists counts the items of a Word file's numbered lists. The file stores no item's number, and an assignment refers to its
// questions by them.
type wordLists struct {
	numbering, styles *element
	// counts has the items so far on each level, for each list definition. Lists with the same definition share them.
	counts map[*element]*[listLevels]listCount
	// restarted has the levels of each list whose own starting number has been used.
	restarted map[*element]bool
}

// listCount is the number of the last item on one level of a list.
type listCount struct {
	number  int
	started bool
}

func readLists(archive *officeArchive, links *element, dir string) (*wordLists, error) {
	numbering, err := parseLinked(archive, links, dir, "numbering")
	if err != nil {
		return nil, err
	}
	styles, err := parseLinked(archive, links, dir, "styles")
	if err != nil {
		return nil, err
	}
	return &wordLists{
		numbering: numbering,
		styles:    styles,
		counts:    map[*element]*[listLevels]listCount{},
		restarted: map[*element]bool{},
	}, nil
}

// parseLinked returns the last part of one kind that a part in dir refers to, or nil if there is none.
func parseLinked(archive *officeArchive, links *element, dir, kind string) (part *element, err error) {
	for _, name := range linkedParts(links, dir, kind) {
		if part, err = archive.parse(name); err != nil {
			return nil, err
		}
	}
	return part, nil
}

// membership returns the list and the level of a paragraph with these properties, which it may have from its style.
func (l *wordLists) membership(properties *element) (list *element, level int) {
	const maxInheritance = 10
	id := properties.at("numPr", "numId")
	depth := properties.at("numPr", "ilvl")
	style := properties.at("pStyle")
	for i := 0; i < maxInheritance && id == nil && style != nil; i++ {
		defined := l.styles.find("style", "styleId", style.value(""))
		id = defined.at("pPr", "numPr", "numId")
		depth = cmp.Or(depth, defined.at("pPr", "numPr", "ilvl"))
		style = defined.at("basedOn")
	}
	if id == nil {
		return nil, 0
	}
	return l.numbering.find("num", "numId", id.value("")), depth.number(listLevels - 1)
}

var levelPlaceholder = regexp.MustCompile(`%[1-9]`)

// label counts a paragraph with these properties, and returns what Word puts before it, such as "2. " or "(b) ".
func (l *wordLists) label(properties *element) string {
	const maxStart = 1 << 20
	list, level := l.membership(properties)
	if list == nil {
		return ""
	}
	definition := l.numbering.find("abstractNum", "abstractNumId", list.at("abstractNumId").value(""))
	override := func(level int) *element { return list.find("lvlOverride", "ilvl", strconv.Itoa(level)) }
	format := func(level int) *element {
		return cmp.Or(override(level).at("lvl"), definition.find("lvl", "ilvl", strconv.Itoa(level)))
	}
	if l.counts[definition] == nil {
		l.counts[definition] = new([listLevels]listCount)
	}
	counts := l.counts[definition]
	if own := override(level).at("startOverride"); own != nil && !l.restarted[own] {
		l.restarted[own] = true
		counts[level].started = false
	}
	counts[level].number++
	for i := range level + 1 {
		if !counts[i].started {
			start := cmp.Or(override(i).at("startOverride"), format(i).at("start"))
			counts[i] = listCount{number: start.number(maxStart), started: true}
		}
	}
	clear(counts[level+1:])

	known := format(level) != nil && format(level).at("numFmt").value("") != "bullet"
	label := levelPlaceholder.ReplaceAllStringFunc(format(level).at("lvlText").value(""), func(placeholder string) string {
		i := int(placeholder[1] - '1')
		style := format(i).at("numFmt").value("decimal")
		if format(level).at("isLgl").isOn() {
			style = "decimal"
		}
		number, ok := formatNumber(counts[i].number, style)
		known = known && ok
		return number
	})
	if !known {
		label = bullet(inFont(format(level).at("rPr", "rFonts").attribute("ascii"), label))
	}
	return strings.Repeat("  ", level) + label + " "
}

// bullet returns what stands for a bullet, or for a number in a style that is not known here: a dash, with the sign if that is a box or a tick.
func bullet(sign string) string {
	if slices.Contains([]string{"☐", "☑", "☒", "✓", "✔", "✗", "✘"}, sign) {
		return "- " + sign
	}
	return "-"
}

// formatNumber writes a number in one of Word's styles. ok is false for a style or a number that it cannot write.
func formatNumber(number int, style string) (text string, ok bool) {
	switch {
	case style == "none":
		return "", true
	case style == "decimal":
		return strconv.Itoa(number), true
	case style == "decimalZero":
		return fmt.Sprintf("%02d", number), true
	case (style == "lowerLetter" || style == "upperLetter") && 1 <= number && number <= 26:
		text = string(rune('a' + number - 1))
	case (style == "lowerRoman" || style == "upperRoman") && 1 <= number && number < 40:
		text = strings.Repeat("x", number/10) + []string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}[number%10]
	case strings.HasPrefix(style, "chineseCounting") && 1 <= number && number <= 10:
		text = string([]rune("一二三四五六七八九十")[number-1])
	default:
		return "", false
	}
	if strings.HasPrefix(style, "upper") {
		text = strings.ToUpper(text)
	}
	return text, true
}
