package panel

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/transport/transfer"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	uploadPath = "/tasks/{task}/files"
	// uploadField is the field that holds the files. It has to be the form's last, since nothing after it is read in time.
	uploadField = "files"
	// shownInPlace is how many pictures and PDFs of a stage a page loads by itself.
	shownInPlace = 12
)

var (
	uploadAddress   = regexp.MustCompile(`^(/tasks/[^/]+/files|` + newPlanPath + `)$`)
	downloadAddress = regexp.MustCompile(`^/files/\d+$`)
)

// StreamsFile reports whether a request uploads or downloads files. It then holds only one chunk, for which the service reserves memory.
func StreamsFile(r *http.Request) bool {
	return isUpload(r) || r.Method == http.MethodGet && downloadAddress.MatchString(r.URL.EscapedPath())
}

func isUpload(r *http.Request) bool {
	hasFiles := strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/form-data")
	return r.Method == http.MethodPost && hasFiles && uploadAddress.MatchString(r.URL.EscapedPath())
}

// upload is a posted form that has been read as far as its first file.
type upload struct {
	parts *multipart.Reader
	// next is the part to read next, or nil at the form's end.
	next *multipart.Part
}

// readUpload reads the fields that come before a form's files into values, and leaves the files for [request.storeFiles] to stream.
// The first file's name counts as a value, so a choice that begins with another file is not taken for a repeat.
func (req *request) readUpload() (err error) {
	// A browser doubles each line break, and a text past its limit has to arrive as that, and not cut to fit.
	const maxFields, maxFieldBytes = 8, 2*workflow.MaxAssignmentBytes + 2
	body := http.MaxBytesReader(req.out, req.in.Body, workflow.MaxTaskFileBytes+workflow.MaxRequestBytes)
	req.in.Body = io.NopCloser(transfer.Paced(req.out, req.in, body))
	if req.upload.parts, err = req.in.MultipartReader(); err != nil {
		return errFormBrokeOff()
	}
	remaining := int64(maxFieldBytes + 1<<10)
	for range maxFields {
		if err := req.upload.advance(); err != nil {
			return err
		}
		part := req.upload.next
		if part == nil || part.FormName() == uploadField {
			req.values = withPlainNewlines(req.values)
			req.showing = req.values.Get("showing")
			if part != nil {
				req.values.Set(uploadField, part.FileName())
			}
			return nil
		}
		value, err := io.ReadAll(io.LimitReader(part, min(maxFieldBytes, remaining)))
		remaining -= int64(len(value))
		req.values.Add(part.FormName(), string(value))
		if err != nil {
			return errFormBrokeOff()
		}
	}
	return errFormBrokeOff()
}

// advance goes on to the form's next part, if it has one.
func (u *upload) advance() (err error) {
	u.next, err = u.parts.NextPart()
	// Only a form's proper end gives io.EOF itself. One that broke off gives an error that wraps it.
	if err != nil && err != io.EOF {
		return errFormBrokeOff()
	}
	return nil
}

// skipUpload reads what is left of a form with files. A browser that is still sending would show a broken connection, and not the answer.
func (req *request) skipUpload() {
	if req.upload.parts != nil && req.actor.Credential != "" {
		_, _ = io.Copy(io.Discard, req.in.Body)
	}
}

// addFiles stores the files of the posted form as inputs.
func addFiles(req *request) error {
	defer req.skipUpload()
	if err := req.actor.Require(access.ScopeWrite); err != nil {
		return err
	}
	count, err := req.storeFiles(workflow.OnTask{Task: workflow.TaskRef(req.param("task"))})
	if err == nil && count == 0 {
		return refusal.New(refusal.Invalid, "choose a file to upload")
	}
	return req.redirect(req.address+"#inputs", err)
}

// storeFiles stores each file of the posted form as an input, and returns how many those were. It goes on past a file that is refused
// for its name or its size, and its refusal names each of those.
func (req *request) storeFiles(on workflow.OnTask) (count int, err error) {
	const maxNamed = 10
	var stored, faults []string
	var first *refusal.Error
	for {
		err := req.upload.skipIgnored()
		if err == nil && req.upload.next == nil {
			break
		}
		if err == nil {
			err = req.storeFile(on, &stored)
		}
		refused, isRefusal := errors.AsType[*refusal.Error](err)
		if err != nil && !isRefusal {
			return len(stored), err
		}
		if isRefusal {
			first = cmp.Or(first, refused)
			faults = append(faults, refused.ForPeople())
		}
		isAboutOneFile := !isRefusal || refused.Field == "path" || refused.Reason == refusal.TooLarge
		if !isAboutOneFile {
			break
		}
		if err := req.upload.advance(); err != nil {
			first = cmp.Or(first, &refusal.Error{Reason: refusal.Invalid})
			faults = append(faults, "the rest of the form did not arrive, or was over the limit of 1 GiB")
			break
		}
	}
	switch {
	case first == nil:
		return len(stored), nil
	case len(faults) == 1 && len(stored) == 0 && first.Detail != "":
		return 0, first
	case len(faults) > maxNamed:
		faults = append(faults[:maxNamed], fmt.Sprintf("and %d more are refused", len(faults)-maxNamed))
	}
	paths := cmp.Or(texts.Excerpt(strings.Join(stored, ", "), workflow.MaxTitleChars), "none")
	return len(stored), refusal.New(first.Reason, "%s. Only these are stored: %s", strings.Join(faults, "; "), paths)
}

// storeFile stores the form's next file, and adds its path to stored.
func (req *request) storeFile(on workflow.OnTask, stored *[]string) error {
	args := workflow.PutFileArgs{OnTask: on, Path: pathOf(req.upload.next)}
	_, err := req.queue.PutFile(req.ctx, req.actor, &args, req.upload.next)
	if err == nil {
		*stored = append(*stored, args.Path)
	}
	return err
}

// pathOf returns a posted file's name with its folders, which [multipart.Part.FileName] drops.
func pathOf(part *multipart.Part) string {
	_, parameters, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
	// Browsers write a quote so, and leave a per cent sign as it is.
	return strings.ReplaceAll(parameters["filename"], "%22", `"`)
}

// skipIgnored passes over the fields in which no file was chosen, and over git's own files in a folder.
func (u *upload) skipIgnored() error {
	for u.next != nil {
		path := pathOf(u.next)
		inGit := slices.Contains(strings.Split(path, "/")[1:], ".git")
		if path != "" && !inGit {
			return nil
		}
		if err := u.advance(); err != nil {
			return err
		}
	}
	return nil
}

func deleteFile(req *request) error {
	_, err := call(req, req.queue.DeleteFile, workflow.DeleteFileArgs{}, "file")
	return req.redirect(req.address+"#inputs", err)
}

func serveFile(req *request) error {
	content, err := call(req, req.queue.OpenFile, workflow.GetFileArgs{}, "file")
	if err == nil {
		defer content.Close()
		transfer.Serve(req.out, req.in, content)
	}
	return err
}

// fileView is a file as a page shows it.
type fileView struct{ workflow.File }

// URL returns the address of the file's bytes.
func (f fileView) URL() string { return fmt.Sprint("/files/", f.ID) }

// Opens is [transfer.OpensInBrowser].
func (f fileView) Opens() bool { return transfer.OpensInBrowser(f.Path) }

// InputFiles returns a view of each of the task's inputs.
func (t taskView) InputFiles() (views []fileView) {
	for _, file := range t.Inputs {
		views = append(views, fileView{file})
	}
	return views
}

// outputsView is the outputs of a stage's report: those that are shown in place, and those that are only listed.
type outputsView struct {
	Pictures, PDFs, Others []fileView
	// More is true if the page may lack some.
	More bool
}

// Result returns the last accepted stage that has a PDF, or nil. A task that is done shows that first.
func (t taskView) Result() *stageView {
	for _, stage := range slices.Backward(t.Stages()) {
		if outputs := stage.Outputs(); stage.Status == workflow.Done && outputs != nil && len(outputs.PDFs) > 0 {
			return &stage
		}
	}
	return nil
}

// Outputs returns the files of the stage's report, or nil if it has none.
func (s stageView) Outputs() *outputsView {
	view := outputsView{More: s.Of.MoreOutputs}
	for _, file := range s.Of.Outputs {
		hasRoom := len(view.Pictures)+len(view.PDFs) < shownInPlace
		switch {
		case !file.IsOutputOf(s.ID, s.ReportAttempt), file.Path == workflow.ExportPath, file.Path == workflow.ReviewPromptPath:
		case hasRoom && transfer.IsPicture(file.Path):
			view.Pictures = append(view.Pictures, fileView{file})
		case hasRoom && transfer.IsPDF(file.Path):
			view.PDFs = append(view.PDFs, fileView{file})
		default:
			view.Others = append(view.Others, fileView{file})
		}
	}
	if len(view.Pictures)+len(view.PDFs)+len(view.Others) == 0 {
		return nil
	}
	return &view
}
