package document

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
)

// wordFile turns a Word file into text.
type wordFile struct {
	archive *officeArchive
	out     *output
	lists   *wordLists
	// links are the relationships of the part that is being read, and dir is that part's directory.
	links *element
	dir   string
	// pictures has the name under which each picture of the archive was sent.
	pictures    map[string]string
	maxPictures int
	// markers has the ids of the footnotes, endnotes and comments so far.
	markers map[string][]string
	// fields has the instruction so far of each field that is open.
	fields []string
	// unread counts the drawings and objects that are neither in the text nor among the pictures.
	unread int
}

// readWord sends a Word file's text with its tracked changes accepted, and then its headers, footers, notes and comments.
func readWord(content []byte, maxPictures int, out *output) error {
	zipped, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return err
	}
	w := &wordFile{
		archive:     &officeArchive{Reader: zipped},
		out:         out,
		pictures:    map[string]string{},
		maxPictures: maxPictures,
		markers:     map[string][]string{},
	}
	packageLinks, err := w.archive.parse("_rels/.rels")
	if err != nil {
		return err
	}
	main := linkedParts(packageLinks, "", "officeDocument")
	if len(main) == 0 {
		return errors.New("it has no main part")
	}
	document, err := w.open(main[0])
	if err != nil {
		return err
	}
	if document.at("body") == nil {
		return errors.New("it has no body")
	}
	// Opening another part replaces these two.
	links := w.links
	dir := w.dir
	if w.lists, err = readLists(w.archive, links, dir); err != nil {
		return err
	}
	for _, block := range document.at("body").all() {
		out.text(w.text(block))
	}
	for _, kind := range []string{"header", "footer", "footnotes", "endnotes", "comments"} {
		for _, name := range linkedParts(links, dir, kind) {
			part, err := w.open(name)
			if err != nil {
				return err
			}
			out.text(w.text(part))
		}
	}
	if w.unread > 0 {
		out.note("has drawings, charts or embedded objects that were not read (%d); save it as a PDF to give agents a picture of each page", w.unread)
	}
	return nil
}

// open parses a part, and makes its relationships the current ones.
func (w *wordFile) open(name string) (part *element, err error) {
	w.dir = path.Dir(name)
	if w.links, err = w.archive.linksOf(name); err != nil {
		return nil, err
	}
	return w.archive.parse(name)
}

// linkedParts returns the paths in the archive of the parts of one kind that a part in dir refers to.
func linkedParts(links *element, dir, kind string) (names []string) {
	for _, link := range links.all() {
		if path.Base(link.attribute("Type")) == kind {
			names = append(names, targetOf(link, dir))
		}
	}
	return names
}

func targetOf(link *element, dir string) string {
	if absolute, ok := strings.CutPrefix(link.attribute("Target"), "/"); ok {
		return absolute
	}
	return path.Join(dir, link.attribute("Target"))
}

// inside returns the text of an element's children.
func (w *wordFile) inside(e *element) string {
	var text strings.Builder
	for _, child := range e.all() {
		text.WriteString(w.text(child))
	}
	return text.String()
}

// text returns the text of any element. One that is not known gives the text of its children.
func (w *wordFile) text(e *element) string {
	if e == nil {
		return ""
	}
	switch name := e.XMLName.Local; name {
	case "t":
		return e.Text
	case "p":
		return w.paragraph(e)
	case "r":
		return w.run(e)
	case "tr":
		return w.row(e)
	case "tbl":
		return "\n" + w.inside(e) + "\n"
	case "tab", "ptab":
		return "\t"
	case "br", "cr":
		return "\n"
	case "noBreakHyphen":
		return "-"
	case "sym":
		return symbol(e.attribute("font"), e.attribute("char"))
	case "checkBox":
		if cmp.Or(e.at("checked"), e.at("default")).isOn() {
			return "☒"
		}
		return "☐"
	case "ddList":
		options := e.named("listEntry")
		if chosen := e.at("result").number(len(options)); chosen < len(options) {
			return options[chosen].value("")
		}
		return ""
	case "oMath":
		return "$" + w.inside(e) + "$"
	case "AlternateContent":
		return w.inside(cmp.Or(e.at("Choice"), e.at("Fallback")))
	case "del", "moveFrom", "pPr", "rPr", "sdtPr":
		return ""
	case "formulas":
		// These draw a shape. Each is named f, as an equation's fraction is.
		return ""
	case "hyperlink":
		return w.inside(e) + afterLink(w.linkTarget(e), e.attribute("anchor"))
	case "hlinkClick":
		return afterLink(w.linkTarget(e), "")
	case "fldSimple":
		return w.inside(e) + afterField(e.attribute("instr"))
	case "fldChar":
		return w.fieldMark(e)
	case "instrText":
		w.addInstruction(e.Text)
		return ""
	case "drawing", "pict", "object", "altChunk":
		if text := strings.TrimSpace(w.inside(e)); text != "" {
			return " " + text + " "
		}
		return w.skip()
	case "txbxContent":
		return "\n" + w.inside(e)
	case "blip", "imagedata":
		return w.picture(cmp.Or(e.attribute("embed"), e.attribute("id")))
	case "footnoteReference", "endnoteReference", "commentReference":
		return w.marker(strings.TrimSuffix(name, "Reference"), e)
	case "hdr", "ftr", "footnote", "endnote", "comment":
		return w.aside(e)
	}
	if formula, ok := w.formula(e); ok {
		return formula
	}
	return w.inside(e)
}

// aside returns a header, a footer, a note or a comment as a line that says which it is.
func (w *wordFile) aside(e *element) string {
	text := strings.TrimSpace(w.inside(e))
	switch name := e.XMLName.Local; {
	case text == "":
		return ""
	case name == "hdr":
		return fmt.Sprintf("[Header: %s]\n", text)
	case name == "ftr":
		return fmt.Sprintf("[Footer: %s]\n", text)
	case name == "comment":
		return fmt.Sprintf("%s %s\n", w.marker(name, e), comment(e.attribute("author"), text))
	default:
		return fmt.Sprintf("%s %s\n", w.marker(name, e), text)
	}
}

// marker returns the words that tie a note or a comment to its place in the text. Each kind is numbered in order, as Word
// shows it, since the ids in the file can be any numbers.
func (w *wordFile) marker(kind string, e *element) string {
	id := e.attribute("id")
	if !slices.Contains(w.markers[kind], id) {
		w.markers[kind] = append(w.markers[kind], id)
	}
	return fmt.Sprintf("[%s %d]", kind, slices.Index(w.markers[kind], id)+1)
}

func (w *wordFile) paragraph(p *element) string {
	text := w.inside(p)
	if text == "" && p.at("pPr", "rPr", "del") != nil {
		return ""
	}
	return w.lists.label(p.at("pPr")) + text + "\n"
}

// run returns a stretch of text with the formatting that changes its meaning.
func (w *wordFile) run(r *element) string {
	format := r.at("rPr")
	if format.at("vanish").isOn() {
		return ""
	}
	text := w.inside(r)
	if r.at("t") == nil {
		return text
	}
	return withFormat(inFont(format.at("rFonts").attribute("ascii"), text), format)
}

// withFormat returns a text with those of a Word or Excel font's properties that change its meaning.
func withFormat(text string, format *element) string {
	switch position := format.at("vertAlign").value(""); {
	case strings.TrimSpace(text) == "":
		return text
	case format.at("strike").isOn() || format.at("dstrike").isOn():
		return "~~" + text + "~~"
	case position == "superscript" || format.at("position").number(1) > 0 && format.at("sz") != nil:
		return superscript(text)
	case position == "subscript":
		return "_(" + text + ")"
	default:
		return text
	}
}

// row returns a table's row with a bar between its cells. A cell that spans columns is followed by empty ones, so that the columns stay in line.
func (w *wordFile) row(tr *element) string {
	const maxColumns = 64
	if tr.at("trPr", "del") != nil {
		return ""
	}
	cells := make([]string, tr.at("trPr", "gridBefore").number(maxColumns))
	for _, child := range tr.all() {
		for _, cell := range slices.Concat([]*element{child}, child.at("sdtContent").all()) {
			if cell.XMLName.Local != "tc" {
				continue
			}
			text := oneLine.Replace(strings.TrimSpace(w.inside(cell)))
			cells = append(cells, strings.ReplaceAll(text, "|", `\|`))
			span := cell.at("tcPr", "gridSpan").number(maxColumns)
			for range span - 1 {
				cells = append(cells, "")
			}
		}
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

// picture sends the PNG or JPEG that a relationship leads to, and returns the words that stand for it in the text.
func (w *wordFile) picture(id string) string {
	source := targetOf(w.links.find("Relationship", "Id", id), w.dir)
	if w.pictures[source] == "" {
		if len(w.pictures) >= w.maxPictures {
			return w.skip()
		}
		data, err := w.archive.read(source)
		extension := PictureExtension(data)
		if err != nil || extension == "" {
			return w.skip()
		}
		w.pictures[source] = fmt.Sprintf("picture-%03d%s", len(w.pictures)+1, extension)
		w.out.send(event{Picture: &Picture{Name: w.pictures[source], Data: data}})
	}
	return "[Picture: " + w.pictures[source] + "]"
}

// PictureExtension returns ".png" or ".jpg" for such a picture of at most [MaxPictureBytes], and otherwise "".
func PictureExtension(data []byte) string {
	switch kind := http.DetectContentType(data); {
	case len(data) > MaxPictureBytes:
		return ""
	case kind == "image/png":
		return ".png"
	case kind == "image/jpeg":
		return ".jpg"
	default:
		return ""
	}
}

func (w *wordFile) skip() string {
	w.unread++
	return "[A drawing or an object that was not read]"
}
