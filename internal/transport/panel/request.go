package panel

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/transport/problem"
	"github.com/batonqueue/baton/internal/workflow"
)

// request is one request to the panel, with what its page will show.
type request struct {
	*panel
	ctx context.Context
	in  *http.Request
	out http.ResponseWriter
	// actor has no credential until the visitor is signed in.
	actor access.Actor
	// values are the fields that were posted, or else those that the page's main form starts with.
	values url.Values
	// upload is the rest of a posted form that has files.
	upload upload
	// defaults are what the main form starts with, also while another form of its page is shown again.
	defaults url.Values
	// address opens the page that is shown, also when a form has posted elsewhere.
	address string
	// showing is a random name for one showing of a page, which each of its forms sends back.
	showing string
	// tag is the ETag of a page that has a cheap check for changes. Any other page's is its digest.
	tag string
	// refusal is why the posted form is shown again.
	refusal *problem.Problem
	// clashes has the stored value of each field that someone else changed too, and setAside what was typed where it can no longer go.
	clashes, setAside url.Values
	// labelsShown has the label of each field of the posted form that the page shows again.
	labelsShown map[string]string
	// offered is what the runners offer to the page's fields, and unoffered the field that was refused for naming something else.
	offered   runs.Offers
	unoffered string
	// standing is the situation once it has been read, and standingErr why that failed.
	standing    *runs.Situation
	standingErr error
}

type handler func(*request) error

// handle turns a handler into an [http.HandlerFunc]. It reads a posted form first, and shows any error as a page.
func (p *panel) handle(serve handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		req := &request{
			panel:       p,
			ctx:         r.Context(),
			in:          r,
			out:         w,
			address:     r.URL.RequestURI(),
			showing:     cmp.Or(r.Header.Get(showingHeader), rand.Text()),
			values:      url.Values{},
			clashes:     url.Values{},
			setAside:    url.Values{},
			labelsShown: map[string]string{},
		}
		defer req.skipUpload()
		err := req.readForm()
		if err == nil {
			err = serve(req)
		}
		if err != nil {
			req.setRefusal(err)
			if err := req.show("error", http.StatusText(req.refusal.Status), nil); err != nil {
				problem.Write(w, r, p.log, err)
			}
		}
	}
}

func (req *request) posted() bool { return req.in.Method == http.MethodPost }

// readForm reads a posted form into values, and refuses one from another origin or past the size limit.
func (req *request) readForm() error {
	if !req.posted() {
		return nil
	}
	if req.origins.Check(req.in) != nil {
		return refusal.New(refusal.Forbidden, "a page from another origin may not post to this server")
	}
	if isUpload(req.in) {
		return req.readUpload()
	}
	req.in.Body = http.MaxBytesReader(req.out, req.in.Body, workflow.MaxRequestBytes)
	err := req.in.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return workflow.RequestTooLarge()
	}
	if err != nil {
		return errFormBrokeOff()
	}
	req.values = withPlainNewlines(req.in.PostForm)
	req.showing = req.values.Get("showing")
	return nil
}

func errFormBrokeOff() error { return refusal.New(refusal.Invalid, "the form did not arrive whole") }

var plainNewlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// withPlainNewlines undoes what a browser does to every line break that it posts.
func withPlainNewlines(values url.Values) url.Values {
	for _, texts := range values {
		for i := range texts {
			texts[i] = plainNewlines.Replace(texts[i])
		}
	}
	return values
}

// setDefaults fills the fields of a page's main form, unless that was posted and so has what was typed.
func (req *request) setDefaults(values url.Values) {
	req.defaults = values
	if !req.posted() {
		req.values = values
	}
}

func (req *request) param(name string) string {
	value, _ := url.PathUnescape(chi.URLParam(req.in, name))
	return value
}

// fill sets those of the named arguments that the path or the form has, reading them as every transport does.
func (req *request) fill(args any, names ...string) error {
	for _, name := range names {
		text := req.param(name)
		if text == "" && !req.values.Has(name) {
			continue
		}
		if text == "" {
			text = req.values.Get(name)
		}
		if err := arguments.Set(args, name, text); err != nil {
			return err
		}
	}
	return nil
}

// call fills the named arguments and runs a use case as the visitor.
func call[A, R any](req *request, useCase func(context.Context, access.Actor, *A) (R, error), args A, names ...string) (result R, err error) {
	if err := req.fill(&args, names...); err != nil {
		return result, err
	}
	return useCase(req.ctx, req.actor, &args)
}

func errorOf[R any](_ R, err error) error { return err }

// ticked returns the values of a group of tick boxes, and never nil: none ticked is a choice too.
func ticked[S ~string](req *request, name string) []S {
	values := []S{}
	for _, value := range req.values[name] {
		values = append(values, S(value))
	}
	return values
}

// patterns returns the path patterns in a field, and never nil. Each has a line of its own, since one can hold a comma.
func (req *request) patterns(name string) []string {
	patterns := []string{}
	for line := range strings.Lines(req.values.Get(name)) {
		if pattern := strings.TrimSpace(line); pattern != "" {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

func asStrings[S ~string](values []S) []string {
	converted := make([]string, len(values))
	for i, value := range values {
		converted[i] = string(value)
	}
	return converted
}
