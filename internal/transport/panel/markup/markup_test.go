package markup

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMarkdown(t *testing.T) {
	for source, wanted := range map[string]string{
		"**a**\r\nb":                        "<p><strong>a</strong><br>\nb</p>",
		"# Title":                           "<h3>Title</h3>",
		"List<String> <!-- hidden -->":      "<p>List&lt;String&gt; &lt;!-- hidden --&gt;</p>",
		"<script>alert(1)</script>":         "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"[a](javascript:alert(1))":          "<p>a</p>",
		"[sign out](/logout)":               "<p>sign out</p>",
		"![chart](https://x.example/a.png)": `<p><a href="https://x.example/a.png" rel="nofollow noreferrer">Image: chart</a></p>`,
	} {
		assert.Equal(t, wanted, strings.TrimSpace(string(Markdown(source))))
	}
}

func TestTextThatWouldStallTheParserIsShownAsWritten(t *testing.T) {
	for _, unit := range []string{">", "- ", "1. ", "[a]("} {
		assert.True(t, strings.HasPrefix(string(Markdown(strings.Repeat(unit, 60_000)+"<b>")), "<pre>"), unit)
	}
}

func TestDiff(t *testing.T) {
	assert.Equal(t, []DiffLine{
		{Header, "--- a/q.sql"}, {Header, "+++ b/q.sql"}, {Hunk, "@@ -1,2 +1,2 @@"},
		{Removed, "--- a comment"}, {Added, `+++ i\u202e`}, {Context, " same"},
		{Header, "--- a/next"}, {Context, "[… 9 bytes cut …]"}, {Added, "+tail"},
	}, Diff("--- a/q.sql\r\n+++ b/q.sql\n@@ -1,2 +1,2 @@\n--- a comment\n+++ i\u202e\n same\n--- a/next\n[… 9 bytes cut …]\n+tail"))
}
