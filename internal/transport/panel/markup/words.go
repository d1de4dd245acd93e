package markup

import (
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/diff"
)

// maxComparedWords bounds the comparison of two lines, whose cost is the product of their lengths.
const maxComparedWords = 100

var word = regexp.MustCompile(`[\pL\pN_]+|\s+|.`)

// markChangedWords marks what differs within each removed line and the added line that takes its place.
func markChangedWords(rows []Row) {
	for len(rows) > 0 {
		removed := countLeading(rows, diff.LineRemoved)
		added := countLeading(rows[removed:], diff.LineAdded)
		for i := range min(removed, added) {
			markPair(&rows[i], &rows[removed+i])
		}
		rows = rows[max(removed+added, 1):]
	}
}

func countLeading(rows []Row, kind diff.LineKind) int {
	if end := slices.IndexFunc(rows, func(row Row) bool { return row.Kind != kind }); end >= 0 {
		return end
	}
	return len(rows)
}

// markPair leaves two lines alone that share less than half their text, since marks on nearly every word help nobody.
func markPair(before, after *Row) {
	if len(before.Text) > maxLineBytes || len(after.Text) > maxLineBytes {
		return
	}
	oldWords := word.FindAllString(before.Text, -1)
	newWords := word.FindAllString(after.Text, -1)
	if len(oldWords) > maxComparedWords || len(newWords) > maxComparedWords {
		return
	}
	oldChanged, newChanged := changedBytes(oldWords, newWords)
	shared := 0
	for i, changed := range oldChanged {
		if !changed && before.Text[i] != ' ' && before.Text[i] != '\t' {
			shared++
		}
	}
	shorter := min(len(strings.Join(strings.Fields(before.Text), "")), len(strings.Join(strings.Fields(after.Text), "")))
	if 2*shared >= shorter {
		before.HTML = withMarks(before.HTML, oldChanged)
		after.HTML = withMarks(after.HTML, newChanged)
	}
}

// changedBytes reports for each byte of two lines whether its word is outside their longest common sequence of words.
func changedBytes(a, b []string) (inA, inB []bool) {
	// common[i][j] is the length of that sequence for a[i:] and b[j:].
	var common [maxComparedWords + 1][maxComparedWords + 1]uint8
	for i, wordA := range slices.Backward(a) {
		for j, wordB := range slices.Backward(b) {
			common[i][j] = max(common[i+1][j], common[i][j+1])
			if wordA == wordB {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(a) || j < len(b); {
		isShared := i < len(a) && j < len(b) && a[i] == b[j]
		takesA := isShared || j == len(b) || i < len(a) && common[i+1][j] >= common[i][j+1]
		if takesA {
			inA = append(inA, slices.Repeat([]bool{!isShared}, len(a[i]))...)
			i++
		}
		if isShared || !takesA {
			inB = append(inB, slices.Repeat([]bool{!isShared}, len(b[j]))...)
			j++
		}
	}
	return inA, inB
}

// htmlPiece matches a tag, or an entity, which stands for one byte of a line, or a character.
var htmlPiece = regexp.MustCompile(`<[^>]*>|&[^;]*;|[^<&]`)

// withMarks returns a line's HTML with mark elements around the changed bytes. None spans a tag.
func withMarks(html template.HTML, changed []bool) template.HTML {
	var marked strings.Builder
	isOpen := false
	offset := 0
	for _, piece := range htmlPiece.FindAllString(string(html), -1) {
		wanted := piece[0] != '<' && offset < len(changed) && changed[offset]
		if wanted && !isOpen {
			marked.WriteString("<mark>")
		} else if !wanted && isOpen {
			marked.WriteString("</mark>")
		}
		isOpen = wanted
		marked.WriteString(piece)
		switch piece[0] {
		case '<':
		case '&':
			offset++
		default:
			offset += len(piece)
		}
	}
	if isOpen {
		marked.WriteString("</mark>")
	}
	return template.HTML(marked.String())
}
