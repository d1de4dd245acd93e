package deliverable

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/batonqueue/baton/internal/inputs"
	"github.com/batonqueue/baton/internal/machine"
)

// stagingDir is a temporary directory that collects a delivery's files until they are published.
type stagingDir struct {
	dir   string
	names []string
}

func newStagingDir(state machine.StateDir) (*stagingDir, error) {
	dir, err := state.Scratch()
	return &stagingDir{dir: dir}, err
}

func (s *stagingDir) discard() { _ = os.RemoveAll(s.dir) }

func (s *stagingDir) write(name string, content io.Reader) error {
	return s.writeWithMode(name, 0o644, content)
}

// copy stages the file name from root, under the name as. A program stays executable.
func (s *stagingDir) copy(root *os.Root, name, as string) error {
	file, err := root.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return s.writeWithMode(as, 0o644|info.Mode()&0o111, file)
}

func (s *stagingDir) writeWithMode(name string, mode os.FileMode, content io.Reader) error {
	if !slices.Contains(s.names, name) {
		s.names = append(s.names, name)
	}
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Chmod(mode), file.Close())
}

// publish removes the previous delivery's files from dir, and copies the staged ones there with a manifest of their names.
// If it would overwrite a file that the previous manifest does not list, it fails before it removes anything.
func (s *stagingDir) publish(dir string) error {
	if err := inputs.MakeIgnoredDir(dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	var previous []string
	manifest, _ := root.ReadFile(inputs.DeliveryManifest)
	_ = json.Unmarshal(manifest, &previous)
	for _, name := range s.names {
		if _, err := root.Lstat(name); err == nil && !slices.Contains(previous, name) {
			return fmt.Errorf("%s is in the way, and Baton did not write it; move it, and repeat the command", filepath.Join(dir, name))
		}
	}
	for _, name := range previous {
		_ = root.Remove(name)
	}
	manifest, _ = json.Marshal(s.names)
	if err := root.WriteFile(inputs.DeliveryManifest, manifest, 0o644); err != nil {
		return err
	}
	return os.CopyFS(dir, os.DirFS(s.dir))
}
