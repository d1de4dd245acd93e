package markup

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMarkdown(t *testing.T) {
	for source, wanted := range map[string]string{
		"**a**\r\nb":                        "<p><strong>a</strong><br>\nb</p>",
		"# Title":                           "<h3>Title</h3>",
		"List<String> <!-- hidden -->":      "<p>List&lt;String&gt; &lt;!-- hidden --&gt;</p>",
		"<script>alert(1)</script>":         "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"[a](javascript:alert(1))":          "<p>a (javascript:alert(1))</p>",
		"[sign out](/logout)":               "<p>sign out (/logout)</p>",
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

func TestNoWordIsHidden(t *testing.T) {
	for _, source := range []string{
		"| a |\n|---|\n| b | secret |", "text\n| a |\n|---|\n| b | `c` | secret\n# Next", "> a | b\n> -|-\n> c | | secret",
		"[unused]: https://x.example 'secret'", `[a](https://x.example "secret")`, `![a](https://x.example "secret")`, "```go secret\ncode\n```",
	} {
		assert.Contains(t, Markdown(source), "secret", source)
	}
}

func TestLongOrdinaryTextIsRendered(t *testing.T) {
	section := "## Step\n\nSome **bold** text, `code`, ~~less~~ and [a link](https://x.example).\n\n- one\n  - two_words\n\n| a | b |\n|---|---|\n| 1 | `x \\| y` |\n| 2 |\n\n"
	html := string(Markdown(strings.Repeat(section, 900)))
	for _, part := range []string{"<h4>", "<strong>", "<del>", "<a href", "<li>two_words", "<td>1</td>", "<td><code>x | y</code></td>"} {
		assert.Equal(t, 900, strings.Count(html, part), part)
	}
}

// costlyTexts returns texts of about this size that cost an unguarded parser far more than their length.
func costlyTexts(size int) map[string]string {
	fill := func(unit string, share int) string { return strings.Repeat(unit, size/share/len(unit)) }
	texts := map[string]string{
		"wide table":    fill("|a", 3) + "\n" + fill("|-", 3) + "\n" + fill("a\n", 3),
		"many tables":   fill(strings.Repeat("|a", 50)+"\n"+strings.Repeat("|-", 50)+"\n"+strings.Repeat("a\n", 50)+"\n", 1),
		"references":    "[a]: https://x.example/" + fill("a", 2) + "\n\n" + fill("[a]\n\n", 2),
		"escaped pipes": "a|b\n-|-\n" + fill("`\\|`\n", 1),
		"blank lines":   strings.Repeat("- ", 30) + "a" + fill("\n", 1),
		"emphasis":      fill("*a ", 2) + fill("a_ ", 2),
	}
	for _, unit := range []string{"a\n", "- a\n", "> ", "[", "![[]()", "a_", "<a", "`a``", "(www.", "a@b ", "a~~", "\\", "&", strings.Repeat("- ", 30) + "a\n"} {
		texts[unit] = fill(unit, 1)
	}
	return texts
}

func TestTheHTMLIsInProportionToTheText(t *testing.T) {
	for _, size := range []int{6 << 10, 60 << 10} {
		for name, source := range costlyTexts(size) {
			html := Markdown(source + " end")
			require.Less(t, len(html), 30*size, "HTML of %q", name)
			assert.Contains(t, string(html), "end", name)
		}
	}
}

func BenchmarkCostlyTexts(b *testing.B) {
	for _, size := range []int{24 << 10, 240 << 10} {
		for name, source := range costlyTexts(size) {
			b.Run(fmt.Sprintf("%d %.12q", size, name), func(b *testing.B) {
				for b.Loop() {
					Markdown(source)
				}
			})
		}
	}
}
