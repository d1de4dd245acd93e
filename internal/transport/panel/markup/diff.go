package markup

import (
	"html/template"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/batonqueue/baton/internal/diff"
	"github.com/batonqueue/baton/internal/support/escape"
)

// Limits on what colouring may cost. A lexer's patterns can take far longer than their text is long.
const (
	// maxColouredBytes and maxColouringTime are for all the code of one page.
	maxColouredBytes = 192 << 10
	maxColouringTime = time.Second
	// maxPieceLines and maxLineBytes bound the text that one pattern is tried on.
	maxPieceLines = 300
	maxLineBytes  = 500
)

// Row is a line of a diff with its text as HTML, in which control characters are visible.
type Row struct {
	diff.Line
	HTML template.HTML
	// Beyond marks a change of a repair that is outside the conflicts.
	Beyond bool
}

// Highlighter colours the code of one page. Once it has reached a limit it leaves the rest plain. The zero value is ready to use.
type Highlighter struct {
	bytes int
	time  time.Duration
}

// Rows returns the lines of a file's diff, coloured by the language that the file's name tells, and with the changed words marked.
func (h *Highlighter) Rows(name string, lines []diff.Line) []Row {
	rows := make([]Row, len(lines))
	for i, line := range lines {
		line.Text = escape.Controls(line.Text)
		rows[i] = Row{Line: line, HTML: template.HTML(template.HTMLEscapeString(line.Text))}
	}
	if lexer := lexerFor(name); lexer != nil {
		h.colourRows(lexer, rows)
	}
	markChangedWords(rows)
	return rows
}

func (h *Highlighter) colourRows(lexer chroma.Lexer, rest []Row) {
	for len(rest) > 0 {
		piece := rest[:min(len(rest), maxPieceLines)]
		if end := slices.IndexFunc(piece, staysPlain); end >= 0 {
			piece = piece[:end]
			rest = rest[1:]
		}
		rest = rest[len(piece):]
		// Each side is a program of its own, in which a string or a comment may span lines.
		if slices.ContainsFunc(piece, func(row Row) bool { return row.Kind == diff.LineRemoved }) {
			h.colourSide(lexer, piece, diff.LineRemoved)
		}
		h.colourSide(lexer, piece, diff.LineAdded)
	}
}

// staysPlain reports a row that is not coloured, and so ends a piece of code.
func staysPlain(row Row) bool { return row.Kind == diff.LineHunk || len(row.Text) > maxLineBytes }

// colourSide colours the rows that are unchanged or of this kind.
func (h *Highlighter) colourSide(lexer chroma.Lexer, rows []Row, changed diff.LineKind) {
	var side []*Row
	var source strings.Builder
	for i, row := range rows {
		if row.Kind == diff.LineSame || row.Kind == changed {
			side = append(side, &rows[i])
			source.WriteString(row.Text + "\n")
		}
	}
	if coloured := h.colour(lexer, source.String()); coloured != "" {
		for i, line := range strings.Split(coloured, "\n")[:len(side)] {
			side[i].HTML = template.HTML(line)
		}
	}
}

// colour returns source as HTML in which no element spans lines. It returns "" at a limit, and if the lexer fails or alters the text.
func (h *Highlighter) colour(lexer chroma.Lexer, source string) (coloured string) {
	h.bytes += len(source)
	if source == "" || h.bytes > maxColouredBytes || h.time > maxColouringTime {
		return ""
	}
	// A lexer reports a fault in its rules by a panic.
	defer func() { _ = recover() }()
	next, err := chroma.Coalesce(meteredLexer{lexer, h}).Tokenise(nil, source)
	if err != nil {
		return ""
	}
	var html strings.Builder
	for token := next(); token != chroma.EOF; token = next() {
		var unaltered bool
		source, unaltered = strings.CutPrefix(source, token.Value)
		if !unaltered {
			return ""
		}
		text := template.HTMLEscapeString(token.Value)
		if class := classOf(token.Type); class != "" {
			open := `<span class="` + class + `">`
			text = open + strings.ReplaceAll(text, "\n", "</span>\n"+open) + "</span>"
		}
		html.WriteString(text)
	}
	if source != "" {
		return ""
	}
	return html.String()
}

// meteredLexer charges a highlighter for the time of each token, and ends the text early when that has run out.
type meteredLexer struct {
	chroma.Lexer
	charged *Highlighter
}

func (l meteredLexer) Tokenise(options *chroma.TokeniseOptions, text string) (chroma.Iterator, error) {
	next, err := l.Lexer.Tokenise(options, text)
	return func() chroma.Token {
		if l.charged.time > maxColouringTime {
			return chroma.EOF
		}
		defer func(start time.Time) { l.charged.time += time.Since(start) }(time.Now())
		return next()
	}, err
}

// classOf returns the CSS class of a token, or "" for one that keeps the colour of the text.
func classOf(token chroma.TokenType) string {
	switch {
	case token == chroma.KeywordType, token == chroma.NameBuiltin, token == chroma.NameClass, token == chroma.NameTag:
		return "type"
	case token.InCategory(chroma.Keyword), token == chroma.OperatorWord, token.InSubCategory(chroma.CommentPreproc):
		return "keyword"
	case token.InCategory(chroma.Comment):
		return "comment"
	case token.InSubCategory(chroma.LiteralString):
		return "string"
	case token.InSubCategory(chroma.LiteralNumber), token == chroma.NameConstant:
		return "number"
	case token == chroma.NameFunction, token == chroma.NameDecorator, token == chroma.NameAttribute:
		return "function"
	default:
		return ""
	}
}

// languages has chroma's lexer for each extension or name of a file. It lists only common ones, because whoever names a file picks
// the patterns that the server runs, and each lexer that is used stays in memory.
var languages = func() map[string]string {
	byFile := map[string]string{}
	for lexer, files := range map[string]string{
		"bash":       ".sh .bash .zsh",
		"c":          ".c .h",
		"cpp":        ".cc .cpp .cxx .hh .hpp",
		"csharp":     ".cs",
		"css":        ".css",
		"dart":       ".dart",
		"docker":     "dockerfile",
		"elixir":     ".ex .exs",
		"go":         ".go",
		"html":       ".html .htm",
		"ini":        ".ini",
		"java":       ".java",
		"javascript": ".js .mjs .cjs",
		"json":       ".json",
		"jsx":        ".jsx",
		"kotlin":     ".kt .kts",
		"lua":        ".lua",
		"make":       "makefile .mk",
		"matlab":     ".m",
		"php":        ".php",
		"protobuf":   ".proto",
		"python":     ".py",
		"r":          ".r",
		"ruby":       ".rb",
		"rust":       ".rs",
		"scala":      ".scala",
		"scss":       ".scss",
		"sql":        ".sql",
		"swift":      ".swift",
		"terraform":  ".tf",
		"tex":        ".tex",
		"toml":       ".toml",
		"typescript": ".ts .tsx .mts",
		"xml":        ".xml .svg",
		"yaml":       ".yaml .yml",
	} {
		for file := range strings.FieldsSeq(files) {
			byFile[file] = lexer
		}
	}
	return byFile
}()

func lexerFor(name string) chroma.Lexer {
	name = strings.ToLower(path.Base(name))
	for _, key := range []string{name, path.Ext(name)} {
		if language := languages[key]; language != "" {
			return lexers.Get(language)
		}
	}
	return nil
}
