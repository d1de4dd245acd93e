package service_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/service"
	"github.com/batonqueue/baton/internal/support/refusal"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestALimitedKeySeesNoOtherProject(t *testing.T) {
	t.Parallel()
	w := Start(t)
	secret := w.Task(OneStage)
	Do(w, w.Queue.CreateProject, w.Manager, `{"slug": "site"}`)
	own := Do(w, w.Queue.CreateTask, w.Manager, `{"project": "site", "title": "T", "depends_on": [%d]}`, secret.ID).Task
	key := w.KeyWith(account.CreateKeyArgs{Name: "site", Scopes: account.KeyScopes(), Projects: []string{"site"}})

	assert.Len(t, Do(w, w.Queue.Projects, key, `{}`).Projects, 1)
	assert.Len(t, Do(w, w.Queue.Tasks, key, `{}`).Tasks, 1)
	assert.Zero(t, Do(w, w.Queue.Queue, key, `{}`).Counts)
	assert.Nil(t, Do(w, w.Queue.Claim, key, `{}`).Claimed)
	assert.Empty(t, Do(w, w.Queue.Task, key, `{"task": %d}`, own.ID).Task.DependsOn)
	Refused(w, refusal.NotFound, w.Queue.Status, key, `{"task": %d}`, secret.ID)
	Refused(w, refusal.NotFound, w.Queue.Journal, key, `{"task": "shop#1"}`)
	Refused(w, refusal.NotFound, w.Queue.UpdateProject, key, `{"project": "shop", "paused": true}`)
	Refused(w, refusal.Invalid, w.Queue.CreateTask, key, `{"project": "site", "title": "T", "depends_on": [%d]}`, secret.ID)
	Refused(w, refusal.Forbidden, w.Queue.CreateProject, key, `{"slug": "third"}`)

	events := drain(t, Do(w, w.Queue.Follow, key, `{"after": 0}`), 1)
	assert.Equal(t, own.ID, events[0].Entry.TaskID)
}

func TestADependencysTextsReachAnAgentOnlyIfAllWhoSeeTheTaskMaySeeThem(t *testing.T) {
	t.Parallel()
	w := Start(t)
	secret := w.Task(OneStage + `, "spec": "The secret plan"`)
	w.Accept(w.Work())
	Do(w, w.Queue.CreateProject, w.Manager, `{"slug": "site"}`)
	given := func() workflow.DependencyResult {
		w.In("site").Task(OneStage + fmt.Sprintf(`, "depends_on": [%d]`, secret.ID))
		return w.In("site").Claim().Dependencies[0]
	}
	withheld := workflow.DependencyResult{Ref: secret.Ref}

	w.LimitedPerson("both", "site", "shop")
	w.LimitedPerson("other", "shop")
	assert.Equal(t, "The secret plan", given().Spec)

	w.KeyWith(account.CreateKeyArgs{Name: "site", Scopes: account.KeyScopes(), Projects: []string{"site"}})
	assert.Equal(t, withheld, given())
	w.Exec("UPDATE keys SET revoked_at = now() WHERE name = 'site'")
	assert.Equal(t, "The secret plan", given().Spec)

	w.LimitedPerson("guest", "site")
	assert.Equal(t, withheld, given())
}

func TestAMoveSeesEachWriteToItsProject(t *testing.T) {
	t.Parallel()
	w := Start(t)
	rulesInAClaim := func() string {
		w.Task(OneStage)
		return w.Claim().Project.Rules
	}
	assert.Empty(t, rulesInAClaim())
	w.Replica().Configure(`"rules": "Through another server"`)
	assert.Equal(t, "Through another server", rulesInAClaim())
	w.Exec("UPDATE projects SET rules = 'With no new version'")
	assert.Equal(t, "With no new version", rulesInAClaim())
}

func TestTheJournalGoesOnlyWithItsProject(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(OneStage)
	for _, statement := range []string{"UPDATE journal SET body = 'x'", "DELETE FROM journal", "TRUNCATE journal", "DELETE FROM tasks"} {
		_, err := w.SQL.Exec(t.Context(), statement)
		require.ErrorContains(t, err, "append-only", statement)
	}
	key := w.KeyWith(account.CreateKeyArgs{Name: "shop", Scopes: account.KeyScopes(), Projects: []string{"shop"}})

	const shop = `{"project": "shop"}`
	Refused(w, refusal.WrongState, w.Queue.DeleteProject, w.Person, shop)
	w.Configure(`"archived": true`)
	Refused(w, refusal.Forbidden, w.Queue.DeleteProject, key, shop)
	Do(w, w.Queue.DeleteProject, w.Person, shop)
	assert.Zero(t, Scalar[int](w, "SELECT count(*) FROM journal"))
	assert.Equal(t, 401, w.Request(key, "GET", "/api/v1/me", "").Status, "a key must not open a later project of the same name")
}

func TestTheDatabaseAllowsOneActiveStage(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(TwoStages)
	_, err := w.SQL.Exec(t.Context(), "UPDATE stages SET status = 'ready'")
	require.ErrorContains(t, err, "stages_one_active")
}

func TestListingFiltersAndPages(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(HumanStage)
	w.Work()
	w.Task(OneStage + `, "spec": "100% Größe"`)
	w.Task(OneStage + `, "spec": "1000"`)
	refs := func(arguments string) (refs []workflow.TaskRef) {
		for _, task := range Do(w, w.Queue.Tasks, w.Worker, "%s", arguments).Tasks {
			refs = append(refs, task.Ref)
		}
		return refs
	}

	assert.Equal(t, []workflow.TaskRef{"shop#1"}, refs(`{"waiting_for_person": true}`))
	assert.Equal(t, []workflow.TaskRef{"shop#3", "shop#2"}, refs(`{"status": "READY"}`))
	assert.Equal(t, []workflow.TaskRef{"shop#2"}, refs(`{"query": "0%"}`))
	assert.Equal(t, []workflow.TaskRef{"shop#2"}, refs(`{"query": "grÖ"}`))
	assert.Equal(t, []workflow.TaskRef{"shop#1"}, refs(`{"cursor": "`+*Do(w, w.Queue.Tasks, w.Worker, `{"limit": 2}`).NextCursor+`"}`))
	Refused(w, refusal.Invalid, w.Queue.Tasks, w.Worker, `{"cursor": "nonsense"}`)
	Refused(w, refusal.NotFound, w.Queue.Tasks, w.Worker, `{"project": "typo"}`)
}

// drain reads until it has at least n events.
func drain(t *testing.T, feed *service.Feed, n int) (all []workflow.Event) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for len(all) < n {
		err := feed.Next(ctx, func(events []workflow.Event) error {
			all = append(all, events...)
			return nil
		})
		require.NoError(t, err, "after %d of %d events", len(all), n)
	}
	return all
}

func TestTheFeedMissesNothingFromRacingWriters(t *testing.T) {
	t.Parallel()
	const writers, comments = 8, 40
	w := Start(t)
	replicas := []*World{w, w.Replica()}
	for range writers {
		w.Task(OneStage)
	}
	feed := Do(w, w.Queue.Follow, w.Worker, `{}`)
	written := Background(func() (bool, error) {
		together(writers, func(i int) {
			for n := range comments {
				Do(w, replicas[i%2].Queue.Comment, w.Worker, `{"task": "shop#%d", "body": "%d"}`, i+1, n)
			}
		})
		return true, nil
	})

	next := map[int64]int{}
	for _, event := range drain(t, feed, writers*comments) {
		require.Equal(t, fmt.Sprint(next[event.Entry.TaskID]), event.Entry.Body)
		next[event.Entry.TaskID]++
	}
	_, _ = written()
}

func TestClosedTasksAreListedAndFoundAmongOpenOnes(t *testing.T) {
	t.Parallel()
	w := Start(t)
	Do(w, w.Queue.CreateProject, w.Manager, `{"slug": "other"}`)
	w.Task(OneStage + `, "spec": "100% Größe", "priority": "low"`)
	done := w.Accept(w.Work()).Stage
	w.Task(OneStage + `, "spec": "1000 größer"`)
	Do(w, w.Queue.CancelTask, w.Manager, `{"task": %d}`, w.Task(OneStage+`, "spec": "实验报告"`).ID)
	Do(w, w.Queue.CreateTask, w.Manager, `{"project": "other", "title": "Größe", %s}`, OneStage)
	Do(w, w.Queue.CancelTask, w.Manager, `{"task": "other#1"}`)
	list := func(filter string) string {
		var refs []string
		for cursor := new(""); cursor != nil; {
			page := Do(w, w.Queue.Tasks, w.Worker, `{"limit": 1, "cursor": %q %s}`, *cursor, filter)
			for _, task := range page.Tasks {
				refs = append(refs, string(task.Ref))
			}
			cursor = page.NextCursor
		}
		return strings.Join(refs, " ")
	}
	for filter, want := range map[string]string{
		``: "other#1 shop#3 shop#2 shop#1", `, "project": "shop"`: "shop#3 shop#2 shop#1", `, "status": "cancelled"`: "other#1 shop#3",
		`, "waiting_for_person": true`: "", `, "waiting_for_person": false, "status": "done"`: "shop#1",
		`, "query": "GRÖß"`: "other#1 shop#2 shop#1", `, "query": "größ", "project": "shop", "status": "done"`: "shop#1",
		`, "query": "0%"`: "shop#1", `, "query": "实验"`: "shop#3",
	} {
		assert.Equal(t, want, list(filter), filter)
	}

	Do(w, w.Queue.Rollback, w.Person, `{"stage": %d, "remarks": "Again."}`, done.ID)
	assert.Equal(t, "shop#1", list(`, "query": "0%"`))
	assert.Empty(t, list(`, "query": "0%", "status": "done"`))
	w.Accept(w.Work())
	assert.Equal(t, "shop#1", list(`, "query": "0%", "status": "done"`))
}
