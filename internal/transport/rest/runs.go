package rest

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/support/access"
)

const (
	runEventsPath   = "/runs/{run}/events"
	eventStreamType = "text/event-stream"
)

// isStream reports whether the request is answered with server-sent events.
func (r route) isStream(request *http.Request) bool {
	return r.path == eventsPath || r.path == runEventsPath && strings.Contains(request.Header.Get("Accept"), eventStreamType)
}

// runEventsRoute answers with a page of events, or with a stream of them if the caller accepts one.
func (a *api) runEventsRoute() route {
	page := get(runEventsPath, "getRunEvents", "Read a run's events; with Accept: text/event-stream, follow them until it ends", a.queue.RunEvents)
	both := page
	both.serve = func(w http.ResponseWriter, r *http.Request, actor access.Actor) (answer, error) {
		if page.isStream(r) {
			return answer{}, a.streamRun(w, r, actor)
		}
		return page.serve(w, r, actor)
	}
	return both
}

// streamRun writes a run's events as server-sent events, each with its seq as its id, and last an event named end with the run's status.
// Once it has begun it reports no error: the follower reconnects, and then learns the cause from the status.
func (a *api) streamRun(w http.ResponseWriter, r *http.Request, actor access.Actor) error {
	var args runs.RunEventsArgs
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

	control := http.NewResponseController(w)
	var lastWrite time.Time
	err = a.queue.FollowRun(r.Context(), actor, args, func(page runs.RunEventsResult) error {
		if err := a.recheck(r, actor); err != nil {
			return err
		}
		if len(page.Events) == 0 && !page.Complete() && time.Since(lastWrite) < keepAliveInterval {
			return nil
		}
		if lastWrite.IsZero() {
			setStreamHeaders(w)
		}
		lastWrite = time.Now()
		_ = control.SetWriteDeadline(lastWrite.Add(writeTimeout))
		// A failed write also fails the flush.
		for _, event := range page.Events {
			_, _ = fmt.Fprintf(w, "id: %d\ndata: ", event.Seq)
			_ = newEncoder(w).Encode(event)
			_, _ = fmt.Fprintln(w)
		}
		if page.Complete() {
			_, _ = fmt.Fprintf(w, "event: end\ndata: {\"status\":%q}\n\n", page.Status)
		} else if len(page.Events) == 0 {
			_, _ = fmt.Fprint(w, ": waiting\n\n")
		}
		return control.Flush()
	})
	if lastWrite.IsZero() {
		return err
	}
	return nil
}

func setStreamHeaders(w http.ResponseWriter) {
	w.Header().Set("Content-Type", eventStreamType)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
}
