package deliver

import (
	"context"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/workflow"
)

// latexBuild in the config replaces the built-in one.
const latexBuild = "latex"

var (
	asksForLaTeX  = regexp.MustCompile(`(?i)\b(pdf|xe|lua)?latex\b|\w\.tex\b`)
	documentClass = regexp.MustCompile(`(?m)^[^%\n]*\\documentclass`)
	needsXeTeX    = regexp.MustCompile(`(?m)^[^%\n]*\\(usepackage|RequirePackage|documentclass|LoadClass)[^%\n]*\b(fontspec|xeCJK|ctex\w*|polyglossia|unicode-math)\b`)
	// TeX only mentions a character that its font lacks. One in nullfont was never meant to show.
	lostCharacter = regexp.MustCompile(`(?m)^Missing character: There is no .+ in font [^n].*$`)
	// latexmk hands the name to a shell.
	safeName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_ ./-]*$`)
)

type document struct{ build, path, engine string }

// latexDocuments returns those that the task wrote, if it asks for LaTeX at all.
func (d *delivery) latexDocuments(top *os.Root, touched []string) (documents []document) {
	asked := []string{d.Task.Title, d.Task.Spec, d.Task.Acceptance}
	for _, stage := range d.Task.Stages {
		asked = append(asked, stage.Title, stage.Brief, stage.Acceptance)
	}
	for _, input := range d.Assignment.Texts() {
		asked = append(asked, input.Text)
	}
	if _, replaced := d.Config.Builds[latexBuild]; replaced || !slices.ContainsFunc(asked, asksForLaTeX.MatchString) {
		return nil
	}
	// The preamble may be in a file of its own.
	partNeedsXeTeX := slices.ContainsFunc(touched, func(name string) bool {
		if !slices.Contains([]string{".tex", ".sty", ".cls"}, strings.ToLower(path.Ext(name))) {
			return false
		}
		source, _ := top.ReadFile(name)
		return needsXeTeX.Match(source) && !documentClass.Match(source)
	})
	for _, name := range touched {
		if !strings.EqualFold(path.Ext(name), ".tex") {
			continue
		}
		if source, _ := top.ReadFile(name); documentClass.Match(source) {
			found := document{build: latexBuild, path: name, engine: "-pdf"}
			if partNeedsXeTeX || needsXeTeX.Match(source) {
				found.engine = "-xelatex"
			}
			if len(documents) > 0 {
				found.build = fmt.Sprint(latexBuild, "-", len(documents)+1)
			}
			documents = append(documents, found)
		}
	}
	return documents
}

func (d *delivery) typeset(ctx context.Context, site runner.RunTarget, doc document) error {
	if !safeName.MatchString(doc.path) || strings.Contains(doc.path, "/-") {
		return d.note(doc.build, workflow.CheckResult{Output: fmt.Sprintf("%q was not built: its name may hold only letters, digits, spaces and _ . -\n", doc.path)}, nil)
	}
	return d.run(ctx, site, doc.build, config.Build{
		// A latexmkrc is a program, and -g rebuilds a PDF that the worker committed.
		Command: config.Command{"latexmk", "-norc", "-no-shell-escape", doc.engine, "-g", "-interaction=nonstopmode", "-halt-on-error", "-cd", doc.path},
		Outputs: []string{strings.TrimSuffix(doc.path, path.Ext(doc.path)) + ".pdf"},
	})
}
