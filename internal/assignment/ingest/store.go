package ingest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
)

const (
	// HomeName is Baton's directory in a workdir.
	HomeName = ".baton"
	// CheckoutDir has a task's inputs in each of its checkouts.
	CheckoutDir = "baton-inputs"
	// TextDir is among the inputs, and has NAME.txt for each that was read.
	TextDir = "_text"
	// DeliveredList names what a delivery wrote to its directory, so that the next leaves no stale PDF beside a failed build.
	DeliveredList = ".delivered.json"
)

// Dir is the bundle's directory, from the workdir. Its manifest has the same name with .json.
func (b *Bundle) Dir() string { return bundleDir(b.ID()) }

func bundleDir(id string) string { return HomeName + "/inputs/" + id }

// MakeIgnored makes a directory that git leaves alone, unless it exists.
func MakeIgnored(dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	return errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o644))
}

// Store copies the files and their text into the workdir. undo takes them out again, unless they were there before.
func (b *Bundle) Store(workdir string) (undo func(), err error) {
	if _, err := load(workdir, b.ID()); err == nil || len(b.Files) == 0 {
		return func() {}, nil
	}
	dir := filepath.Join(workdir, b.Dir())
	undo = func() { _ = errors.Join(os.Remove(dir+".json"), os.RemoveAll(dir)) }
	if err = errors.Join(MakeIgnored(filepath.Join(workdir, HomeName)), b.write(dir)); err == nil {
		_, err = load(workdir, b.ID())
	}
	if err != nil {
		undo()
	}
	return undo, err
}

// write leaves the manifest for last, so that a bundle with one is whole.
func (b *Bundle) write(dir string) error {
	for _, file := range b.Files {
		if err := copyFile(file.source, filepath.Join(dir, file.Name)); err != nil {
			return err
		}
		if text := filepath.Join(dir, TextDir, file.Name+".txt"); file.Text != "" {
			if err := errors.Join(os.MkdirAll(filepath.Dir(text), 0o755), os.WriteFile(text, []byte(file.Text), 0o644)); err != nil {
				return err
			}
		}
	}
	manifest, _ := json.MarshalIndent(b, "", "  ")
	return maybe.WriteFile(dir+".json", manifest, 0o644)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o755)); err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// load refuses a bundle in which any file has changed.
func load(workdir, id string) (*Bundle, error) {
	dir := filepath.Join(workdir, bundleDir(id))
	manifest, err := os.ReadFile(dir + ".json")
	if err != nil {
		return nil, fmt.Errorf("the task's inputs are not on this machine; copy %s and its .json from where the task was planned", dir)
	}
	var b Bundle
	if json.Unmarshal(manifest, &b) != nil || b.ID() != id {
		return nil, fmt.Errorf("%s.json is damaged; add the inputs again with baton plan --task", dir)
	}
	for _, file := range b.Files {
		if sum, _ := checksum(filepath.Join(dir, file.Name)); sum != file.SHA256 {
			return nil, fmt.Errorf("the input %s is missing from %s or has changed; add the inputs again with baton plan --task", file.Name, dir)
		}
	}
	return &b, nil
}
