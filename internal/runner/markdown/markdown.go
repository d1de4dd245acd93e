// Package markdown puts texts that others wrote into prompts and reports, so that they cannot pass for the document's own words.
package markdown

import (
	"io/fs"
	"regexp"
	"strings"
	"text/template"

	"github.com/batonqueue/baton/internal/workflow"
)

var backticks = regexp.MustCompile("`{3,}")

// Fence returns a code block that nothing in the text can end.
func Fence(text string) string {
	marker := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(marker) {
			marker = run + "`"
		}
	}
	return marker + "\n" + strings.TrimRight(text, "\n") + "\n" + marker
}

var punctuation = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~]")

// Inline returns one line with no markup, fit for a heading or a table's cell.
func Inline(text string) string {
	return punctuation.ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
}

func pathList(paths []string) string {
	const maxBytes = 16 << 10
	return Fence(workflow.CutMiddle(strings.Join(paths, "\n"), maxBytes))
}

// Templates have the functions fence, inline, names (a block of paths) and join.
type Templates struct{ parsed *template.Template }

// Parse panics on a mistake, and so is for embedded files.
func Parse(files fs.FS, pattern string) Templates {
	functions := template.FuncMap{"fence": Fence, "inline": Inline, "names": pathList, "join": strings.Join}
	return Templates{template.Must(template.New("").Funcs(functions).ParseFS(files, pattern))}
}

// Render panics on a mistake in the template.
func (t Templates) Render(name string, data any) string {
	var text strings.Builder
	if err := t.parsed.ExecuteTemplate(&text, name, data); err != nil {
		panic(err)
	}
	return text.String()
}
