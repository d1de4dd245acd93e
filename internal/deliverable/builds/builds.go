// Package builds decides which builds a result needs, and which files each of them has made.
package builds

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/workflow"
)

// Step is one build to run.
type Step struct {
	Name string
	config.Build
	// AtTop is true if it runs at the top of the repository, and not in the project's workdir.
	AtTop bool
	// refusal, if set, is why it fails without running.
	refusal string
	// keepsFilesOfFailure is set where a failed build's files are worth seeing, as a PDF with ?? in it is.
	keepsFilesOfFailure bool
}

// Result is how a step went. Files are those that it made, relative to where it ran.
type Result struct {
	workflow.CheckResult
	Skipped bool
	Files   []string
}

// Failed reports a build that ran, or was refused, and did not pass.
func (r Result) Failed() bool { return !r.Passed && !r.Skipped }

// AsksForLaTeX reports whether one of a task's texts mentions LaTeX.
func AsksForLaTeX(texts []string) bool { return slices.ContainsFunc(texts, asksForLaTeX.MatchString) }

// Plan returns the configured builds in the order of their names, and then one for each LaTeX document among the touched files,
// which are relative to top. Documents are typeset only if one of the task's texts mentions LaTeX.
func Plan(configured map[string]config.Build, top *os.Root, touched, texts []string) (steps []Step) {
	for _, name := range slices.Sorted(maps.Keys(configured)) {
		steps = append(steps, Step{Name: name, Build: configured[name]})
	}
	if _, replaced := configured[LaTeXBuild]; replaced || !AsksForLaTeX(texts) {
		return steps
	}
	return append(steps, latexSteps(top, touched)...)
}

// Applies reports whether the step's if_exists, if it has one, matches a file in dir.
func (s Step) Applies(dir fs.FS) bool {
	found, _ := fs.Glob(dir, path.Clean(s.IfExists))
	return s.IfExists == "" || len(found) > 0
}

// Run has execute run the step's command in root, unless the step does not apply.
// Besides by its exit code, a build fails if it writes no file for one of its outputs, or if TeX reports a missing character.
func (s Step) Run(root *os.Root, execute func(config.Command) (workflow.CheckResult, error)) (result Result, err error) {
	if s.refusal != "" {
		return Result{CheckResult: workflow.CheckResult{Output: s.refusal}}, nil
	}
	if !s.Applies(root.FS()) {
		return Result{Skipped: true}, nil
	}
	before := fileVersions(root)
	result.CheckResult, err = execute(s.Command)
	if err != nil || !result.Passed && !s.keepsFilesOfFailure {
		return result, err
	}

	// Only new and changed files count, so that a file that the worker committed does not pass for a build's output.
	after := fileVersions(root)
	result.Files = slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(file string) bool {
		return after[file] == before[file] || len(s.Outputs) > 0 && !matchesAny(s.Outputs, file)
	})
	if lost := firstLostCharacter(result.Output); lost != "" {
		result.Passed = false
		result.Output += "[Text is missing from the PDF. " + lost + "]\n"
	}
	for _, pattern := range s.Outputs {
		if !slices.ContainsFunc(result.Files, func(file string) bool { return matches(pattern, file) }) {
			result.Passed = false
			result.Output += "[The build wrote no " + pattern + "]\n"
		}
	}
	return result, nil
}

// Matching returns the regular files under root that match one of the patterns, or are in a folder that does.
func Matching(root *os.Root, patterns []string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(fileVersions(root))), func(file string) bool { return !matchesAny(patterns, file) })
}

func matchesAny(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, file) })
}

// matches reports whether the pattern matches the file, or a folder that the file is in.
func matches(pattern, file string) bool {
	matched, _ := path.Match(path.Clean(pattern), file)
	return matched || file != "." && matches(pattern, path.Dir(file))
}

// fileVersion is a file's size and modification time, by which a change to it is noticed.
type fileVersion struct{ size, modified int64 }

// fileVersions returns the version of each regular file under root. It leaves out links, which could lead anywhere.
func fileVersions(root *os.Root) map[string]fileVersion {
	all := map[string]fileVersion{}
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				all[name] = fileVersion{info.Size(), info.ModTime().UnixNano()}
			}
		}
		return nil
	})
	return all
}
