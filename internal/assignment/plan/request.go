package plan

import (
	"strings"

	"github.com/batonqueue/baton/internal/assignment/ingest"
	"github.com/batonqueue/baton/internal/workflow"
)

const maxPromptBytes = 64 << 10

// Request is an assignment as a person gives it.
type Request struct {
	Prompt string
	// Inputs are the files, listed with their checksums. Their text is extracted later, when they are imported.
	Inputs *ingest.Bundle
}

// NewRequest cleans up the prompt and lists the files at paths. It refuses an empty assignment, a prompt that is too long,
// and inputs that cannot be read.
func NewRequest(text string, paths []string) (r Request, err error) {
	r.Prompt = strings.TrimSpace(strings.ReplaceAll(workflow.Clean(text), "\r\n", "\n"))
	switch {
	case r.Prompt == "" && len(paths) == 0:
		return r, workflow.Refuse(workflow.Invalid, "there is no assignment; give --prompt, --input or both")
	case len(r.Prompt) > maxPromptBytes:
		return r, workflow.Refuse(workflow.TooLarge, "--prompt is longer than %d KiB; pass it as a file with --input", maxPromptBytes>>10)
	}
	r.Inputs, err = ingest.List(paths)
	return r, err
}
