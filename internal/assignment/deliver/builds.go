package deliver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/assignment/ingest"
	"github.com/batonqueue/baton/internal/runner"
	"github.com/batonqueue/baton/internal/runner/config"
	"github.com/batonqueue/baton/internal/runner/workspace"
	"github.com/batonqueue/baton/internal/workflow"
)

// BuildResult says how a build went. Log and Files are relative to the delivery's directory.
type BuildResult struct {
	Name   string   `json:"name"`
	Passed bool     `json:"passed"`
	Log    string   `json:"log"`
	Files  []string `json:"files"`
}

// runBuilds runs the config's builds in the order of their names and then typesets the LaTeX documents, all in one checkout.
// If the config's setup command fails, that is recorded as a failed build and nothing else runs.
func (d *delivery) runBuilds(ctx context.Context, target runner.RunTarget, checkout *workspace.Checkout, documents []latexDocument) error {
	if len(d.Config.Builds)+len(documents) == 0 {
		return nil
	}
	err := d.PrepareCheckout(ctx, target, checkout, d.Assignment)
	if failure, ok := errors.AsType[runner.SetupFailure](err); ok {
		return d.recordBuild("setup", workflow.CheckResult{Output: failure.Output}, nil)
	}
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(d.Config.Builds)) {
		if err := d.runBuild(ctx, target, name, d.Config.Builds[name]); err != nil {
			return err
		}
	}
	target.Dir = checkout.Top()
	for _, document := range documents {
		if err := d.typeset(ctx, target, document); err != nil {
			return err
		}
	}
	return nil
}

// runBuild runs one build, unless its if_exists matches nothing, and adds its log and the files that it wrote to the delivery.
// Besides by its exit code, a build fails if it writes no file for one of its outputs, or if TeX reports a missing character.
func (d *delivery) runBuild(ctx context.Context, target runner.RunTarget, name string, build config.Build) error {
	root, err := os.OpenRoot(target.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if found, _ := fs.Glob(root.FS(), path.Clean(build.IfExists)); build.IfExists != "" && len(found) == 0 {
		d.Skipped = append(d.Skipped, fmt.Sprintf("%s was skipped, since the result has no %s.", name, build.IfExists))
		d.Say("The build %s", d.Skipped[len(d.Skipped)-1])
		return nil
	}
	before := fileVersions(root)
	result, err := d.Execute(ctx, target, "build "+name, build.Command)
	if err != nil || !result.Passed {
		return cmp.Or(err, d.recordBuild(name, result, nil))
	}

	// Only new and changed files count, so that a file that the worker committed does not pass for a build's output.
	after := fileVersions(root)
	made := slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(file string) bool {
		return after[file] == before[file] || len(build.Outputs) > 0 && !slices.ContainsFunc(build.Outputs, func(pattern string) bool { return matches(pattern, file) })
	})
	if lost := lostCharacter.FindString(result.Output); lost != "" {
		result.Passed, result.Output = false, result.Output+"[Text is missing from the PDF. "+lost+"]\n"
	}
	for _, pattern := range build.Outputs {
		if !slices.ContainsFunc(made, func(file string) bool { return matches(pattern, file) }) {
			result.Passed, result.Output = false, result.Output+"[The build wrote no "+pattern+"]\n"
		}
	}
	kept := []string{}
	for _, file := range made {
		as := file
		// A file that would clash with one of the delivery's own goes under built/.
		if top, _, _ := strings.Cut(strings.ToLower(file), "/"); slices.Contains([]string{ReportFile, PromptFile, ExportFile, ingest.DeliveryManifest, "logs", ".gitignore"}, top) {
			as = path.Join("built", file)
		}
		if err := cmp.Or(d.stageFile(root, file, as), d.archiveFile(root, file, path.Join("builds", name, file))); err != nil {
			return err
		}
		kept = append(kept, as)
	}
	return d.recordBuild(name, result, kept)
}

// matches reports whether the pattern matches the file, or a folder that the file is in.
func matches(pattern, file string) bool {
	matched, _ := path.Match(path.Clean(pattern), file)
	return matched || file != "." && matches(pattern, path.Dir(file))
}

// stageFile copies the file name from root to the staging directory, under the name as.
func (d *delivery) stageFile(root *os.Root, name, as string) error {
	file, err := root.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return d.staging.write(as, file)
}

// recordBuild adds a build's result to the delivery, and writes its log.
func (d *delivery) recordBuild(name string, result workflow.CheckResult, files []string) error {
	built := BuildResult{Name: name, Passed: result.Passed, Log: "logs/" + name + ".log", Files: append([]string{}, files...)}
	d.Builds = append(d.Builds, built)
	return d.staging.write(built.Log, strings.NewReader(result.Output))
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
