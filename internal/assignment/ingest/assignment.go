package ingest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/runner/markdown"
	"github.com/batonqueue/baton/internal/workflow"
)

// These mark the assignment in a task's spec and comments. Keeping it in the task's own text means that it survives a task
// file, and that the server needs to know nothing of it.
const (
	assignmentHeading = "\n\n## The assignment as it was given\n"
	referenceFormat   = "Input files, kept in the workdir under `%s`:"
)

// referencePattern matches the first line of a [Bundle.Reference], and captures the bundle's id.
var referencePattern = regexp.MustCompile("(?m)^" + fmt.Sprintf(referenceFormat, regexp.QuoteMeta(bundleDir(""))+"([0-9a-f]{16})"))

// Assignment is what a person gave, before any planning.
type Assignment struct {
	Prompt  string
	Bundles []*Bundle
	// Planned is true if a planner wrote the task. Otherwise its author wrote it whole, and its own spec is the assignment.
	Planned bool
}

// Files returns the files of all bundles. A later file replaces an earlier one of the same name.
func (a Assignment) Files() (files []File) {
	indexes := map[string]int{}
	for _, bundle := range a.Bundles {
		for _, file := range bundle.Files {
			if index, known := indexes[file.Name]; known {
				files[index] = file
			} else {
				indexes[file.Name], files = len(files), append(files, file)
			}
		}
	}
	return files
}

// Texts returns the files whose text was extracted.
func (a Assignment) Texts() []File {
	return slices.DeleteFunc(a.Files(), func(file File) bool { return file.Text == "" })
}

// Resources returns the names of the files that have no extracted text, which agents have to open themselves.
func (a Assignment) Resources() (names []string) {
	for _, file := range a.Files() {
		if file.Text == "" {
			names = append(names, file.Name)
		}
	}
	return names
}

// Reference returns the paragraph that ties the bundle to a task when it stands in the task's spec or in a comment.
func (b *Bundle) Reference() string {
	const listed = 20
	lines := []string{fmt.Sprintf(referenceFormat, b.Dir()), ""}
	for _, file := range b.Files[:min(listed, len(b.Files))] {
		lines = append(lines, fmt.Sprintf("- %s (%d bytes, SHA-256 %.12s…)", markdown.Inline(file.Name), file.Bytes, file.SHA256))
	}
	if len(b.Files) > listed {
		lines = append(lines, fmt.Sprintf("- and %d more", len(b.Files)-listed))
	}
	return strings.Join(lines, "\n")
}

// Spec returns the spec of a planned task: what the planner wrote, then the quoted prompt and a reference to each bundle.
func (a Assignment) Spec(planned string) string {
	// Drop any reference that the planner copied from elsewhere, which would attach other inputs to the task.
	spec := referencePattern.ReplaceAllString(strings.TrimSpace(planned), "") + assignmentHeading
	if a.Prompt != "" {
		spec += "\n> " + strings.ReplaceAll(a.Prompt, "\n", "\n> ") + "\n"
	}
	for _, bundle := range a.Bundles {
		spec = fmt.Sprintf("%s\n%s\n", spec, bundle.Reference())
	}
	return spec
}

// ForTask recovers a task's assignment from its spec and comments, and loads the bundles that they refer to.
// It calls workdir only if there are any, so a task without inputs needs no workdir.
func ForTask(task *workflow.Task, journal []workflow.Entry, workdir func() (string, error)) (a Assignment, err error) {
	spec := strings.ReplaceAll(task.Spec, "\r\n", "\n")
	if start := strings.LastIndex(spec, assignmentHeading); start >= 0 {
		var lines []string
		for line := range strings.Lines(spec[start:]) {
			if quoted, ok := strings.CutPrefix(line, ">"); ok {
				lines = append(lines, strings.TrimPrefix(quoted, " "))
			}
		}
		a.Planned, a.Prompt = true, strings.TrimSpace(strings.Join(lines, ""))
	}
	references := referencePattern.FindAllStringSubmatch(spec, -1)
	for _, entry := range journal {
		if entry.Kind == workflow.KindComment && !entry.Meta.Late {
			references = append(references, referencePattern.FindAllStringSubmatch(entry.Body, -1)...)
		}
	}
	for _, match := range references {
		dir, err := workdir()
		if err != nil {
			return a, err
		}
		bundle, err := loadBundle(dir, match[1])
		if err != nil {
			return a, err
		}
		a.Bundles = append(a.Bundles, bundle)
	}
	return a, nil
}
