package deliver

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/batonqueue/baton/internal/assignment/ingest"
)

// folder is a delivery's files before they are published.
type folder struct {
	dir   string
	names []string
}

func newFolder(in string) (*folder, error) {
	dir, err := os.MkdirTemp(in, "delivery-")
	return &folder{dir: dir}, err
}

func (f *folder) discard() { _ = os.RemoveAll(f.dir) }

func (f *folder) create(name string) (*os.File, error) {
	if !slices.Contains(f.names, name) {
		f.names = append(f.names, name)
	}
	path := filepath.Join(f.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	return os.Create(path)
}

func (f *folder) write(name string, content io.Reader) error {
	file, err := f.create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// publish refuses to overwrite a file that no delivery wrote.
func (f *folder) publish(dir string) error {
	if err := ingest.MakeIgnored(dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	var earlier []string
	list, _ := root.ReadFile(ingest.DeliveredList)
	_ = json.Unmarshal(list, &earlier)
	for _, name := range f.names {
		if _, err := root.Lstat(name); err == nil && !slices.Contains(earlier, name) {
			return fmt.Errorf("%s is in the way, and Baton did not write it; move it, and repeat the command", filepath.Join(dir, name))
		}
	}
	for _, name := range earlier {
		_ = root.Remove(name)
	}
	list, _ = json.Marshal(f.names)
	return cmp.Or(root.WriteFile(ingest.DeliveredList, list, 0o644), os.CopyFS(dir, os.DirFS(f.dir)))
}
