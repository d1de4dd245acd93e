package document

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// maxUnpackedBytes limits what a Word or Excel file may unpack to.
const maxUnpackedBytes = 256 << 20

// readExcel sends each sheet as rows of cells with tabs between them, and then its comments. A cell is written as Excel shows it.
func readExcel(content []byte, out *output) error {
	// With equal limits, excelize writes no temporary files, which a killed process would leave behind.
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{
		UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: maxUnpackedBytes, ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return err
	}
	defer book.Close()
	parts, err := readExcelParts(content)
	if err != nil {
		return err
	}
	sheets := book.GetSheetList()
	for i, sheet := range sheets {
		out.progress("sheet %d of %d", i+1, len(sheets))
		if err := readSheet(book, parts, sheet, out); err != nil {
			out.note("has a sheet %q that was not read to its end (%v)", sheet, err)
		}
	}
	for part := range book.Pkg.Range {
		if name, _ := part.(string); strings.HasPrefix(name, "xl/charts/") || strings.HasPrefix(name, "xl/media/") {
			out.note("has charts or pictures, which were not read")
			break
		}
	}
	return nil
}

// oneLine keeps a cell's text from passing for several cells or rows.
var oneLine = strings.NewReplacer("\t", " ", "\r\n", " ", "\n", " ", "\r", " ")

func readSheet(book *excelize.File, parts *excelParts, sheet string, out *output) error {
	hidden := ""
	if visible, err := book.GetSheetVisible(sheet); err == nil && !visible {
		hidden = ", hidden"
	}
	out.text(fmt.Sprintf("[Sheet %q%s. Each line starts with its row's number.]\n", sheet, hidden))
	rows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	defer rows.Close()
	number := 0
	for row, err := range parts.archive.each(parts.sheets[sheet], "row") {
		if err != nil || out.full() {
			return err
		}
		// excelize yields the rows that the file leaves out too.
		stated, _ := strconv.Atoi(row.attribute("r"))
		for wanted := max(stated, number+1); number < wanted && rows.Next(); {
			number++
		}
		shown, err := rows.Columns()
		if err != nil {
			return err
		}
		out.text(rowText(row, number, func(cell *element, column int) string {
			if column > len(shown) || shown[column-1] == "" {
				return formulaOf(book, sheet, cell)
			}
			return parts.cellText(cell, shown[column-1])
		}))
	}
	err = readComments(book, parts, sheet, out)
	out.text("\n")
	return cmp.Or(rows.Error(), err)
}

// rowText returns a row as a line, or "" if it is empty. A cell that is far from the last is named, in place of thousands of tabs.
func rowText(row *element, number int, textOf func(cell *element, column int) string) string {
	const maxGap = 100
	var cells strings.Builder
	column, written := 0, 0
	for _, cell := range row.named("c") {
		column++
		if stated, _, err := excelize.CellNameToCoordinates(cell.attribute("r")); err == nil {
			column = max(column, stated)
		}
		text := oneLine.Replace(textOf(cell, column))
		if text == "" {
			continue
		}
		gap := strings.Repeat("\t", min(column-written, maxGap+1))
		if len(gap) > maxGap {
			gap = fmt.Sprintf("\t[%s] ", cell.attribute("r"))
		}
		cells.WriteString(gap + text)
		written = column
	}
	switch hidden := row.attribute("hidden"); {
	case written == 0:
		return ""
	case hidden == "1" || hidden == "true":
		return fmt.Sprintf("%d (hidden)%s\n", number, cells.String())
	default:
		return fmt.Sprintf("%d%s\n", number, cells.String())
	}
}

func readComments(book *excelize.File, parts *excelParts, sheet string, out *output) error {
	threads, err := parts.threads(sheet)
	if err != nil {
		return err
	}
	comments, err := book.GetComments(sheet)
	for _, c := range comments {
		texts := []string{c.Text}
		for _, run := range c.Paragraph {
			texts = append(texts, run.Text)
		}
		own := comment(c.Author, oneLine.Replace(strings.Join(texts, "")))
		out.text(fmt.Sprintf("%s %s\n", c.Cell, cmp.Or(strings.Join(threads[c.Cell], " "), own)))
	}
	return err
}

// formulaOf returns a cell's formula, or "" if it has none. A program that writes a formula often stores no result for it.
func formulaOf(book *excelize.File, sheet string, cell *element) string {
	stored := cell.at("f")
	if stored == nil {
		return ""
	}
	formula := stored.Text
	if formula == "" {
		// It shares another cell's.
		formula, _ = book.GetCellFormula(sheet, cell.attribute("r"))
	}
	return strings.TrimSuffix("="+strings.TrimPrefix(formula, "="), "=")
}
