package panel_test

import (
	"fmt"
	"io"
	"mime/multipart"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/account"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

// uploadForm returns the body and the type of the upload form with these files, which are names and contents in turn.
func uploadForm(files ...string) (body, contentType string) {
	var text strings.Builder
	form := multipart.NewWriter(&text)
	_ = form.WriteField("form", "upload")
	for pair := range slices.Chunk(files, 2) {
		part, _ := form.CreateFormFile("files", pair[0])
		_, _ = io.WriteString(part, pair[1])
	}
	_ = form.Close()
	return text.String(), form.FormDataContentType()
}

func TestAPersonUploadsInputs(t *testing.T) {
	t.Parallel()
	w := Start(t)
	task := w.Task(OneStage)
	upload := func(as Caller, files ...string) Reply {
		body, contentType := uploadForm(files...)
		return w.Request(as, "POST", "/tasks/1/files", body, "Content-Type", contentType)
	}
	large := strings.Repeat("line\r\n", workflow.MaxRequestBytes/5)
	require.Equal(t, "/tasks/1#inputs", upload(w.Person, "large.txt", large, "<b>.md", "B").Header.Get("Location"))
	assert.True(t, w.Files(task, workflow.InputFile)["large.txt"] == large) //nolint:testifylint // The diff would have megabytes.
	assert.Contains(t, string(w.Page(w.Person, "/tasks/1").Body), "&lt;b&gt;.md</a>")
	assert.Contains(t, upload(w.Person, "c.md", "C", "LARGE.txt", large).Text(), "rename one. Only these are stored: c.md")

	reader := w.SignIn(w.Account("reader", account.MayView))
	before := w.Fingerprint()
	body, contentType := uploadForm("cut.md", "The end is missing.")
	cutOff, _, _ := strings.Cut(body, "missing")
	for wanted, reply := range map[string]Reply{
		"Choose a file":        upload(w.Person, "", ""),
		"needs the permission": upload(reader, "d.md", large),
		"not signed in":        upload(w.Manager, "d.md", "D"),
		"another origin":       w.Request(w.Person, "POST", "/tasks/1/files", body, "Content-Type", contentType, "Sec-Fetch-Site", "cross-site"),
		"did not arrive whole": w.Request(w.Person, "POST", "/tasks/1/files", cutOff, "Content-Type", contentType),
	} {
		assert.Contains(t, reply.Text(), wanted)
	}
	assert.Equal(t, "forbidden", w.Post(reader, "/tasks/1/files/1/delete", nil).Outcome())
	assert.Equal(t, before, w.Fingerprint())
	assert.NotContains(t, w.Page(reader, "/tasks/1").Text(), "Upload")
}

func TestOutputsAreShownInPlaceAndNeverServedAsPages(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(HumanStage)
	pack := w.Claim()
	w.PutOutput(pack, "earlier.png", "")
	Do(w, w.Queue.Rework, w.Person, `{"stage": %d, "attempt": 1, "remarks": "Again."}`, w.Report(pack, "Done.").Stage.ID)
	pack = w.Claim()
	cases := []struct{ path, element, mediaType, disposition string }{
		{"plot.PNG", "img", "image/png", "inline"},
		{"plot.svg", "img", "image/svg+xml", "attachment"},
		{"paper.pdf", "iframe", "application/pdf", "inline"},
		{"page.html", "", "application/octet-stream", "attachment"},
		{"script.js", "", "application/octet-stream", "attachment"},
		{"no ending", "", "application/octet-stream", "attachment"},
	}
	addresses := map[string]string{}
	for _, c := range cases {
		addresses[c.path] = fmt.Sprint("/files/", w.PutOutput(pack, c.path, "<html><script>alert(1)</script>").ID)
	}
	w.Report(pack, "Done.")

	page := w.Page(w.Person, "/tasks/1").Text()
	assert.NotContains(t, page, "earlier.png")
	for _, c := range cases {
		address := addresses[c.path]
		assert.Contains(t, page, `<a href="`+address+`" download`)
		if c.element == "" {
			assert.NotContains(t, page, `src="`+address)
		} else {
			assert.Contains(t, page, "<"+c.element+` src="`+address)
		}
		for _, reply := range []Reply{w.Page(w.Person, address), w.Page(w.Worker, "/api/v1"+address)} {
			assert.Equal(t, c.mediaType, reply.Header.Get("Content-Type"))
			assert.Regexp(t, "^"+c.disposition+"; filename=", reply.Header.Get("Content-Disposition"))
			assert.Equal(t, "nosniff", reply.Header.Get("X-Content-Type-Options"))
			assert.Contains(t, reply.Header.Get("Content-Security-Policy"), "default-src 'none'")
			assert.Equal(t, c.element != "iframe", strings.HasPrefix(reply.Header.Get("Content-Security-Policy"), "sandbox;"), c.path)
		}
		assert.Contains(t, w.Page(Caller{}, address).Header.Get("Location"), "/login")
	}
}
