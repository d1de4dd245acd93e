package deliver

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/batonqueue/baton/internal/assignment/ingest"
	"github.com/batonqueue/baton/internal/runner/workspace"
)

// writeText puts a text in the folder, and in the archive under prefix.
func (d *delivery) writeText(name, prefix, text string) error {
	return cmp.Or(d.out.write(name, strings.NewReader(text)), d.pack(prefix+name, 0o644, strings.NewReader(text)))
}

func (d *delivery) pack(name string, mode fs.FileMode, content io.Reader) error {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
	header.SetMode(mode)
	entry, err := d.archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(entry, content)
	}
	return err
}

// archiveResult does without git archive, which would let the worker's attributes leave files out.
func (d *delivery) archiveResult(top *os.Root, checkout *workspace.Checkout) error {
	names, err := checkout.Tracked()
	if err != nil {
		return err
	}
	below, _ := filepath.Rel(checkout.Top(), checkout.Dir)
	for _, input := range d.Assignment.Files() {
		names = append(names, path.Join(filepath.ToSlash(below), ingest.CheckoutDir, input.Name))
	}
	for _, name := range names {
		if err := d.packFile(top, name, "result/"+name); err != nil {
			return err
		}
	}
	return nil
}

// packFile keeps a link as a link, and skips a submodule.
func (d *delivery) packFile(root *os.Root, name, as string) error {
	info, err := root.Lstat(name)
	if err != nil || info.IsDir() {
		return err
	}
	if link, err := root.Readlink(name); err == nil {
		return d.pack(as, info.Mode(), strings.NewReader(link))
	}
	file, err := root.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return d.pack(as, info.Mode(), file)
}

// shownFile is one of the deliverable's. Omitted says why its text is not shown, if it is not.
type shownFile struct{ Name, Text, Omitted string }

func show(top *os.Root, names []string) (files []shownFile) {
	room := int64(512 << 10)
	for _, name := range names {
		file := shownFile{Name: name, Omitted: "not text"}
		if info, err := top.Lstat(name); err == nil && info.Size() > room {
			file.Omitted = "too large to show"
		} else if err == nil && info.Mode().IsRegular() {
			if content, err := top.ReadFile(name); err == nil && utf8.Valid(content) && !bytes.ContainsRune(content, 0) {
				file.Text, file.Omitted, room = string(content), "", room-info.Size()
			}
		}
		files = append(files, file)
	}
	return files
}
