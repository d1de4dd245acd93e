// Package inputs lists the files of an assignment, uploads them as a task's inputs, finds them again, and reads them into text and pictures.
package inputs

import (
	"os"
	"path/filepath"

	"github.com/batonqueue/baton/internal/workflow"
)

const (
	// BatonDir is the name of Baton's own directory in a workdir.
	BatonDir = ".baton"
	// CheckoutDir is the directory that holds a task's inputs in each of its checkouts.
	CheckoutDir = "baton-inputs"
	// TextDir is the directory among the inputs that holds their extracted text, as NAME.txt.
	TextDir = workflow.InputTextDir
	// PagesDir is the directory among the inputs that holds their pictures, in a directory of each input's name.
	PagesDir = workflow.InputPagesDir
	// DeliveryManifest is the file that lists what a delivery wrote to its directory. The next delivery removes those files,
	// so that no stale PDF stays beside a failed build.
	DeliveryManifest = ".delivered.json"
)

// textPath returns the path of the file that has an input's extracted text.
func textPath(name string) string { return TextDir + "/" + name + ".txt" }

// MakeIgnoredDir creates a directory with a .gitignore that hides all of it from git. One that exists is left as it is.
func MakeIgnoredDir(dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o644)
}
