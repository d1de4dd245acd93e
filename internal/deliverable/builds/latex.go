package builds

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/machine/config"
)

const (
	// LaTeXBuild is the name of the built-in LaTeX build. A build of this name in the config replaces it.
	LaTeXBuild = "latex"
	// LaTeXProgram is the program that it needs.
	LaTeXProgram = "latexmk"
)

var (
	asksForLaTeX  = regexp.MustCompile(`(?i)\b(pdf|xe|lua)?latex\b|\w\.tex\b`)
	documentClass = regexp.MustCompile(`(?m)^[^%\n]*\\documentclass`)
	needsXeTeX    = regexp.MustCompile(`(?m)^[^%\n]*\\(usepackage|RequirePackage|documentclass|LoadClass)[^%\n]*\b(fontspec|xeCJK|ctex\w*|polyglossia|unicode-math)\b`)
	// lostCharacter matches TeX's note that a font lacks a character, which TeX itself does not treat as an error.
	// Its group is the font.
	lostCharacter = regexp.MustCompile(`(?m)^Missing character: There is no .+ in font (.+)$`)
	// safeName matches a path that is safe to give to latexmk, which hands it to a shell.
	safeName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_ ./-]*$`)
)

// firstLostCharacter returns TeX's first note of a character that its font lacks, or "". It skips nullfont, whose characters were never meant to show.
func firstLostCharacter(output string) string {
	for _, match := range lostCharacter.FindAllStringSubmatch(output, -1) {
		if !strings.HasPrefix(match[1], "nullfont") {
			return match[0]
		}
	}
	return ""
}

// latexSteps returns a step for each LaTeX document among the touched files.
func latexSteps(top *os.Root, touched []string) (steps []Step) {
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
			build, engine := LaTeXBuild, "-pdf"
			if partNeedsXeTeX || needsXeTeX.Match(source) {
				engine = "-xelatex"
			}
			if len(steps) > 0 {
				build = fmt.Sprint(LaTeXBuild, "-", len(steps)+1)
			}
			steps = append(steps, typeset(build, name, engine))
		}
	}
	return steps
}

// typeset returns the step that makes a document's PDF with latexmk and this engine's flag. For a document with an unsafe name the step fails.
func typeset(build, document, engine string) Step {
	if !safeName.MatchString(document) || strings.Contains(document, "/-") {
		return Step{Name: build, refusal: fmt.Sprintf("%q was not built: its name may hold only letters, digits, spaces and _ . -\n", document)}
	}
	return Step{Name: build, AtTop: true, keepsFilesOfFailure: true, Build: config.Build{
		// -norc keeps a latexmkrc from running as a program, and -g rebuilds a PDF that the worker committed.
		// -Werror makes an undefined reference or citation a failure.
		Command: config.Command{LaTeXProgram, "-norc", "-no-shell-escape", engine, "-g", "-Werror", "-interaction=nonstopmode", "-halt-on-error", "-cd", document},
		Outputs: []string{strings.TrimSuffix(document, path.Ext(document)) + ".pdf"},
	}}
}
