package runner

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/batonqueue/baton/internal/assignment/ingest"
	"github.com/batonqueue/baton/internal/runner/markdown"
	"github.com/batonqueue/baton/internal/runner/workspace"
)

// SetupFailure is the error for a setup command that failed. It carries the command's output.
type SetupFailure struct{ Output string }

func (f SetupFailure) Error() string { return "the setup failed:\n\n" + markdown.Fence(f.Output) }

// PrepareCheckout copies the task's inputs and the config's files into a checkout, and runs its setup there once.
func (m *Machine) PrepareCheckout(ctx context.Context, target RunTarget, checkout *workspace.Checkout, inputs ingest.Assignment) error {
	if err := CopyInputs(checkout, inputs); err != nil {
		return err
	}
	for _, path := range m.Config.Copy {
		// A missing file is skipped: one config serves many projects, and not all of them have every file.
		if err := checkout.Copy(path, path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		m.redactor.addFromFile(filepath.Join(checkout.Dir, path))
	}
	return checkout.PrepareOnce(func() error {
		if len(m.Config.Setup) == 0 {
			return nil
		}
		result, err := m.Execute(ctx, target, "setup", m.Config.Setup)
		if err == nil && !result.Passed {
			err = SetupFailure{result.Output}
		}
		return err
	})
}

// CopyInputs copies a task's input files into the checkout, to the directory that the prompts name.
func CopyInputs(checkout *workspace.Checkout, inputs ingest.Assignment) error {
	for _, bundle := range inputs.Bundles {
		if err := checkout.Copy(bundle.Dir(), ingest.CheckoutDir); err != nil {
			return err
		}
	}
	return nil
}
