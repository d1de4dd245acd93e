package document

import (
	"cmp"
	"slices"
	"strings"
)

// span is a cell: a stretch of a line that wide gaps set apart.
type span struct {
	text       string
	start, end float64
}

// joinLines returns a page's lines as text, with a tab between cells. Lines of several cells that follow each other count as a table,
// in which an empty cell keeps its tab, so that the values after it stay in their columns.
func joinLines(lines [][]span) string {
	var texts []string
	for len(lines) > 0 {
		count := 1
		for len(lines[0]) > 1 && count < len(lines) && (len(lines[count]) > 1 || count+1 < len(lines) && len(lines[count+1]) > 1) {
			count++
		}
		columns := columnsOf(lines[:count])
		for _, line := range lines[:count] {
			texts = append(texts, strings.Join(inColumns(line, columns), "\t"))
		}
		lines = lines[count:]
	}
	return strings.Join(texts, "\n")
}

// columnsOf returns how far each column of a table reaches: the stretches that its lines of several cells cover, from left to right.
// A cell that spans columns would join them, so the fullest lines decide, and a shorter one counts only where it spans none.
func columnsOf(table [][]span) (columns []span) {
	fullestFirst := slices.SortedStableFunc(slices.Values(table), func(a, b []span) int { return len(b) - len(a) })
	for _, line := range fullestFirst {
		for _, c := range line {
			switch overlapped := c.overlaps(columns); {
			case len(line) == 1:
			case len(overlapped) == 0:
				columns = append(columns, c)
			case len(overlapped) == 1:
				column := &columns[overlapped[0]]
				column.start = min(column.start, c.start)
				column.end = max(column.end, c.end)
			}
		}
	}
	slices.SortFunc(columns, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return joinHalves(columns, table)
}

// joinHalves joins neighbouring columns that no line has a cell in both of, such as a heading and the short numbers that stand flush right below it.
func joinHalves(columns []span, table [][]span) (joined []span) {
	for _, column := range columns {
		last := len(joined) - 1
		hasBoth := func(line []span) bool { return len(joined[last].overlaps(line)) > 0 && len(column.overlaps(line)) > 0 }
		if last < 0 || slices.ContainsFunc(table, hasBoth) {
			joined = append(joined, column)
			continue
		}
		joined[last].end = column.end
	}
	return joined
}

// overlaps returns the indexes of the columns that the cell reaches into.
func (c span) overlaps(columns []span) (indexes []int) {
	for i, column := range columns {
		if c.start < column.end && column.start < c.end {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// inColumns returns the texts of a line's cells, with an empty one for each column that it skips.
func inColumns(line, columns []span) (texts []string) {
	for _, c := range line {
		if overlapped := c.overlaps(columns); len(overlapped) > 0 {
			texts = append(texts, make([]string, max(overlapped[0]-len(texts), 0))...)
		}
		texts = append(texts, c.text)
	}
	return texts
}
