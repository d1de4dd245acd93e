//go:build released

package released

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// buildRelease builds a commit from the history of the repository at root, unless .tools already has it.
func buildRelease(root, commit string) (release, error) {
	name := commit[:7]
	dir := filepath.Join(root, ".tools", "released-"+name)
	built := release{name: name, binary: binary(filepath.Join(dir, "baton")), examples: filepath.Join(dir, "examples")}
	if _, err := os.Stat(string(built.binary)); err == nil {
		return built, nil
	}
	if err := runTool(root, "git", "cat-file", "-e", commit+"^{commit}"); err != nil {
		return built, fmt.Errorf("the released commit %s is not in this clone; if it is shallow, run 'git fetch --unshallow': %w", name, err)
	}
	return built, buildInto(dir, root, commit)
}

// buildInto fills dir with a commit's binary and its examples. The binary comes last, so an interrupted build is done again.
func buildInto(dir, root, commit string) error {
	source := filepath.Join(dir, "source")
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(source, 0o755)); err != nil {
		return err
	}
	defer os.RemoveAll(source)
	if err := runTool(root, "git", "archive", "--output", filepath.Join(source, "source.tar"), commit); err != nil {
		return err
	}
	if err := runTool(source, "tar", "-xf", "source.tar"); err != nil {
		return err
	}
	if err := compile(source, "baton", "./cmd/baton"); err != nil {
		return err
	}
	if err := os.Rename(filepath.Join(source, "docs", "examples"), filepath.Join(dir, "examples")); err != nil {
		return err
	}
	return os.Rename(filepath.Join(source, "baton"), filepath.Join(dir, "baton"))
}

// buildToday builds the working tree at root into dir. The server embeds api/openapi.json, so the build uses a
// freshly generated one in its place: a removed field must show even before make generate has been run.
func buildToday(root, dir string) (binary, error) {
	generator, overlay, built := filepath.Join(dir, "generate"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "baton")
	if err := compile(root, generator, "api/generate.go"); err != nil {
		return "", err
	}
	if err := runTool(dir, generator); err != nil {
		return "", err
	}
	replacements := fmt.Sprintf(`{"Replace": {"api/openapi.json": %q}}`, filepath.Join(dir, "openapi.json"))
	if err := os.WriteFile(overlay, []byte(replacements), 0o644); err != nil {
		return "", err
	}
	return binary(built), compile(root, built, "-overlay", overlay, "./cmd/baton")
}

// compile runs go build in dir. args holds any more flags, and then what to build.
func compile(dir, output string, args ...string) error {
	return runTool(dir, "go", append([]string{"build", "-buildvcs=false", "-o", output}, args...)...)
}

// runTool runs a program in dir, and puts its output in the error if it fails.
func runTool(dir, program string, args ...string) error {
	command := exec.Command(program, args...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return nil
}
