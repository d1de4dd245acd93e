package service_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/support/refusal"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestOnlyAPersonChoosesAgentsAndOnlyByName(t *testing.T) {
	t.Parallel()
	w := Start(t)
	const choose = `{"project": "shop", "agents": %s}`
	Refused(w, refusal.PersonOnly, w.Queue.UpdateProject, w.Manager, choose, `{"dry_run": true}`)
	for _, bad := range []string{`{"worker": {"model": "--yolo"}}`, `{"worker": {"model": "a/../../b"}}`, `{"worker": {"profile": "/bin/sh"}}`, `{"timeout": "45"}`, `{"retries": -1}`} {
		Refused(w, refusal.Invalid, w.Queue.UpdateProject, w.Person, choose, bad)
	}
	Do(w, w.Queue.UpdateProject, w.Person, choose, `{"worker": {"profile": "strong"}, "retries": 0, "timeout": "45m"}`)
	agents := Do(w, w.Queue.UpdateProject, w.Person, choose, `{"worker": {"model": "large"}, "unset": ["timeout"]}`).Project.Agents
	assert.Equal(t, workflow.Agents{Worker: workflow.AgentChoice{Profile: "strong", Model: "large"}, Retries: new(0)}, agents)
}

func TestOnePauseStopsAllAndResumesOnlyWhatItPaused(t *testing.T) {
	t.Parallel()
	w := Start(t)
	w.Task(OneStage)
	Do(w, w.Queue.CreateProject, w.Manager, `{"slug": "site", "paused": true}`)
	assert.Equal(t, []string{"shop"}, Do(w, w.Queue.Pause, w.Person, `{}`).Projects)
	assert.Nil(t, Do(w, w.Queue.Claim, w.Worker, `{}`).Claimed)
	assert.Equal(t, []string{"shop"}, Do(w, w.Queue.Pause, w.Person, `{"paused": false}`).Projects)
	assert.NotNil(t, w.Claim())
	assert.True(t, Do(w, w.Queue.Project, w.Person, `{"project": "site"}`).Project.Paused)
}

func TestAnOrderNeedsAPersonAndIsGivenOnce(t *testing.T) {
	t.Parallel()
	w := Start(t)
	const attic = `{"name": "attic", "role": "worker"%s}`
	Do(w, w.Queue.AnnounceRunner, w.Worker, attic, "")
	Do(w, w.Queue.CheckIn, w.Worker, attic, `, "machine": {}`)
	manager := w.SignIn(w.Account("colleague", account.MayManage))
	Refused(w, refusal.PersonOnly, w.Queue.Order, w.Manager, `{"runner": "attic", "kind": "doctor"}`)
	Refused(w, refusal.Forbidden, w.Queue.Order, manager, `{"runner": "attic", "kind": "push_base", "project": "shop"}`)
	Refused(w, refusal.Invalid, w.Queue.Order, w.Person, `{"runner": "attic", "kind": "rm -rf"}`)
	Do(w, w.Queue.Order, manager, `{"runner": "attic", "kind": "sync", "project": "shop"}`)
	assert.Empty(t, Do(w, w.Queue.CheckIn, w.Reviewer, attic, "").Orders, "another key gets none, whatever name it gives")
	assert.Equal(t, []runs.Order{{Kind: runs.OrderSync, Project: "shop"}}, Do(w, w.Queue.CheckIn, w.Worker, attic, "").Orders)
	assert.Empty(t, Do(w, w.Queue.CheckIn, w.Worker, attic, "").Orders)
}

func TestPeopleAreToldWhenARunnerThatHasWorkFallsSilent(t *testing.T) {
	t.Parallel()
	w := StartWithBot(t)
	Do(w, w.Queue.AnnounceRunner, w.Worker, `{"name": "attic", "role": "worker"}`)
	w.Exec("UPDATE runner_roles SET seen_at = now() - interval '10 minutes'")
	require.Empty(t, Do(w, w.Queue.Waits, w.Person, `{}`).Waits, "it has no work")
	w.Task(OneStage)
	w.Exec("UPDATE tasks SET active_at = now() - interval '10 minutes'")
	w.Sweep()
	assert.Contains(t, w.AwaitMessage(Group, 1).Text, "silent")
	assert.Equal(t, workflow.StallRunnerSilent, Do(w, w.Queue.Waits, w.Person, `{}`).Waits[0].Reason)

	Do(w, w.Queue.AnnounceRunner, w.Worker, `{"name": "attic", "role": "worker"}`)
	assert.Empty(t, Do(w, w.Queue.Waits, w.Person, `{}`).Waits)
}
