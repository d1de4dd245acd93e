package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/cli/terminal"
)

// page is a result being written for a person to read.
type page struct {
	strings.Builder
	// hints go to stderr.
	hints []string
}

func wantsJSON(command *cobra.Command) bool {
	wanted, _ := command.Flags().GetBool("json")
	return wanted
}

// show prints a result, as the REST API gives it or through view.
func show[R any](command *cobra.Command, result R, view func(*page, R)) error {
	if wantsJSON(command) {
		encoder := json.NewEncoder(command.OutOrStdout())
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(result)
	}
	var p page
	view(&p, result)
	_, err := io.WriteString(command.OutOrStdout(), p.String())
	for _, hint := range p.hints {
		command.PrintErrln(hint)
	}
	return err
}

func (p *page) line(format string, args ...any) {
	p.WriteString(terminal.Line(fmt.Sprintf(format, args...)) + "\n")
}

func (p *page) hint(format string, args ...any) {
	p.hints = append(p.hints, fmt.Sprintf(format, args...))
}

func (p *page) more(cursor *string) {
	if cursor != nil {
		p.hint("There is more: add --cursor %s", *cursor)
	}
}

// section prints a long text under a heading, or nothing for an empty one.
func (p *page) section(heading, text string) {
	if strings.TrimSpace(text) != "" {
		fmt.Fprintf(p, "\n%s\n%s\n", terminal.Line(heading), terminal.Indent(text))
	}
}

type row []any

func (p *page) rows(rows ...row) {
	table := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	for _, cells := range rows {
		texts := make([]string, len(cells))
		for i, cell := range cells {
			texts[i] = cmp.Or(terminal.Line(fmt.Sprint(cell)), "-")
		}
		fmt.Fprintln(table, strings.Join(texts, "\t"))
	}
	_ = table.Flush()
}

// table prints items under a header, or the hint when there are none.
func table[T any](p *page, items []T, whenEmpty string, header row, cells func(T) row) {
	if len(items) == 0 {
		p.hint("%s", whenEmpty)
		return
	}
	rows := []row{header}
	for _, item := range items {
		rows = append(rows, cells(item))
	}
	p.rows(rows...)
}

func list[S ~string](values []S) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return strings.Join(texts, ",")
}

func clock(moment *time.Time) string {
	if moment == nil {
		return ""
	}
	return moment.Local().Format("2006-01-02 15:04")
}

func age(since time.Time) string {
	switch elapsed := max(0, time.Since(since)); {
	case elapsed < time.Minute:
		return fmt.Sprintf("%ds", int(elapsed.Seconds()))
	case elapsed < time.Hour:
		return fmt.Sprintf("%dm", int(elapsed.Minutes()))
	case elapsed < 2*day:
		return fmt.Sprintf("%dh", int(elapsed.Hours()))
	default:
		return fmt.Sprintf("%dd", elapsed/day)
	}
}

const day = 24 * time.Hour
