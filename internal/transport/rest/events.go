package rest

import (
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"time"

	"github.com/batonqueue/baton/internal/service"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	eventsPath = "/events"
	// keepAliveInterval is how often a stream sends something even without events. It is well under the idle
	// time-outs of common proxies.
	keepAliveInterval = 15 * time.Second
	// writeTimeout is how long a follower may leave events unread before its stream is closed.
	writeTimeout = time.Minute
)

func (a *api) eventsRoute() route {
	return route{
		method:  http.MethodGet,
		path:    eventsPath,
		id:      "followEvents",
		summary: "Follow the journal as server-sent events, each one entry; resumes from Last-Event-ID",
		status:  http.StatusOK,
		args:    reflect.TypeFor[workflow.EventsArgs](),
		result:  reflect.TypeFor[workflow.Entry](),
		serve: func(w http.ResponseWriter, r *http.Request, actor access.Actor) (answer, error) {
			return answer{}, a.serveEvents(w, r, actor)
		},
	}
}

func (a *api) serveEvents(w http.ResponseWriter, r *http.Request, actor access.Actor) error {
	var args workflow.EventsArgs
	if err := readArguments(w, r, actor, &args); err != nil {
		return err
	}
	if err := readLastEventID(r, &args, &args.After); err != nil {
		return err
	}
	release, err := a.queue.AcquireWaitSlot(actor)
	if err != nil {
		return err
	}
	defer release()
	feed, err := a.queue.Follow(r.Context(), actor, &args)
	if err != nil {
		return err
	}
	setStreamHeaders(w)
	a.stream(w, r, actor, feed)
	return nil
}

// readLastEventID replaces after, which is that argument of args, with the id from which a follower resumes, if it names one.
func readLastEventID[T any](r *http.Request, args access.Request, after *T) error {
	last := r.Header.Get("Last-Event-ID")
	if last == "" {
		return nil
	}
	*after = *new(T)
	if arguments.Set(args, "after", last) != nil {
		return refusal.OfField(refusal.Invalid, "Last-Event-ID", "must be the id of an event")
	}
	return nil
}

// stream writes the feed as server-sent events until anything fails, including [api.recheck].
// It reports no error: the follower reconnects, and then learns the cause from the status.
func (a *api) stream(w http.ResponseWriter, r *http.Request, actor access.Actor, feed *service.Feed) {
	control := http.NewResponseController(w)
	var lastKeepAlive time.Time
	send := func(events []workflow.Event) error {
		if err := a.recheck(r, actor); err != nil {
			return err
		}
		for _, event := range events {
			_ = control.SetWriteDeadline(time.Now().Add(writeTimeout))
			_, _ = fmt.Fprintf(w, "id: %d\ndata: ", event.ID)
			if err := newEncoder(w).Encode(event.Entry); err != nil {
				return err
			}
			_, _ = fmt.Fprintln(w)
			if err := control.Flush(); err != nil {
				return err
			}
		}
		return nil
	}
	for {
		// An id with no data is no event, but lets a follower resume from here.
		if time.Since(lastKeepAlive) > keepAliveInterval {
			lastKeepAlive = time.Now()
			_ = control.SetWriteDeadline(lastKeepAlive.Add(writeTimeout))
			_, _ = fmt.Fprintf(w, "id: %d\n\n", feed.Position)
			if control.Flush() != nil {
				return
			}
		}
		if feed.Next(r.Context(), send) != nil {
			return
		}
	}
}

// recheck refuses a stream whose credential has ended, or is limited to other projects than when the stream was opened as actor.
func (a *api) recheck(r *http.Request, actor access.Actor) error {
	current, err := a.auth.Recheck(r.Context(), r.Header.Get("Authorization"), access.ChannelREST)
	if err != nil {
		return err
	}
	if !slices.Equal(current.Projects, actor.Projects) {
		return refusal.New(refusal.Unavailable, "the projects that you may see have changed; connect again")
	}
	return nil
}
