package deliver

import (
	"archive/zip"
	"cmp"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/assignment/ingest"
	"github.com/batonqueue/baton/internal/runner/workspace"
)

// writeText writes a text to the staging directory, and to the archive with prefix before its name.
func (d *delivery) writeText(name, prefix, text string) error {
	return cmp.Or(d.staging.write(name, strings.NewReader(text)), d.addToArchive(prefix+name, 0o644, strings.NewReader(text)))
}

func (d *delivery) addToArchive(name string, mode fs.FileMode, content io.Reader) error {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
	header.SetMode(mode)
	entry, err := d.archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(entry, content)
	}
	return err
}

// archiveResult adds the checkout's tracked files and the task's inputs to the archive, under result/.
// It does not use git archive, which would let the worker's .gitattributes leave files out.
func (d *delivery) archiveResult(top *os.Root, checkout *workspace.Checkout) error {
	names, err := checkout.TrackedFiles()
	if err != nil {
		return err
	}
	subdir, _ := filepath.Rel(checkout.Top(), checkout.Dir)
	for _, input := range d.Assignment.Files() {
		names = append(names, path.Join(filepath.ToSlash(subdir), ingest.CheckoutDir, input.Name))
	}
	for _, name := range names {
		if err := d.archiveFile(top, name, "result/"+name); err != nil {
			return err
		}
	}
	return nil
}

// archiveFile adds the file name from root to the archive, under the name as. A link stays a link, and a submodule is skipped.
func (d *delivery) archiveFile(root *os.Root, name, as string) error {
	info, err := root.Lstat(name)
	if err != nil || info.IsDir() {
		return err
	}
	if link, err := root.Readlink(name); err == nil {
		return d.addToArchive(as, info.Mode(), strings.NewReader(link))
	}
	file, err := root.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return d.addToArchive(as, info.Mode(), file)
}
