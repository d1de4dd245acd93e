package runs_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/runs"
)

func TestARunnersStatusSumsUpItsRoles(t *testing.T) {
	idle := runs.Announcement{}
	working := runs.Announcement{Holds: []runs.RunnerHold{{}}}
	silent := runs.Announcement{Age: time.Hour}
	paused := runs.Announcement{RunnerRole: runs.RunnerRole{RoleState: runs.RoleState{Paused: "No disk."}}}
	stopped := runs.Announcement{RunnerRole: runs.RunnerRole{RoleState: runs.RoleState{Stopped: "Interrupted."}}}
	for i, test := range []struct {
		newestFirst []runs.Announcement
		status      runs.RunnerStatus
		roles       int
	}{
		{[]runs.Announcement{idle, working}, runs.RunnerWorking, 2},
		{[]runs.Announcement{working, paused}, runs.RunnerPaused, 2},
		{[]runs.Announcement{idle, stopped}, runs.RunnerIdle, 1},
		{[]runs.Announcement{stopped}, runs.RunnerStopped, 1},
		{[]runs.Announcement{silent}, runs.RunnerOffline, 1},
		{[]runs.Announcement{{ProjectPaused: true}}, runs.RunnerPaused, 1},
	} {
		runners := runs.RunnersOf(test.newestFirst)
		require.Len(t, runners, 1)
		assert.Equal(t, test.status, runners[0].Status, "case %d", i)
		assert.Len(t, runners[0].Roles, test.roles, "case %d", i)
	}
}

func TestNoReasonOfASharedRunnerReachesALimitedReader(t *testing.T) {
	const reason = "cannot read /repos/payroll"
	var shared, own runs.Announcement
	shared.Paused, shared.Stopped, shared.Fault = reason, reason, reason
	own.Project, own.Fault = "shop", reason
	announcements := []runs.Announcement{shared, own}
	runs.HideSharedReasons(announcements)
	assert.NotContains(t, fmt.Sprint(announcements[0]), "payroll")
	assert.NotEmpty(t, announcements[0].Fault, "the reader still learns that something is wrong")
	assert.Equal(t, own, announcements[1])
}
