package panel

import (
	"time"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/support/access"
)

// situation returns how the visitor's projects and runners stand, read once for the request. It is empty for a visitor who is not signed in,
// and on a page that says that the database is away.
func (req *request) situation() *runs.Situation {
	if req.standing == nil {
		req.standing = &runs.Situation{Now: time.Now().UTC()}
		if req.actor.Credential == "" {
			return req.standing
		}
		if read, err := req.queue.Situation(req.ctx, req.actor, &access.ReadRequest{}); err == nil {
			req.standing = &read
		} else {
			req.standingErr = err
		}
	}
	return req.standing
}

// situationWithLanes is [request.situation] for a page that rests on it, and shows the states of projects.
func (req *request) situationWithLanes() (situation *runs.Situation, err error) {
	situation = req.situation()
	if req.standingErr != nil {
		return nil, req.standingErr
	}
	situation.Lanes, err = call(req, req.queue.Lanes, access.ReadRequest{})
	return situation, err
}

// zone returns the time zone in which the panel shows every time.
func (req *request) zone() *time.Location { return req.situation().Now.Location() }
