package service_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

// The rules of these cases have their tables in workflow. These tests show that what the rules need is stored and loaded again.

func TestTwoPeopleReleaseOneStuckClaim(t *testing.T) {
	t.Parallel()
	w := Start(t)
	colleague := w.SignIn(w.Account("colleague", account.MayManage))
	w.Task(OneStage)
	stuck := w.Claim()
	seen := Do(w, w.Queue.Queue, w.Person, `{}`).Stages[0].ClaimedAt
	require.Equal(t, stuck.Stage.ClaimedAt, seen)
	release := fmt.Sprintf(`{"stage": %d, "claimed_at": %q}`, stuck.Stage.ID, seen.Format(time.RFC3339Nano))

	assert.Nil(t, Do(w, w.Queue.Release, w.Person, "%s", release).Stage.ClaimedAt)
	healthy := w.Claim()
	Refused(w, refusal.Conflict, w.Queue.Release, colleague, "%s", release)
	Do(w, w.Queue.Release, w.Person, "%s", release)
	w.Report(healthy, "Done.")
}

func TestAWithdrawnReportStaysReadableAndIsNotHandedOut(t *testing.T) {
	t.Parallel()
	w := Start(t)
	task := w.Task(TwoStages)
	w.Accept(w.Work())
	pack := w.Claim()
	second := Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": "Old.", "result_ref": "old", "diff": "+old"}`, pack.Stage.ID, pack.Claim).Stage
	w.Accept(second)
	Do(w, w.Queue.Rollback, w.Person, `{"stage": %d, "attempt": 1, "remarks": "Wrong design."}`, task.Stages[0].ID)
	w.Accept(w.Work())

	pack = w.Claim()
	assert.Empty(t, pack.Stage.PreviousReport+pack.Stage.ResultRef)
	assert.Contains(t, pack.Stage.RolledBack, "Wrong design.")
	w.Ask(pack, "Which design?")
	Refused(w, refusal.WrongState, w.Queue.Accept, w.Person, `{"stage": %d, "attempt": 2}`, second.ID)
	read := Do(w, w.Queue.Task, w.Person, `{"task": %d, "stage": %d}`, task.ID, second.ID).Task.Stages[1]
	assert.Equal(t, []string{"Old.", "+old"}, []string{read.Report, read.Diff})
	assert.True(t, read.ReportWithdrawn)
}

func TestARepeatedCancelOfATaskWithNoStagesChangesNothing(t *testing.T) {
	t.Parallel()
	w := Start(t)
	Do(w, w.Queue.CreateTask, w.Manager, `{"project": "shop", "title": "Empty"}`)
	Do(w, w.Queue.CancelTask, w.Manager, `{"task": 1, "reason": "Not needed."}`)
	before := w.Fingerprint()
	Do(w, w.Queue.CancelTask, w.Manager, `{"task": 1, "reason": "Not needed."}`)
	assert.Equal(t, before, w.Fingerprint())
	Refused(w, refusal.WrongState, w.Queue.CancelTask, w.Manager, `{"task": 1, "reason": "Another reason."}`)
}

func TestAKeyLimitedToProjectsCannotPointOneAtAnotherRepository(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Configure(`"workdir": "/repos/shop"`)
	limited := w.KeyWith(account.CreateKeyArgs{Name: "limited", Scopes: []access.Scope{access.ScopeWrite}, Projects: []string{"shop"}})
	Refused(w, refusal.Forbidden, w.Queue.UpdateProject, limited, `{"project": "shop", "workdir": "/repos/payroll"}`)
	Refused(w, refusal.Forbidden, w.Queue.UpdateProject, limited, `{"project": "shop", "repo_url": "https://example.com/payroll.git"}`)
	Do(w, w.Queue.UpdateProject, limited, `{"project": "shop", "workdir": "/repos/shop", "title": "The same workdir is no change"}`)
}

func TestARepositorysAddressCannotHoldAPassword(t *testing.T) {
	t.Parallel()
	w := Start(t)
	const withPassword = "https://ann:dum^my@example.com/shop.git"
	Refused(w, refusal.Invalid, w.Queue.UpdateProject, w.Person, `{"project": "shop", "repo_url": %q}`, withPassword)
	Refused(w, refusal.Invalid, w.Queue.CreateProject, w.Person, `{"slug": "site", "repo_url": %q}`, withPassword)
	w.Configure(`"repo_url": "https://ann@example.com:8443/@team/shop.git"`)

	w.Exec("UPDATE projects SET repo_url = $1", withPassword)
	w.Configure(fmt.Sprintf(`"title": "One that was stored before stops no other edit", "repo_url": %q`, withPassword))
}

func TestEachChangeToAProjectHasAVersionAndARecord(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Configure(`"version": 1, "rules": "Be brief.", "repo_url": "https://hunter2@example.com/shop.git", "policy": {"human_review": "direct"}`)
	Refused(w, refusal.Conflict, w.Queue.UpdateProject, w.Manager, `{"project": "shop", "version": 1, "rules": ""}`)
	w.Configure(`"rules": "Be brief."`)

	changes := Do(w, w.Queue.ProjectHistory, w.Worker, `{"project": "shop"}`).Changes
	require.Len(t, changes, 2, "the creation, and the one update that changed something")
	assert.Equal(t, []string{"owner", "manager"}, []string{changes[0].ActorName, changes[1].ActorName})
	assert.Equal(t, []workflow.FieldChange{
		{Name: "repo_url", New: "https://hidden@example.com/shop.git"}, {Name: "rules", New: "Be brief."}, {Name: "policy.human_review", Old: "any", New: "direct"},
	}, changes[0].Fields)

	for i := range workflow.ProjectHistoryRows {
		w.Configure(fmt.Sprintf(`"max_active": %d, "archived": true`, i+1))
	}
	first := Do(w, w.Queue.ProjectHistory, w.Worker, `{"project": "shop"}`)
	assert.Equal(t, changes, Do(w, w.Queue.ProjectHistory, w.Worker, `{"project": "shop", "cursor": %q}`, *first.NextCursor).Changes)
	Refused(w, refusal.Conflict, w.Queue.DeleteProject, w.Person, `{"project": "shop", "version": 2}`)
	Do(w, w.Queue.DeleteProject, w.Person, `{"project": "shop", "version": %d}`, first.Changes[0].Version)
}

func TestAChangeToAPersonFromAnOldVersionIsRefused(t *testing.T) {
	t.Parallel()
	w := Start(t)
	email := w.Account("colleague", account.Permissions()...)
	assert.Equal(t, 2, Do(w, w.Auth.DisablePerson, w.Person, `{"user": %q, "version": 1}`, email).User.Version)
	Refused(w, refusal.Conflict, w.Auth.UpdatePerson, w.Person, `{"user": %q, "version": 1, "name": "Renamed", "disabled": false}`, email)
	assert.True(t, Do(w, w.Auth.UpdatePerson, w.Person, `{"user": %q, "version": 2, "name": "Renamed"}`, email).User.Disabled)
}
