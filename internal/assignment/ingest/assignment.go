package ingest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/runner/markdown"
	"github.com/batonqueue/baton/internal/workflow"
)

// A task names its assignment in its own text, so the link survives a task file and needs nothing of the server.
const (
	givenHeading  = "\n\n## The assignment as it was given\n"
	mentionFormat = "Input files, kept in the workdir under `%s`:"
)

var mention = regexp.MustCompile("(?m)^" + fmt.Sprintf(mentionFormat, regexp.QuoteMeta(bundleDir(""))+"([0-9a-f]{16})"))

// Assignment is what a person gave, before any planning.
type Assignment struct {
	Prompt  string
	Bundles []*Bundle
	// Planned is false for a task that its author wrote whole, and whose spec is therefore the assignment.
	Planned bool
}

// Files returns those of all bundles. A later one replaces an earlier one of its name.
func (a Assignment) Files() (files []File) {
	places := map[string]int{}
	for _, bundle := range a.Bundles {
		for _, file := range bundle.Files {
			if place, known := places[file.Name]; known {
				files[place] = file
			} else {
				places[file.Name], files = len(files), append(files, file)
			}
		}
	}
	return files
}

// Texts returns the files that were read.
func (a Assignment) Texts() []File {
	return slices.DeleteFunc(a.Files(), func(file File) bool { return file.Text == "" })
}

// Resources returns the names of the files that were not.
func (a Assignment) Resources() (names []string) {
	for _, file := range a.Files() {
		if file.Text == "" {
			names = append(names, file.Name)
		}
	}
	return names
}

// Reference is the paragraph that ties the bundle to a task, in its spec or in a comment.
func (b *Bundle) Reference() string {
	const listed = 20
	lines := []string{fmt.Sprintf(mentionFormat, b.Dir()), ""}
	for _, file := range b.Files[:min(listed, len(b.Files))] {
		lines = append(lines, fmt.Sprintf("- %s (%d bytes, SHA-256 %.12s…)", markdown.Inline(file.Name), file.Bytes, file.SHA256))
	}
	if len(b.Files) > listed {
		lines = append(lines, fmt.Sprintf("- and %d more", len(b.Files)-listed))
	}
	return strings.Join(lines, "\n")
}

// Spec returns a planner's spec with the assignment after it.
func (a Assignment) Spec(planned string) string {
	// The planner may have copied a mention from somewhere.
	spec := mention.ReplaceAllString(strings.TrimSpace(planned), "") + givenHeading
	if a.Prompt != "" {
		spec += "\n> " + strings.ReplaceAll(a.Prompt, "\n", "\n> ") + "\n"
	}
	for _, bundle := range a.Bundles {
		spec = fmt.Sprintf("%s\n%s\n", spec, bundle.Reference())
	}
	return spec
}

// Of returns a task's assignment. workdir is asked only if the task has inputs.
func Of(task *workflow.Task, journal []workflow.Entry, workdir func() (string, error)) (a Assignment, err error) {
	spec := strings.ReplaceAll(task.Spec, "\r\n", "\n")
	if start := strings.LastIndex(spec, givenHeading); start >= 0 {
		var lines []string
		for line := range strings.Lines(spec[start:]) {
			if quoted, ok := strings.CutPrefix(line, ">"); ok {
				lines = append(lines, strings.TrimPrefix(quoted, " "))
			}
		}
		a.Planned, a.Prompt = true, strings.TrimSpace(strings.Join(lines, ""))
	}
	mentions := mention.FindAllStringSubmatch(spec, -1)
	for _, entry := range journal {
		if entry.Kind == workflow.KindComment && !entry.Meta.Late {
			mentions = append(mentions, mention.FindAllStringSubmatch(entry.Body, -1)...)
		}
	}
	for _, match := range mentions {
		dir, err := workdir()
		if err != nil {
			return a, err
		}
		bundle, err := load(dir, match[1])
		if err != nil {
			return a, err
		}
		a.Bundles = append(a.Bundles, bundle)
	}
	return a, nil
}
