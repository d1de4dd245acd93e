package inputs

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/inputs/document"
)

const (
	// EngineDir is the entry of a [Reader]'s directory that has the compiled PDF engine.
	EngineDir = "pdfium"
	// cacheVersion goes up whenever the same file would be read differently.
	cacheVersion = 3
	readingFile  = "reading.json"
	// firstLinesBytes is how much is shown of a text that does not fit into a prompt.
	firstLinesBytes = 4 << 10
)

// reading is what was read of one file. It is stored as readingFile, beside the files that it names.
type reading struct {
	Notes      []string `json:"notes"`
	FirstLines string   `json:"first_lines"`
	// Text is nil if there is none, or if only the first lines can be shown.
	Text     *File  `json:"text"`
	Pictures []File `json:"pictures"`

	dir string
}

// file returns one of the reading's files under the name that it has among the inputs.
func (r reading) file(stored File, name string) File {
	return File{Name: name, Bytes: stored.Bytes, SHA256: stored.SHA256, source: filepath.Join(r.dir, stored.Name)}
}

// use returns the path of an entry, and marks the entry as used now.
func (r Reader) use(entry string) string {
	dir := filepath.Join(r.Dir, entry)
	_ = os.Chtimes(dir, time.Time{}, time.Now())
	return dir
}

// readOnce returns the stored reading of a file, and makes it if there is none.
func (r Reader) readOnce(ctx context.Context, file File) (reading, error) {
	// The name's ending is part of the key, since it decides how the bytes are read.
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, cacheVersion, file.SHA256, document.FormatOf(file.Name))))
	dir := r.use(key)
	if read, ok := loadReading(dir); ok {
		return read, nil
	}
	if err := os.MkdirAll(r.Dir, 0o700); err != nil {
		return reading{}, err
	}
	scratch, err := os.MkdirTemp(r.Dir, "new-")
	if err != nil {
		return reading{}, err
	}
	defer os.RemoveAll(scratch)
	content, whole, err := r.readFile(ctx, file, scratch)
	if err != nil {
		return reading{}, err
	}
	// What a killed reader has left serves this once, under a name that no later call looks for.
	if content.Interrupted {
		dir = scratch + "-interrupted"
	}
	return storeReading(content, whole, filepath.Join(scratch, "reading"), dir)
}

// readFile reads a file, which it first downloads into scratch if it is on the server. whole is false if the text is good only as first lines.
func (r Reader) readFile(ctx context.Context, file File, scratch string) (content document.Content, whole bool, err error) {
	if file.download != nil {
		file.source = filepath.Join(scratch, "input")
		if err := r.download(ctx, file); err != nil {
			return content, false, err
		}
	}
	start, err := readStart(file.source)
	if err != nil {
		return content, false, err
	}
	format := document.FormatOf(file.Name)
	if bytes.HasPrefix(start, []byte("%PDF-")) {
		format = document.PDF
	}
	if format == "" || len(start) == 0 {
		content, whole = readPlain(start, file.Bytes)
		return content, whole, nil
	}
	content, err = r.readDocument(ctx, file.Name, document.Request{Path: file.source, Format: format, MaxPictures: maxPictures})
	return content, true, err
}

// download writes a file from the server to its source path.
func (r Reader) download(ctx context.Context, file File) error {
	if file.Bytes > document.MaxTextBytes {
		r.report(file.Name, "downloading it")
	}
	copied, err := os.Create(file.source)
	if err != nil {
		return err
	}
	err = file.download(ctx, copied)
	return errors.Join(err, copied.Close())
}

// loadReading returns the reading in dir, if it is there with all its files.
func loadReading(dir string) (read reading, ok bool) {
	stored, err := os.ReadFile(filepath.Join(dir, readingFile))
	if err != nil {
		return reading{}, false
	}
	if err := json.Unmarshal(stored, &read); err != nil {
		return reading{}, false
	}
	read.dir = dir
	isLost := func(file File) bool {
		info, err := os.Stat(filepath.Join(dir, file.Name))
		return err != nil || info.Size() != file.Bytes
	}
	if read.Text != nil && isLost(*read.Text) || slices.ContainsFunc(read.Pictures, isLost) {
		return reading{}, false
	}
	return read, true
}

// storeReading writes the content to staging, and renames that to dir, so that no other process sees it half written.
func storeReading(content document.Content, whole bool, staging, dir string) (reading, error) {
	read, files := newReading(content, whole)
	read.dir = dir
	if err := writeFiles(staging, files); err != nil {
		return reading{}, err
	}
	if err := os.Rename(staging, dir); err == nil {
		return read, nil
	}
	// Either another process was quicker, or a damaged reading is in the way.
	if other, ok := loadReading(dir); ok {
		return other, nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return reading{}, err
	}
	return read, os.Rename(staging, dir)
}

// newReading returns the reading of a content, and the bytes of each file in its directory.
func newReading(content document.Content, whole bool) (read reading, files map[string][]byte) {
	files = map[string][]byte{}
	add := func(name string, data []byte) File {
		files[name] = data
		return File{Name: name, Bytes: int64(len(data)), SHA256: fmt.Sprintf("%x", sha256.Sum256(data))}
	}
	read.Notes = content.Notes
	if strings.TrimSpace(content.Text) != "" {
		text := strings.TrimRight(content.Text, "\n") + "\n"
		read.FirstLines = firstLines(text, firstLinesBytes)
		if whole {
			read.Text = new(add("text.txt", []byte(text)))
		}
	} else if len(content.Notes) == 0 && len(content.Pictures) == 0 {
		read.Notes = []string{"is empty"}
	}
	for _, picture := range content.Pictures {
		read.Pictures = append(read.Pictures, add(picture.Name, picture.Data))
	}
	// Strings and numbers always encode.
	files[readingFile], _ = json.Marshal(read)
	return read, files
}

func writeFiles(newDir string, files map[string][]byte) error {
	if err := os.Mkdir(newDir, 0o700); err != nil {
		return err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(newDir, name), data, 0o600); err != nil {
			return err
		}
	}
	return nil
}
