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

// Built is how a build went. Log and Files are paths in the delivery.
type Built struct {
	Name   string   `json:"name"`
	Passed bool     `json:"passed"`
	Log    string   `json:"log"`
	Files  []string `json:"files"`
}

// build runs the config's builds in the order of their names, and then LaTeX, all in one checkout.
func (d *delivery) build(ctx context.Context, site runner.RunTarget, checkout *workspace.Checkout, documents []document) error {
	if len(d.Config.Builds)+len(documents) == 0 {
		return nil
	}
	err := d.PrepareCheckout(ctx, site, checkout, d.Assignment)
	if failure, ok := errors.AsType[runner.SetupFailure](err); ok {
		return d.note("setup", workflow.CheckResult{Output: failure.Output}, nil)
	}
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(d.Config.Builds)) {
		if err := d.run(ctx, site, name, d.Config.Builds[name]); err != nil {
			return err
		}
	}
	site.Dir = checkout.Top()
	for _, document := range documents {
		if err := d.typeset(ctx, site, document); err != nil {
			return err
		}
	}
	return nil
}

func (d *delivery) run(ctx context.Context, site runner.RunTarget, name string, build config.Build) error {
	root, err := os.OpenRoot(site.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if found, _ := fs.Glob(root.FS(), path.Clean(build.IfExists)); build.IfExists != "" && len(found) == 0 {
		d.Skipped = append(d.Skipped, fmt.Sprintf("%s was skipped, since the result has no %s.", name, build.IfExists))
		d.Say("The build %s", d.Skipped[len(d.Skipped)-1])
		return nil
	}
	before := stamps(root)
	result, err := d.Execute(ctx, site, "build "+name, build.Command)
	if err != nil || !result.Passed {
		return cmp.Or(err, d.note(name, result, nil))
	}

	// A file that the worker committed does not pass for a build's output.
	after := stamps(root)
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
		if top, _, _ := strings.Cut(strings.ToLower(file), "/"); slices.Contains([]string{ReportFile, PromptFile, ExportFile, ingest.DeliveredList, "logs", ".gitignore"}, top) {
			as = path.Join("built", file)
		}
		if err := cmp.Or(d.keep(root, file, as), d.packFile(root, file, path.Join("builds", name, file))); err != nil {
			return err
		}
		kept = append(kept, as)
	}
	return d.note(name, result, kept)
}

// matches lets a pattern name a folder too.
func matches(pattern, file string) bool {
	matched, _ := path.Match(path.Clean(pattern), file)
	return matched || file != "." && matches(pattern, path.Dir(file))
}

func (d *delivery) keep(root *os.Root, name, as string) error {
	file, err := root.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return d.out.write(as, file)
}

func (d *delivery) note(name string, result workflow.CheckResult, files []string) error {
	built := Built{Name: name, Passed: result.Passed, Log: "logs/" + name + ".log", Files: append([]string{}, files...)}
	d.Builds = append(d.Builds, built)
	return d.out.write(built.Log, strings.NewReader(result.Output))
}

type stamp struct{ size, modified int64 }

// stamps leaves out links, which could lead anywhere.
func stamps(root *os.Root) map[string]stamp {
	all := map[string]stamp{}
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				all[name] = stamp{info.Size(), info.ModTime().UnixNano()}
			}
		}
		return nil
	})
	return all
}
