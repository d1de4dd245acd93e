package runner

import (
	"context"
	"os"
	"path"
	"path/filepath"

	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/inputs"
	"github.com/batonqueue/baton/internal/inputs/document"
	"github.com/batonqueue/baton/internal/machine/agent"
)

const (
	// builtPagesDir has, in a reviewer's checkout, a directory of pictures for each PDF that the builds have made.
	builtPagesDir = inputs.CheckoutDir + "/_built"
	// maxBuiltPages applies to all those PDFs together.
	maxBuiltPages = 100
)

// showBuilt names the files that a build has made in the reviewer's prompt, and adds a picture of each page of its PDFs.
func (r *reviewJob) showBuilt(ctx context.Context, data *promptData, checkout *git.Checkout, root *os.Root, names []string) error {
	for _, name := range names {
		fromCheckout, err := filepath.Rel(r.target.Dir, filepath.Join(root.Name(), name))
		if err != nil {
			return err
		}
		data.Built = append(data.Built, fromCheckout)
		if document.FormatOf(name) != document.PDF || len(data.BuiltPages) >= maxBuiltPages {
			continue
		}
		if err := r.showPages(ctx, data, checkout, root, name); err != nil {
			return err
		}
	}
	return nil
}

// showPages puts pictures of a built PDF's pages into the checkout. It opens the PDF through root, so that no link leads out of the checkout.
func (r *reviewJob) showPages(ctx context.Context, data *promptData, checkout *git.Checkout, root *os.Root, name string) error {
	pdf, err := root.Open(name)
	if err != nil {
		return err
	}
	defer pdf.Close()
	reader, done := r.machine.InputReader(r.target.Label, nil)
	defer done()
	content, err := reader.RenderPDF(ctx, name, pdf, maxBuiltPages-len(data.BuiltPages))
	if err != nil {
		return err
	}
	for _, note := range content.Notes {
		data.BuiltNotes = append(data.BuiltNotes, name+" "+note)
	}
	var files []git.PlacedFile
	for _, page := range content.Pictures {
		data.BuiltPages = append(data.BuiltPages, agent.Picture{
			Name: path.Join("_built", name, page.Name), Load: func(context.Context) ([]byte, error) { return page.Data, nil },
		})
		files = append(files, placedFile(page.Name, page.Data))
	}
	return checkout.Place(path.Join(builtPagesDir, name), files)
}
