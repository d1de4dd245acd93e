package ingest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/batonqueue/baton/internal/workflow"
)

const (
	maxPDFBytes = 100 << 20
	pdfTimeout  = 2 * time.Minute
)

// pdfReader extracts text from PDFs with PDFium, which runs as WebAssembly.
// Starting PDFium takes seconds, so it is put off until the first PDF.
type pdfReader struct {
	warn   func(string)
	pool   pdfium.Pool
	engine pdfium.Pdfium
}

func (r *pdfReader) start() (err error) {
	if r.engine != nil {
		return nil
	}
	// The interpreter starts four times as fast as the compiler, which wins only past some fifteen dense pages.
	// The empty FSConfig matters: without one, PDFium would be given the machine's file system.
	r.pool, err = webassembly.Init(webassembly.Config{
		MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfigInterpreter().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).WithCloseOnContextDone(true),
	})
	if err == nil {
		r.engine, err = r.pool.GetInstance(pdfTimeout)
	}
	return err
}

func (r *pdfReader) close() {
	if r.pool != nil {
		_ = r.pool.Close()
	}
}

// read returns a PDF's text, with a marker before each page. It stops after the page that takes the text past remaining bytes.
func (r *pdfReader) read(ctx context.Context, file File, remaining int) (string, error) {
	if file.Bytes > maxPDFBytes {
		return "", refuse(file.source, "is larger than %d MiB; to keep it unread, put it in a folder and pass the folder", maxPDFBytes>>20)
	}
	content, err := os.ReadFile(file.source)
	if err != nil {
		return "", err
	}
	if cause := findDamage(content); cause != "" {
		return "", refuse(file.source, "is damaged or is no PDF: %s", cause)
	}
	if err := r.start(); err != nil {
		return "", fmt.Errorf("start the PDF reader: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, pdfTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = r.engine.Kill() })()

	pages, err := r.readPages(content, remaining)
	switch {
	case ctx.Err() != nil:
		return "", refuse(file.source, "was not read: %v", context.Cause(ctx))
	case errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity):
		return "", refuse(file.source, "is encrypted; save a copy with no password")
	case err != nil:
		return "", refuse(file.source, "is damaged: %v", err)
	}
	return r.joinPages(file.source, pages)
}

func (r *pdfReader) readPages(content []byte, remaining int) (pages []string, err error) {
	opened, err := r.engine.OpenDocument(&requests.OpenDocument{File: &content})
	if err != nil {
		return nil, err
	}
	count, err := r.engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, err
	}
	for i := 0; i < count.PageCount && remaining >= 0; i++ {
		text, err := r.readPage(requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}})
		if err != nil {
			return nil, fmt.Errorf("page %d: %w", i+1, err)
		}
		pages = append(pages, normalizePage(text))
		remaining -= len(pages[i])
	}
	_, err = r.engine.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: opened.Document})
	return pages, err
}

func (r *pdfReader) readPage(page requests.Page) (string, error) {
	placed, err := r.engine.GetPageTextStructured(&requests.GetPageTextStructured{Page: page, Mode: requests.GetPageTextStructuredModeChars})
	if err != nil {
		return "", err
	}
	return textOf(placed.Chars), nil
}

// joinPages joins the pages' text, and warns of blank pages and unreadable symbols. It refuses a PDF if all its pages are blank,
// or more than a tenth of its characters are unreadable. A page with only a page number counts as blank.
func (r *pdfReader) joinPages(path string, pages []string) (string, error) {
	var text strings.Builder
	var blank []string
	for i, page := range pages {
		if !strings.ContainsFunc(page, unicode.IsLetter) && len(page) < len("- 1000 -") {
			blank, page = append(blank, fmt.Sprint(i+1)), "[This page has no text. It may be a picture.]"
		}
		fmt.Fprintf(&text, "[Page %d]\n%s\n\n", i+1, page)
	}
	const tolerated = 0.1
	all := strings.Join(pages, "")
	unreadable := strings.Count(all, "\uFFFD")
	switch {
	case float64(unreadable) > tolerated*float64(len([]rune(all))):
		return "", refuse(path, "has fonts that do not say which letters they draw, so its text would be garbage; run OCR on it")
	case len(blank) == len(pages):
		return "", refuse(path, "has no text, only images or blank pages; run OCR on it, with ocrmypdf for example")
	}
	if len(blank) > 0 {
		r.warn(fmt.Sprintf("%s has no text on page %s; what is pictured there was not read", path, workflow.Excerpt(strings.Join(blank, ", "), workflow.MaxTitleChars)))
	}
	if unreadable > 0 {
		r.warn(fmt.Sprintf("%s has %d symbols that could not be read, and stand as \uFFFD", path, unreadable))
	}
	return text.String(), nil
}
