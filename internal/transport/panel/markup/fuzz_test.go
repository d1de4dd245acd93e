package markup

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

// activeContent matches the HTML that runs a script or loads something.
var activeContent = regexp.MustCompile(`(?i)<(script|img|iframe|style|svg|form|object|link|meta)\b|<[a-z]+( [a-z-]+="[^"]*")* (on[a-z]+=|href="\s*(javascript|data):)`)

// FuzzMarkdown checks that no text becomes active content.
func FuzzMarkdown(f *testing.F) {
	for _, seed := range []string{
		"<script>a</script>", "[a](javascript:b \"c\") ![d](https://x.example/\"onload=e)", "| a | b |\n| - | - |\n| `<img>` | <https://x.example> |", "```html\n<svg onload=a>\n```",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { require.NotRegexp(t, activeContent, string(Markdown(text))) })
}
