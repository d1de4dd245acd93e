package panel

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/transport/problem"
	"github.com/batonqueue/baton/internal/workflow"
)

// visit is one request.
type visit struct {
	*panel
	ctx context.Context
	w   http.ResponseWriter
	r   *http.Request
	// actor has no credential until the visitor is signed in.
	actor workflow.Actor
	// values fill the page's fields: what was posted, or else what the page starts with.
	values url.Values
	// refusal is why the posted form is shown again.
	refusal *problem.Problem
}

type handler func(*visit) error

// open serves anyone, and shows an error as a page.
func (p *panel) open(serve handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{panel: p, ctx: r.Context(), w: w, r: r, values: url.Values{}}
		err := v.readForm()
		if err == nil {
			err = serve(v)
		}
		if err != nil {
			v.refuse(err)
			if err := v.show("error", http.StatusText(v.refusal.Status), nil); err != nil {
				problem.Write(w, r, p.log, err)
			}
		}
	}
}

func (v *visit) posted() bool { return v.r.Method == http.MethodPost }

func (v *visit) readForm() error {
	if !v.posted() {
		return nil
	}
	if v.origins.Check(v.r) != nil {
		return workflow.Refuse(workflow.Forbidden, "a page from another origin may not post to this server")
	}
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, workflow.MaxRequestBytes)
	err := v.r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return workflow.RequestTooLarge()
	}
	if err != nil {
		return workflow.Refuse(workflow.Invalid, "the form did not arrive whole")
	}
	v.values = withPlainNewlines(v.r.PostForm)
	return nil
}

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

// form runs do, and on a refusal shows the page again with what was typed.
func form(do, page handler) handler {
	return func(v *visit) error {
		err := do(v)
		if err == nil {
			return nil
		}
		v.refuse(err)
		return page(v)
	}
}

func (v *visit) refuse(err error) { v.refusal = new(problem.Of(v.ctx, v.log, err)) }

// then ends a form that succeeded.
func (v *visit) then(location string, err error) error {
	if err == nil {
		v.w.Header().Set("Location", location)
		v.w.WriteHeader(http.StatusSeeOther)
	}
	return err
}

// startWith fills the fields of a page that was not posted.
func (v *visit) startWith(values url.Values) {
	if !v.posted() {
		v.values = values
	}
}

func (v *visit) param(name string) string {
	value, _ := url.PathUnescape(chi.URLParam(v.r, name))
	return value
}

// fill sets those of the named arguments that the path or the form has, reading them as every door does.
func (v *visit) fill(args any, names ...string) error {
	for _, name := range names {
		text := v.param(name)
		if text == "" && !v.values.Has(name) {
			continue
		}
		if text == "" {
			text = v.values.Get(name)
		}
		if err := arguments.Set(args, name, text); err != nil {
			return err
		}
	}
	return nil
}

// call fills the named arguments and runs a use case as the visitor.
func call[A, R any](v *visit, useCase func(context.Context, workflow.Actor, *A) (R, error), args A, names ...string) (result R, err error) {
	if err := v.fill(&args, names...); err != nil {
		return result, err
	}
	return useCase(v.ctx, v.actor, &args)
}

func errorOf[R any](_ R, err error) error { return err }

// ticked returns the values of a group of tick boxes, and never nil: none ticked is a choice too.
func ticked[S ~string](v *visit, name string) []S {
	values := []S{}
	for _, value := range v.values[name] {
		values = append(values, S(value))
	}
	return values
}

func texts[S ~string](values []S) []string {
	converted := make([]string, len(values))
	for i, value := range values {
		converted[i] = string(value)
	}
	return converted
}
