package document

import (
	"archive/zip"
	"bytes"
	"cmp"
	"path"
	"strconv"
)

// excelParts reads from an Excel file's own XML what excelize leaves out, or gives only after it has filled in every empty cell of a sheet.
type excelParts struct {
	archive *officeArchive
	// sheets has the path of each sheet in the archive, by its name.
	sheets map[string]string
	// fonts has the font of each cell style, and formatted the shared texts that have formatting which changes their meaning.
	fonts     []*element
	formatted map[string]string
	people    *element
}

func readExcelParts(content []byte) (*excelParts, error) {
	zipped, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	p := &excelParts{archive: &officeArchive{Reader: zipped}, sheets: map[string]string{}, formatted: map[string]string{}}
	packageLinks, err := p.archive.parse("_rels/.rels")
	if err != nil {
		return nil, err
	}
	main := cmp.Or(append(linkedParts(packageLinks, "", "officeDocument"), "xl/workbook.xml")...)
	book, err := p.archive.parse(main)
	if err != nil {
		return nil, err
	}
	links, err := p.archive.linksOf(main)
	if err != nil {
		return nil, err
	}
	dir := path.Dir(main)
	for _, sheet := range book.at("sheets").all() {
		p.sheets[sheet.attribute("name")] = targetOf(links.find("Relationship", "Id", sheet.attribute("id")), dir)
	}
	if p.people, err = parseLinked(p.archive, links, dir, "person"); err != nil {
		return nil, err
	}
	styles, err := parseLinked(p.archive, links, dir, "styles")
	if err != nil {
		return nil, err
	}
	for _, style := range styles.at("cellXfs").all() {
		p.fonts = append(p.fonts, itemAt(styles.at("fonts").all(), style.attribute("fontId")))
	}
	return p, p.readFormattedTexts(linkedParts(links, dir, "sharedStrings"))
}

// itemAt returns the element whose index is given as text, or nil.
func itemAt(list []*element, index string) *element {
	i, _ := strconv.Atoi(index)
	if i < 0 || i >= len(list) {
		return nil
	}
	return list[i]
}

func (p *excelParts) readFormattedTexts(names []string) error {
	for _, name := range names {
		index := 0
		for item, err := range p.archive.each(name, "si") {
			if err != nil {
				return err
			}
			if text, isFormatted := formattedText(item); isFormatted {
				p.formatted[strconv.Itoa(index)] = text
			}
			index++
		}
	}
	return nil
}

// formattedText returns a text that is made of runs, and whether the format of any changes its meaning.
func formattedText(item *element) (text string, isFormatted bool) {
	for _, run := range item.named("r") {
		if plain := run.at("t"); plain != nil {
			shown := withFormat(plain.Text, run.at("rPr"))
			text += shown
			isFormatted = isFormatted || shown != plain.Text
		}
	}
	return text, isFormatted
}

// cellText returns a cell with the formatting that changes its meaning. shown is its text as Excel shows it.
func (p *excelParts) cellText(cell *element, shown string) string {
	if text, isFormatted := formattedText(cell.at("is")); isFormatted {
		return text
	}
	if value := cell.at("v"); value != nil && cell.attribute("t") == "s" && p.formatted[value.Text] != "" {
		return p.formatted[value.Text]
	}
	return withFormat(shown, itemAt(p.fonts, cell.attribute("s")))
}

// threads returns the comments of each of a sheet's cells that has a thread, with their authors' names. Excel also stores each thread
// as an old kind of comment, whose author is an id.
func (p *excelParts) threads(sheet string) (map[string][]string, error) {
	links, err := p.archive.linksOf(p.sheets[sheet])
	if err != nil {
		return nil, err
	}
	part, err := parseLinked(p.archive, links, path.Dir(p.sheets[sheet]), "threadedComment")
	threads := map[string][]string{}
	for _, said := range part.named("threadedComment") {
		if text := said.at("text"); text != nil {
			author := p.people.find("person", "id", said.attribute("personId")).attribute("displayName")
			threads[said.attribute("ref")] = append(threads[said.attribute("ref")], comment(author, oneLine.Replace(text.Text)))
		}
	}
	return threads, err
}
