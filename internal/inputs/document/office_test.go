package document

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

// collect runs a reader in this process, and returns what it sent.
func collect(read func(*output) error) (content Content, err error) {
	err = read(&output{send: func(e event) {
		content.Text += e.Text
		if e.Note != "" {
			content.Notes = append(content.Notes, e.Note)
		}
		if e.Picture != nil {
			content.Pictures = append(content.Pictures, *e.Picture)
		}
	}})
	return content, err
}

func zipOf(t testing.TB, files map[string]string) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range files {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		require.NoError(t, err)
		_, err = file.Write([]byte(content))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return packed.Bytes()
}

const (
	namespaces = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"`
	numbering  = `<w:numbering><w:abstractNum w:abstractNumId="0">
		<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>
		<w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1(%2)"/></w:lvl>
		<w:lvl w:ilvl="2"><w:numFmt w:val="bullet"/><w:lvlText w:val="o"/></w:lvl></w:abstractNum>
		<w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/><w:lvlText w:val="☐"/></w:lvl>
		<w:lvl w:ilvl="1"><w:numFmt w:val="bullet"/><w:lvlText w:val="&#xF0FD;"/><w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr></w:lvl></w:abstractNum>
		<w:abstractNum w:abstractNumId="2"><w:lvl w:ilvl="0"><w:start w:val="9"/><w:numFmt w:val="decimalZero"/><w:lvlText w:val="%1."/></w:lvl></w:abstractNum>
		<w:num w:numId="4"><w:abstractNumId w:val="2"/></w:num>
		<w:num w:numId="3"><w:abstractNumId w:val="1"/></w:num>
		<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
		<w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num></w:numbering>`
)

// readBody reads a Word file with this body, which can refer to a list, a style, a picture, a link, a footnote and a comment.
func readBody(t testing.TB, body, notes string) (Content, error) {
	var photo bytes.Buffer
	require.NoError(t, png.Encode(&photo, image.NewGray(image.Rect(0, 0, 2, 2))))
	links := func(pairs ...string) (text string) {
		for i := 0; i < len(pairs); i += 2 {
			text += fmt.Sprintf(`<Relationship Id=%q Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%[1]s" Target=%q/>`, pairs[i], pairs[i+1])
		}
		return "<Relationships>" + text + "</Relationships>"
	}
	file := zipOf(t, map[string]string{
		"_rels/.rels": links("officeDocument", "word/document.xml"),
		"word/_rels/document.xml.rels": links("numbering", "numbering.xml", "styles", "/word/styles.xml", "image", "media/image1.png",
			"comments", "notes.xml", "hyperlink", "https://example.com/data"),
		"word/document.xml":     "\uFEFF<?xml version=\"1.0\" encoding=\"UTF-8\"?>\r\n<w:document" + namespaces + "><w:body>" + body + "</w:body></w:document>",
		"word/numbering.xml":    numbering,
		"word/styles.xml":       `<w:styles><w:style w:styleId="Question"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style></w:styles>`,
		"word/notes.xml":        "<w:comments>" + notes + "</w:comments>",
		"word/media/image1.png": photo.String(),
	})
	return collect(func(out *output) error { return readWord(file, 10, out) })
}

func tag(name string, children ...string) string {
	return "<" + name + ">" + strings.Join(children, "") + "</" + strings.Fields(name)[0] + ">"
}

func run(text string, format ...string) string {
	return tag("w:r", tag("w:rPr", format...), tag("w:t", text))
}

func field(mark string) string { return `<w:r><w:fldChar w:fldCharType="` + mark + `"/></w:r>` }

func instruction(text string) string { return tag("w:r", tag("w:instrText", text)) }

func symbols(text string) string { return tag("m:r", tag("m:t", text)) }

func item(list, level int, text string) string {
	return tag("w:p", fmt.Sprintf(`<w:pPr><w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr></w:pPr>`, level, list), run(text))
}

func cell(text string, format ...string) string {
	return tag("w:tc", tag("w:tcPr", format...), tag("w:p", run(text)))
}

var wordCases = []struct{ body, text string }{
	{tag("w:p", run("10"), run("3", `<w:vertAlign w:val="superscript"/>`), run(" and 101"), run("2", `<w:vertAlign w:val="subscript"/>`)), "10³ and 101_(2)"},
	{tag("w:p", run("5 "), run("m", `<w:rFonts w:ascii="Symbol"/>`), run("g"), `<w:r><w:sym w:font="Symbol" w:char="F0B1"/><w:sym w:font="Wingdings" w:char="F04A"/></w:r>`), "5 μg±☺"},
	{tag("w:p", `<w:r><w:sym w:font="Webdings" w:char="F04A"/></w:r>`, run("þ", `<w:rFonts w:ascii="Wingdings"/>`)), "\uFFFD☑"},
	{item(3, 0, "Open") + item(3, 1, "Done"), "- ☐ Open\n  - ☒ Done"},
	{item(4, 0, "A") + item(4, 0, "B"), "09. A\n10. B"},
	{tag("w:p", tag(`w:fldSimple w:instr=" HYPERLINK &quot;https://example.com/a&quot; "`, run("A"))), "A <https://example.com/a>"},
	{tag("w:p", field("begin"), instruction(`HYPERLINK "https://exam`), instruction(`ple.com/b" \l "top"`), field("separate"), run("B"), field("end")), "B <https://example.com/b#top>"},
	{tag("w:p", field("begin"), instruction(`HYPERLINK \l "top"`), field("separate"), run("Up"), field("end")), "Up"},
	{tag("w:p", tag("w:del", tag("w:r", tag("w:delText", "20"))), tag("w:ins", run("30")), run("0", "<w:vanish/>"), run("40", "<w:strike/>"), run("5", `<w:strike w:val="0"/>`)), "30~~40~~5"},
	{tag("w:p", `<w:pPr><w:tabs><w:tab w:pos="1"/></w:tabs></w:pPr>`, run("1"), "<w:r><w:tab/><w:instrText>PAGE</w:instrText></w:r>", run("2")), "1\t2"},
	{tag("w:tbl", tag("w:tr", cell("Wide", `<w:gridSpan w:val="2"/>`), cell("a|b")), tag("w:tr", cell("3"), cell(""), tag("w:sdt", tag("w:sdtContent", cell("0"))))), "| Wide |  | a\\|b |\n| 3 |  | 0 |"},
	{tag("w:p", tag("m:oMath", tag("m:sSub", tag("m:e", symbols("ω")), tag("m:sub", symbols("0"))), symbols("="),
		tag("m:rad", tag("m:deg"), tag("m:e", tag("m:f", tag("m:num", symbols("k")), tag("m:den", symbols("m"))))))), `$ω_{0}=\sqrt{\frac{k}{m}}$`},
	{tag("w:p", tag("m:oMath", tag("m:nary", `<m:naryPr><m:chr m:val="∑"/></m:naryPr>`, tag("m:sub", symbols("i")), tag("m:sup"), tag("m:e",
		tag("m:sSup", tag("m:e", tag("m:d", tag("m:e", tag("m:acc", `<m:accPr><m:chr m:val="&#x308;"/></m:accPr>`, tag("m:e", symbols("x")))))), tag("m:sup", symbols("2"))))))), `$∑_{i} {{(\ddot{x})}^{2}}$`},
	{tag("w:p", tag("m:oMath", tag("m:m", tag("m:mr", tag("m:e", symbols("1")), tag("m:e", symbols("0"))), tag("m:mr", tag("m:e", symbols("2")), tag("m:e", symbols("3")))))), `$\begin{matrix}1 & 0 \\ 2 & 3\end{matrix}$`},
	{item(1, 0, "A") + item(1, 1, "B") + item(1, 1, "C") + item(1, 2, "D") + tag("w:p", `<w:pPr><w:pStyle w:val="Question"/></w:pPr>`, run("E")) + item(1, 1, "F") + item(2, 0, "G") + item(2, 0, "H") + item(0, 0, "I"),
		"1. A\n  1(a) B\n  1(b) C\n    - D\n2. E\n  2(a) F\n7. G\n8. H\nI"},
	{tag("w:p", tag(`w:hyperlink r:id="hyperlink"`, run("Data"))), "Data <https://example.com/data>"},
	{tag("w:p", tag("mc:AlternateContent", tag("mc:Choice", tag("w:drawing", tag("w:txbxContent", tag("w:p", run("Once"))))), tag("mc:Fallback", run("Once")))), "Once"},
}

func TestWordKeepsValuesApartAndEquationsWhole(t *testing.T) {
	for _, c := range wordCases {
		content, err := readBody(t, c.body, "")
		require.NoError(t, err)
		assert.Equal(t, c.text, strings.TrimSpace(content.Text))
		assert.Empty(t, content.Notes)
	}
}

func TestWordGivesItsPicturesAndCommentsAndNamesWhatItLeavesOut(t *testing.T) {
	content, err := readBody(t, tag("w:p", run("See"), `<w:r><w:drawing><a:blip r:embed="image"/></w:drawing><w:commentReference w:id="4"/></w:r>`, "<w:r><w:object/></w:r>"),
		tag(`w:comment w:id="4" w:author="Tutor"`, tag("w:p", run("Use SI units"))))
	require.NoError(t, err)
	assert.Equal(t, "See [Picture: picture-001.png] [comment 1][A drawing or an object that was not read]\n[comment 1] [Comment by Tutor: Use SI units]\n", content.Text)
	require.Len(t, content.Pictures, 1)
	assert.Equal(t, ".png", PictureExtension(content.Pictures[0].Data))
	assert.Contains(t, content.Notes[0], "that were not read (1)")
}

func TestTheFormulasOfAShapeAreNoEquation(t *testing.T) {
	// Word puts such a shapetype before its first embedded object or picture of the older kind.
	shapeType := tag("v:shapetype", tag("v:formulas", `<v:f eqn="if lineDrawn pixelLineWidth 0"/><v:f eqn="sum @0 1 0"/>`))
	content, err := readBody(t, tag("w:p", tag("w:r", tag("w:pict", shapeType, `<v:shape><v:imagedata r:id="image"/></v:shape>`))), "")
	require.NoError(t, err)
	assert.Equal(t, "[Picture: picture-001.png]", strings.TrimSpace(content.Text))

	content, err = readBody(t, tag("w:p", tag("w:r", tag("w:object", shapeType))), "")
	require.NoError(t, err)
	assert.Equal(t, "[A drawing or an object that was not read]\n", content.Text)
}

func workbook(t testing.TB) []byte {
	book := excelize.NewFile()
	percent, err := book.NewStyle(&excelize.Style{NumFmt: 9})
	require.NoError(t, err)
	date, err := book.NewStyle(&excelize.Style{NumFmt: 14})
	require.NoError(t, err)
	_, err = book.NewSheet("Key")
	for _, err := range []error{
		err, book.SetSheetRow("Sheet1", "A1", &[]string{"Größe", "two\nlines"}),
		book.SetCellValue("Sheet1", "A3", 3), book.SetCellValue("Sheet1", "C3", 0.85), book.SetCellStyle("Sheet1", "C3", "C3", percent),
		book.SetCellValue("Sheet1", "A4", time.Date(2024, 2, 1, 0, 0, 0, 0, time.UTC)), book.SetCellStyle("Sheet1", "A4", "A4", date), book.SetCellFormula("Sheet1", "B4", "A3*2"),
		book.MergeCell("Sheet1", "B4", "C4"), book.SetCellValue("Sheet1", "D4", 5),
		book.AddComment("Sheet1", excelize.Comment{Cell: "A3", Author: "Tutor", Text: "In grams"}),
		book.SetCellValue("Key", "A1", 42), book.SetSheetVisible("Key", false),
	} {
		require.NoError(t, err)
	}
	packed, err := book.WriteToBuffer()
	require.NoError(t, err)
	return packed.Bytes()
}

func TestExcelCellsAreReadAsTheyAreShown(t *testing.T) {
	content, err := collect(func(out *output) error { return readExcel(workbook(t), out) })
	require.NoError(t, err)
	assert.Equal(t, "[Sheet \"Sheet1\". Each line starts with its row's number.]\n1\tGröße\ttwo lines\n3\t3\t\t85%\n4\t2024-02-01\t=A3*2\t\t5\nA3 [Comment by Tutor: In grams]\n\n"+
		"[Sheet \"Key\", hidden. Each line starts with its row's number.]\n1\t42\n\n", content.Text)
	assert.Empty(t, content.Notes)
}

func readBook(t *testing.T, book *excelize.File) string {
	packed, err := book.WriteToBuffer()
	require.NoError(t, err)
	content, err := collect(func(out *output) error { return readExcel(packed.Bytes(), out) })
	require.NoError(t, err)
	_, rows, _ := strings.Cut(content.Text, "\n")
	return rows
}

func TestExcelKeepsFormattingThatCarriesMeaning(t *testing.T) {
	book := excelize.NewFile()
	struck, err := book.NewStyle(&excelize.Style{Font: &excelize.Font{Strike: true}})
	require.NoError(t, errors.Join(err,
		book.SetCellRichText("Sheet1", "A1", []excelize.RichTextRun{{Text: "10"}, {Text: "3", Font: &excelize.Font{VertAlign: "superscript"}}}),
		book.SetCellValue("Sheet1", "A2", "dropped"), book.SetCellStyle("Sheet1", "A2", "A2", struck),
		book.SetCellValue("Sheet1", "A3", 7), book.SetRowVisible("Sheet1", 3, false),
		book.SetCellValue("Sheet1", "A4", 1), book.SetCellValue("Sheet1", "XFD4", 2),
	))
	assert.Equal(t, "1\t10³\n2\t~~dropped~~\n3 (hidden)\t7\n4\t1\t[XFD4] 2\n\n", readBook(t, book))
}

func TestThreadedCommentsNameTheirAuthors(t *testing.T) {
	link := func(kind, target string) string {
		return fmt.Sprintf(`<Relationship Id=%q Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%[1]s" Target=%q/>`, kind, target)
	}
	file := zipOf(t, map[string]string{
		"_rels/.rels":                tag("Relationships", link("officeDocument", "xl/workbook.xml")),
		"xl/workbook.xml":            `<workbook xmlns:r="r"><sheets><sheet name="S" r:id="worksheet"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": tag("Relationships", link("worksheet", "s.xml"), link("person", "people.xml")),
		"xl/people.xml":              `<personList><person id="{1}" displayName="Tutor"/></personList>`,
		"xl/_rels/s.xml.rels":        tag("Relationships", link("threadedComment", "threads.xml")),
		"xl/threads.xml":             `<ThreadedComments><threadedComment ref="B2" personId="{1}"><text>In grams</text></threadedComment></ThreadedComments>`,
	})
	parts, err := readExcelParts(file)
	require.NoError(t, err)
	threads, err := parts.threads("S")
	require.NoError(t, err)
	assert.Equal(t, map[string][]string{"B2": {"[Comment by Tutor: In grams]"}}, threads)
}

func TestTextPastTheLimitIsCutAfterALine(t *testing.T) {
	content, _ := collect(func(out *output) error {
		out.text(strings.Repeat("12345\n", MaxTextBytes/5))
		out.text("more\n")
		return nil
	})
	assert.Len(t, content.Text, MaxTextBytes/6*6)
	assert.Equal(t, []string{"has more than 8 MiB of text, and the rest was not read"}, content.Notes)
}

func FuzzWord(f *testing.F) {
	for _, c := range wordCases {
		f.Add(c.body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		content, _ := readBody(t, body, body)
		require.True(t, utf8.ValidString(content.Text))
		require.NotContains(t, content.Text, "\x00")
	})
}

// withRows returns an Excel file whose only sheet has these rows, in XML.
func withRows(t *testing.T, rows string) []byte {
	packed, err := excelize.NewFile().WriteToBuffer()
	require.NoError(t, err)
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	require.NoError(t, err)
	files := map[string]string{}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		require.NoError(t, err)
		files[file.Name] = string(content)
	}
	files["xl/worksheets/sheet1.xml"] = tag("worksheet", tag("sheetData", rows))
	return zipOf(t, files)
}

func FuzzExcelRow(f *testing.F) {
	f.Add(`<row r="2" hidden="1"><c r="XFD2" t="inlineStr"><is><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r></is></c></row><row><c s="9" t="s"><v>7</v></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		content, err := collect(func(out *output) error { return readExcel(withRows(t, rows), out) })
		require.NoError(t, err)
		require.Contains(t, content.Text, "Sheet1")
		require.Less(t, len(content.Text), 1000+100*len(rows), "the text grows with the cells, and not with their columns")
	})
}
