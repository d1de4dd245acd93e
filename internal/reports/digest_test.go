package reports_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/batonqueue/baton/internal/reports"
	"github.com/batonqueue/baton/internal/workflow"
)

func TestJoinedGroupsListTheNewestAndCountAll(t *testing.T) {
	at := func(second int64) reports.DigestTask { return reports.DigestTask{Time: time.Unix(second, 0)} }
	one := reports.DigestGroup{Count: 5, Tasks: []reports.DigestTask{at(3), at(1)}}
	joined := one.With(reports.DigestGroup{Count: 1, Tasks: []reports.DigestTask{at(2)}}, 2)
	assert.Equal(t, []reports.DigestTask{at(3), at(2)}, joined.Tasks)
	assert.Equal(t, 4, joined.More())
}

func TestAClosedTaskSaysHowItClosed(t *testing.T) {
	var task reports.DigestTask
	assert.Equal(t, reports.DigestTask{Detail: "Landed on main."}, task.ClosedBy(workflow.LaneDone, "runner", "Landed\non main."))
	assert.Equal(t, reports.DigestTask{Reason: "cancelled", Detail: "Cancelled by owner."}, task.ClosedBy(workflow.LaneCancelled, "owner", ""))
	assert.Equal(t, "Cancelled by owner: Too late.", task.ClosedBy(workflow.LaneCancelled, "owner", "Too late.").Detail)
}
