package mcpserver

import "embed"

//go:embed texts/*.md
var guides embed.FS

// guideText returns one of the embedded texts that tell an agent how to behave. It panics on an unknown name.
func guideText(name string) string {
	content, err := guides.ReadFile("texts/" + name + ".md")
	if err != nil {
		panic(err)
	}
	return string(content)
}
