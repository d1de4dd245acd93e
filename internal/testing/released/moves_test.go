//go:build released

package released

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// task holds the fields of a task that the tests read.
type task struct {
	ID      int    `json:"id"`
	Project string `json:"project"`
	Status  string `json:"status"`
	Stages  []struct {
		ID      int `json:"id"`
		Attempt int `json:"attempt"`
	} `json:"stages"`
}

type taskResult struct {
	Task task `json:"task"`
}

// claim is a claimed stage or a reserved review.
type claim struct {
	Token string `json:"claim"`
	Stage struct {
		ID      int `json:"id"`
		Attempt int `json:"attempt"`
	} `json:"stage"`
}

type claimResult struct {
	Claimed *claim `json:"claimed"`
	Review  *claim `json:"review"`
}

func (t task) path(suffix string) string { return fmt.Sprintf("/tasks/%d%s", t.ID, suffix) }

func (c claim) path(move string) string { return fmt.Sprintf("/stages/%d/%s", c.Stage.ID, move) }

// queue makes moves on a host's server, each with the key for its job. A parameter named fields is JSON without its braces.
type queue struct {
	*host
	keys
}

const oneStage = `"ready": true, "stages": [{"title": "Only"}]`

// newQueue starts a server on a new host, and creates the keys.
func newQueue(t *testing.T, program binary) queue {
	h := newHost(t)
	h.serve(program)
	return queue{h, h.createKeys(program)}
}

// object joins JSON members into an object, and skips empty ones.
func object(members ...string) string {
	return "{" + strings.Join(slices.DeleteFunc(members, func(member string) bool { return member == "" }), ", ") + "}"
}

// newTask creates a task in a new project of its own, so that a claim on the project gets this task.
func (q queue) newTask(project, fields string) task {
	q.t.Helper()
	q.call(post(q.manager, "/projects", fmt.Sprintf(`{"slug": %q}`, project)))
	created := q.call(post(q.manager, "/tasks", object(fmt.Sprintf(`"project": %q, "title": "A task of %[1]s"`, project), fields)))
	return decode[taskResult](q.t, created).Task
}

// task reads a task by its id or ref.
func (q queue) task(name string) task {
	q.t.Helper()
	return decode[taskResult](q.t, q.call(get(q.manager, "/tasks/"+url.PathEscape(name)))).Task
}

// claim claims a project's next stage as the worker.
func (q queue) claim(project, fields string) claim {
	q.t.Helper()
	claimed := decode[claimResult](q.t, q.call(post(q.worker, "/claims", object(fmt.Sprintf(`"project": %q`, project), fields)))).Claimed
	require.NotNil(q.t, claimed, "%s has nothing to claim", project)
	return *claimed
}

// holderMove returns the request for a move by the worker that holds c.
func (q queue) holderMove(c claim, move, fields string) request {
	return post(q.worker, c.path(move), object(fmt.Sprintf(`"claim": %q`, c.Token), fields))
}

// verdict returns the request that accepts or sends back the attempt of c.
func verdict(token string, c claim, move, fields string) request {
	return post(token, c.path(move), object(fmt.Sprintf(`"attempt": %d`, c.Stage.Attempt), fields))
}

// report claims a project's next stage, and reports it.
func (q queue) report(project string) claim {
	q.t.Helper()
	c := q.claim(project, "")
	q.call(q.holderMove(c, "report", `"report": "Done."`))
	return c
}

// finishStage claims, reports and accepts a project's next stage.
func (q queue) finishStage(project string) claim {
	q.t.Helper()
	c := q.report(project)
	q.call(verdict(q.reviewer, c, "accept", ""))
	return c
}
