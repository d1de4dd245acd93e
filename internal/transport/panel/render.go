package panel

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/transport/mcpsetup"
	"github.com/batonqueue/baton/internal/transport/problem"
)

//go:embed templates static
var files embed.FS

// parsedPages holds each page's template, with the layout and all parts, for one time zone.
type parsedPages struct {
	zone   string
	byName map[string]*template.Template
}

// lastPages were parsed at the first request, so that other commands do not pay for it, or when the server's time zone last changed.
var lastPages atomic.Pointer[parsedPages]

// pagesIn returns the templates that show times in this zone.
func pagesIn(zone *time.Location) map[string]*template.Template {
	if last := lastPages.Load(); last != nil && last.zone == zone.String() {
		return last.byName
	}
	local := template.FuncMap{"local": func(moment time.Time) time.Time { return moment.In(zone) }}
	parts := template.Must(template.New("").Funcs(functions).Funcs(local).ParseFS(files, "templates/parts/*.html"))
	names, _ := fs.Glob(files, "templates/*.html")
	parsed := map[string]*template.Template{}
	for _, name := range names {
		parsed[name] = template.Must(template.Must(parts.Clone()).ParseFS(files, name))
	}
	lastPages.Store(&parsedPages{zone.String(), parsed})
	return parsed
}

// page is the data of every template.
type page struct {
	// form is the page's main one.
	form
	Title string
	// Address opens the page, and PublicURL is the server's.
	Address, PublicURL string
	// AnswersPost is true for a page that a form was answered with, in place of a redirect.
	AnswersPost bool
	Actor       access.Actor
	Situation   *runs.Situation
	Refusal     *problem.Problem
	// Data is the page's own.
	Data any
}

// Can reports whether the visitor has a scope.
func (p page) Can(scope access.Scope) bool { return p.Actor.Has(scope) }

// ManagesServer reports whether the visitor may manage people and notices, and delete projects.
func (p page) ManagesServer() bool { return p.Actor.RequireServerAdmin() == nil }

// CanCreateProject reports whether the visitor may create a project.
func (p page) CanCreateProject() bool { return p.Can(access.ScopeWrite) && !p.Actor.IsLimited() }

// Path returns the page's address without its query.
func (p page) Path() string {
	path, _, _ := strings.Cut(p.Address, "?")
	return path
}

// In reports whether the page is in a section of the menu.
func (p page) In(section string) bool { return strings.HasPrefix(p.Path()+"/", section+"/") }

// Snippets returns the set-up that connects each MCP client to this server.
func (p page) Snippets() []mcpsetup.Snippet { return mcpsetup.Snippets(p.PublicURL) }

// MayOrder reports whether the visitor may give a runner this kind of order.
func (p page) MayOrder(kind runs.OrderKind) bool { return kind.MayGive(p.Actor) == nil }

// DraftPath names the place to which drafts.js ties what is typed: the page, and for a new task also what it was opened for.
func (p page) DraftPath() string {
	openedFor := url.Values{}
	for _, name := range []string{"copy", "project"} {
		if value := p.req.in.URL.Query().Get(name); value != "" && strings.HasSuffix(p.Path(), "/new") {
			openedFor.Set(name, value)
		}
	}
	return strings.TrimSuffix(p.Path()+"?"+openedFor.Encode(), "?")
}

// pages returns the templates for the request. The pages of a visitor who is not signed in show no times, so any will do for them.
func (req *request) pages() map[string]*template.Template {
	if last := lastPages.Load(); last != nil && req.actor.Credential == "" {
		return last.byName
	}
	return pagesIn(req.zone())
}

// show answers with a page, or with 304 to a poll that already has it.
func (req *request) show(name, title string, data any) error {
	p := page{
		form:        req.form("", req.defaults),
		Title:       title,
		Address:     req.address,
		PublicURL:   req.auth.Issuer,
		AnswersPost: req.posted(),
		Actor:       req.actor,
		Refusal:     req.refusal,
		Situation:   req.situation(),
		Data:        data,
	}
	layout := req.pages()["templates/"+name+".html"].Lookup("layout")
	if req.refusal != nil && req.posted() {
		// A refusal is worded above the fields, but depends on which of them the page has. A first pass finds that out.
		if err := layout.Execute(io.Discard, p); err != nil {
			return err
		}
	}
	var html bytes.Buffer
	if err := layout.Execute(&html, p); err != nil {
		return err
	}

	header := req.out.Header()
	status := http.StatusOK
	header.Set("Content-Type", "text/html; charset=utf-8")
	// No page is kept, so that Back shows nothing after signing out.
	header.Set("Cache-Control", "no-store")
	if req.refusal != nil {
		status = req.refusal.Status
		req.refusal.AdviseRetry(header)
	} else if !req.posted() {
		tag := req.tag
		if tag == "" {
			tag = fmt.Sprintf(`"%x"`, sha256.Sum256(html.Bytes()))
		}
		header.Set("ETag", tag)
		if req.in.Header.Get("If-None-Match") == tag {
			status = http.StatusNotModified
		}
	}
	req.out.WriteHeader(status)
	// A failure here means that the visitor has gone, or that the status takes no body.
	_, _ = html.WriteTo(req.out)
	return nil
}

func serveStatic(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	http.FileServerFS(files).ServeHTTP(w, r)
}

// staticURL returns the address of a static file. It changes with the file, which can therefore be cached for ever.
func staticURL(name string) (string, error) {
	content, err := files.ReadFile("static/" + name)
	sum := sha256.Sum256(content)
	return fmt.Sprintf("/static/%s?v=%x", name, sum[:4]), err
}
