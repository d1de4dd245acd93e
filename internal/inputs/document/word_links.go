package document

import (
	"regexp"
	"strings"
)

// linkField matches the instruction of a field that is a link, as in: HYPERLINK "https://example.com/a" \l "part".
var linkField = regexp.MustCompile(`(?i)^\s*HYPERLINK\s+(?:"([^"]*)"|([^\s"\\]\S*))(?:.*?\\l\s+"([^"]*)")?`)

// afterLink returns the words that follow a link's text, or "" for a link that leads only to another place in the file.
func afterLink(address, anchor string) string {
	if address == "" {
		return ""
	}
	return " <" + strings.TrimSuffix(address+"#"+anchor, "#") + ">"
}

// afterField is [afterLink] for a field with this instruction.
func afterField(instruction string) string {
	match := linkField.FindStringSubmatch(instruction)
	if match == nil {
		return ""
	}
	return afterLink(match[1]+match[2], match[3])
}

// linkTarget returns the address that an element's relationship leads to, or "".
func (w *wordFile) linkTarget(e *element) string {
	return w.links.find("Relationship", "Id", e.attribute("id")).attribute("Target")
}

// fieldMark follows the start or the end of a field that spans several runs. Fields nest.
func (w *wordFile) fieldMark(mark *element) string {
	last := len(w.fields) - 1
	switch kind := mark.attribute("fldCharType"); {
	case kind == "begin":
		w.fields = append(w.fields, "")
	case kind == "end" && last >= 0:
		instruction := w.fields[last]
		w.fields = w.fields[:last]
		return afterField(instruction)
	}
	// A form's tick box or list is inside its first mark.
	return w.inside(mark)
}

// addInstruction adds to the instruction of the field that is open, which Word may split anywhere.
func (w *wordFile) addInstruction(text string) {
	if last := len(w.fields) - 1; last >= 0 {
		w.fields[last] += text
	}
}
