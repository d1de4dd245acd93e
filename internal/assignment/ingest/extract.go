package ingest

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/client/taskfile"
	"github.com/batonqueue/baton/internal/workflow"
)

// Extract fills in the text of each PDF, Markdown, text, CSV and TSV file that was named itself. Files in folders stay resources.
func (b *Bundle) Extract(ctx context.Context) (err error) {
	pdfs := &pdfReader{warn: func(warning string) { b.Warnings = append(b.Warnings, warning) }}
	defer pdfs.close()
	remaining := MaxTextBytes
	for i := range b.Files {
		file := &b.Files[i]
		switch {
		case file.direct && isPDF(file.Name):
			file.Text, err = pdfs.read(ctx, *file, remaining)
		case file.direct && isPlainText(file.Name):
			file.Text, err = readText(file.source)
		}
		if remaining -= len(file.Text); remaining < 0 || workflow.ReasonOf(err) == workflow.TooLarge {
			return tooLarge(file.source, "is too large for the prompt, which takes %d KiB of text from all inputs together. "+
				"To keep it as a resource that agents open themselves, put it in a folder and pass the folder", MaxTextBytes>>10)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isPDF(name string) bool { return strings.EqualFold(filepath.Ext(name), ".pdf") }

func isPlainText(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".txt", ".text", ".csv", ".tsv"}, strings.ToLower(filepath.Ext(name)))
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return decodeText(path, file)
}

// decodeText returns a text file's content as UTF-8. path names the file in a refusal.
func decodeText(path string, content io.Reader) (string, error) {
	text, err := taskfile.ReadText(path, content)
	switch {
	case err != nil:
		return "", err
	case strings.ContainsRune(text, 0):
		return "", refuse(path, "is not text: it holds NUL bytes. Save it as UTF-8")
	case strings.TrimSpace(text) == "":
		return "", refuse(path, "is empty")
	}
	return strings.TrimRight(text, "\n") + "\n", nil
}
