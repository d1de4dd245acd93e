// Package markdown renders prompts and reports from templates. It quotes text that others wrote, so that such text cannot pass for
// the document's own words.
package markdown

import (
	"io/fs"
	"regexp"
	"strings"
	"text/template"

	"github.com/batonqueue/baton/internal/support/texts"
)

var backtickRuns = regexp.MustCompile("`+")

// markerFor returns marker, made longer than any run of backticks in text.
func markerFor(text, marker string) string {
	for _, run := range backtickRuns.FindAllString(text, -1) {
		if len(run) >= len(marker) {
			marker = run + "`"
		}
	}
	return marker
}

// Fence returns text as a code block whose fence is longer than any run of backticks in it, so that the text cannot
// close the block.
func Fence(text string) string {
	marker := markerFor(text, "```")
	return marker + "\n" + strings.TrimRight(text, "\n") + "\n" + marker
}

var punctuation = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~]")

// Inline returns text as one line with its markup escaped, fit for a heading or a table's cell.
func Inline(text string) string {
	return punctuation.ReplaceAllString(texts.OneLine(text), `\$0`)
}

// Code returns text as one line in a code span that it cannot close. Unlike [Inline] it changes no character, so an agent can copy it.
func Code(text string) string { return span(texts.OneLine(text)) }

func span(line string) string {
	marker := markerFor(line, "`")
	if marker == "`" {
		return marker + line + marker
	}
	return marker + " " + line + " " + marker
}

// codeList returns each text as [Code] does, with commas between them.
func codeList(list []string) string {
	spans := make([]string, len(list))
	for i, text := range list {
		spans[i] = Code(text)
	}
	return strings.Join(spans, ", ")
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Command returns a command as a shell would take it, in a code span, or in a code block if it has several lines.
func Command(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	line := strings.Join(quoted, " ")
	if strings.ContainsAny(line, "\r\n") {
		return "\n" + Fence(line) + "\n"
	}
	return span(line)
}

// pathList returns the paths as a code block, one a line, cut in the middle if there are too many.
func pathList(paths []string) string {
	const maxBytes = 16 << 10
	return Fence(texts.CutMiddle(strings.Join(paths, "\n"), maxBytes))
}

// Templates is a set of parsed templates. They can call the functions fence, inline, code, codes (a list of spans),
// command, names (a block of paths) and join.
type Templates struct{ parsed *template.Template }

// Parse parses the templates that match pattern. It panics on a mistake in one, so use it only for embedded files.
func Parse(files fs.FS, pattern string) Templates {
	functions := template.FuncMap{
		"fence": Fence, "inline": Inline, "code": Code, "codes": codeList, "command": Command, "names": pathList, "join": strings.Join,
	}
	return Templates{template.Must(template.New("").Funcs(functions).ParseFS(files, pattern))}
}

// Render executes the named template with data. It panics on a mistake in the template, such as a field that data lacks.
func (t Templates) Render(name string, data any) string {
	var text strings.Builder
	if err := t.parsed.ExecuteTemplate(&text, name, data); err != nil {
		panic(err)
	}
	return text.String()
}
