package store_test

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/store"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

// Who may take a stage is decided twice: by the rules, and by the queries that pick the next one. If SQL offered less,
// work would never be handed out; if it offered more, the rules' refusal would look like an empty queue.
// This test puts a task in every state into a project of every kind, and lets each caller empty the queue both ways.
func TestGoAndSQLAgreeOnWhoMayTakeAStage(t *testing.T) {
	t.Parallel()
	w := Start(t)
	both := w.Key("both", workflow.ScopeWork, workflow.ScopeReview)
	assistant := w.Assistant(w.Person, account.ResourceMCP)
	for slug, settings := range map[string]string{
		"plain": `"paused": false`, "paused": `"paused": true`, "archived": `"archived": true`, "by-agent": `"policy": {"independence": "agent"}`,
		"full": `"max_active": 1`, "room-for-two": `"max_active": 3`,
	} {
		fillProject(w, slug, both, assistant)
		Do(w, w.Queue.UpdateProject, w.Person, `{"project": %q, %s}`, slug, settings)
	}
	st := open(t, w.Config.DatabaseURL)

	callers := map[string]workflow.Actor{"a stranger": w.Reviewer.Actor, "an assistant": assistant.Actor}
	for _, agent := range []string{"", "coder", "CODER", "critic"} {
		actor := both.Actor
		actor.Agent = agent
		callers["the worker's key as "+agent] = actor
	}
	for name, actor := range callers {
		for _, offer := range []workflow.Offer{workflow.OfferWork, workflow.OfferReview} {
			for _, slugs := range [][]string{nil, {"by-agent", "full"}} {
				byRules := takeAllByRules(t, st, actor, offer, slugs)
				require.NotEmpty(t, byRules)
				assert.Equal(t, byRules, takeAllBySQL(t, st, actor, offer, slugs), "%s takes %s from %v", name, offer, slugs)
			}
		}
	}

	// The view of what needs a person has its own conditions too.
	w.Exec("UPDATE projects SET stale_after_seconds = 0")
	require.NoError(t, st.Read(t.Context(), func(tx *store.Tx) error {
		for _, loaded := range loadAll(t, tx) {
			task, project := loaded.Task, loaded.Project
			wait, err := tx.WaitOf(task.ID)
			require.NoError(t, err)
			switch {
			case project.Archived:
				assert.Empty(t, wait, task.Title)
			case task.WaitingForPerson:
				assert.Equal(t, task.WaitingReason, wait, task.Title)
			default:
				offered := loaded.Move(w.Reviewer.Actor).Reserve(&workflow.ReviewArgs{}, "token") == nil
				assert.Equal(t, offered, wait == workflow.StallNoReviewer, task.Title)
			}
		}
		return nil
	}))
}

// fillProject makes a project with a task in each state. One of them is in progress.
func fillProject(w *World, slug string, worker, assistant Caller) {
	Do(w, w.Queue.CreateProject, w.Manager, `{"slug": %q, "max_attempts": 2}`, slug)
	create := func(title, fields string) *workflow.Task {
		return Do(w, w.Queue.CreateTask, w.Manager, `{"project": %q, "title": "%s in %[1]s", "ready": true, %[3]s}`, slug, title, fields).Task
	}
	// claim gets the task that it creates, because each earlier one has left the queue of work by then.
	claim := func(title, fields string, as Caller, agent string) *workflow.Package {
		create(title, fields)
		return Do(w, w.Queue.Claim, as, `{"project": %q, "agent": %q}`, slug, agent).Claimed
	}
	report := func(title, fields string, as Caller, agent string) *workflow.Stage {
		pack := claim(title, fields, as, agent)
		return Do(w, w.Queue.Report, as, `{"stage": %d, "claim": %q, "report": "Done."}`, pack.Stage.ID, pack.Claim).Stage
	}
	reserve := func() *workflow.Package { return Do(w, w.Queue.NextReview, w.Reviewer, `{"project": %q}`, slug).Review }

	report("failed reviews", OneStage, worker, "coder")
	for range 2 {
		review := reserve()
		Do(w, w.Queue.Release, w.Reviewer, `{"stage": %d, "claim": %q, "failed": true}`, review.Stage.ID, review.Claim)
	}
	report("reserved", OneStage, worker, "coder")
	reserve()
	report("reported by a named agent", OneStage, worker, "coder")
	report("reported by a key", OneStage+`, "priority": "high"`, worker, "")
	report("reported by an assistant", OneStage, assistant, "")
	report("for a person", HumanStage, worker, "coder")
	w.Accept(report("done", OneStage, worker, "coder"))
	w.Ask(claim("blocked", OneStage, w.Worker, ""), "Which one?")
	held := claim("in progress", OneStage, worker, "coder")

	givenUp := claim("reported after another gave up", OneStage, worker, "critic")
	Do(w, w.Queue.Release, worker, `{"stage": %d, "claim": %q}`, givenUp.Stage.ID, givenUp.Claim)
	w.Report(Do(w, w.Queue.Claim, w.Worker, `{"project": %q}`, slug).Claimed, "Done.")
	sentBack, first := report("sent back", OneStage+`, "priority": "low"`, worker, "coder"), report("past its budget", TwoStages+`, "budget_tokens": 1`, worker, "coder")
	w.SendBack(sentBack)
	Do(w, w.Queue.Accept, w.Reviewer, `{"stage": %d, "attempt": 1, "usage": {"input_tokens": 2}}`, first.ID)

	for _, priority := range []string{"low", "normal", "high"} {
		create("ready", fmt.Sprintf(`%s, "priority": %q`, OneStage, priority))
	}
	Do(w, w.Queue.CreateTask, w.Manager, `{"project": %q, "title": "draft", %s}`, slug, OneStage)
	create("waiting", fmt.Sprintf(`%s, "depends_on": [%d]`, OneStage, held.Task.ID))
	cancelled := create("cancelled", OneStage)
	create("after a cancelled task", fmt.Sprintf(`%s, "depends_on": [%d]`, OneStage, cancelled.ID))
	Do(w, w.Queue.CancelTask, w.Manager, `{"task": %d}`, cancelled.ID)
}

func take(move *workflow.Move, offer workflow.Offer) error {
	if offer == workflow.OfferWork {
		return move.Claim(&workflow.ClaimArgs{}, rand.Text())
	}
	return move.Reserve(&workflow.ReviewArgs{}, rand.Text())
}

func loadAll(t *testing.T, tx *store.Tx) (all []*store.Loaded) {
	page, err := tx.Tasks(nil, &workflow.ListTasksArgs{Paging: workflow.Paging{Limit: workflow.MaxPageRows}})
	require.NoError(t, err)
	require.Nil(t, page.NextCursor)
	for _, task := range page.Tasks {
		loaded, err := tx.Task(store.Target{Task: task.Ref})
		require.NoError(t, err)
		all = append(all, loaded)
	}
	return all
}

// takeAllByRules returns the tasks that the rules alone would hand to the actor, in order.
func takeAllByRules(t *testing.T, st *store.Store, actor workflow.Actor, offer workflow.Offer, slugs []string) (taken []string) {
	var all []*store.Loaded
	require.NoError(t, st.Read(t.Context(), func(tx *store.Tx) error {
		all = loadAll(t, tx)
		return nil
	}))
	slices.SortFunc(all, func(a, b *store.Loaded) int {
		return cmp.Or(a.Task.Eligibility().Rank-b.Task.Eligibility().Rank, cmp.Compare(a.Task.ID, b.Task.ID))
	})
	inProgress := map[string]int{}
	for _, loaded := range all {
		if stage := loaded.Task.Current(); stage != nil && stage.Status == workflow.InProgress {
			inProgress[loaded.Project.Slug]++
		}
	}
	actor.Projects = slugs
	for _, loaded := range all {
		move, slug := loaded.Move(actor), loaded.Project.Slug
		if !actor.Sees(slug) || offer == workflow.OfferWork && !loaded.Project.HasRoom(inProgress[slug]) || take(move, offer) != nil {
			continue
		}
		if taken = append(taken, move.Task.Title); move.Task.Claim != nil {
			inProgress[slug]++
		}
	}
	return taken
}

// takeAllBySQL takes what the queries offer until there is no more, and rolls that back.
func takeAllBySQL(t *testing.T, st *store.Store, actor workflow.Actor, offer workflow.Offer, slugs []string) (taken []string) {
	err := st.Write(t.Context(), func(tx *store.Tx) error {
		for {
			loaded, err := tx.LockNext(actor.Taker(offer, &workflow.NextArgs{}), actor.Credential, slugs)
			if err != nil {
				return err
			}
			move := loaded.Move(actor)
			require.NoError(t, take(move, offer), "SQL offered %q, and the rules refuse it", move.Task.Title)
			require.NoError(t, tx.Save(move))
			taken = append(taken, move.Task.Title)
		}
	})
	require.ErrorIs(t, err, store.ErrNothingOffered)
	return taken
}
