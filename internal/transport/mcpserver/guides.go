package mcpserver

import (
	"embed"
)

//go:embed texts/*.md
var guides embed.FS

func guideText(name string) string {
	content, err := guides.ReadFile("texts/" + name + ".md")
	if err != nil {
		panic(err)
	}
	return string(content)
}
