// Package rest is the REST transport: JSON under /api/v1, described by OpenAPI.
package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/jobs"
	"github.com/batonqueue/baton/internal/service"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/transport/problem"
	"github.com/batonqueue/baton/internal/workflow"
)

// Prefix is where the API is mounted.
const Prefix = "/api/v1"

// stagePath starts the routes of a stage. Callers and proxies may leave the slash of a stage's ref unescaped, and the parameter
// afterSlash then has the rest of the ref.
const (
	stagePath  = "/stages/{id}"
	afterSlash = "position"
)

type api struct {
	queue      *service.Service
	auth       *auth.Auth
	deliveries *jobs.DeliveryWorker
	log        *slog.Logger
}

// Handler returns the handler of every route below [Prefix].
func Handler(queue *service.Service, credentials *auth.Auth, deliveries *jobs.DeliveryWorker, log *slog.Logger) http.Handler {
	a := &api{queue: queue, auth: credentials, deliveries: deliveries, log: log}
	router := chi.NewRouter()
	for _, route := range a.routes() {
		handle := func(w http.ResponseWriter, r *http.Request) {
			actor, err := credentials.AuthenticateBearer(r.Context(), r.Header.Get("Authorization"), access.ChannelREST)
			if err == nil {
				err = a.serve(route, w, r, actor)
			}
			if refusal.ReasonOf(err) == refusal.Unauthenticated {
				w.Header().Set("WWW-Authenticate", credentials.Challenge(r.Header.Get("Authorization"), access.ChannelREST))
			}
			if err != nil {
				problem.Write(w, r, log, err)
			}
		}
		router.MethodFunc(route.method, route.pattern(), handle)
		if move, onStage := strings.CutPrefix(route.path, stagePath); onStage {
			router.MethodFunc(route.method, stagePath+"/{"+afterSlash+"}"+move, handle)
		}
	}
	router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		problem.Write(w, r, log, refusal.New(refusal.NotFound, "there is no such route; /openapi.json lists them"))
	})
	return router
}

// serve runs a route within the actor's share of memory. A stream reserves its own, batch by batch.
func (a *api) serve(route route, w http.ResponseWriter, r *http.Request, actor access.Actor) error {
	if route.method == http.MethodGet && !route.isStream(r) && route.path != filePath {
		release, err := a.queue.ReserveMemory(r.Context(), actor, service.ForReads, workflow.MaxPageBytes)
		if err != nil {
			return err
		}
		defer release()
	}
	answer, err := route.serve(w, r, actor)
	if err != nil || answer.body == nil {
		return err
	}
	if route.method != http.MethodGet && len(answer.body) > smallAnswerBytes {
		release, err := a.queue.ReserveMemory(r.Context(), actor, service.ForAnswers, len(answer.body))
		if err != nil {
			// Not rate_limited, which promises that nothing changed.
			return refusal.New(refusal.Unavailable, "the request was carried out, but too many large answers are still unread to send this one")
		}
		defer release()
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(answer.status)
	// A failure here means that the caller has gone.
	_, _ = w.Write(answer.body)
	return nil
}

// smallAnswerBytes is the largest answer to a move that needs no reservation, since the connection's buffer takes it at once.
const smallAnswerBytes = 64 << 10

// answer is a route's result as JSON. It is empty if the route has written its own.
type answer struct {
	status int
	body   []byte
}

func newAnswer(status int, result any) (answer, error) {
	var body bytes.Buffer
	err := newEncoder(&body).Encode(result)
	return answer{status, body.Bytes()}, err
}

// newEncoder returns an encoder that leaves <, > and & as they are, which would otherwise take six bytes each.
func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// route is one operation, with the types that describe it in the OpenAPI document.
type route struct {
	method, path string
	id, summary  string
	status       int
	args, result reflect.Type
	serve        func(http.ResponseWriter, *http.Request, access.Actor) (answer, error)
}

// newRoute returns a route that decodes the arguments A, calls a use case, and answers with its result R and this status.
func newRoute[A access.Request, R any](method string, status int, path, id, summary string, call func(context.Context, access.Actor, A) (R, error)) route {
	argsType := reflect.TypeFor[A]().Elem()
	serve := func(w http.ResponseWriter, r *http.Request, actor access.Actor) (answer, error) {
		args := reflect.New(argsType).Interface().(A)
		if err := readArguments(w, r, actor, args); err != nil {
			return answer{}, err
		}
		result, err := call(r.Context(), actor, args)
		if err != nil {
			return answer{}, err
		}
		if create, ok := any(result).(interface{ CreatedNothing() bool }); ok && create.CreatedNothing() {
			return newAnswer(http.StatusOK, result)
		}
		return newAnswer(status, result)
	}
	return route{
		method:  method,
		path:    path,
		id:      id,
		summary: summary,
		status:  status,
		args:    argsType,
		result:  reflect.TypeFor[R](),
		serve:   serve,
	}
}

// readArguments checks that the actor has the scope that args needs, and then fills args from the body, the query and the path.
func readArguments(w http.ResponseWriter, r *http.Request, actor access.Actor, args access.Request) error {
	if err := actor.RequireFor(args); err != nil {
		return err
	}
	body, err := arguments.ReadBody(w, r)
	if err != nil {
		return err
	}
	if err := arguments.Decode(body, args); err != nil {
		return err
	}
	return readAddress(r, args)
}

// readAddress fills args from the query and the path.
func readAddress(r *http.Request, args access.Request) error {
	values, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return refusal.New(refusal.Invalid, "the query string is malformed: %v", err)
	}
	for _, name := range pathNames(chi.RouteContext(r.Context()).RoutePattern()) {
		if name == afterSlash {
			stages := values[argumentOf("id")]
			stages[len(stages)-1] += "/" + pathValue(r, name)
			continue
		}
		values.Add(argumentOf(name), pathValue(r, name))
	}
	for name, texts := range values {
		for _, text := range texts {
			if err := arguments.Set(args, name, text); err != nil {
				return err
			}
		}
	}
	return nil
}

// pathValue returns a parameter of the path. chi leaves it escaped when the path was not escaped the way Go would do it.
func pathValue(r *http.Request, name string) string {
	value := chi.URLParam(r, name)
	if unescaped, err := url.PathUnescape(value); err == nil && r.URL.RawPath != "" {
		return unescaped
	}
	return value
}
