package markup_test

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/diff"
	"github.com/batonqueue/baton/internal/transport/panel/markup"
)

func replaced(path, before, after string) []markup.Row {
	return new(markup.Highlighter).Rows(path, []diff.Line{{Kind: diff.LineRemoved, Text: before}, {Kind: diff.LineAdded, Text: after}})
}

func TestOnlyTheWordsThatChangedAreMarked(t *testing.T) {
	rows := replaced("notes", "if total < 42 && größe {", "if total < 41 && größe {")
	assert.EqualValues(t, "if total &lt; <mark>41</mark> &amp;&amp; größe {", rows[1].HTML)
	assert.NotContains(t, replaced("notes", "one thing", "quite another")[1].HTML, "<mark>")
}

func FuzzChangedWords(f *testing.F) {
	f.Add(`a := "<b>" + x`, `a := "<i>" + x & y`)
	tags := regexp.MustCompile(`</?(mark|span)[^>]*>`)
	f.Fuzz(func(t *testing.T, before, after string) {
		alone := new(markup.Highlighter).Rows("notes", []diff.Line{{Kind: diff.LineAdded, Text: after}})[0].HTML
		marked := string(replaced("notes", before, after)[1].HTML)
		require.Equal(t, html.UnescapeString(tags.ReplaceAllString(string(alone), "")), html.UnescapeString(tags.ReplaceAllString(marked, "")))
		require.Equal(t, strings.Count(marked, "<mark>"), strings.Count(marked, "</mark>"))
	})
}
