package panel

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/batonqueue/baton/internal/transport/mcpsetup"
	"github.com/batonqueue/baton/internal/transport/problem"
	"github.com/batonqueue/baton/internal/workflow"
)

//go:embed templates static
var files embed.FS

// pages are parsed at the first visit, so that other commands do not pay for it. Each has the layout and all parts.
var pages = sync.OnceValue(func() map[string]*template.Template {
	parts := template.Must(template.New("").Funcs(functions).ParseFS(files, "templates/parts/*.html"))
	names, _ := fs.Glob(files, "templates/*.html")
	parsed := map[string]*template.Template{}
	for _, name := range names {
		parsed[name] = template.Must(template.Must(parts.Clone()).ParseFS(files, name))
	}
	return parsed
})

// page is the dot of every template.
type page struct {
	Title string
	// Path is the request's, and PublicURL the server's.
	Path, PublicURL string
	Actor           workflow.Actor
	// Waiting counts what needs a person.
	Waiting int
	Refusal *problem.Problem
	Values  url.Values
	// Data is the page's own.
	Data any
}

// Can reports whether the visitor has a scope.
func (p page) Can(scope workflow.Scope) bool { return p.Actor.Has(scope) }

// In reports whether the page is in a section of the menu.
func (p page) In(section string) bool { return strings.HasPrefix(p.Path+"/", section+"/") }

// Snippets connect an agent to this server.
func (p page) Snippets() []mcpsetup.Snippet { return mcpsetup.Snippets(p.PublicURL) }

// show answers with a page, or with 304 to a poll that already has it.
func (v *visit) show(name, title string, data any) error {
	p := page{Title: title, Path: v.r.URL.Path, PublicURL: v.auth.Issuer, Actor: v.actor, Refusal: v.refusal, Values: v.values, Data: data}
	if v.actor.Credential != "" {
		// A page that says that the database is away has no count.
		waits, _ := v.queue.Waits(v.ctx, v.actor, &workflow.WaitsArgs{Paging: workflow.Paging{Limit: 1}})
		p.Waiting = waits.Count
	}
	var html bytes.Buffer
	if err := pages()["templates/"+name+".html"].ExecuteTemplate(&html, "layout", p); err != nil {
		return err
	}

	header, status := v.w.Header(), http.StatusOK
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Cache-Control", "no-store")
	if v.refusal != nil {
		status = v.refusal.Status
		v.refusal.AdviseRetry(header)
	} else if !v.posted() {
		tag := fmt.Sprintf(`"%x"`, sha256.Sum256(html.Bytes()))
		header.Set("ETag", tag)
		header.Set("Cache-Control", "private, no-cache")
		if v.r.Header.Get("If-None-Match") == tag {
			status = http.StatusNotModified
		}
	}
	v.w.WriteHeader(status)
	// A failure here means that the visitor has gone, or that the status takes no body.
	_, _ = html.WriteTo(v.w)
	return nil
}

func serveStatic(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	http.FileServerFS(files).ServeHTTP(w, r)
}

// staticURL changes with the file, which can therefore be cached for ever.
func staticURL(name string) (string, error) {
	content, err := files.ReadFile("static/" + name)
	sum := sha256.Sum256(content)
	return fmt.Sprintf("/static/%s?v=%x", name, sum[:4]), err
}
