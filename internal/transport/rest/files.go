package rest

import (
	"net/http"
	"reflect"
	"regexp"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/transport/transfer"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	uploadPath = "/tasks/{task}/files/{path}"
	filePath   = "/files/{file}"
	bundlePath = "/tasks/{task}/bundles/{bundle}"
)

var uploadAddress = regexp.MustCompile(`^` + Prefix + `/tasks/[^/]+/(files|bundles)/`)

// IsUpload reports whether a request's body is a file. Such a body is streamed, and the service reserves its memory.
func IsUpload(r *http.Request) bool {
	return r.Method == http.MethodPut && uploadAddress.MatchString(r.URL.EscapedPath())
}

// pattern returns the route's path as the router takes it, in which a file's path may have slashes.
func (r route) pattern() string { return strings.Replace(r.path, "{path}", "*", 1) }

func (a *api) uploadRoute() route {
	return route{
		http.MethodPut, uploadPath, "putFile", "Store the body as an input, or under a claim as an output; replaces a file of the same path",
		http.StatusCreated, reflect.TypeFor[workflow.PutFileArgs](), reflect.TypeFor[workflow.FileResult](), a.serveUpload,
	}
}

func (a *api) serveUpload(w http.ResponseWriter, r *http.Request, actor access.Actor) (answer, error) {
	args := &workflow.PutFileArgs{Bytes: max(r.ContentLength, 0)}
	if err := actor.Require(args.Needs()...); err != nil {
		return answer{}, err
	}
	if err := readAddress(r, args); err != nil {
		return answer{}, err
	}
	if err := arguments.Set(args, "path", pathValue(r, "*")); err != nil {
		return answer{}, err
	}
	result, err := a.queue.PutFile(r.Context(), actor, args, transfer.Paced(w, r, r.Body))
	if err != nil {
		return answer{}, err
	}
	return newAnswer(http.StatusCreated, result)
}

func (a *api) bundleRoute() route {
	return route{
		http.MethodPut, bundlePath, "putBundle", "Move the last of a task's workdir_bundles to the server; the body is a tar archive of exactly its files",
		http.StatusCreated, reflect.TypeFor[workflow.PutBundleArgs](), reflect.TypeFor[workflow.BundlesResult](), a.serveBundle,
	}
}

func (a *api) serveBundle(w http.ResponseWriter, r *http.Request, actor access.Actor) (answer, error) {
	var args workflow.PutBundleArgs
	if err := actor.Require(args.Needs()...); err != nil {
		return answer{}, err
	}
	if err := readAddress(r, &args); err != nil {
		return answer{}, err
	}
	result, err := a.queue.PutBundle(r.Context(), actor, &args, transfer.Paced(w, r, r.Body))
	if err != nil {
		return answer{}, err
	}
	return newAnswer(http.StatusCreated, result)
}

func (a *api) downloadRoute() route {
	return route{
		http.MethodGet, filePath, "getFile", "Read a file's bytes, or one range of them",
		http.StatusOK, reflect.TypeFor[workflow.GetFileArgs](), reflect.TypeFor[string](), a.serveDownload,
	}
}

func (a *api) serveDownload(w http.ResponseWriter, r *http.Request, actor access.Actor) (answer, error) {
	var args workflow.GetFileArgs
	if err := readAddress(r, &args); err != nil {
		return answer{}, err
	}
	content, err := a.queue.OpenFile(r.Context(), actor, &args)
	if err != nil {
		return answer{}, err
	}
	defer content.Close()
	transfer.Serve(w, r, content)
	return answer{}, nil
}

// describeBytes corrects the operation of a route whose request or answer is a file and not JSON.
func (r route) describeBytes(operation *huma.Operation) *huma.Operation {
	content := map[string]*huma.MediaType{"application/octet-stream": {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}}
	switch {
	case r.path == uploadPath, r.path == bundlePath && r.method == http.MethodPut:
		operation.RequestBody = &huma.RequestBody{Required: true, Content: content}
	case r.path == filePath && r.method == http.MethodGet:
		operation.Responses["200"].Content = content
	}
	return operation
}
