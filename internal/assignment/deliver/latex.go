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

// latexBuild is the name of the built-in LaTeX build. A build of this name in the config replaces it.
const latexBuild = "latex"

var (
	asksForLaTeX  = regexp.MustCompile(`(?i)\b(pdf|xe|lua)?latex\b|\w\.tex\b`)
	documentClass = regexp.MustCompile(`(?m)^[^%\n]*\\documentclass`)
	needsXeTeX    = regexp.MustCompile(`(?m)^[^%\n]*\\(usepackage|RequirePackage|documentclass|LoadClass)[^%\n]*\b(fontspec|xeCJK|ctex\w*|polyglossia|unicode-math)\b`)
	// lostCharacter matches TeX's note that a font lacks a character, which TeX itself does not treat as an error.
	// It skips nullfont, whose characters were never meant to show.
	lostCharacter = regexp.MustCompile(`(?m)^Missing character: There is no .+ in font [^n].*$`)
	// safeName matches a path that is safe to give to latexmk, which hands it to a shell.
	safeName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_ ./-]*$`)
)

// latexDocument is a .tex file to typeset, with the name of its build and the latexmk flag that selects its engine.
type latexDocument struct{ build, path, engine string }

// latexDocuments returns the LaTeX documents among the files that the task touched. It returns none if neither the task nor its
// inputs mention LaTeX, or if the config has its own LaTeX build.
func (d *delivery) latexDocuments(top *os.Root, touched []string) (documents []latexDocument) {
	texts := []string{d.Task.Title, d.Task.Spec, d.Task.Acceptance}
	for _, stage := range d.Task.WorkStages() {
		texts = append(texts, stage.Title, stage.Brief, stage.Acceptance)
	}
	for _, input := range d.Assignment.Texts() {
		texts = append(texts, input.Text)
	}
	if _, replaced := d.Config.Builds[latexBuild]; replaced || !slices.ContainsFunc(texts, asksForLaTeX.MatchString) {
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
			found := latexDocument{build: latexBuild, path: name, engine: "-pdf"}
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

// typeset builds a document's PDF with latexmk. A document with an unsafe name is recorded as a failed build instead.
func (d *delivery) typeset(ctx context.Context, target runner.RunTarget, doc latexDocument) error {
	if !safeName.MatchString(doc.path) || strings.Contains(doc.path, "/-") {
		return d.recordBuild(doc.build, workflow.CheckResult{Output: fmt.Sprintf("%q was not built: its name may hold only letters, digits, spaces and _ . -\n", doc.path)}, nil)
	}
	return d.runBuild(ctx, target, doc.build, config.Build{
		// -norc keeps a latexmkrc from running as a program, and -g rebuilds a PDF that the worker committed.
		Command: config.Command{"latexmk", "-norc", "-no-shell-escape", doc.engine, "-g", "-interaction=nonstopmode", "-halt-on-error", "-cd", doc.path},
		Outputs: []string{strings.TrimSuffix(doc.path, path.Ext(doc.path)) + ".pdf"},
	})
}
